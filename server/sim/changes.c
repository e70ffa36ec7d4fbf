#include "server/sim/changes.h"

#include "ai/reload.h"
#include "config/level/place.h"
#include "config/level/section.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MAX_SENTENCES = 100, MAX_SENTENCE_BYTES = 1024, MAX_VALUE_BYTES = 128 };

void changes_release(Changes *changes)
{
    free(changes->live.items);
    free(changes->need_restart.items);
    arena_release(&changes->arena);
}

PRINTF_LIKE(3, 4)
static void say(Changes *changes, Sentences *list, const char *format, ...)
{
    if (list->count >= MAX_SENTENCES) {
        if (list->count == MAX_SENTENCES)
            ARRAY_PUSH(list, "there are more");
        return;
    }
    char text[MAX_SENTENCE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    ARRAY_PUSH(list, arena_string(&changes->arena, text));
}

/* As in "the setting seed changed from 1 to 2". */
static void compare_field(Changes *changes, Sentences *list, const char *owner, const Field *field, const void *before,
                          const void *after)
{
    if (field_is_equal(field, before, after))
        return;
    char old_value[MAX_VALUE_BYTES];
    char new_value[MAX_VALUE_BYTES];
    field_write(field, before, old_value, sizeof old_value);
    field_write(field, after, new_value, sizeof new_value);
    say(changes, list, "%s %s changed from %s to %s", owner, field->name, old_value, new_value);
}

static void compare_settings(Changes *changes, const Settings *before, const Settings *after)
{
    for (uint32_t i = 0; i < SETTINGS_FIELDS.count; i++) {
        const Field *field = &SETTINGS_FIELDS.items[i];
        compare_field(changes, field->is_live ? &changes->live : &changes->need_restart, "the setting", field, before,
                      after);
    }
}

static bool is_same_size(const NamedSize *before, const NamedSize *after)
{
    for (uint32_t i = 0; i < SIZE_FIELDS.count; i++) {
        if (!field_is_equal(&SIZE_FIELDS.items[i], &before->agent, &after->agent))
            return false;
    }
    return strcmp(before->name, after->name) == 0;
}

static bool has_same_words(const char *const *before, uint32_t before_count, const char *const *after,
                           uint32_t after_count)
{
    bool is_same = before_count == after_count;
    for (uint32_t i = 0; is_same && i < after_count; i++)
        is_same = strcmp(before[i], after[i]) == 0;
    return is_same;
}

static void compare_level_options(Changes *changes, const LevelDef *before, const LevelDef *after)
{
    Sentences *list = &changes->need_restart;
    if (strcmp(before->path, after->path) != 0)
        say(changes, list, "the level changed from %s to %s", before->path, after->path);
    for (uint32_t i = 0; i < LEVEL_FIELDS.count; i++)
        compare_field(changes, list, "the level's", &LEVEL_FIELDS.items[i], before, after);

    bool has_same_sizes = before->other_size_count == after->other_size_count;
    for (uint32_t i = 0; has_same_sizes && i < after->other_size_count; i++)
        has_same_sizes = is_same_size(&before->other_sizes[i], &after->other_sizes[i]);
    if (!has_same_sizes)
        say(changes, list, "the level's sizes changed");

    for (uint32_t rule = 0; rule < MESH_RULE_COUNT; rule++) {
        if (!has_same_words(before->patterns.globs[rule], before->patterns.counts[rule], after->patterns.globs[rule],
                            after->patterns.counts[rule]))
            say(changes, list, "the level's %s patterns changed", MESH_RULES[rule].key);
    }
}

static bool has_file_changed(const Edition *before, const Edition *after, const char *path)
{
    const BundleFile *old_file = bundle_find(&before->bundle, path);
    const BundleFile *new_file = bundle_find(&after->bundle, path);
    return old_file && new_file ? !bytes_are_equal(old_file->bytes, new_file->bytes) : old_file != new_file;
}

void changes_find_in_level(Changes *changes, const Edition *before, const Edition *after)
{
    for (uint32_t i = after->first_level_file; i < after->bundle.wanted.count; i++) {
        const char *path = after->bundle.wanted.items[i];
        if (has_file_changed(before, after, path))
            say(changes, &changes->need_restart, "the level's file %s %s", path,
                bundle_find(&after->bundle, path) ? "changed" : "cannot be read");
    }
    compare_level_options(changes, &before->content->level, &after->content->level);
}

void changes_find_in_files(Changes *changes, const Edition *before, const Edition *after)
{
    for (uint32_t i = 0; i < after->first_level_file; i++) {
        const char *path = after->bundle.wanted.items[i];
        if (has_file_changed(before, after, path))
            say(changes, &changes->live, "the file %s %s", path,
                bundle_find(&before->bundle, path) ? "changed" : "is now used");
    }
    compare_settings(changes, &before->content->settings, &after->content->settings);
    changes_find_in_level(changes, before, after);
}

/* The navmesh or the world's tables are made from these, and know them by number. */
static bool is_baked_in(PlaceKind kind)
{
    return kind == PLACE_DOOR || kind == PLACE_LINK || kind == PLACE_AREA || kind == PLACE_OBSTACLE;
}

static void compare_place(Changes *changes, PlaceKind kind, const Place *before, const Place *after)
{
    const char *kind_name = PLACE_KIND_NAMES[kind];
    for (uint32_t i = 0; i < PLACE_SYNTAX[kind].fields.count; i++) {
        const Field *field = &PLACE_SYNTAX[kind].fields.items[i];
        if (!field_is_equal(field, before, after))
            say(changes, is_baked_in(kind) && !field->is_live ? &changes->need_restart : &changes->live,
                "the %s '%s' changed its %s", kind_name, after->name, field->name);
    }
    if (!place_has_same_points(before, after))
        say(changes, &changes->live, "the %s '%s' changed its points", kind_name, after->name);
    if (!has_same_words(before->door.keys, before->door.key_count, after->door.keys, after->door.key_count))
        say(changes, &changes->live, "the %s '%s' changed its keys", kind_name, after->name);
}

static void compare_places_of_kind(Changes *changes, PlaceKind kind, const Places *before, const Places *after)
{
    Sentences *list = is_baked_in(kind) ? &changes->need_restart : &changes->live;
    bool has_same_names = before->of[kind].count == after->of[kind].count;
    bool has_same_order = true;
    for (uint32_t number = 0; number < after->of[kind].count; number++) {
        const Place *place = &after->of[kind].items[number];
        uint16_t old = places_find(before, kind, place->name);
        has_same_names &= old != PLACE_NONE;
        has_same_order &= old == number;
        if (old == PLACE_NONE)
            say(changes, list, "the %s '%s' was added", PLACE_KIND_NAMES[kind], place->name);
        else
            compare_place(changes, kind, &before->of[kind].items[old], place);
    }
    for (uint32_t old = 0; !has_same_names && old < before->of[kind].count; old++) {
        const char *name = before->of[kind].items[old].name;
        if (places_find(after, kind, name) == PLACE_NONE)
            say(changes, list, "the %s '%s' was removed", PLACE_KIND_NAMES[kind], name);
    }
    if (is_baked_in(kind) && has_same_names && !has_same_order)
        say(changes, list, "the order of the %s changed", PLACE_SYNTAX[kind].section);
}

void changes_find_in_places(Changes *changes, const Places *before, const Places *after)
{
    for (PlaceKind kind = 0; kind < PLACE_KIND_COUNT; kind++)
        compare_places_of_kind(changes, kind, before, after);
}

/* Either may be NULL. */
static bool is_same_yaml(const YamlNode *before, const YamlNode *after)
{
    if (!before || !after)
        return before == after;
    if (before->kind != after->kind || !texts_are_equal(before->key, after->key))
        return false;
    if (after->kind == NODE_SCALAR)
        return strcmp(before->text, after->text) == 0;

    const YamlNode *a = before->children;
    const YamlNode *b = after->children;
    for (; a && b; a = a->next, b = b->next) {
        if (!is_same_yaml(a, b))
            return false;
    }
    return a == b;
}

/* By what was written, with `extends` resolved, so that every key is covered. Either may be NULL. */
static void compare_archetype_keys(Changes *changes, const char *name, const YamlNode *before, const YamlNode *after)
{
    for (const YamlNode *node = after ? after->children : NULL; node; node = node->next) {
        if (strcmp(node->key, "brain") != 0 && !is_same_yaml(yaml_find(before, node->key), node))
            say(changes, &changes->live, "the archetype '%s' changed its %s", name, node->key);
    }
    for (const YamlNode *node = before ? before->children : NULL; node; node = node->next) {
        if (strcmp(node->key, "brain") != 0 && !yaml_find(after, node->key))
            say(changes, &changes->live, "the archetype '%s' changed its %s", name, node->key);
    }
}

static void compare_archetypes(Changes *changes, const Content *before, const Content *after, const Pairing *pairing)
{
    for (uint32_t old = 0; old < before->archetypes.count; old++) {
        const char *name = before->archetypes.items[old];
        if (pairing->archetypes[old] == NAME_UNKNOWN) {
            say(changes, &changes->live, "the archetype '%s' was removed", name);
            continue;
        }
        if (!brain_runs_on(&before->brains.items[old], &after->brains.items[pairing->archetypes[old]]))
            say(changes, &changes->live, "the archetype '%s' changed its brain", name);
        compare_archetype_keys(changes, name, yaml_find(before->archetype_section, name),
                               yaml_find(after->archetype_section, name));
    }
    for (uint32_t i = 0; i < after->archetypes.count; i++) {
        if (names_find(&before->archetypes, after->archetypes.items[i]) == NAME_UNKNOWN)
            say(changes, &changes->live, "the archetype '%s' was added", after->archetypes.items[i]);
    }
}

/* A section of named things, by what was written. Either may be NULL. */
static void compare_entries(Changes *changes, const char *what, const YamlNode *before, const YamlNode *after)
{
    for (const YamlNode *node = before ? before->children : NULL; node; node = node->next) {
        if (!yaml_find(after, node->key))
            say(changes, &changes->live, "%s '%s' was removed", what, node->key);
    }
    for (const YamlNode *node = after ? after->children : NULL; node; node = node->next) {
        const YamlNode *old = yaml_find(before, node->key);
        if (!is_same_yaml(old, node))
            say(changes, &changes->live, "%s '%s' %s", what, node->key, old ? "changed" : "was added");
    }
}

static void compare_combat(Changes *changes, const YamlNode *before, const YamlNode *after)
{
    static const char *const SECTIONS[][2] = {
        {"weapons", "the weapon"},  {"items", "the item"},     {"pickups", "the pickup"},
        {"influence", "the layer"}, {"usables", "the usable"}, {"trigger_events", "the entry in trigger_events for"}};
    for (size_t i = 0; i < COUNT_OF(SECTIONS); i++)
        compare_entries(changes, SECTIONS[i][1], yaml_find(before, SECTIONS[i][0]), yaml_find(after, SECTIONS[i][0]));
}

static bool is_same_value(Value before, Value after)
{
    TextBuffer old_text, new_text;
    return strcmp(value_describe(before, &old_text), value_describe(after, &new_text)) == 0;
}

static void compare_keys(Changes *changes, const Schema *before, const Schema *after)
{
    for (uint32_t old = 0; old < before->count; old++) {
        if (!schema_find(after, before->keys[old].name))
            say(changes, &changes->live, "the key '%s' was removed", before->keys[old].name);
    }
    for (uint32_t i = 0; i < after->count; i++) {
        const Key *key = &after->keys[i];
        const Key *old = schema_find(before, key->name);
        if (!old)
            say(changes, &changes->live, "the key '%s' was added", key->name);
        else if (!key_keeps_value(old, key))
            say(changes, &changes->live, "the key '%s' changed its type or scope, and lost its values", key->name);
        else if (!is_same_value(old->initial, key->initial))
            say(changes, &changes->live, "the key '%s' changed its first value", key->name);
    }
}

/* As in "the spawn of guard at gatehouse". */
static void describe_spawn(const SpawnDef *spawn, char *text, size_t capacity)
{
    if (spawn->name)
        snprintf(text, capacity, "the spawn '%s'", spawn->name);
    else if (spawn->place_name)
        snprintf(text, capacity, "the spawn of %s at %s", spawn->archetype_name, spawn->place_name);
    else if (spawn->has_centre)
        snprintf(text, capacity, "the spawn of %s at [%g, %g, %g]", spawn->archetype_name, (double)spawn->centre.x,
                 (double)spawn->centre.y, (double)spawn->centre.z);
    else
        snprintf(text, capacity, "the spawn of %s", spawn->archetype_name);
}

static void compare_spawn(Changes *changes, const char *subject, const SpawnDef *before, const SpawnDef *after)
{
    for (uint32_t i = 0; i < SPAWN_FIELDS.count; i++) {
        const Field *field = &SPAWN_FIELDS.items[i];
        if (field_is_equal(field, before, after))
            continue;
        if (field->offset == offsetof(SpawnDef, count))
            say(changes, &changes->live, "%s changed its count from %u to %u", subject, before->count, after->count);
        else
            say(changes, &changes->live, "%s changed its %s", subject, field->name);
    }
}

static void compare_spawns(Changes *changes, const Content *before, const Content *after, const Pairing *pairing)
{
    char subject[2 * MAX_VALUE_BYTES];
    for (uint32_t old = 0; old < before->npc_spawns.count; old++) {
        describe_spawn(&before->npc_spawns.items[old], subject, sizeof subject);
        if (pairing->spawns[old] == UNPAIRED)
            say(changes, &changes->live, "%s was removed", subject);
    }
    for (uint32_t number = 0; number < after->npc_spawns.count; number++) {
        const SpawnDef *spawn = &after->npc_spawns.items[number];
        describe_spawn(spawn, subject, sizeof subject);
        if (pairing->old_spawns[number] == UNPAIRED)
            say(changes, &changes->live, "%s was added", subject);
        else
            compare_spawn(changes, subject, &before->npc_spawns.items[pairing->old_spawns[number]], spawn);
    }
}

void changes_find_in_content(Changes *changes, const Content *before, const Content *after, const Pairing *pairing)
{
    compare_keys(changes, &before->ai.schema, &after->ai.schema);
    compare_combat(changes, before->root, after->root);
    compare_archetypes(changes, before, after, pairing);
    compare_spawns(changes, before, after, pairing);
    compare_entries(changes, "the squad", yaml_find(before->root, "squads"), yaml_find(after->root, "squads"));
    compare_entries(changes, "the token", yaml_find(before->root, "tokens"), yaml_find(after->root, "tokens"));
}
