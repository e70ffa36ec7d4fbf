#include "server/cli/editor_files.h"

#include "server/cli/groot.h"
#include "server/cli/schema_files.h"

#include <stdio.h>
#include <string.h>

enum { MAX_LINE_BYTES = 128 };

static void add_text(GameFiles *files, const char *path, char *text, Arena *arena)
{
    Bytes bytes = {(const uint8_t *)arena_string(arena, text), strlen(text)};
    ARRAY_PUSH(files, ((BundleFile){arena_string(arena, path), bytes}));
    free(text);
}

/* The files of each kind but the world are in a folder named after it. */
static void name_schema(BundleFile *file, Arena *arena)
{
    SchemaKind kind = SCHEMA_WORLD;
    for (SchemaKind other = 0; other < SCHEMA_KIND_COUNT; other++) {
        if (strncmp(file->path, SCHEMA_KIND_NAMES[other], strlen(SCHEMA_KIND_NAMES[other])) == 0)
            kind = other;
    }
    uint8_t *bytes = arena_alloc(arena, MAX_LINE_BYTES + file->bytes.size, 1);
    size_t length =
        (size_t)snprintf((char *)bytes, MAX_LINE_BYTES, "# yaml-language-server: $schema=%sschemas/%s.json\n",
                         strchr(file->path, '/') ? "../" : "", SCHEMA_KIND_NAMES[kind]);
    memcpy(bytes + length, file->bytes.data, file->bytes.size);
    file->bytes = (Bytes){bytes, length + file->bytes.size};
}

void editor_files_add(GameFiles *files, Arena *arena)
{
    const char **trees = arena_alloc(arena, files->count, sizeof *trees);
    uint32_t tree_count = 0;
    for (BundleFile *file = files->items; file < files->items + files->count; file++) {
        if (path_has_extension(file->path, ".yaml"))
            name_schema(file, arena);
        if (path_has_extension(file->path, ".xml"))
            trees[tree_count++] = file->path;
    }

    add_text(files, "game.btproj", groot_project("game", trees, tree_count), arena);
    for (SchemaKind kind = 0; kind < SCHEMA_KIND_COUNT; kind++) {
        char path[MAX_LINE_BYTES];
        snprintf(path, sizeof path, "schemas/%s.json", SCHEMA_KIND_NAMES[kind]);
        add_text(files, path, schema_text(kind, NULL), arena);
    }
}
