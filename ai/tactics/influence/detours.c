#include "ai/tactics/influence/detours.h"

#include "ai/ai.h"
#include "world/nav/locate.h"
#include "world/nav/surface.h"

#include <string.h>

/* Standing about is worse than a few steps the wrong way. */
#define LONGEST_STAND_S 1.0

#define REVIEW_EVERY_S 1.0
#define RETRY_AFTER_S 5.0

/* The way ahead is searched for again once the layer's part of its cost has grown by both of these. */
#define DEARER_BY 1.25f
#define DEARER_BY_M 3.0f

/* A goal that has moved by this part of its distance needs a new search. */
#define GOAL_MOVED_FRACTION 0.05f

/* Nearer than this to where a search began, a later leg could be the nearest only by lying beyond a wall. */
#define LEFT_THE_START_M 4.0f

/* When so many wait, a rough route soon is worth more than a fine one late. */
enum { WAITING_FOR_HASTE = 16, WAITING_FOR_GREAT_HASTE = 64 };

static const Column ROW_COLUMNS[] = {
    COLUMN(DetourRows, ticket, SCALAR_U32),       COLUMN(DetourRows, generation, SCALAR_U32),
    COLUMN(DetourRows, layer, SCALAR_U8),         COLUMN(DetourRows, cost, SCALAR_F32),
    COLUMN(DetourRows, wants_search, SCALAR_U8),  COLUMN(DetourRows, stands_until, SCALAR_U64),
    COLUMN(DetourRows, review_at, SCALAR_U64),    COLUMN(DetourRows, layer_cost_m, SCALAR_F32),
    COLUMN(DetourRows, waypoints, SCALAR_F32),    COLUMN(DetourRows, waypoint_count, SCALAR_U8),
    COLUMN(DetourRows, next_waypoint, SCALAR_U8), COLUMN(DetourRows, is_partial, SCALAR_U8),
    COLUMN(DetourRows, leg, SCALAR_F32),
};
static const TableSchema ROWS_SCHEMA = TABLE_SCHEMA(DetourRows, "detours", ROW_COLUMNS);

static const Column DESK_COLUMNS[] = {
    COLUMN(DetourDesk, is_searching, SCALAR_U8),    COLUMN(DetourDesk, next_to_search, SCALAR_U32),
    COLUMN(DetourDesk, next_to_review, SCALAR_U32), COLUMN(DetourDesk, steps_owed, SCALAR_U64),
    COLUMN(DetourDesk, obstacles, SCALAR_U64),
};
static const TableSchema DESK_SCHEMA = TABLE_SCHEMA(DetourDesk, "detour_desk", DESK_COLUMNS);

Detours *detours_create(const InfluenceDef *def, const WorldDef *world)
{
    if (def->layers.count == 0)
        return NULL;
    Detours *detours = memory_alloc(1, sizeof *detours);
    table_init(&detours->rows.table, &ROWS_SCHEMA, world->capacity, 0);
    table_init(&detours->desk.table, &DESK_SCHEMA, 1, 0);
    table_use_row(&detours->desk.table, 0);
    lattice_init(&detours->lattice);
    return detours;
}

void detours_destroy(Detours *detours)
{
    if (!detours)
        return;
    table_release(&detours->rows.table);
    table_release(&detours->desk.table);
    lattice_release(&detours->lattice);
    free(detours);
}

void detours_list_tables(Detours *detours, TableSet *tables)
{
    if (!detours)
        return;
    table_set_add(tables, &detours->rows.table);
    table_set_add(tables, &detours->desk.table);
    table_set_add(tables, &detours->lattice.nodes.table);
    table_set_add(tables, &detours->lattice.head.table);
}

static bool is_searching_for(const Detours *detours, uint32_t slot)
{
    return *detours->desk.is_searching && *detours->desk.next_to_search == slot + 1;
}

static void forget(Detours *detours, uint32_t slot)
{
    if (is_searching_for(detours, slot))
        *detours->desk.is_searching = false;
    table_clear_row(&detours->rows.table, slot);
}

void detours_carry_over(Ai *to, const Ai *from, bool has_same_numbers)
{
    Detours *detours = to->detours;
    if (!detours || !from->detours)
        return;
    table_copy(&detours->rows.table, &from->detours->rows.table);
    table_copy(&detours->desk.table, &from->detours->desk.table);
    table_copy(&detours->lattice.nodes.table, &from->detours->lattice.nodes.table);
    table_copy(&detours->lattice.head.table, &from->detours->lattice.head.table);
    detours->stats = from->detours->stats;
    if (has_same_numbers)
        return;

    *detours->desk.is_searching = false;
    Layers layers = to->def.influence.layers;
    for (uint32_t slot = 0; slot < detours->rows.table.rows; slot++) {
        if (detours->rows.ticket[slot] == 0)
            continue;
        const char *name = from->def.influence.layers.items[detours->rows.layer[slot]].name;
        uint32_t layer = 0;
        while (layer < layers.count && strcmp(layers.items[layer].name, name) != 0)
            layer++;

        /* A live port may have named a layer that has gone. Its move then ends its detour at no cost. */
        detours->rows.layer[slot] = (uint8_t)(layer < layers.count ? layer : 0);
        detours->rows.cost[slot] = layer < layers.count ? detours->rows.cost[slot] : 0.0f;
    }
}

static bool is_under_way(const DetourRows *rows, const World *world, uint32_t slot)
{
    return world->entities.kind[slot] != ENTITY_NONE && rows->generation[slot] == world->entities.generation[slot] &&
           rows->ticket[slot] == world->movers.ticket[slot] && world->movers.status[slot] == MOVE_RUNNING &&
           world->movers.drive[slot] != DRIVE_DRIFT;
}

void detours_take_command(Detours *detours, World *world, const Command *command)
{
    if (!detours || command->kind != COMMAND_MOVE || !entities_is_alive(&world->entities, command->actor))
        return;
    DetourRows *rows = &detours->rows;
    uint32_t slot = command->actor.slot;
    bool had_detour = slot < rows->table.rows && rows->ticket[slot] != 0;
    if (command->move.avoid_cost <= 0.0f || world->movers.status[slot] != MOVE_RUNNING) {
        if (had_detour) {
            forget(detours, slot);
            world_go_via(world, slot, NULL);
        }
        return;
    }

    if (!had_detour || !is_under_way(rows, world, slot)) {
        table_use_row(&rows->table, slot);
        forget(detours, slot);
        rows->ticket[slot] = command->ticket;
        rows->generation[slot] = command->actor.generation;
        rows->stands_until[slot] = world_tick(world) + world_ticks_in(world, LONGEST_STAND_S);
    }
    rows->layer[slot] = command->move.avoid_layer;
    rows->cost[slot] = command->move.avoid_cost;
    rows->wants_search[slot] = true;
}

static void go_to_next_waypoint(DetourRows *rows, World *world, uint32_t slot)
{
    NavPoint via;
    while (rows->next_waypoint[slot] < rows->waypoint_count[slot]) {
        if (nav_locate(world_mesh(world, slot), rows->waypoints[slot][rows->next_waypoint[slot]++], NAV_SNAP_REACH,
                       &via)) {
            rows->wants_search[slot] |=
                rows->is_partial[slot] && rows->next_waypoint[slot] == rows->waypoint_count[slot];
            rows->leg[slot] = vec3_ground(vec3_sub(via.position, world->entities.position[slot]));
            world_go_via(world, slot, &via);
            return;
        }
    }
    world_go_via(world, slot, NULL);
}

static bool is_open_to(const World *world, uint32_t slot, Vec3 point, PolyId poly)
{
    NavCrossings crossings;
    return nav_slide(world_mesh(world, slot), world_footing(world, slot), vec3_ground(point), NULL, &crossings).poly ==
           poly;
}

/* Within its arrival radius, and not merely on the other side of a wall. */
static bool is_as_good_as_there(const World *world, uint32_t slot)
{
    const Movers *movers = &world->movers;
    return vec3_distance_sq(world_footing(world, slot).position, movers->goal[slot]) <=
               square(movers->arrive_m[slot]) &&
           is_open_to(world, slot, movers->goal[slot], movers->goal_poly[slot]);
}

/* One who is fast, or is carried along by others, goes wide of a waypoint. It must not turn back for that. */
static bool has_gone_past_via(const DetourRows *rows, const World *world, uint32_t slot)
{
    const Movers *movers = &world->movers;
    Vec2 beyond = vec3_ground(vec3_sub(world->entities.position[slot], movers->via[slot]));
    return vec2_dot(beyond, rows->leg[slot]) > 0.0f && movers->link[slot] == 0 &&
           is_open_to(world, slot, movers->via[slot], movers->via_poly[slot]);
}

static void guide(Detours *detours, World *world, uint32_t slot)
{
    DetourRows *rows = &detours->rows;
    const Movers *movers = &world->movers;
    if (!is_under_way(rows, world, slot)) {
        forget(detours, slot);
        return;
    }
    if (is_as_good_as_there(world, slot)) {
        forget(detours, slot);
        world_go_via(world, slot, NULL);
        return;
    }
    if (movers->has_via[slot] ? has_gone_past_via(rows, world, slot)
                              : rows->next_waypoint[slot] < rows->waypoint_count[slot])
        go_to_next_waypoint(rows, world, slot);
}

/* After the searches, for one that has yet to be given its first waypoints. */
static void stand_or_set_off(Detours *detours, World *world, uint32_t slot)
{
    if (world_tick(world) < detours->rows.stands_until[slot]) {
        world_hold_route(world, slot);
        return;
    }
    detours->rows.stands_until[slot] = 0;
    detours->stats.late++;
}

typedef struct {
    Ai *ai;
    World *world;
    Detours *detours;
    uint32_t haste;
} Service;

static GroundCost ground_of(const Service *service, uint32_t slot)
{
    const World *world = service->world;
    Detours *detours = service->detours;
    MapReader reader = influence_reader(service->ai, world, world->entities.archetype[slot], &detours->notes);
    reader.viewpoint.allegiance = world_allegiance(world, slot);
    return (GroundCost){reader, detours->rows.layer[slot], detours->rows.cost[slot], world_mesh(world, slot),
                        world_search_rules(world, slot)};
}

/* Keeps the cells that have been worked out, and owes the steps. */
static void settle(const Service *service)
{
    uint64_t steps = influence_map_keep(service->ai->influence, &service->detours->notes);
    *service->detours->desk.steps_owed += steps;
    service->detours->stats.steps += steps;
}

static bool has_budget(const Service *service)
{
    return *service->detours->desk.steps_owed + service->detours->notes.counts.steps <
           service->ai->def.influence.budget;
}

/* What the layer adds to the rest of the way, as far as that is in straight lines. */
static float layer_cost_ahead_m(const Service *service, uint32_t slot)
{
    const DetourRows *rows = &service->detours->rows;
    const Movers *movers = &service->world->movers;
    GroundCost ground = ground_of(service, slot);
    NavPoint from = world_footing(service->world, slot);
    NavPoint goal = {movers->goal[slot], movers->goal_poly[slot]};
    float spacing_m = lattice_spacing_m(from.position, goal.position);
    float cost_m = 0.0f;
    uint32_t first = rows->next_waypoint[slot] - (uint32_t)(movers->has_via[slot] && rows->next_waypoint[slot] > 0);
    for (uint32_t i = first; i < rows->waypoint_count[slot]; i++) {
        NavPoint to;
        if (!nav_locate(ground.mesh, rows->waypoints[slot][i], NAV_SNAP_REACH, &to))
            continue;
        cost_m += ground_cost_along(&ground, from, to, spacing_m).layer_cost_m;
        from = to;
    }
    return rows->is_partial[slot] ? cost_m : cost_m + ground_cost_along(&ground, from, goal, spacing_m).layer_cost_m;
}

static void note_choice(const Service *service, uint32_t slot, const Waypoints *found)
{
    const Ai *ai = service->ai;
    if (!ai->journals || !ai->journals[slot])
        return;
    const DetourRows *rows = &service->detours->rows;
    const Layer *layer = &ai->def.influence.layers.items[rows->layer[slot]];
    Mind mind = ai_mind(ai, service->world, slot, NULL);
    if (found)
        journal_note_choice(&mind, "a route", layer->at, "it is %.0f m by %u waypoints, and '%s' adds %.0f m to that",
                            (double)found->length_m, found->count, layer->name, (double)rows->layer_cost_m[slot]);
    else
        journal_note_choice(&mind, "the shortest route", layer->at, "the search for one that avoids '%s' found none",
                            layer->name);
}

/* One who set off while it was being searched for joins the route at the nearest leg, and is not called back. */
static uint32_t first_waypoint_ahead(const Lattice *lattice, const Waypoints *found, Vec3 here)
{
    Vec3 from = lattice_start(lattice);
    if (vec3_distance(here, from) <= LEFT_THE_START_M)
        return 0;
    uint32_t first = 0;
    float least_sq = INFINITY;
    for (uint32_t i = 0; i < found->count + !found->is_partial; i++) {
        Vec3 to = i < found->count ? found->points[i] : *lattice->head.goal;
        float along = segment_fraction_nearest(vec3_ground(from), vec3_ground(to), vec3_ground(here));
        float distance_sq = vec3_distance_sq(vec3_lerp(from, to, along), here);
        if (distance_sq < least_sq) {
            least_sq = distance_sq;
            first = i;
        }
        from = to;
    }
    return first;
}

/* `found` is NULL if the search failed. */
static void deliver(const Service *service, uint32_t slot, const Waypoints *found)
{
    Detours *detours = service->detours;
    DetourRows *rows = &detours->rows;
    World *world = service->world;
    Vec3 goal = world->movers.goal[slot];
    float moved_m = vec3_distance(goal, *detours->lattice.head.goal);
    rows->wants_search[slot] = moved_m > GOAL_MOVED_FRACTION * vec3_distance(goal, world->entities.position[slot]);
    rows->stands_until[slot] = 0;
    rows->waypoint_count[slot] = (uint8_t)(found ? found->count : 0);
    rows->next_waypoint[slot] =
        (uint8_t)(found ? first_waypoint_ahead(&detours->lattice, found, world->entities.position[slot]) : 0);
    rows->is_partial[slot] = found && found->is_partial;
    if (found)
        memcpy(rows->waypoints[slot], found->points, sizeof found->points);
    go_to_next_waypoint(rows, world, slot);

    rows->layer_cost_m[slot] = found ? layer_cost_ahead_m(service, slot) : -1.0f;
    rows->review_at[slot] = world_tick(world) + world_ticks_in(world, found ? REVIEW_EVERY_S : RETRY_AFTER_S);
    *detours->desk.is_searching = false;
    detours->stats.searches++;
    detours->stats.failed += !found;
    note_choice(service, slot, found);
}

static void begin_search(const Service *service, uint32_t slot)
{
    Detours *detours = service->detours;
    const Movers *movers = &service->world->movers;
    GroundCost ground = ground_of(service, slot);
    *detours->desk.is_searching = true;
    *detours->desk.next_to_search = slot + 1;
    *detours->desk.obstacles = *service->ai->influence->clock.obstacles;
    lattice_begin(&detours->lattice, &ground, world_footing(service->world, slot),
                  (NavPoint){movers->goal[slot], movers->goal_poly[slot]}, service->haste);
}

static void continue_search(const Service *service)
{
    Detours *detours = service->detours;
    uint32_t slot = *detours->desk.next_to_search - 1;
    GroundCost ground = ground_of(service, slot);
    Waypoints found;
    LatticeStatus status = LATTICE_RUNNING;
    while (status == LATTICE_RUNNING && has_budget(service)) {
        status = lattice_step(&detours->lattice, &ground, &found);
        if (detours->notes.count > MAX_CELL_NOTES / 2)
            settle(service);
    }
    if (status != LATTICE_RUNNING)
        deliver(service, slot, status == LATTICE_FOUND ? &found : NULL);
    settle(service);
}

static void search_in_turn(const Service *service)
{
    Detours *detours = service->detours;

    /* Its polygons have gone. It goes to the back, as in a world that never keeps still it might never end. */
    if (*detours->desk.obstacles != *service->ai->influence->clock.obstacles)
        *detours->desk.is_searching = false;
    if (*detours->desk.is_searching)
        continue_search(service);

    uint32_t count = detours->rows.table.rows;
    uint32_t first = *detours->desk.next_to_search;
    for (uint32_t i = 0; i < count && !*detours->desk.is_searching && has_budget(service); i++) {
        uint32_t slot = (first + i) % count;
        if (detours->rows.wants_search[slot]) {
            begin_search(service, slot);
            continue_search(service);
        }
    }
}

static void review_in_turn(const Service *service)
{
    Detours *detours = service->detours;
    DetourRows *rows = &detours->rows;
    Tick now = world_tick(service->world);
    uint32_t first = *detours->desk.next_to_review;
    for (uint32_t i = 0; i < rows->table.rows && has_budget(service); i++) {
        uint32_t slot = (first + i) % rows->table.rows;
        if (rows->ticket[slot] == 0 || rows->wants_search[slot] || rows->review_at[slot] > now)
            continue;
        float before_m = rows->layer_cost_m[slot];
        float now_m = before_m < 0.0f ? 0.0f : layer_cost_ahead_m(service, slot);
        rows->wants_search[slot] = before_m < 0.0f || now_m > max_f32(DEARER_BY * before_m, before_m + DEARER_BY_M);
        rows->layer_cost_m[slot] = min_f32(before_m, now_m);
        rows->review_at[slot] = now + world_ticks_in(service->world, REVIEW_EVERY_S);
        *detours->desk.next_to_review = slot + 1;
        settle(service);
    }
}

void detours_serve(Ai *ai, World *world)
{
    Detours *detours = ai->detours;
    if (!detours)
        return;
    DetourRows *rows = &detours->rows;
    uint64_t *owed = detours->desk.steps_owed;
    *owed -= *owed < ai->def.influence.budget ? *owed : ai->def.influence.budget;
    uint32_t waiting = 0;
    for (uint32_t slot = 0; slot < rows->table.rows; slot++) {
        if (rows->ticket[slot] != 0)
            guide(detours, world, slot);
        waiting += rows->wants_search[slot];
    }

    Service service = {ai, world, detours, waiting > WAITING_FOR_GREAT_HASTE ? 2 : waiting > WAITING_FOR_HASTE};
    search_in_turn(&service);
    review_in_turn(&service);

    detours->stats.waiting = 0;
    for (uint32_t slot = 0; slot < rows->table.rows; slot++) {
        detours->stats.waiting += rows->wants_search[slot];
        if (rows->stands_until[slot] != 0)
            stand_or_set_off(detours, world, slot);
    }
}
