#include "world/crowd/crowd.h"

#include "world/core/angle.h"
#include "world/crowd/glide.h"
#include "world/crowd/intent.h"
#include "world/crowd/traverse.h"
#include "world/nav/locate.h"

#include <string.h>

/* How far apart the bodies of two agents are when they begin to avoid each other. */
#define NOTICE_GAP_M 3.0f

/* Below these speeds an agent stands quite still, and keeps facing the way it was. */
#define STANDING_M_S 0.001f
#define FACING_M_S 0.1f

enum { AGENTS_PER_CHUNK = 512, PREFETCH_AGENTS = 4 };

struct Crowd {
    AvoidKernel kernel;
    AvoidJob job;
    AvoidDisc *unsorted_discs, *discs;
    float *heights;
    AvoidIntent *intents;
    uint8_t *is_unwary; /* by slot, like the next */
    uint8_t *avoids;
    uint32_t *ranks; /* by slot, of those who avoid */
    const Grid *everyone;
    Grid avoiders; /* used only while some who are on site do not avoid */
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
    crowd->avoids = memory_alloc(def->capacity, 1);
    crowd->ranks = memory_alloc(def->capacity, sizeof(uint32_t));
    crowd->everyone = grid;
    crowd_init_grid(&crowd->avoiders, def);
    crowd->job = (AvoidJob){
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
    free(crowd->avoids);
    free(crowd->ranks);
    grid_release(&crowd->avoiders);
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

static const Grid *sort_avoiders(const World *world, Executor *executor)
{
    Crowd *crowd = world->crowd;
    const uint8_t *is_on_site = world->entities.is_on_site, *detail = world->entities.detail;
    uint8_t *avoids = crowd->avoids;
    uint32_t slot_count = world->entities.table.rows, count = 0;
    for (uint32_t slot = 0; slot < slot_count; slot++) {
        avoids[slot] = is_on_site[slot] & (detail[slot] == DETAIL_FULL);
        count += avoids[slot];
    }
    if (count == crowd->everyone->count)
        return crowd->everyone;
    grid_build(&crowd->avoiders, world->entities.position, avoids, slot_count, executor);
    return &crowd->avoiders;
}

static void choose_intents(void *context, Chunk slots)
{
    World *world = context;
    Crowd *crowd = world->crowd;
    const Movers *movers = &world->movers;
    uint32_t avoiders[AGENTS_PER_CHUNK] = {0}, count = 0;
    for (uint32_t slot = slots.begin; slot < slots.end; slot++) {
        avoiders[count] = slot;
        count += crowd->avoids[slot];
    }

    /* Where few avoid, their rows are too far apart for the processor to see them coming. */
    bool is_sparse = crowd->job.grid != crowd->everyone;
    for (uint32_t i = 0; i < count; i++) {
        if (is_sparse && i + PREFETCH_AGENTS < count) {
            uint32_t ahead = avoiders[i + PREFETCH_AGENTS];
            __builtin_prefetch(&movers->outlook[ahead]);
            __builtin_prefetch(&world->entities.position[ahead]);
            __builtin_prefetch(&crowd->unsorted_discs[ahead]);
            __builtin_prefetch(&crowd->intents[ahead]);
        }
        uint32_t slot = avoiders[i];
        intent_choose(world, slot, &crowd->unsorted_discs[slot], &crowd->intents[slot]);
        crowd->intents[slot].is_unwary = crowd->is_unwary[slot];
    }
    memset(&crowd->is_unwary[slots.begin], 0, slots.end - slots.begin);
}

static void sort_discs(void *context, Chunk ranks)
{
    const Crowd *crowd = context;
    for (uint32_t rank = ranks.begin; rank < ranks.end; rank++) {
        uint32_t slot = crowd->job.grid->slots[rank];
        crowd->discs[rank] = crowd->unsorted_discs[slot];
        crowd->heights[rank] = crowd->intents[slot].y;
        crowd->ranks[slot] = rank;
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

bool crowd_advance(World *world, uint32_t slot, Vec2 velocity, Vec2 push)
{
    Entities *entities = &world->entities;
    Vec2 step = vec2_add(vec2_scale(velocity, world->tick_s), push);
    Vec2 target = vec2_add(vec3_ground(entities->position[slot]), step);
    entities->velocity[slot] = velocity;
    if (step_within_poly(world, slot, target))
        return true;

    /* A wall takes away the part of the velocity that points into it. */
    slide(world, slot, target);
    Vec2 into_wall = vec2_with_length(vec2_sub(target, vec3_ground(entities->position[slot])), 1.0f);
    float blocked_m_s = max_f32(vec2_dot(velocity, into_wall), 0.0f);
    entities->velocity[slot] = vec2_sub(velocity, vec2_scale(into_wall, blocked_m_s));
    return blocked_m_s == 0.0f;
}

static void advance(World *world, uint32_t slot, AvoidResult result)
{
    Entities *entities = &world->entities;
    float speed_sq = vec2_length_sq(result.velocity);
    bool is_slowing = speed_sq <= vec2_length_sq(entities->velocity[slot]) || world->movers.drive[slot] == DRIVE_REST;
    if (speed_sq < square(STANDING_M_S) && is_slowing && vec2_length_sq(result.push) == 0.0f)
        entities->velocity[slot] = (Vec2){0};
    else
        crowd_advance(world, slot, result.velocity, result.push);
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
    bool is_far = world->entities.detail[slot] == DETAIL_FAR;
    world->entities.yaw[slot] = is_far ? wanted : yaw_turn_towards(world->entities.yaw[slot], wanted, max_turn);
}

/* A dash sets off in the tick after it began, since an NPC's begins only when that tick's movement is done. */
static void advance_in_grip(World *world, uint32_t slot)
{
    const Actions *actions = &world->combat.actions;
    world->movers.leg_ticks[slot] = 0;
    if (actions->grip[slot] == GRIP_DASH && world_tick(world) > actions->began[slot])
        advance(world, slot, (AvoidResult){.velocity = vec3_ground(actions->point[slot])});
    else
        world->entities.velocity[slot] = (Vec2){0};
}

static void step_one(World *world, uint32_t slot)
{
    const Crowd *crowd = world->crowd;
    if (world->movers.link[slot] != 0) {
        traverse_step(world, slot);
        return;
    }
    if (world->combat.actions.grip[slot] != GRIP_NONE) {
        advance_in_grip(world, slot);
        return;
    }

    Drive drive = world->movers.drive[slot];
    if (!crowd->avoids[slot] && drive == DRIVE_REST)
        world->entities.velocity[slot] = (Vec2){0};
    else if (!crowd->avoids[slot])
        glide_begin_leg(world, slot);
    else if (!world_body(world, slot)->is_stationary && drive != DRIVE_DIRECT)
        advance(world, slot, crowd->job.results[crowd->ranks[slot]]);
    turn(world, slot);
}

static bool is_at_rest(const World *world, uint32_t slot)
{
    const Movers *movers = &world->movers;
    return movers->drive[slot] == DRIVE_REST && !movers->is_turning[slot] && movers->link[slot] == 0 &&
           vec2_length_sq(world->entities.velocity[slot]) == 0.0f;
}

/* Lists those who need the navmesh in this tick, and returns how many they are. */
static uint32_t sift(const World *world, Chunk slots, uint32_t *others)
{
    const uint8_t *last_glide = world->movers.last_glide, *avoids = world->crowd->avoids;
    const uint8_t *grip = world->combat.actions.grip;
    uint32_t count = 0;
    for (uint32_t slot = slots.begin; slot < slots.end; slot++) {
        if (last_glide[slot] == GLIDE_NONE && (avoids[slot] || (world->entities.is_on_site[slot] &&
                                                                (grip[slot] != GRIP_NONE || !is_at_rest(world, slot)))))
            others[count++] = slot;
    }
    return count;
}

static void advance_all(void *context, Chunk slots)
{
    World *world = context;
    const Crowd *crowd = world->crowd;
    const PolyId *polys = world->entities.poly;
    uint32_t others[AGENTS_PER_CHUNK];
    glide_along_legs(world, slots);
    uint32_t count = sift(world, slots, others);
    for (uint32_t i = 0; i < count + 2 * PREFETCH_AGENTS; i++) {
        if (i < count) {
            uint32_t slot = others[i];
            nav_prefetch_poly(world_mesh(world, slot), polys[slot]);
            __builtin_prefetch(crowd->avoids[slot] ? (const void *)&crowd->job.results[crowd->ranks[slot]]
                                                   : (const void *)&world->movers.corridor[slot]);
        }
        if (i - PREFETCH_AGENTS < count)
            nav_prefetch_edges(world_mesh(world, others[i - PREFETCH_AGENTS]), polys[others[i - PREFETCH_AGENTS]]);
        if (i >= 2 * PREFETCH_AGENTS)
            step_one(world, others[i - 2 * PREFETCH_AGENTS]);
    }
}

/* Avoidance runs in grid order and the rest in slot order, so each phase writes memory in runs of its own. */
void crowd_step(World *world, Executor *executor)
{
    Crowd *crowd = world->crowd;
    uint32_t slot_count = world->entities.table.rows;
    crowd->job.grid = sort_avoiders(world, executor);
    crowd->job.tick_s = world->tick_s;
    crowd->job.walls = world->movers.walls[0];

    parallel_for(executor, slot_count, AGENTS_PER_CHUNK, choose_intents, world);
    parallel_for(executor, crowd->job.grid->count, AGENTS_PER_CHUNK, sort_discs, crowd);
    parallel_for(executor, crowd->job.grid->count, AGENTS_PER_CHUNK, avoid, crowd);
    parallel_for(executor, slot_count, AGENTS_PER_CHUNK, advance_all, world);
}
