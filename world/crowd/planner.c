#include "world/crowd/planner.h"

#include "world/crowd/move.h"
#include "world/nav/search.h"

#include <string.h>

enum {
    LANE_COUNT = 4,
    MAX_RESTARTS = 3,
    STEPS_TO_BEGIN = 16, /* what a search is charged for its set-up and for pulling its route tight */
};

/* By slot. An entity waits in the lane of its slot modulo LANE_COUNT. A row outlives its entity. */
typedef struct {
    Table table;
    uint8_t *is_waiting;
    uint32_t *next; /* a slot plus 1, or 0 */
    Tick *since;
} Requests;

typedef struct {
    Table table;
    uint32_t *head, *tail; /* slots plus 1, or 0 */
    uint32_t *length;

    /* The search in hand, which is for the slot at the head. */
    EntityId *entity; /* nobody if it has not begun */
    uint32_t *ticket;
    Vec3 *start, *goal;
    PolyId *start_poly, *goal_poly;
    uint8_t *is_to_via;
    uint32_t *steps;
    uint32_t *restarts;

    uint32_t *steps_owed; /* spent beyond the budget, and taken from later ticks */
} Lanes;

static const Column REQUEST_COLUMNS[] = {
    COLUMN(Requests, is_waiting, SCALAR_U8),
    COLUMN(Requests, next, SCALAR_U32),
    COLUMN(Requests, since, SCALAR_U64),
};
static const TableSchema REQUESTS_SCHEMA = TABLE_SCHEMA(Requests, "path_requests", REQUEST_COLUMNS);

static const Column LANE_COLUMNS[] = {
    COLUMN(Lanes, head, SCALAR_U32),     COLUMN(Lanes, tail, SCALAR_U32),       COLUMN(Lanes, length, SCALAR_U32),
    COLUMN(Lanes, entity, SCALAR_U32),   COLUMN(Lanes, ticket, SCALAR_U32),     COLUMN(Lanes, start, SCALAR_F32),
    COLUMN(Lanes, goal, SCALAR_F32),     COLUMN(Lanes, start_poly, SCALAR_U32), COLUMN(Lanes, goal_poly, SCALAR_U32),
    COLUMN(Lanes, steps, SCALAR_U32),    COLUMN(Lanes, restarts, SCALAR_U32),   COLUMN(Lanes, steps_owed, SCALAR_U32),
    COLUMN(Lanes, is_to_via, SCALAR_U8),
};
static const TableSchema LANES_SCHEMA = TABLE_SCHEMA(Lanes, "path_lanes", LANE_COLUMNS);

struct Planner {
    Requests requests;
    Lanes lanes;
    const NavMesh *meshes[MAX_AGENT_SIZES]; /* that the searches were made for */
    Search *searches[LANE_COUNT][MAX_AGENT_SIZES];
    PlannerStats stats[LANE_COUNT];
};

static void create_searches(Planner *planner, const World *world)
{
    for (uint32_t size = 0; size < world->def.level->size_count; size++) {
        if (planner->meshes[size] == world->meshes[size])
            continue;
        planner->meshes[size] = world->meshes[size];
        for (int lane = 0; lane < LANE_COUNT; lane++) {
            search_destroy(planner->searches[lane][size]);
            planner->searches[lane][size] = search_create(world->meshes[size]);
        }
    }
}

Planner *planner_create(const World *world)
{
    const WorldDef *def = &world->def;
    Planner *planner = memory_alloc(1, sizeof *planner);
    table_init(&planner->requests.table, &REQUESTS_SCHEMA, def->capacity, 0);
    table_init(&planner->lanes.table, &LANES_SCHEMA, LANE_COUNT, 0);
    table_use_row(&planner->lanes.table, LANE_COUNT - 1);
    create_searches(planner, world);
    return planner;
}

void planner_make_room(World *world)
{
    table_grow(&world->planner->requests.table, world->def.capacity);
    create_searches(world->planner, world);
}

void planner_destroy(Planner *planner)
{
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        for (uint32_t size = 0; size < MAX_AGENT_SIZES; size++)
            search_destroy(planner->searches[lane][size]);
    }
    table_release(&planner->requests.table);
    table_release(&planner->lanes.table);
    free(planner);
}

void planner_list_tables(Planner *planner, TableSet *tables)
{
    table_set_add(tables, &planner->requests.table);
    table_set_add(tables, &planner->lanes.table);
}

static Search *search_in(const World *world, uint32_t lane)
{
    return world->planner->searches[lane][world_body(world, world->planner->lanes.entity[lane].slot)->size];
}

static void begin_search(const World *world, uint32_t lane)
{
    const Lanes *lanes = &world->planner->lanes;
    NavPoint start = {lanes->start[lane], lanes->start_poly[lane]};
    NavPoint goal = {lanes->goal[lane], lanes->goal_poly[lane]};
    SearchRules rules = world_search_rules(world, lanes->entity[lane].slot);
    search_begin(search_in(world, lane), start, goal, &rules);
}

/* A search for someone who has gone is dropped at its next turn, so it needs no rebuilding. */
void planner_restore(World *world)
{
    for (uint32_t lane = 0; lane < LANE_COUNT; lane++) {
        if (!entities_exists(&world->entities, world->planner->lanes.entity[lane]))
            continue;
        begin_search(world, lane);
        uint32_t steps = world->planner->lanes.steps[lane];
        search_continue(search_in(world, lane), &steps);
    }
}

void planner_restart_searches(World *world, uint32_t archetype)
{
    for (uint32_t lane = 0; world->planner && lane < LANE_COUNT; lane++) {
        EntityId *entity = &world->planner->lanes.entity[lane];
        if (entities_exists(&world->entities, *entity) && world->entities.archetype[entity->slot] == archetype) {
            *entity = NOBODY;
            world->planner->lanes.restarts[lane]++;
        }
    }
}

static void enqueue(Planner *planner, uint32_t slot, Tick now)
{
    Requests *requests = &planner->requests;
    Lanes *lanes = &planner->lanes;
    uint32_t lane = slot % LANE_COUNT;
    table_use_row(&requests->table, slot);
    requests->is_waiting[slot] = true;
    requests->next[slot] = 0;
    requests->since[slot] = now;

    if (lanes->length[lane]++ > 0)
        requests->next[lanes->tail[lane] - 1] = slot + 1;
    else
        lanes->head[lane] = slot + 1;
    lanes->tail[lane] = slot + 1;
}

static void dequeue(Planner *planner, uint32_t lane)
{
    Lanes *lanes = &planner->lanes;
    uint32_t slot = lanes->head[lane] - 1;
    planner->requests.is_waiting[slot] = false;
    lanes->head[lane] = planner->requests.next[slot];
    lanes->length[lane]--;
    lanes->entity[lane] = NOBODY;
    lanes->restarts[lane] = 0;
}

/* The mover may have walked or been pushed since its search began. If it went too far to trace, it asks again. */
static void deliver_route(World *world, uint32_t lane, uint32_t slot)
{
    const NavMesh *mesh = world_mesh(world, slot);
    const Lanes *lanes = &world->planner->lanes;
    Route route = search_route(search_in(world, lane));
    Corridor corridor = {0};
    corridor_set(&corridor, route.portals, route.count);

    NavPoint start = {lanes->start[lane], lanes->start_poly[lane]};
    NavPoint now = world_footing(world, slot);
    if (now.poly != start.poly) {
        NavCrossings crossings;
        if (nav_slide(mesh, start, vec3_ground(now.position), NULL, &crossings).poly != now.poly)
            return;
        corridor_cross(&corridor, mesh, &crossings);
    }
    move_take_route(world, slot, &corridor, route.end);
}

static void count_search(PlannerStats *stats, Tick waited)
{
    stats->searches++;
    stats->total_wait_ticks += waited;
    if (waited > stats->longest_wait_ticks)
        stats->longest_wait_ticks = waited;
}

/* Works on the request at the head of a lane, and dequeues it unless the budget runs out first. */
static void serve_head(World *world, uint32_t lane, uint32_t *budget)
{
    Planner *planner = world->planner;
    Lanes *lanes = &planner->lanes;
    const Movers *movers = &world->movers;
    uint32_t slot = lanes->head[lane] - 1;
    EntityId entity = entities_id(&world->entities, slot);

    /* A mover that changes its mind mid-search goes to the back, or it could hold up the lane for ever. */
    bool has_begun = !entity_id_is_nobody(lanes->entity[lane]);
    bool is_same_move = entity_id_equal(lanes->entity[lane], entity) && lanes->ticket[lane] == movers->ticket[slot];
    if (!movers->wants_route[slot] || (has_begun && !is_same_move)) {
        dequeue(planner, lane);
        return;
    }

    if (!has_begun) {
        lanes->entity[lane] = entity;
        lanes->ticket[lane] = movers->ticket[slot];
        lanes->start[lane] = world_footing(world, slot).position;
        lanes->start_poly[lane] = world->entities.poly[slot];
        lanes->goal[lane] = movers_aim(movers, slot).position;
        lanes->goal_poly[lane] = movers_aim(movers, slot).poly;
        lanes->is_to_via[lane] = movers->has_via[slot];
        lanes->steps[lane] = 0;
        begin_search(world, lane);
        *budget -= min_u32(*budget, STEPS_TO_BEGIN);
    }

    uint32_t allowed = lanes->restarts[lane] < MAX_RESTARTS ? *budget : UINT32_MAX;
    uint32_t left = allowed;
    SearchStatus status = search_continue(search_in(world, lane), &left);
    uint32_t spent = allowed - left;
    uint32_t paid = min_u32(spent, *budget);
    lanes->steps[lane] += spent;
    lanes->steps_owed[lane] += spent - paid;
    *budget -= paid;
    if (status == SEARCH_RUNNING)
        return;

    if (status == SEARCH_FOUND)
        deliver_route(world, lane, slot);
    else if (lanes->is_to_via[lane])
        world_go_via(world, slot, NULL);
    else
        move_end(world, slot, MOVE_UNREACHABLE);
    count_search(&planner->stats[lane], world_tick(world) - planner->requests.since[slot]);
    dequeue(planner, lane);
}

static void run_lane(void *context, Chunk chunk)
{
    World *world = context;
    uint32_t lane = chunk.index;
    uint32_t share = max_u32(world->def.path_budget / LANE_COUNT, 1);
    uint32_t repaid = min_u32(world->planner->lanes.steps_owed[lane], share);
    world->planner->lanes.steps_owed[lane] -= repaid;
    uint32_t budget = share - repaid;
    while (budget > 0 && world->planner->lanes.length[lane] > 0)
        serve_head(world, lane, &budget);
    world->planner->stats[lane].steps_last_tick = share - budget;
}

/* `end` if there is none. */
static uint32_t next_true(const uint8_t *flags, uint32_t from, uint32_t end)
{
    const uint8_t *found = memchr(&flags[from], true, end - from);
    return found ? (uint32_t)(found - flags) : end;
}

void planner_step(World *world, Executor *executor)
{
    Planner *planner = world->planner;
    const uint8_t *wants_route = world->movers.wants_route;
    uint32_t rows = world->movers.table.rows;
    for (uint32_t slot = next_true(wants_route, 0, rows); slot < rows; slot = next_true(wants_route, slot + 1, rows)) {
        if (!planner->requests.is_waiting[slot] && world->movers.held_until[slot] <= world_tick(world))
            enqueue(planner, slot, world_tick(world));
    }

    /* Waking the workers costs more than one search does. */
    bool is_busy = planner_stats(planner).waiting > 1;
    parallel_for(is_busy ? executor : NULL, LANE_COUNT, 1, run_lane, world);
}

PlannerStats planner_stats(const Planner *planner)
{
    PlannerStats total = {0};
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        const PlannerStats *stats = &planner->stats[lane];
        total.waiting += planner->lanes.length[lane];
        total.steps_last_tick += stats->steps_last_tick;
        total.searches += stats->searches;
        total.total_wait_ticks += stats->total_wait_ticks;
        if (stats->longest_wait_ticks > total.longest_wait_ticks)
            total.longest_wait_ticks = stats->longest_wait_ticks;
    }
    return total;
}
