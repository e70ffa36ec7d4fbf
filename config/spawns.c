/* The `spawns:` section: who is in the world at the start, and where players appear. */
#include "config/sections.h"

static const Field FIELDS[] = {
    {"archetype", FIELD_TEXT, offsetof(SpawnDef, archetype_name), NULL, 0, 0, "who appears; `player` for players",
     .is_required = true},
    {"count", FIELD_COUNT, offsetof(SpawnDef, count), "1", 0, MAX_NPCS, "how many NPCs"},
    {"radius", FIELD_REAL, offsetof(SpawnDef, radius_m), NULL, 0, 1e5,
     "how far from `at` they are scattered, in metres; if left out, the spawn point's radius, or 0"},
    {"at", FIELD_POINT, offsetof(SpawnDef, centre), NULL, 0, 0,
     "where, or the name of a spawn point or marker; if left out, anywhere in the level's largest connected area",
     .placeholder = "point or name"},
};
const Fields SPAWN_FIELDS = FIELDS_OF(FIELDS);

/* `at` is the last of the fields, so that it can be left out of them when it is a name and not a point. */
static void read_keys(const YamlNode *node, SpawnDef *spawn, Diagnostics *diagnostics)
{
    static const char *const OTHER_KEYS[] = {"at", NULL};
    const YamlNode *centre = yaml_find(node, "at");
    bool is_named = centre && centre->kind == NODE_SCALAR && centre->text[0];
    fields_set_initial(SPAWN_FIELDS, spawn);
    yaml_read_fields(node, "a spawn", (Fields){FIELDS, COUNT_OF(FIELDS) - is_named}, is_named ? OTHER_KEYS : NULL,
                     spawn, diagnostics);
    spawn->place_name = is_named ? centre->text : NULL;
    spawn->has_radius = yaml_find(node, "radius") != NULL;
}

static void read_spawn(const Loader *loader, const YamlNode *node)
{
    Content *content = loader->content;
    Diagnostics *diagnostics = loader->diagnostics;
    const YamlNode *centre = yaml_find(node, "at");
    SpawnDef spawn = {.at = centre ? centre->at : node->at, .has_centre = centre != NULL};
    read_keys(node, &spawn, diagnostics);
    if (!centre && spawn.has_radius)
        diagnostics_error(diagnostics, yaml_find(node, "radius")->key_at,
                          "a radius needs a centre; add 'at: [x, y, z]'");
    if (!spawn.archetype_name)
        return;

    spawn.archetype = names_find(&content->archetypes, spawn.archetype_name);
    if (spawn.archetype == NAME_UNKNOWN) {
        names_report_unknown(&content->archetypes, spawn.archetype_name, "archetype", yaml_find(node, "archetype")->at,
                             diagnostics);
    } else if (spawn.archetype == PLAYER_ARCHETYPE) {
        if (yaml_find(node, "count"))
            diagnostics_error(diagnostics, yaml_find(node, "count")->key_at,
                              "players appear as they join; remove this");
        ARRAY_PUSH(&content->player_spawns, spawn);
    } else if (content->npc_count + spawn.count > MAX_NPCS) {
        diagnostics_error(diagnostics, node->at, "this makes over %d NPCs; spawn fewer", MAX_NPCS);
    } else {
        content->npc_count += spawn.count;
        ARRAY_PUSH(&content->npc_spawns, spawn);
    }
}

void spawns_read(const Loader *loader, const YamlNode *section)
{
    if (!section || !yaml_expect(section, NODE_LIST, "spawns", loader->diagnostics))
        return;
    for (const YamlNode *node = section->children; node; node = node->next)
        read_spawn(loader, node);
}

void spawn_bind(SpawnDef *spawn, const Binder *binder)
{
    if (!spawn->place_name)
        return;

    /* A spawn point wins over a marker of the same name. */
    Named named = {PLACE_SPAWN_POINT, places_find(binder->places, PLACE_SPAWN_POINT, spawn->place_name)};
    if (named.number == PLACE_NONE &&
        !binder->find(binder, spawn->place_name, 1u << PLACE_SPAWN_POINT | 1u << PLACE_MARKER, &named))
        return;

    const Volume *volume = &binder->places->of[named.kind].items[named.number].volume;
    spawn->centre = volume->base;
    spawn->yaw = volume->yaw;
    if (!spawn->has_radius && named.kind == PLACE_SPAWN_POINT)
        spawn->radius_m = volume->radius_m;
}
