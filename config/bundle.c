#include "config/bundle.h"

#include "config/builtin_files.h"

#include <string.h>
#include <strings.h>

void bundle_release(Bundle *bundle)
{
    for (uint32_t i = 0; i < bundle->files.count; i++)
        free((void *)bundle->files.items[i].bytes.data);
    free(bundle->files.items);
    free(bundle->wanted.items);
    arena_release(&bundle->paths);
    *bundle = (Bundle){0};
}

static void keep(Bundle *bundle, const char *path, Bytes owned)
{
    ARRAY_PUSH(&bundle->files, ((BundleFile){arena_string(&bundle->paths, path), owned}));
}

void bundle_add(Bundle *bundle, const char *path, Bytes bytes)
{
    keep(bundle, path, (Bytes){memory_copy(bytes.data, bytes.size, 1), bytes.size});
}

static const BundleFile *find_file(const BundleFile *files, uint32_t count, const char *path)
{
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(files[i].path, path) == 0)
            return &files[i];
    }
    return NULL;
}

static bool fetch(Bundle *bundle, const char *path, Problem *problem)
{
    if (path_is_builtin(path)) {
        const BundleFile *file = find_file(BUILTIN_FILES, BUILTIN_FILE_COUNT, path + strlen(BUILTIN));
        if (!file)
            return problem_set(problem, "no such file is built in");
        bundle_add(bundle, path, file->bytes);
        return true;
    }

    Bytes bytes;
    if (!bundle->source)
        return problem_set(problem, "there is no such file");
    if (!bundle->source(path, &bytes, problem))
        return false;
    keep(bundle, path, bytes);
    return true;
}

const BundleFile *bundle_find(const Bundle *bundle, const char *path)
{
    return find_file(bundle->files.items, bundle->files.count, path);
}

static void note_wanted(Bundle *bundle, const char *path)
{
    for (uint32_t i = 0; i < bundle->wanted.count; i++) {
        if (strcmp(bundle->wanted.items[i], path) == 0)
            return;
    }
    ARRAY_PUSH(&bundle->wanted, arena_string(&bundle->paths, path));
}

bool bundle_get(Bundle *bundle, const char *path, Bytes *bytes, Problem *problem)
{
    note_wanted(bundle, path);
    if (!bundle_find(bundle, path) && !fetch(bundle, path, problem))
        return false;
    *bytes = bundle_find(bundle, path)->bytes;
    return true;
}

const char *bundle_resolve(Bundle *bundle, const char *from, const char *named)
{
    const char *last_slash = strrchr(from, '/');
    bool stands_alone = named[0] == '/' || path_is_builtin(named);
    size_t folder_length = last_slash && !stands_alone ? (size_t)(last_slash - from) + 1 : 0;
    size_t named_bytes = strlen(named) + 1;

    char *path = arena_alloc(&bundle->paths, folder_length + named_bytes, 1);
    memcpy(path, from, folder_length);
    memcpy(path + folder_length, named, named_bytes);

    /* Content written on Windows. */
    for (char *c = path + folder_length; *c; c++) {
        if (*c == '\\')
            *c = '/';
    }
    return path;
}

bool path_has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

bool path_is_yaml(const char *path)
{
    return path_has_extension(path, ".yaml") || path_has_extension(path, ".yml");
}

bool path_is_builtin(const char *path)
{
    return strncmp(path, BUILTIN, strlen(BUILTIN)) == 0;
}

const char *path_normalise(Arena *arena, const char *path)
{
    char *normal = arena_alloc(arena, strlen(path) + 1, 1);
    size_t length = 0;
    uint32_t folders = 0; /* that a ".." could take back */
    while (*path) {
        size_t name_length = strcspn(path, "/");
        size_t part_length = name_length + (path[name_length] == '/');
        bool is_up = strncmp(path, "../", 3) == 0;
        if (is_up && folders > 0) {
            folders--;
            for (length--; length > 0 && normal[length - 1] != '/';)
                length--;
        } else if (strncmp(path, "./", 2) != 0 && (name_length > 0 || length == 0)) {
            memcpy(normal + length, path, part_length);
            length += part_length;
            folders += !is_up && name_length > 0 && strncmp(path, BUILTIN, strlen(BUILTIN)) != 0;
        }
        path += part_length;
    }
    normal[length] = '\0';
    return normal;
}
