#include "world/crowd/crowd.h"

#include "world/core/angle.h"
#include "world/crowd/intent.h"
#include "world/crowd/traverse.h"
#include "world/nav/locate.h"

/* How far apart the bodies of two agents are when they begin to avoid each other. */
#define NOTICE_GAP_M 3.0f

/* Below these speeds an agent stands quite still, and keeps facing the way it was. */
#define STANDING_M_S 0.001f
#define FACING_M_S 0.1f

enum { AGENTS_PER_CHUNK = 512, PREFETCH_SLOTS = 6 };

struct Crowd {
    AvoidKernel kernel;
    AvoidJob job;
    AvoidDisc *unsorted_discs, *discs;
    float *heights;
    AvoidIntent *intents;
    uint8_t *is_unwary; /* by slot */
};

bool kernel_is_available(Kernel kernel)
{
#ifdef __x86_64__
    return kernel != KERNEL_AVX2 || __builtin_cpu_supports("avx2");
#else
    return kernel != KERNEL_AVX2;
#endif
}

static AvoidKernel choose_kernel(Kernel kernel)
{
    if (kernel == KERNEL_PORTABLE || !kernel_is_available(KERNEL_AVX2))
        return avoid_portable;
#ifdef __x86_64__
    return avoid_avx2;
#else
    return avoid_portable;
#endif
}

static float crowd_range_m(const WorldDef *def)
{
    float largest_radius_m = 0.0f;
    for (uint32_t i = 0; i < def->body_count; i++)
        largest_radius_m = max_f32(largest_radius_m, def->bodies[i].radius_m);
    return NOTICE_GAP_M + 2.0f * largest_radius_m;
}

/* Cells are a little wider than the range, so that rounding cannot put a neighbour two cells away. */
void crowd_init_grid(Grid *grid, const WorldDef *def)
{
    grid_init(grid, &def->level->sizes[0].mesh->bounds, crowd_range_m(def) + 0.05f, def->capacity);
}

Crowd *crowd_create(const WorldDef *def, const Grid *grid)
{
    Crowd *crowd = memory_alloc(1, sizeof *crowd);
    crowd->kernel = choose_kernel(def->kernel);
    crowd->unsorted_discs = memory_alloc(def->capacity, sizeof(AvoidDisc));
    crowd->discs = memory_alloc(def->capacity, sizeof(AvoidDisc));
    crowd->heights = memory_alloc(def->capacity, sizeof(float));
    crowd->intents = memory_alloc(def->capacity, sizeof(AvoidIntent));
    crowd->is_unwary = memory_alloc(def->capacity, 1);
    crowd->job = (AvoidJob){
        .grid = grid,
        .range_m = crowd_range_m(def),
        .discs = crowd->discs,
        .heights = crowd->heights,
        .intents = crowd->intents,
        .results = memory_alloc(def->capacity, sizeof(AvoidResult)),
    };
    return crowd;
}

void crowd_destroy(Crowd *crowd)
{
    free(crowd->unsorted_discs);
    free(crowd->discs);
    free(crowd->heights);
    free(crowd->intents);
    free(crowd->is_unwary);
    free(crowd->job.results);
    free(crowd);
}

float crowd_notice_m(const Crowd *crowd)
{
    return crowd->job.range_m;
}

void crowd_mark_unwary(Crowd *crowd, uint32_t slot)
{
    crowd->is_unwary[slot] = true;
}

static void choose_intents(void *context, Chunk slots)
{
    World *world = context;
    Crowd *crowd = world->crowd;
    for (uint32_t slot = slots.begin; slot < slots.end; slot++) {
        if (!world->entities.is_on_site[slot])
            continue;
        intent_choose(world, slot, &crowd->unsorted_discs[slot], &crowd->intents[slot]);
        crowd->intents[slot].is_unwary = crowd->is_unwary[slot];
        crowd->is_unwary[slot] = false;
    }
}

static void sort_discs(void *context, Chunk ranks)
{
    const Crowd *crowd = context;
    for (uint32_t rank = ranks.begin; rank < ranks.end; rank++) {
        crowd->discs[rank] = crowd->unsorted_discs[crowd->job.grid->slots[rank]];
        crowd->heights[rank] = crowd->intents[crowd->job.grid->slots[rank]].y;
    }
}

static void avoid(void *context, Chunk ranks)
{
    const Crowd *crowd = context;
    crowd->kernel(&crowd->job, (RankRun){ranks.begin, ranks.end});
}

/* A player has no route to see a door on, and opens one by walking into it. */
static void knock_if_blocked(World *world, uint32_t slot, Vec2 target)
{
    const NavMesh *mesh = world_mesh(world, slot);
    PolyId unhindered = nav_slide(mesh, entities_place(&world->entities, slot), target, NULL, &(NavCrossings){0}).poly;
    if (nav_is_behind(mesh, unhindered, world->doors.state.is_shut))
        world->movers.knocks_at[slot] = (uint16_t)(nav_poly(mesh, unhindered)->door + 1);
}

/* The few moves that leave their polygon. */
static void slide(World *world, uint32_t slot, Vec2 target)
{
    const NavMesh *mesh = world_mesh(world, slot);
    Entities *entities = &world->entities;
    if (world->movers.drive[slot] == DRIVE_DIRECT && world->doors.state.table.rows > 0)
        knock_if_blocked(world, slot, target);

    NavCrossings crossings;
    NavPoint reached = nav_slide(mesh, entities_place(entities, slot), target, world->doors.state.is_shut, &crossings);
    entities->position[slot] = reached.position;
    entities->poly[slot] = reached.poly;
    if (world->movers.drive[slot] == DRIVE_ROUTE)
        corridor_cross(&world->movers.corridor[slot], mesh, &crossings);
    if (crossings.count > 0)
        world->movers.outlook[slot].good_within_sq = 0.0f;
}

/* False, and it has not moved, if the target is off its polygon. */
static inline bool step_within_poly(World *world, uint32_t slot, Vec2 target)
{
    const NavMesh *mesh = world_mesh(world, slot);
    Entities *entities = &world->entities;
    if (!nav_poly_contains(mesh, entities->poly[slot], target))
        return false;
    entities->position[slot] = vec3_at_height(target, nav_height(mesh, entities->poly[slot], target));
    return true;
}

void crowd_slide(World *world, uint32_t slot, Vec2 target)
{
    if (!step_within_poly(world, slot, target))
        slide(world, slot, target);
}

static void advance(World *world, uint32_t slot, AvoidResult result)
{
    Entities *entities = &world->entities;
    float speed_sq = vec2_length_sq(result.velocity);
    bool is_slowing = speed_sq <= vec2_length_sq(entities->velocity[slot]) || world->movers.drive[slot] == DRIVE_REST;
    if (speed_sq < square(STANDING_M_S) && is_slowing && vec2_length_sq(result.push) == 0.0f) {
        entities->velocity[slot] = (Vec2){0};
        return;
    }

    Vec2 step = vec2_add(vec2_scale(result.velocity, world->tick_s), result.push);
    Vec2 target = vec2_add(vec3_ground(entities->position[slot]), step);
    entities->velocity[slot] = result.velocity;
    if (step_within_poly(world, slot, target))
        return;

    /* A wall takes away the part of the velocity that points into it. */
    slide(world, slot, target);
    Vec2 into_wall = vec2_with_length(vec2_sub(target, vec3_ground(entities->position[slot])), 1.0f);
    float blocked_m_s = max_f32(vec2_dot(result.velocity, into_wall), 0.0f);
    entities->velocity[slot] = vec2_sub(result.velocity, vec2_scale(into_wall, blocked_m_s));
}

static void turn(World *world, uint32_t slot)
{
    const Movers *movers = &world->movers;
    Vec2 velocity = world->entities.velocity[slot];
    bool is_going = movers->drive[slot] == DRIVE_ROUTE || movers->drive[slot] == DRIVE_DRIFT;
    if (is_going ? vec2_length_sq(velocity) <= square(FACING_M_S) : !movers->is_turning[slot])
        return;

    float wanted = is_going ? yaw_of(velocity) : movers->wanted_yaw[slot];
    float max_turn = world_body(world, slot)->turn_rate_degrees_s * RADIANS_PER_DEGREE * world->tick_s;
    world->entities.yaw[slot] = yaw_turn_towards(world->entities.yaw[slot], wanted, max_turn);
}

/* A dash sets off in the tick after it began, since an NPC's begins only when that tick's movement is done. */
static void advance_in_grip(World *world, uint32_t slot)
{
    const Actions *actions = &world->combat.actions;
    if (actions->grip[slot] == GRIP_DASH && world_tick(world) > actions->began[slot])
        advance(world, slot, (AvoidResult){.velocity = vec3_ground(actions->point[slot])});
    else
        world->entities.velocity[slot] = (Vec2){0};
}

/* It reads only the chunk's own rows, as others are being written. */
__attribute__((always_inline)) static inline void prefetch_ahead(const World *world, uint32_t slot, uint32_t end)
{
    const Entities *entities = &world->entities;
    uint32_t near = slot + PREFETCH_SLOTS, far = near + PREFETCH_SLOTS;
    if (far < end && entities->is_on_site[far]) {
        nav_prefetch_poly(world_mesh(world, far), entities->poly[far]);
        __builtin_prefetch(&world->crowd->job.results[world->grid.ranks[far]]);
    }
    if (near < end && entities->is_on_site[near])
        nav_prefetch_edges(world_mesh(world, near), entities->poly[near]);
}

static void advance_all(void *context, Chunk slots)
{
    World *world = context;
    const Crowd *crowd = world->crowd;
    for (uint32_t slot = slots.begin; slot < slots.end; slot++) {
        prefetch_ahead(world, slot, slots.end);
        if (!world->entities.is_on_site[slot])
            continue;
        if (world->movers.link[slot] != 0) {
            traverse_step(world, slot);
            continue;
        }
        if (world->combat.actions.grip[slot] != GRIP_NONE) {
            advance_in_grip(world, slot);
            continue;
        }
        if (!world_body(world, slot)->is_stationary && world->movers.drive[slot] != DRIVE_DIRECT)
            advance(world, slot, crowd->job.results[world->grid.ranks[slot]]);
        turn(world, slot);
    }
}

/* Avoidance runs in grid order and the rest in slot order, so each phase writes memory in runs of its own. */
void crowd_step(World *world, Executor *executor)
{
    Crowd *crowd = world->crowd;
    uint32_t slot_count = world->entities.table.rows;
    crowd->job.tick_s = world->tick_s;
    crowd->job.walls = world->movers.walls[0];

    parallel_for(executor, slot_count, AGENTS_PER_CHUNK, choose_intents, world);
    parallel_for(executor, crowd->job.grid->count, AGENTS_PER_CHUNK, sort_discs, crowd);
    parallel_for(executor, crowd->job.grid->count, AGENTS_PER_CHUNK, avoid, crowd);
    parallel_for(executor, slot_count, AGENTS_PER_CHUNK, advance_all, world);
}
