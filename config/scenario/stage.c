/* The world that a scenario plays in: its `world`, its own sections laid over that, and spawns for its cast. */
#include "config/level/place.h"
#include "config/scenario/reader.h"
#include "config/sections.h"

#include <string.h>

static const Field ACTOR[] = {
    {"blackboard", FIELD_TEXT, .help = "values for its keys at the start, as for `set`", .placeholder = "mapping"},
};
const Fields ACTOR_KEYS = FIELDS_OF(ACTOR);

static const Field PLAYER[] = {
    {"at", FIELD_POINT, .help = "where it joins, or the name of a spawn point or marker",
     .placeholder = "point or name", .is_required = true},
    {"yaw", FIELD_REAL, .min = -360, .max = 360, .help = "the way it faces on joining, in degrees"},
    {"script", FIELD_TEXT, .help = "what it does, one thing after another", .placeholder = "list"},
};
const Fields PLAYER_KEYS = FIELDS_OF(PLAYER);

static YamlNode *new_node(const ScenarioReader *reader, YamlKind kind, Location at)
{
    return arena_copy(reader->arena, &(YamlNode){.kind = kind, .at = at}, 1, sizeof(YamlNode));
}

static void add_word(const ScenarioReader *reader, YamlNode *mapping, const char *key, const char *word, Location at)
{
    yaml_append(mapping, key, &(YamlNode){.kind = NODE_SCALAR, .at = at, .text = word}, reader->arena);
}

static YamlNode *copy_without(const ScenarioReader *reader, const YamlNode *mapping, const char *key)
{
    YamlNode *copy = new_node(reader, NODE_MAPPING, mapping->at);
    for (const YamlNode *entry = mapping->children; entry; entry = entry->next) {
        if (strcmp(entry->key, key) != 0)
            yaml_append(copy, entry->key, entry, reader->arena);
    }
    return copy;
}

/* The mapping with only those keys that are known, after an error for each of the others. */
static YamlNode *known_part(const ScenarioReader *reader, const YamlNode *mapping, const char *what,
                            const KeyNames *known)
{
    yaml_read_fields(mapping, what, (Fields){0}, known->items, NULL, reader->diagnostics);
    YamlNode *part = new_node(reader, NODE_MAPPING, mapping->key ? mapping->key_at : mapping->at);
    for (uint32_t i = 0; i < known->count; i++) {
        const YamlNode *entry = yaml_find(mapping, known->items[i]);
        if (entry)
            yaml_append(part, entry->key, entry, reader->arena);
    }
    return part;
}

static const YamlNode *spawn_for_actor(const ScenarioReader *reader, const YamlNode *actor)
{
    KeyNames known = {0};
    for (uint32_t i = 0; i < SPAWN_FIELDS.count; i++) {
        if (strcmp(SPAWN_FIELDS.items[i].name, "name") != 0)
            key_names_add(&known, SPAWN_FIELDS.items[i].name);
    }
    key_names_add_fields(&known, ACTOR_KEYS);
    YamlNode *spawn = copy_without(reader, known_part(reader, actor, "an actor", &known), "blackboard");

    const YamlNode *archetype = yaml_find(spawn, "archetype");
    const char *name = !archetype ? actor->key : archetype->kind == NODE_SCALAR ? archetype->text : "";
    if (strcmp(name, "player") == 0) {
        diagnostics_error(reader->diagnostics, actor->key_at, "actors are NPCs; move this under 'players'");
        return NULL;
    }
    if (!archetype)
        add_word(reader, spawn, "archetype", actor->key, actor->key_at);
    return spawn;
}

static const YamlNode *spawn_for_player(const ScenarioReader *reader, const YamlNode *player)
{
    KeyNames known = {0};
    key_names_add_fields(&known, PLAYER_KEYS);
    YamlNode *spawn = copy_without(reader, known_part(reader, player, "a player", &known), "script");
    add_word(reader, spawn, "archetype", "player", player->key_at);
    if (!yaml_find(spawn, "at"))
        diagnostics_error(reader->diagnostics, player->key_at, "a player needs a place; add 'at: [x, y, z]'");
    return spawn;
}

/* False if one of them has no spawn. */
static bool add_spawns(const ScenarioReader *reader, const YamlNode *section, YamlNode *spawns,
                       const YamlNode *(*spawn_for)(const ScenarioReader *, const YamlNode *))
{
    if (!section)
        return true;
    if (section->kind == NODE_LIST)
        return diagnostics_error(reader->diagnostics, section->at,
                                 "%s go by name; remove the dashes, and write each as 'name: {at: [x, y, z]}'",
                                 section->key);
    bool is_whole = yaml_expect(section, NODE_MAPPING, section->key, reader->diagnostics);
    for (const YamlNode *node = section->children; node; node = node->next) {
        const YamlNode *spawn = spawn_for(reader, node);
        if (spawn)
            yaml_append(spawns, NULL, spawn, reader->arena);
        is_whole = is_whole && spawn;
    }
    return is_whole;
}

/* The world that it names, or else that of its recording. NULL if it has neither, or after an error. */
static const YamlNode *read_base(const ScenarioReader *reader, const YamlNode *named)
{
    const Scenario *scenario = reader->scenario;
    if (named ? !scenario->world_name : !scenario->origin)
        return NULL;
    const char *path =
        named ? bundle_resolve(reader->bundle, named->at.file, named->text) : scenario->origin->request->world_path;
    Bytes bytes;
    if (!loader_fetch(&(Loader){.bundle = reader->bundle, .diagnostics = reader->diagnostics}, path,
                      named ? named->at : scenario->at, &bytes))
        return NULL;
    const YamlNode *base = yaml_read(path, bytes, reader->arena, reader->diagnostics);
    if (!base || !yaml_expect(base, NODE_MAPPING, "a world", reader->diagnostics))
        return NULL;
    return base;
}

/* A level with ground of its own replaces the world's, options and all. One with only options adds them. */
static const YamlNode *choose_level(const ScenarioReader *reader, const YamlNode *base, const YamlNode *own)
{
    if (!own || !base)
        return own ? own : base;
    if (own->kind != NODE_MAPPING || yaml_find(own, "file") || yaml_find(own, "field") || yaml_find(own, "rows"))
        return own;
    YamlNode *spelt_out = new_node(reader, NODE_MAPPING, base->at);
    yaml_append(spelt_out, "file", base, reader->arena);
    return yaml_overlay(base->kind == NODE_SCALAR ? spelt_out : base, own, reader->arena);
}

static YamlNode *own_sections(const ScenarioReader *reader, const YamlNode *root)
{
    KeyNames known = {0};
    key_names_add_fields(&known, SCENARIO_FIELDS);
    key_names_add_fields(&known, SCENARIO_SECTIONS);
    for (uint32_t i = 0; world_section_name(i); i++)
        key_names_add(&known, world_section_name(i));

    YamlNode *own = new_node(reader, NODE_MAPPING, root->at);
    for (const YamlNode *entry = known_part(reader, root, "a scenario", &known)->children; entry; entry = entry->next) {
        if (!scenario_has_key(entry->key))
            yaml_append(own, entry->key, entry, reader->arena);
    }
    return own;
}

static const YamlNode *choose_spawns(const ScenarioReader *reader, const YamlNode *base, const YamlNode *root)
{
    const YamlNode *actors = yaml_find(root, "actors");
    bool has_own_cast = yaml_find(root, "spawns") || (actors && !reader->scenario->origin);
    const YamlNode *given = yaml_find(has_own_cast ? root : base, "spawns");
    YamlNode *spawns = new_node(reader, NODE_LIST, root->at);
    if (given && yaml_expect(given, NODE_LIST, "spawns", reader->diagnostics)) {
        for (const YamlNode *item = given->children; item; item = item->next)
            yaml_append(spawns, NULL, item, reader->arena);
    }
    bool has_actors = add_spawns(reader, actors, spawns, spawn_for_actor);
    bool has_players = add_spawns(reader, yaml_find(root, "players"), spawns, spawn_for_player);
    return has_actors && has_players ? spawns : NULL;
}

Content *stage_load(const ScenarioReader *reader, const YamlNode *root)
{
    const YamlNode *own = own_sections(reader, root);
    const YamlNode *named = yaml_find(root, "world");
    const YamlNode *base = read_base(reader, named);
    const YamlNode *spawns = choose_spawns(reader, base, root);
    const YamlNode *level = choose_level(reader, yaml_find(base, "level"), yaml_find(own, "level"));
    const ScenarioOrigin *origin = reader->scenario->origin;
    if (origin && !named && yaml_find(own, "level")) {
        diagnostics_error(reader->diagnostics, yaml_find(own, "level")->at,
                          "the recording has its own level; take this out, or add 'world:'");
        return NULL;
    }
    if (!level && !named && !origin)
        diagnostics_error(reader->diagnostics, reader->scenario->at,
                          "this scenario has nowhere to happen; add 'world: ../world.yaml', or 'level: {field: 20}'");
    if (!spawns || (named || origin ? !base : !level))
        return NULL;

    reader->scenario->has_replaced_level = base && level == yaml_find(own, "level");
    ContentRequest request = {.world_path = root->at.file, .level_path = inline_level_read(reader, &level)};
    YamlNode *world = copy_without(reader, yaml_overlay(base, own, reader->arena), "level");
    world = copy_without(reader, world, "spawns");
    if (level)
        yaml_append(world, "level", level, reader->arena);
    yaml_append(world, "spawns", spawns, reader->arena);
    request.root = world;
    if (origin)
        origin_shape_request(reader, yaml_find(own, "settings"), &request);
    reader->scenario->world = world;
    return content_load(&request, reader->bundle, reader->diagnostics);
}

static bool are_equal(const YamlNode *one, const YamlNode *other)
{
    if (!one || !other || one->kind != other->kind)
        return one == other;
    if (one->kind == NODE_SCALAR)
        return strcmp(one->text, other->text) == 0;

    const YamlNode *a = one->children;
    const YamlNode *b = other->children;
    while (a && b && (one->kind == NODE_LIST || strcmp(a->key, b->key) == 0) && are_equal(a, b)) {
        a = a->next;
        b = b->next;
    }
    return !a && !b;
}

bool scenarios_share_level(const Scenario *one, const Scenario *other)
{
    for (PlaceKind kind = 0; kind < PLACE_KIND_COUNT; kind++) {
        const char *section = PLACE_SYNTAX[kind].section;
        if (!are_equal(yaml_find(one->world, section), yaml_find(other->world, section)))
            return false;
    }
    return strcmp(one->content->level.path, other->content->level.path) == 0 &&
           are_equal(yaml_find(one->world, "level"), yaml_find(other->world, "level"));
}
