#include "config/scenario/reader.h"
#include "config/sections.h"

#include <string.h>

static bool is_world_section(const char *key)
{
    for (uint32_t i = 0; world_section_name(i); i++) {
        if (strcmp(key, world_section_name(i)) == 0)
            return true;
    }
    return false;
}

static bool has_any(const YamlNode *root, Fields fields)
{
    for (const Field *field = fields.items; field < fields.items + fields.count; field++) {
        if (strcmp(field->name, "name") != 0 && yaml_has_key_in_any_case(root, field->name))
            return true;
    }
    return false;
}

bool scenario_keys_are_in(const YamlNode *root)
{
    return has_any(root, SCENARIO_FIELDS) || has_any(root, SCENARIO_SECTIONS);
}

/* A world with a key that is not a world's counts too, so that a slip in `expect` is reported and not passed over. */
static bool is_scenario(const YamlNode *root)
{
    uint32_t sections = 0;
    for (const YamlNode *entry = root->kind == NODE_MAPPING ? root->children : NULL; entry; entry = entry->next)
        sections += is_world_section(entry->key);
    return scenario_keys_are_in(root) || (sections > 0 && sections < yaml_count(root));
}

/* "guard" for "scenarios/guard.yaml". */
static const char *stem_of(const char *path, Arena *arena)
{
    const char *slash = strrchr(path, '/');
    char *stem = arena_string(arena, slash ? slash + 1 : path);
    char *dot = strrchr(stem, '.');
    if (dot && dot > stem)
        *dot = '\0';
    return stem;
}

/* Steps and expectations add up, because a shared one that was quietly replaced would be a check that never ran. */
static const YamlNode *add_up(const YamlNode *shared, const YamlNode *own, Arena *arena)
{
    if (!shared || shared->kind != NODE_LIST || own->kind != NODE_LIST)
        return own;
    YamlNode *both = arena_copy(arena, own, 1, sizeof *both);
    both->children = NULL;
    for (const YamlNode *item = shared->children; item; item = item->next)
        yaml_append(both, NULL, item, arena);
    for (const YamlNode *item = own->children; item; item = item->next)
        yaml_append(both, NULL, item, arena);
    return both;
}

static const YamlNode *combine(const YamlNode *shared, const YamlNode *own, Arena *arena)
{
    YamlNode *summed = arena_alloc(arena, 1, sizeof *summed);
    *summed = (YamlNode){.kind = NODE_MAPPING, .at = own->key_at};
    for (const YamlNode *entry = own->children; entry; entry = entry->next) {
        bool adds_up = strcmp(entry->key, "steps") == 0 || strcmp(entry->key, "expect") == 0;
        yaml_append(summed, entry->key, adds_up ? add_up(yaml_find(shared, entry->key), entry, arena) : entry, arena);
    }
    return yaml_overlay(shared, summed, arena);
}

static void read_several(ScenarioFile *file, const YamlNode *root, const YamlNode *section, Diagnostics *diagnostics)
{
    if (section->kind != NODE_MAPPING || !section->children) {
        diagnostics_error(diagnostics, section->at,
                          "scenarios must be a mapping; write each one's name as a key, with its parts under it");
        return;
    }
    YamlNode shared = {.kind = NODE_MAPPING};
    for (const YamlNode *entry = root->children; entry; entry = entry->next) {
        if (entry != section)
            yaml_append(&shared, entry->key, entry, &file->arena);
    }

    for (const YamlNode *own = section->children; own; own = own->next) {
        if (!yaml_expect(own, NODE_MAPPING, "a scenario", diagnostics))
            continue;
        const YamlNode *whole = combine(&shared, own, &file->arena);
        const YamlNode *misplaced = yaml_find(whole, yaml_find(whole, "name") ? "name" : "scenarios");
        if (misplaced)
            diagnostics_error(diagnostics, misplaced->key_at,
                              "each key under 'scenarios' is one scenario, and is its name; remove this");
        else
            ARRAY_PUSH(&file->sources, ((ScenarioSource){own->key, own->key_at, whole}));
    }
}

bool scenario_file_read(ScenarioFile *file, const char *path, Bundle *bundle, Diagnostics *diagnostics)
{
    uint32_t errors_before = diagnostics->error_count;
    Bytes bytes;
    if (!loader_fetch(&(Loader){.bundle = bundle, .diagnostics = diagnostics}, path, (Location){.file = path}, &bytes))
        return false;
    const YamlNode *root = yaml_read(path, bytes, &file->arena, diagnostics);
    if (root && is_scenario(root)) {
        const YamlNode *several = yaml_find(root, "scenarios");
        const YamlNode *name = yaml_find(root, "name");
        bool is_named = name && name->kind == NODE_SCALAR && name->text[0];
        if (several)
            read_several(file, root, several, diagnostics);
        else
            ARRAY_PUSH(&file->sources,
                       ((ScenarioSource){is_named ? name->text : stem_of(path, &file->arena), root->at, root}));
    }
    return diagnostics->error_count == errors_before;
}

void scenario_file_release(ScenarioFile *file)
{
    free(file->sources.items);
    arena_release(&file->arena);
    *file = (ScenarioFile){0};
}
