#include "config/level/section.h"

#include "config/level/place.h"

#include <string.h>

static const Field FIELDS[] = {
    {"radius", FIELD_REAL, offsetof(NavAgent, radius_m), NULL, 0.05, 10, "how far centres keep from walls, in metres"},
    {"height", FIELD_REAL, offsetof(NavAgent, height_m), NULL, 0.3, 20, "the headroom needed, in metres"},
    {"step", FIELD_REAL, offsetof(NavAgent, step_m), NULL, 0.1, 10, "the highest step, in metres"},
    {"slope", FIELD_REAL, offsetof(NavAgent, slope_degrees), NULL, 1, 85, "the steepest slope, in degrees"},
};
const Fields SIZE_FIELDS = FIELDS_OF(FIELDS);

static void read_options(const Loader *loader, const YamlNode *section)
{
    LevelDef *level = &loader->content->level;
    const char *other_keys[MESH_RULE_COUNT + 3] = {"file", "sizes"};
    for (uint32_t rule = 0; rule < MESH_RULE_COUNT; rule++) {
        other_keys[2 + rule] = MESH_RULES[rule].key;
        level->patterns.globs[rule] = yaml_read_words(yaml_find(section, MESH_RULES[rule].key), &loader->content->arena,
                                                      &level->patterns.counts[rule], loader->diagnostics);
    }
    yaml_read_fields(section, "level", LEVEL_FIELDS, other_keys, level, loader->diagnostics);
}

/* Either a file's name, or a mapping with `file` and options. */
void level_section_read(const Loader *loader, const YamlNode *root)
{
    LevelDef *level = &loader->content->level;
    const YamlNode *section = yaml_find(root, "level");
    const YamlNode *file = section;
    if (section && section->kind != NODE_SCALAR) {
        read_options(loader, section);
        file = yaml_find(section, "file");
    }

    if (level->path)
        return;
    if (file && file->kind == NODE_SCALAR && file->text[0])
        level->path = bundle_resolve(loader->bundle, file->at.file, file->text);
    else
        diagnostics_error(loader->diagnostics, section ? section->at : root->at,
                          "the world names no level; write 'level: town.obj' or 'level: {file: town.obj}'");
}

static bool read_size(const YamlNode *node, LevelDef *level, Diagnostics *diagnostics)
{
    if (strcmp(node->key, "default") == 0)
        return diagnostics_error(diagnostics, node->key_at,
                                 "the size 'default' is always there; set it with agent_radius and the like, or rename "
                                 "this one");
    if (node->key[0] == '\0' || strlen(node->key) > MAX_PLACE_NAME_BYTES)
        return diagnostics_error(diagnostics, node->key_at, "a name must have 1 to %d bytes; rename this size",
                                 MAX_PLACE_NAME_BYTES);
    if (level->other_size_count == COUNT_OF(level->other_sizes))
        return diagnostics_error(diagnostics, node->key_at,
                                 "there can be %d sizes besides the default; let archetypes share one",
                                 MAX_AGENT_SIZES - 1);

    NamedSize *size = &level->other_sizes[level->other_size_count++];
    *size = (NamedSize){node->key, level->agent};
    return yaml_read_fields(node, "a size", SIZE_FIELDS, NULL, &size->agent, diagnostics);
}

void level_sizes_read(const Loader *loader, const YamlNode *root)
{
    const YamlNode *sizes = yaml_find(yaml_find(root, "level"), "sizes");
    if (!sizes || !yaml_expect(sizes, NODE_MAPPING, "sizes", loader->diagnostics))
        return;
    for (const YamlNode *node = sizes->children; node; node = node->next)
        read_size(node, &loader->content->level, loader->diagnostics);
}

void places_read(const Loader *loader, const YamlNode *root)
{
    for (PlaceKind kind = 0; kind < PLACE_KIND_COUNT; kind++) {
        const YamlNode *section = yaml_find(root, PLACE_SYNTAX[kind].section);
        if (!section || !yaml_expect(section, NODE_MAPPING, section->key, loader->diagnostics))
            continue;
        for (const YamlNode *node = section->children; node; node = node->next)
            place_read(kind, node, &loader->content->level.places, loader->diagnostics);
    }
}
