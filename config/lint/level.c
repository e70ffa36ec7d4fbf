/* Warnings about places that miss the navmesh, cannot be reached, or do not do their job. */
#include "config/level/place.h"
#include "config/lint/outline.h"
#include "world/survey.h"

#define JOIN_ADVICE "move one, or join them with a link; npcd bake --svg shows the islands"

/* NULL for a place that came from the level's own file. */
static const YamlNode *definition_of(const Lint *lint, PlaceKind kind, const Place *place)
{
    return yaml_find(yaml_find(lint->content->root, PLACE_SYNTAX[kind].section), place->name);
}

static Location place_location(const Lint *lint, PlaceKind kind, const Place *place)
{
    const YamlNode *definition = definition_of(lint, kind, place);
    return definition ? definition->key_at : (Location){lint->content->level.path};
}

static Location point_location(const Lint *lint, const Place *route, uint32_t index)
{
    const YamlNode *points = yaml_find(definition_of(lint, PLACE_ROUTE, route), "points");
    const YamlNode *point = points ? points->children : NULL;
    for (uint32_t i = 0; point && i < index; i++)
        point = point->next;
    return point ? point->at : place_location(lint, PLACE_ROUTE, route);
}

static const char *advice_for(Lint *lint, const Level *level, Vec3 point)
{
    Problem advice;
    survey_advise(level->sizes[0].mesh, point, &advice);
    return lint_text(lint, "%s", advice.text);
}

/* False if no size has ground at both, which is another fault. */
static bool are_apart(const Level *level, Vec3 one, Vec3 other)
{
    bool is_apart = false;
    for (const LevelSize *size = level->sizes; size < level->sizes + level->size_count; size++) {
        uint32_t island = survey_island_at(size->mesh, one);
        uint32_t other_island = survey_island_at(size->mesh, other);
        if (island == NAV_NONE || other_island == NAV_NONE)
            continue;
        if (island == other_island)
            return false;
        is_apart = true;
    }
    return is_apart;
}

static bool has_ground(const Level *level, Vec3 point)
{
    for (uint32_t i = 0; i < level->size_count; i++) {
        if (survey_reaches(level->sizes[i].mesh, point))
            return true;
    }
    return false;
}

static void lint_route(Lint *lint, const Level *level, const Place *route)
{
    const RoutePoint *points = route->route.points;
    for (uint32_t i = 0; i < route->route.count; i++) {
        Vec3 point = points[i].position;
        if (!has_ground(level, point))
            lint_warn(lint, NULL, point_location(lint, route, i), WARN_OFF_MESH,
                      "nobody can stand at " POINT_FORMAT ", on the route '%s'; %s", POINT_ARGUMENTS(point),
                      route->name, advice_for(lint, level, point));
        else if (i > 0 && are_apart(level, points[i - 1].position, point))
            lint_warn(lint, NULL, point_location(lint, route, i), WARN_CUT_OFF,
                      "no way leads from " POINT_FORMAT " to " POINT_FORMAT ", on the route '%s'; " JOIN_ADVICE,
                      POINT_ARGUMENTS(points[i - 1].position), POINT_ARGUMENTS(point), route->name);
    }
}

/* `effect` is what comes of it. */
static void lint_footing(Lint *lint, const Level *level, PlaceKind kind, const Place *place, const char *effect)
{
    Vec3 where = {0};
    for (uint32_t i = level->size_count; i-- > 0;) {
        if (!survey_is_off_mesh(level->sizes[i].mesh, kind, place, &where))
            return;
    }
    lint_warn(lint, NULL, place_location(lint, kind, place), WARN_OFF_MESH,
              "the %s '%s' is off the navmesh at " POINT_FORMAT ", so %s; %s", PLACE_KIND_NAMES[kind], place->name,
              POINT_ARGUMENTS(where), effect, advice_for(lint, level, where));
}

static void lint_door(Lint *lint, const Level *level, uint16_t number)
{
    const Place *door = &level->places.of[PLACE_DOOR].items[number];
    for (const LevelSize *size = level->sizes; size < level->sizes + level->size_count; size++) {
        SurveyGap gap;
        if (!survey_finds_gap(size, number, &gap))
            continue;
        const char *advice = gap.width_m > 0.0f
                                 ? lint_text(lint, "from wall to wall it would be %.1f m wide, at " POINT_FORMAT,
                                             (double)gap.width_m, POINT_ARGUMENTS(gap.middle))
                                 : "put it in a doorway, and turn it across that with 'yaw'";
        lint_warn(lint, NULL, place_location(lint, PLACE_DOOR, door), WARN_DOOR_GAP,
                  "one can walk past the door '%s' at " POINT_FORMAT "; %s", door->name, POINT_ARGUMENTS(gap.at),
                  advice);
        return;
    }
}

/* Markers, lights and obstacles have their uses where nobody stands, and a spawn point is checked with its spawn. */
static void lint_places(Lint *lint, const Level *level)
{
    static const char *const EFFECTS[PLACE_KIND_COUNT] = {
        [PLACE_DOOR] = "nobody goes through it",
        [PLACE_LINK] = "nobody takes it",
        [PLACE_AREA] = "it changes no route",
        [PLACE_TRIGGER] = "nobody walks into it",
    };
    for (PlaceKind kind = 0; kind < PLACE_KIND_COUNT; kind++) {
        for (uint32_t i = 0; i < level->places.of[kind].count; i++) {
            const Place *place = &level->places.of[kind].items[i];
            if (EFFECTS[kind])
                lint_footing(lint, level, kind, place, EFFECTS[kind]);
            if (kind == PLACE_ROUTE)
                lint_route(lint, level, place);
            if (kind == PLACE_DOOR)
                lint_door(lint, level, (uint16_t)i);
        }
    }
}

/* True too if that is not known. */
static bool may_appear_on(const SpawnDef *spawn, const NavMesh *mesh, uint32_t island)
{
    if (!spawn->has_centre)
        return spawn->place_name || island == mesh->largest_island;
    for (uint32_t i = 0; i < spawn->floor.count; i++) {
        if (nav_island(mesh, spawn->floor.pieces[i].poly) == island)
            return true;
    }
    uint32_t own = survey_island_at(mesh, spawn->centre);
    return spawn->floor.count == 0 && (own == NAV_NONE || own == island);
}

static const NavMesh *mesh_of(const Content *content, const Level *level, uint32_t archetype)
{
    return level->sizes[content->bodies.items[archetype].size].mesh;
}

/* The largest island is often a roof. Those who have no players to meet may be anywhere. */
static void lint_spawns_anywhere(Lint *lint, const Level *level)
{
    const Content *content = lint->content;
    const NavMesh *mesh = mesh_of(content, level, PLAYER_ARCHETYPE);
    bool do_meet = content->player_spawns.count == 0;
    for (uint32_t i = 0; i < content->player_spawns.count; i++)
        do_meet |= may_appear_on(&content->player_spawns.items[i], mesh, mesh->largest_island);

    for (uint32_t i = 0; !do_meet && i < content->npc_spawns.count; i++) {
        const SpawnDef *spawn = &content->npc_spawns.items[i];
        if (!spawn->has_centre && !spawn->place_name && mesh_of(content, level, spawn->archetype) == mesh)
            lint_warn(lint, NULL, spawn->at, WARN_CUT_OFF,
                      "with no 'at' these appear on the largest island, which no player can reach and may be a roof; "
                      "add 'at' and 'radius'");
    }
}

/* Where a node goes, if it always goes to the same place. For a route, that is its first point. */
static const char *find_goal(const Level *level, const Node *node, Vec3 *goal)
{
    static const Field POINT = {"goal", FIELD_POINT};
    bool is_patrol = node_is(node, "Patrol");
    const char *text = is_patrol || node_is(node, "GoTo") ? node_port_text(node, is_patrol ? "route" : "goal") : NULL;
    if (!text || (!is_patrol && field_parse(&POINT, text, goal, &(Problem){0})))
        return text;

    PlaceKind kind = is_patrol ? PLACE_ROUTE : PLACE_MARKER;
    uint16_t number = places_find(&level->places, kind, text);
    if (number == PLACE_NONE)
        return NULL;
    *goal = level->places.of[kind].items[number].volume.base;
    return text;
}

/* Those who share a brain may each take a branch of their own, so it is enough that one of them can get there. */
static const SpawnDef *find_stranded(const Lint *lint, const Level *level, Vec3 goal)
{
    const Content *content = lint->content;
    const SpawnDef *stranded = NULL;
    for (uint32_t i = 0; i < content->npc_spawns.count; i++) {
        const SpawnDef *spawn = &content->npc_spawns.items[i];
        if (content->brains.items[spawn->archetype].program != lint->program ||
            content->bodies.items[spawn->archetype].is_stationary)
            continue;
        const NavMesh *mesh = mesh_of(content, level, spawn->archetype);
        uint32_t island = survey_island_at(mesh, goal);
        if (island == NAV_NONE || may_appear_on(spawn, mesh, island))
            return NULL;
        stranded = stranded ? stranded : spawn;
    }
    return stranded;
}

static void lint_goals(const Content *content, const Program *program, const Level *level, Diagnostics *diagnostics)
{
    Lint lint = {content, program, LINT_WORLD, diagnostics};
    logic_init(&lint.logic, content);
    outline_build(&lint);
    for (uint32_t i = 0; i < lint.nodes.count; i++) {
        const Node *node = lint.nodes.items[i];
        Vec3 goal;
        const char *name = node->is_reached ? find_goal(level, node, &goal) : NULL;
        const SpawnDef *spawn = name ? find_stranded(&lint, level, goal) : NULL;
        if (spawn)
            lint_warn(&lint, node, node->task->at, WARN_CUT_OFF,
                      "no way leads to '%s' from where '%s' appears (%s:%u); " JOIN_ADVICE, name, spawn->archetype_name,
                      spawn->at.file, spawn->at.line);
    }
    free(lint.nodes.items);
    arena_release(&lint.arena);
}

void lint_level(const Content *content, const Level *level, Diagnostics *diagnostics)
{
    Lint lint = {content, NULL, LINT_WORLD, diagnostics};
    lint_places(&lint, level);
    arena_release(&lint.arena);

    /* A world that could not be read has no archetypes, and so not even the player's. */
    if (content->bodies.count == 0)
        return;
    lint_spawns_anywhere(&lint, level);
    for (uint32_t i = 0; i < content->programs.count; i++)
        lint_goals(content, content->programs.items[i], level, diagnostics);
}
