#include "server/cli/check_files.h"

#include "config/brain/named.h"
#include "config/scenario/source.h"
#include "config/xml.h"
#include "config/yaml.h"
#include "server/host/files.h"
#include "server/host/folders.h"

#include <string.h>
#include <strings.h>

static bool is_xml(const char *path)
{
    return path_has_extension(path, ".xml") || path_has_extension(path, ".btproj");
}

bool check_file_is_content(const char *path)
{
    return path_is_yaml(path) || is_xml(path);
}

/* Whatever their letter case, so that a slip in it is reported and the file is not passed over. */
static FileKind kind_of_yaml(const YamlNode *root)
{
    if (scenario_keys_are_in(root))
        return FILE_SCENARIOS;
    if (yaml_has_key_in_any_case(root, "level") || yaml_has_key_in_any_case(root, "archetypes") ||
        yaml_has_key_in_any_case(root, "spawns"))
        return FILE_WORLD;
    return brain_kind_of(root) ? FILE_BRAIN : FILE_OTHER;
}

FileKind check_file_kind(const char *path)
{
    if (!check_file_is_content(path))
        return FILE_OTHER;
    FileKind kind = path_is_yaml(path) ? FILE_WORLD : FILE_TREES;
    Bundle bundle = {.source = file_read};
    Diagnostics ignored = {0};
    Bytes bytes;
    if (loader_fetch(&(Loader){.bundle = &bundle, .diagnostics = &ignored}, path, (Location){path}, &bytes)) {
        const YamlNode *yaml = path_is_yaml(path) ? yaml_read(path, bytes, &bundle.paths, &ignored) : NULL;
        const XmlElement *xml = is_xml(path) ? xml_read(path, bytes, &bundle.paths, &ignored) : NULL;
        if (yaml)
            kind = kind_of_yaml(yaml);
        else if (xml && strcasecmp(xml->name, "root") != 0 && strcasecmp(xml->name, "BehaviorTree") != 0)
            kind = FILE_OTHER;
    }
    diagnostics_release(&ignored);
    bundle_release(&bundle);
    return kind;
}

static void add_once(CheckFiles *files, const char *path, FileKind kind, Arena *arena)
{
    for (uint32_t i = 0; i < files->count; i++) {
        if (file_is_same(files->items[i].path, path))
            return;
    }
    while (strncmp(path, "./", 2) == 0)
        path += 1 + strspn(path + 1, "/");
    ARRAY_PUSH(files, ((CheckFile){arena_string(arena, path), kind}));
}

static void add_folder(CheckFiles *files, const char *folder, Arena *arena, Diagnostics *diagnostics)
{
    PathList list = {0};
    Problem problem;
    bool is_listed = folder_list_files(folder, &list, &problem);
    bool has_content = false;
    for (uint32_t i = 0; i < list.paths.count; i++) {
        FileKind kind = check_file_kind(list.paths.items[i]);
        has_content |= kind != FILE_OTHER;
        if (kind != FILE_OTHER)
            add_once(files, list.paths.items[i], kind, arena);
    }
    if (!is_listed)
        diagnostics_error(diagnostics, (Location){folder}, "%s; check the path", problem.text);
    else if (!has_content)
        diagnostics_error(diagnostics, (Location){folder}, "there is no world or tree in this folder; check the path");
    path_list_release(&list);
}

void check_files_add(CheckFiles *files, const char *path, Arena *arena, Diagnostics *diagnostics)
{
    if (folder_exists(path))
        add_folder(files, path, arena, diagnostics);
    else if (is_xml(path))
        add_once(files, path, FILE_TREES, arena);
    else if (path_is_yaml(path))
        add_once(files, path, check_file_kind(path) == FILE_OTHER ? FILE_WORLD : check_file_kind(path), arena);
    else
        diagnostics_error(diagnostics, (Location){path},
                          "this is not a folder, nor a .yaml, .xml or .btproj file; check the path, or for a level "
                          "use `npcd bake`");
}
