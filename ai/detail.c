#include "ai/detail.h"

#include "ai/sense/senses.h"
#include "world/core/angle.h"

#define LEAVING_FACTOR 1.15f
#define PLAYER_CELL_M 64.0f
#define FIRST_LOOK_M 10.0f
#define ALWAYS_ON_SCREEN_M 3.0f

/* Slots are reviewed in blocks, which keeps each review to a run of memory. */
enum { REVIEWS_PER_S = 5, SLOTS_PER_BLOCK = 64, BLOCKS_PER_CHUNK = 16 };

/* What is left of the distances under each step of load. */
static const struct {
    float full, reduced;
} SHARES[LOAD_STEP_COUNT] = {
    [LOAD_NORMAL] = {1.0f, 1.0f},       [LOAD_LESS_FAR_DETAIL] = {1.0f, 0.5f}, [LOAD_LESS_DETAIL] = {0.4f, 0.3f},
    [LOAD_SLOWER_SENDS] = {0.4f, 0.3f}, [LOAD_NO_JOINS] = {0.4f, 0.3f},
};

/* The players of this tick. */
typedef struct DetailScratch {
    Vec3 *positions;
    Vec2 *facings;
    uint8_t *are_present; /* all 1 */
    Grid grid;
} DetailScratch;

DetailScratch *detail_scratch_create(const WorldDef *world)
{
    DetailScratch *scratch = memory_alloc(1, sizeof *scratch);
    scratch->positions = memory_alloc(world->capacity, sizeof *scratch->positions);
    scratch->facings = memory_alloc(world->capacity, sizeof *scratch->facings);
    scratch->are_present = memory_alloc(world->capacity, 1);
    grid_init(&scratch->grid, &world->level->sizes[0].mesh->bounds, PLAYER_CELL_M, world->capacity);
    return scratch;
}

void detail_scratch_destroy(DetailScratch *scratch)
{
    free(scratch->positions);
    free(scratch->facings);
    free(scratch->are_present);
    grid_release(&scratch->grid);
    free(scratch);
}

static void gather_players(DetailScratch *scratch, const World *world)
{
    const Entities *entities = &world->entities;
    uint32_t count = 0;
    for (uint32_t slot = 0; count < world_population(world, ENTITY_PLAYER); slot++) {
        if (entities->kind[slot] != ENTITY_PLAYER)
            continue;
        scratch->positions[count] = entities->position[slot];
        scratch->facings[count] = yaw_direction(world_look_yaw(world, slot));
        scratch->are_present[count++] = true;
    }
    grid_build(&scratch->grid, scratch->positions, scratch->are_present, count, NULL);
}

typedef struct {
    Ai *ai;
    World *world;
    uint32_t period, first_block;
    float least_cosines[2]; /* of the angle from a player's facing: to come on screen, and to stay on */
} Review;

/* Squared distances to the nearest player, and to the nearest who has it on screen. */
typedef struct {
    float anyone_sq, watcher_sq;
} Nearness;

static float view_range_m(const World *world, uint32_t slot)
{
    return world->def.view_distance_m * (world->entities.is_on_screen[slot] ? LEAVING_FACTOR : 1.0f);
}

/* Of at least the players within the range. */
static Nearness measure(const Review *review, uint32_t slot, float range_m)
{
    const DetailScratch *players = review->ai->detail_scratch;
    const World *world = review->world;
    Vec3 here = world->entities.position[slot];
    bool was_on_screen = world->entities.is_on_screen[slot];
    float view_m = view_range_m(world, slot);
    Nearness nearest = {INFINITY, INFINITY};

    GridWindow window = grid_window(&players->grid, vec3_ground(here), range_m);
    for (uint32_t row = window.min_row; row <= window.max_row; row++) {
        RankRun run = grid_row_run(&players->grid, &window, row);
        for (uint32_t rank = run.begin; rank < run.end; rank++) {
            uint32_t player = players->grid.slots[rank];
            Vec3 offset = vec3_sub(here, players->positions[player]);
            float distance_sq = vec3_dot(offset, offset);
            nearest.anyone_sq = min_f32(nearest.anyone_sq, distance_sq);
            if (distance_sq >= min_f32(nearest.watcher_sq, square(view_m)))
                continue;
            float ahead_m = vec2_dot(vec3_ground(offset), players->facings[player]);
            if (distance_sq < square(ALWAYS_ON_SCREEN_M) ||
                ahead_m >= review->least_cosines[was_on_screen] * vec2_length(vec3_ground(offset)))
                nearest.watcher_sq = distance_sq;
        }
    }
    return nearest;
}

static bool is_fighting(const Ai *ai, const World *world, uint32_t slot)
{
    return world->combat.fighters.calm_at[slot] > world_tick(world) ||
           (ai->def.brains[world->entities.archetype[slot]].senses &&
            !entity_id_is_nobody(ai->perceptions.perception[slot].target));
}

static Detail choose(const Review *review, uint32_t slot, Nearness nearest)
{
    const World *world = review->world;
    const DetailRules *rules = &world_body(world, slot)->detail;
    Detail was = world->entities.detail[slot];
    LoadStep load = *world->globals.load;
    float full = SHARES[load].full * (was == DETAIL_FULL ? LEAVING_FACTOR : 1.0f);
    float reduced = SHARES[load].reduced * (was != DETAIL_FAR ? LEAVING_FACTOR : 1.0f);
    if (!rules->has_levels || nearest.anyone_sq < square(full * rules->full_m) ||
        nearest.watcher_sq < square(full * rules->on_screen_m) || is_fighting(review->ai, world, slot))
        return DETAIL_FULL;
    return nearest.anyone_sq < square(reduced * rules->reduced_m) ? DETAIL_REDUCED : DETAIL_FAR;
}

/* Among many players, one who was in full view most likely still is, and the nearest few are enough to show it. */
static Nearness measure_enough(const Review *review, uint32_t slot)
{
    const World *world = review->world;
    if (world_population(world, ENTITY_PLAYER) == 0)
        return (Nearness){INFINITY, INFINITY};

    const DetailRules *rules = &world_body(world, slot)->detail;
    if (world->entities.is_on_screen[slot] && world->entities.detail[slot] == DETAIL_FULL) {
        Nearness nearest = measure(review, slot, FIRST_LOOK_M);
        if (nearest.watcher_sq != INFINITY && choose(review, slot, nearest) == DETAIL_FULL)
            return nearest;
    }
    return measure(review, slot, max_f32(LEAVING_FACTOR * rules->reduced_m, view_range_m(world, slot)));
}

static void review_one(const Review *review, uint32_t slot)
{
    World *world = review->world;
    Entities *entities = &world->entities;
    Nearness nearest = measure_enough(review, slot);
    entities->is_on_screen[slot] = nearest.watcher_sq != INFINITY && entities->is_on_site[slot];

    Detail was = entities->detail[slot];
    Detail detail = choose(review, slot, nearest);
    if (detail == was)
        return;
    world_set_detail(world, slot, detail);
    if (detail < was && !entities->is_dead[slot])
        senses_catch_up(review->ai, world, slot);
}

static void review_blocks(void *context, Chunk picks)
{
    const Review *review = context;
    const Entities *entities = &review->world->entities;
    for (uint32_t pick = picks.begin; pick < picks.end; pick++) {
        uint32_t begin = (review->first_block + pick * review->period) * SLOTS_PER_BLOCK;
        for (uint32_t slot = begin; slot < min_u32(begin + SLOTS_PER_BLOCK, entities->table.rows); slot++) {
            if (entities->kind[slot] == ENTITY_NPC)
                review_one(review, slot);
        }
    }
}

static float least_cosine(float cone_degrees)
{
    return cone_degrees < 360.0f ? yaw_direction(0.5f * cone_degrees * RADIANS_PER_DEGREE).z : -2.0f;
}

void ai_review_detail(Ai *ai, World *world, Executor *executor)
{
    phase_begin(&world->phases, TICK_DETAIL);
    uint32_t period = divide_round_up(world->def.tick_rate, REVIEWS_PER_S);
    float cone_degrees = world->def.view_cone_degrees;
    Review review = {ai, world, period, (uint32_t)(world_tick(world) % period),
                     .least_cosines = {least_cosine(cone_degrees), least_cosine(cone_degrees * LEAVING_FACTOR)}};
    uint32_t blocks = divide_round_up(world->entities.table.rows, SLOTS_PER_BLOCK);
    if (review.first_block >= blocks)
        return;
    if (world_population(world, ENTITY_PLAYER) > 0)
        gather_players(ai->detail_scratch, world);
    parallel_for(executor, divide_round_up(blocks - review.first_block, period), BLOCKS_PER_CHUNK, review_blocks,
                 &review);
}

void ai_wake_for_new_rates(Ai *ai, const World *world, const Body *bodies, const uint16_t *archetypes)
{
    const Entities *entities = &world->entities;
    for (uint32_t slot = 0; slot < entities->table.rows; slot++) {
        if (entities->detail[slot] == DETAIL_FULL || entities->is_dead[slot])
            continue;
        const DetailRules *before = &world_body(world, slot)->detail;
        const DetailRules *after = &bodies[archetypes[entities->archetype[slot]]].detail;
        if (before->reduced_share == after->reduced_share && before->far_rate_hz == after->far_rate_hz)
            continue;
        ai->brains.wake_tick[slot] = world_tick(world);
        senses_catch_up(ai, world, slot);
    }
}
