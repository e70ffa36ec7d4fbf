#include "config/content.h"

#include "config/sections.h"

#include <string.h>

enum { MAX_TEXT_FILE_MB = 16 };

bool loader_fetch(const Loader *loader, const char *path, Location at, Bytes *bytes)
{
    Problem problem;
    if (!bundle_get(loader->bundle, path, bytes, &problem))
        return diagnostics_error(loader->diagnostics, at, "cannot read %s: %s; check the path",
                                 at.line ? path : "the world file", problem.text);
    if (bytes->size > (size_t)MAX_TEXT_FILE_MB << 20)
        return diagnostics_error(loader->diagnostics, at, "%s is over %d MB; is it the right file?", path,
                                 MAX_TEXT_FILE_MB);
    return true;
}

/* Either a file's name, or a mapping with `file` and options. */
static void read_level(const Loader *loader, const YamlNode *root)
{
    static const char *const OTHER_KEYS[] = {"file", NULL};
    LevelDef *level = &loader->content->level;
    const YamlNode *section = yaml_find(root, "level");
    const YamlNode *file = section;
    if (section && section->kind != NODE_SCALAR) {
        yaml_read_fields(section, "level", LEVEL_FIELDS, OTHER_KEYS, level, loader->diagnostics);
        file = yaml_find(section, "file");
    }

    if (level->path)
        return;
    if (file && file->kind == NODE_SCALAR && file->text[0])
        level->path = bundle_resolve(loader->bundle, loader->world_path, file->text);
    else
        diagnostics_error(loader->diagnostics, section ? section->at : root->at,
                          "the world names no level; write 'level: town.obj' or 'level: {file: town.obj}'");
}

static void apply_overrides(const ContentRequest *request, Content *content)
{
    for (const Override *override = request->overrides; override < request->overrides + request->override_count;
         override++) {
        bool is_setting = fields_find(SETTINGS_FIELDS, override->field->name) == override->field;
        void *target = is_setting ? (void *)&content->settings : (void *)&content->level;
        Problem problem;
        bool is_valid = field_parse(override->field, override->text, target, &problem);
        assert(is_valid);
    }
}

static void read_world(const Loader *loader, const ContentRequest *request, const YamlNode *root)
{
    static const char *const SECTIONS[] = {"level", "settings", "archetypes", "spawns", NULL};
    Content *content = loader->content;
    yaml_read_fields(root, "a world", (Fields){0}, SECTIONS, NULL, loader->diagnostics);
    if (root->kind != NODE_MAPPING && loader->diagnostics->error_count > 0)
        return;

    read_level(loader, root);
    const YamlNode *settings = yaml_find(root, "settings");
    if (settings)
        yaml_read_fields(settings, "settings", SETTINGS_FIELDS, NULL, &content->settings, loader->diagnostics);
    apply_overrides(request, content);

    archetypes_read(loader, yaml_find(root, "archetypes"));
    spawns_read(loader, yaml_find(root, "spawns"));
    if (request->npc_count && content->npc_spawns.count > 0) {
        content->npc_count += *request->npc_count - content->npc_spawns.items[0].count;
        content->npc_spawns.items[0].count = *request->npc_count;
    }
}

Content *content_load(const ContentRequest *request, Bundle *bundle, Diagnostics *diagnostics)
{
    Content *content = memory_alloc(1, sizeof *content);
    fields_set_initial(SETTINGS_FIELDS, &content->settings);
    fields_set_initial(LEVEL_FIELDS, &content->level);
    content->level.path = request->level_path;
    ARRAY_PUSH(&content->states, "idle");

    uint32_t errors_before = diagnostics->error_count;
    Loader loader = {content, request->world_path, bundle, diagnostics};
    Bytes bytes;
    if (loader_fetch(&loader, request->world_path, (Location){.file = request->world_path}, &bytes)) {
        const YamlNode *root = yaml_read(request->world_path, bytes, &content->arena, diagnostics);
        if (root)
            read_world(&loader, request, root);
    }
    if (diagnostics->error_count == errors_before)
        return content;
    content_destroy(content);
    return NULL;
}

void content_destroy(Content *content)
{
    if (!content)
        return;
    free(content->archetypes.items);
    free(content->bodies.items);
    free(content->brains.items);
    free(content->states.items);
    free(content->npc_spawns.items);
    free(content->player_spawns.items);
    places_release(&content->level.places);
    arena_release(&content->arena);
    free(content);
}
