/* The `spawns:` section: who is in the world at the start, and where players appear. */
#include "config/sections.h"

static const Field FIELDS[] = {
    {"archetype", FIELD_TEXT, offsetof(SpawnDef, archetype_name), NULL, 0, 0, "who appears; `player` for players",
     .is_required = true},
    {"count", FIELD_COUNT, offsetof(SpawnDef, count), "1", 0, MAX_NPCS, "how many NPCs"},
    {"at", FIELD_POINT, offsetof(SpawnDef, centre), NULL, 0, 0,
     "where; if left out, anywhere in the level's largest connected area"},
    {"radius", FIELD_REAL, offsetof(SpawnDef, radius_m), "0", 0, 1e5,
     "how far from `at` they are scattered, in metres"},
};
const Fields SPAWN_FIELDS = FIELDS_OF(FIELDS);

static void read_spawn(const Loader *loader, const YamlNode *node)
{
    Content *content = loader->content;
    Diagnostics *diagnostics = loader->diagnostics;
    const YamlNode *centre = yaml_find(node, "at");
    SpawnDef spawn = {.at = centre ? centre->at : node->at, .has_centre = centre != NULL};
    fields_set_initial(SPAWN_FIELDS, &spawn);
    yaml_read_fields(node, "a spawn", SPAWN_FIELDS, NULL, &spawn, diagnostics);
    if (!centre && yaml_find(node, "radius"))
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
