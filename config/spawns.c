/* The `spawns:` section: who is in the world, whether they come back, and where players appear. */
#include "config/sections.h"
#include "world/core/angle.h"

#include <stdio.h>

enum { LONGEST_RESPAWN_S = 1000000, MAX_SPAWNS = 16384 };

/* Looking for the name that was meant is slow, and nobody reads so many errors. */
enum { ENOUGH_ERRORS = 200 };

static const Field FIELDS[] = {
    {"archetype", FIELD_TEXT, offsetof(SpawnDef, archetype_name), NULL, 0, 0, "who appears; `player` for players",
     .is_required = true},
    {"name", FIELD_TEXT, offsetof(SpawnDef, name), NULL, 0, 0,
     "lets a reload know it, and keep its NPCs, after `at` has changed"},
    {"count", FIELD_COUNT, offsetof(SpawnDef, count), "1", 0, MAX_NPCS, "how many NPCs"},
    {"squad", FIELD_TEXT, offsetof(SpawnDef, squad_name), NULL, 0, 0,
     "spawns that name the same one share it; if left out, its NPCs are a squad of their own"},
    {"squad_size", FIELD_COUNT, offsetof(SpawnDef, squad_size), NULL, 1, MAX_NPCS,
     "makes many squads, with this many of its NPCs in each, who appear together"},
    {"respawn", FIELD_DURATION, offsetof(SpawnDef, respawn_s), NULL, 0, LONGEST_RESPAWN_S,
     "how long after one of its NPCs leaves the world a new one appears; if left out, none does"},
    {"max_respawns", FIELD_COUNT, offsetof(SpawnDef, max_respawns), NULL, 0, 1e9,
     "how many times each of its NPCs comes back; if left out, for ever"},
    {"yaw", FIELD_REAL, offsetof(SpawnDef, yaw), NULL, -360, 360,
     "in degrees: 0 faces +Z and 90 faces +X; if left out, that of the spawn point or marker, or else random"},
    {"radius", FIELD_REAL, offsetof(SpawnDef, radius_m), NULL, 0, 1e5,
     "how far from `at` they are scattered, in metres; if left out, the spawn point's radius, or 0"},
    {"at", FIELD_POINT, offsetof(SpawnDef, centre), NULL, 0, 0,
     "where, or the name of a spawn point, marker, area or trigger; if left out, anywhere on the level's largest "
     "island",
     .placeholder = "point or name"},
};
const Fields SPAWN_FIELDS = FIELDS_OF(FIELDS);

/* The names that have been given so far. */
typedef struct {
    Names spawns, squads;
} Given;

/* `at` is the last of the fields, so that it can be left out of them when it is a name and not a point. */
static void read_keys(const YamlNode *node, SpawnDef *spawn, Diagnostics *diagnostics)
{
    static const char *const OTHER_KEYS[] = {"at", NULL};
    const YamlNode *centre = yaml_find(node, "at");
    bool is_named = centre && centre->kind == NODE_SCALAR && centre->text[0];
    fields_set_initial(SPAWN_FIELDS, spawn);
    spawn->max_respawns = yaml_find(node, "respawn") ? RESPAWNS_FOR_EVER : 0;
    yaml_read_fields(node, "a spawn", (Fields){FIELDS, COUNT_OF(FIELDS) - is_named}, is_named ? OTHER_KEYS : NULL,
                     spawn, diagnostics);
    spawn->place_name = is_named ? centre->text : NULL;
    spawn->has_radius = yaml_find(node, "radius") != NULL;
    spawn->has_yaw = yaml_find(node, "yaw") != NULL;
    spawn->yaw = angle_wrap(spawn->yaw * RADIANS_PER_DEGREE);
}

static void refuse_key(const YamlNode *node, const char *key, const char *reason, Diagnostics *diagnostics)
{
    const YamlNode *value = yaml_find(node, key);
    if (value)
        diagnostics_error(diagnostics, value->key_at, "%s", reason);
}

static void check_keys(const YamlNode *node, const SpawnDef *spawn, Given *given, Diagnostics *diagnostics)
{
    if (!spawn->has_centre)
        refuse_key(node, "radius", "a radius needs a centre; add 'at: [x, y, z]'", diagnostics);
    if (!yaml_find(node, "respawn"))
        refuse_key(node, "max_respawns", "nobody comes back without a time; add one, as in 'respawn: 30s'",
                   diagnostics);
    if (!spawn->name)
        return;

    Location at = yaml_find(node, "name")->at;
    if (names_find(&given->spawns, spawn->name) != NAME_UNKNOWN)
        diagnostics_error(diagnostics, at, "another spawn is called '%s'; rename one of them", spawn->name);
    names_add(&given->spawns, spawn->name, "spawn", at, diagnostics);
}

static void read_spawn(const Loader *loader, const YamlNode *node, Given *given)
{
    Content *content = loader->content;
    Diagnostics *diagnostics = loader->diagnostics;
    const YamlNode *centre = yaml_find(node, "at");
    SpawnDef spawn = {.at = centre ? centre->at : node->at, .has_centre = centre != NULL};
    uint32_t errors_before = diagnostics->error_count;
    read_keys(node, &spawn, diagnostics);
    check_keys(node, &spawn, given, diagnostics);
    spawn.has_centre &= diagnostics->error_count == errors_before;
    if (!spawn.archetype_name)
        return;

    spawn.archetype = names_find(&content->archetypes, spawn.archetype_name);
    if (spawn.archetype == NAME_UNKNOWN) {
        names_report_unknown(&content->archetypes, spawn.archetype_name, "archetype", yaml_find(node, "archetype")->at,
                             diagnostics);
    } else if (spawn.archetype == PLAYER_ARCHETYPE) {
        refuse_key(node, "count", "players appear as they join; remove this", diagnostics);
        refuse_key(node, "respawn", "players appear as they join; remove this", diagnostics);
        refuse_key(node, "squad", "players are in no squad; remove this", diagnostics);
        refuse_key(node, "squad_size", "players are in no squad; remove this", diagnostics);
        ARRAY_PUSH(&content->player_spawns, spawn);
    } else if (content->npc_count + spawn.count > MAX_NPCS) {
        diagnostics_error(diagnostics, node->at, "this makes over %d NPCs; spawn fewer", MAX_NPCS);
    } else {
        if (spawn.squad_name)
            names_add(&given->squads, spawn.squad_name, "squad", yaml_find(node, "squad")->at, diagnostics);
        content->npc_count += spawn.count;
        ARRAY_PUSH(&content->npc_spawns, spawn);
    }
}

void spawns_read(const Loader *loader, const YamlNode *section)
{
    if (!section || !yaml_expect(section, NODE_LIST, "spawns", loader->diagnostics))
        return;
    if (yaml_count(section) > MAX_SPAWNS) {
        diagnostics_error(loader->diagnostics, section->at,
                          "a world may have %d spawns; use fewer, with a higher count each", MAX_SPAWNS);
        return;
    }
    Given given = {0};
    uint32_t last_error = loader->diagnostics->error_count + ENOUGH_ERRORS;
    for (const YamlNode *node = section->children; node && loader->diagnostics->error_count < last_error;
         node = node->next)
        read_spawn(loader, node, &given);
    free(given.spawns.items);
    free(given.squads.items);
}

static uint32_t squads_needed(const SpawnDef *spawn)
{
    return spawn->squad_size > 0 ? max_u32(divide_round_up(spawn->count, spawn->squad_size), 1) : 1;
}

/* Numbers a spawn's squads, and gives the same ones to each later spawn that names them. */
static void add_squads(Content *content, SpawnDef *first)
{
    SpawnDef *end = first->squad_name ? content->npc_spawns.items + content->npc_spawns.count : first + 1;
    uint32_t count = 0;
    for (const SpawnDef *spawn = first; spawn < end; spawn++) {
        if (texts_are_equal(spawn->squad_name, first->squad_name))
            count = max_u32(count, squads_needed(spawn));
    }
    for (SpawnDef *spawn = first; spawn < end; spawn++) {
        if (texts_are_equal(spawn->squad_name, first->squad_name)) {
            spawn->squad = content->squads.count;
            spawn->squad_count = count;
        }
    }

    char own[2 * MAX_NAME_LENGTH];
    snprintf(own, sizeof own, "%s#%u", first->archetype_name, (uint32_t)(first - content->npc_spawns.items) + 1);
    const char *name = first->squad_name ? first->squad_name
                       : first->name     ? first->name
                                         : arena_string(&content->arena, own);
    for (uint32_t i = 0; i < count; i++)
        ARRAY_PUSH(&content->squads, name);
}

void spawns_number_squads(Content *content)
{
    for (uint32_t i = 0; i < content->npc_spawns.count; i++) {
        if (content->npc_spawns.items[i].squad_count == 0)
            add_squads(content, &content->npc_spawns.items[i]);
    }
}

/* Of places with the same name, the first of these kinds wins. */
static bool find_place(const SpawnDef *spawn, const Binder *binder, Named *named)
{
    static const PlaceKind KINDS[] = {PLACE_SPAWN_POINT, PLACE_MARKER, PLACE_AREA, PLACE_TRIGGER};
    uint32_t kinds = 0;
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        *named = (Named){KINDS[i], places_find(binder->places, KINDS[i], spawn->place_name)};
        if (named->number != PLACE_NONE)
            return true;
        kinds |= 1u << KINDS[i];
    }
    return binder->find(binder, spawn->place_name, kinds, named);
}

static void bind_volume(SpawnDef *spawn, Content *content, const Level *level, const Volume *volume,
                        Diagnostics *diagnostics)
{
    const NavMesh *mesh = level->sizes[content->bodies.items[spawn->archetype].size].mesh;
    if (mesh)
        spawn->floor = nav_patch_cut(mesh, volume, &content->arena);
    spawn->has_centre = spawn->floor.count > 0;
    if (mesh && spawn->floor.count == 0)
        diagnostics_error(diagnostics, spawn->at, "there is no floor for '%s' in '%s'; move it or make it larger",
                          spawn->archetype_name, spawn->place_name);
    if (spawn->has_radius)
        diagnostics_error(diagnostics, spawn->at, "they are spread over all of '%s'; remove the radius",
                          spawn->place_name);
}

void spawn_bind(SpawnDef *spawn, Content *content, const Level *level, const Binder *binder, Diagnostics *diagnostics)
{
    Named named;
    if (!spawn->place_name)
        return;

    /* A spawn whose place is at fault is left with none, so that it is not also said to be off the navmesh. */
    spawn->has_centre = find_place(spawn, binder, &named);
    if (!spawn->has_centre)
        return;

    const Volume *volume = &binder->places->of[named.kind].items[named.number].volume;
    spawn->centre = volume->base;
    if (named.kind == PLACE_AREA || named.kind == PLACE_TRIGGER) {
        bind_volume(spawn, content, level, volume, diagnostics);
        return;
    }
    if (!spawn->has_yaw)
        spawn->yaw = volume->yaw;
    spawn->has_yaw = true;
    if (!spawn->has_radius && named.kind == PLACE_SPAWN_POINT)
        spawn->radius_m = volume->radius_m;
}
