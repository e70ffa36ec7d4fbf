/* The names that a scenario can use for entities: its actors, its players and the world's archetypes. */
#include "config/scenario/reader.h"
#include "config/suggest.h"

#include <string.h>

uint32_t cast_find(const Scenario *scenario, const char *name)
{
    for (uint32_t i = 0; i < scenario->groups.count; i++) {
        if (strcmp(scenario->groups.items[i].name, name) == 0)
            return i;
    }
    return NO_GROUP;
}

static void add_actors(const ScenarioReader *reader, const YamlNode *section)
{
    Scenario *scenario = reader->scenario;
    uint32_t number = scenario->content->npc_spawns.count - yaml_count(section);
    for (const YamlNode *node = section->children; node; node = node->next, number++) {
        const SpawnDef *spawn = &scenario->content->npc_spawns.items[number];
        ARRAY_PUSH(&scenario->groups, ((Group){node->key, GROUP_ACTORS, spawn->archetype, number, spawn->count}));
    }
}

static void add_players(const ScenarioReader *reader, const YamlNode *section)
{
    Scenario *scenario = reader->scenario;
    uint32_t spawn = scenario->content->player_spawns.count - yaml_count(section);
    for (const YamlNode *node = section->children; node; node = node->next, spawn++) {
        if (cast_find(scenario, node->key) != NO_GROUP)
            diagnostics_error(reader->diagnostics, node->key_at, "'%s' is also an actor's name; rename one of them",
                              node->key);
        Group group = {node->key, GROUP_PLAYER, PLAYER_ARCHETYPE, scenario->players.count, 1};
        ARRAY_PUSH(&scenario->players, ((ScriptedPlayer){.group = scenario->groups.count, .spawn = spawn}));
        ARRAY_PUSH(&scenario->groups, group);
    }
}

bool cast_may_grow(const Scenario *scenario, const Group *group)
{
    const Content *content = scenario->content;
    return group->kind == GROUP_ARCHETYPE && group->archetype != PLAYER_ARCHETYPE &&
           content->settings.max_spawned > 0 && (content->ai.scripts || scenario->origin);
}

static void add_archetypes(Scenario *scenario)
{
    const Content *content = scenario->content;
    for (uint32_t archetype = 0; archetype < content->archetypes.count; archetype++) {
        Group group = {content->archetypes.items[archetype], GROUP_ARCHETYPE, (uint16_t)archetype};
        group.size = archetype == PLAYER_ARCHETYPE ? scenario->players.count : 0;
        for (uint32_t i = 0; i < content->npc_spawns.count; i++) {
            if (content->npc_spawns.items[i].archetype == archetype)
                group.size += content->npc_spawns.items[i].count;
        }
        if (group.size == 0 && cast_may_grow(scenario, &group))
            group.size = 1;
        if (cast_find(scenario, group.name) == NO_GROUP)
            ARRAY_PUSH(&scenario->groups, group);
    }
}

void cast_read(const ScenarioReader *reader, const YamlNode *root)
{
    if (yaml_find(root, "actors"))
        add_actors(reader, yaml_find(root, "actors"));
    if (yaml_find(root, "players"))
        add_players(reader, yaml_find(root, "players"));
    origin_read_cast(reader, yaml_find(yaml_find(root, "recording"), "cast"));
    add_archetypes(reader->scenario);
}

bool cast_report_empty(const ScenarioReader *reader, const Group *group, Location at)
{
    return diagnostics_error(reader->diagnostics, at, "'%s' matches nobody in this scenario; add one under '%s'",
                             group->name, group->archetype == PLAYER_ARCHETYPE ? "players" : "actors");
}

uint32_t cast_read_name(const ScenarioReader *reader, const YamlNode *node)
{
    const Scenario *scenario = reader->scenario;
    if (!yaml_expect(node, NODE_SCALAR, node->key, reader->diagnostics))
        return NO_GROUP;
    uint32_t found = cast_find(scenario, node->text);
    if (found != NO_GROUP && scenario->groups.items[found].size > 0)
        return found;
    if (found != NO_GROUP) {
        cast_report_empty(reader, &scenario->groups.items[found], node->at);
        return NO_GROUP;
    }

    Suggestion suggestion = {.unknown = node->text};
    for (uint32_t i = 0; i < scenario->groups.count; i++) {
        if (scenario->groups.items[i].size > 0)
            suggestion_offer(&suggestion, scenario->groups.items[i].name);
    }
    diagnostics_error(reader->diagnostics, node->at, "there is no actor, player or archetype '%s'; %s", node->text,
                      suggestion.listed[0] ? suggestion_advice(&suggestion) : "add it under 'actors'");
    return NO_GROUP;
}

uint32_t cast_only_actors(const Scenario *scenario)
{
    const Group *first = &scenario->groups.items[0];
    bool is_everyone = first->size > 0 && first->size == scenario->content->npc_count;
    return first->kind == GROUP_ACTORS && is_everyone ? 0 : NO_GROUP;
}
