#include "ai/tactics/squads/formation.h"

#include "ai/ai.h"
#include "world/core/angle.h"

/* Of the spacing: how far back and how far out each row of a wedge is from the one before. */
#define WEDGE_STEP 0.7071f

/* Between bodies that go in single file. */
#define FILE_GAP_M 0.5f

/* The metres of march in which a place moves in or drops back by one, so whoever has it slows and does not stop. */
#define MARCH_TO_CLOSE_UP 2.0f

/* A follower is about this long in getting to where its place has moved aside, so the place moves that much sooner. */
#define FOLLOWER_LAG_S 0.7f

#define MOVING_M_S 0.3f

/* One who has been overtaken would have to push through the others, so while any is this far out, places are swapped.
 */
#define DISORDER_M 1.5f
#define SORTING_HZ 3.0f
#define WORTH_A_SWAP_M2 0.5f

/* Handing out places by distance is quadratic, so a larger formation goes by seniority. */
enum { MOST_SORTED = 48, SORTING_PASSES = 4 };

typedef struct {
    float back_m, right_m;
} Offset;

static float circle_radius_m(const Formation *formation)
{
    return formation->spacing_m * max_f32((float)formation->follower_count / (2.0f * PI), 1.0f);
}

/* Odd ranks are on the left, and rows go outwards or backwards; a circle's begin in front. */
static Offset offset_of(const Formation *formation, uint32_t rank)
{
    uint32_t row = (rank + 1) / 2;
    float side = rank % 2 == 1 ? -1.0f : 1.0f;
    float out_m = (float)row * formation->spacing_m;
    switch ((Shape)formation->shape) {
    case SHAPE_LINE:
        return (Offset){0.0f, side * out_m};
    case SHAPE_WEDGE:
        return (Offset){WEDGE_STEP * out_m, side * WEDGE_STEP * out_m};
    case SHAPE_COLUMN:
        return (Offset){(float)rank * formation->spacing_m, 0.0f};
    case SHAPE_CIRCLE:
        break;
    }
    float angle = (float)(2 * row - 1) * PI / (float)formation->follower_count;
    return (Offset){-circle_radius_m(formation) * angle_cos(angle),
                    side * circle_radius_m(formation) * angle_sin(angle)};
}

static float file_spacing_m(const World *world, uint32_t leader)
{
    return 2.0f * world_body(world, leader)->radius_m + FILE_GAP_M;
}

/*
 * How far a place has gone over to its turn in a single file, from 0 to 1. On the march it starts well before a gap and
 * stays until its turn has come. At a halt only the ground that it is on matters.
 */
static float squeeze_of(const Formation *formation, const World *world, Offset offset, float in_file_m)
{
    uint32_t leader = formation->trail_of.slot;
    float out_m = fabsf(offset.right_m);
    Stretch stretch = {offset.back_m, offset.back_m, formation->trail.step_m, formation->trail.step_m};
    if (world->movers.drive[leader] != DRIVE_REST) {
        stretch.from_m -= FOLLOWER_LAG_S * world_speed_m_s(world, leader, world->poses.gait[leader]);
        stretch.to_m = in_file_m;
        stretch.lead_in_m = MARCH_TO_CLOSE_UP * max_f32(in_file_m - offset.back_m, out_m);
        stretch.lead_out_m = max_f32(out_m, formation->trail.step_m);
    }
    return trail_tightness(&formation->trail, world_footing(world, leader).position, stretch, 2.0f * out_m);
}

FormationPlace formation_place(const Formation *formation, const World *world, uint32_t rank)
{
    uint32_t leader = formation->trail_of.slot;
    Vec3 head = world_footing(world, leader).position;
    Offset offset = offset_of(formation, rank);
    float in_file_m = max_f32((float)rank * file_spacing_m(world, leader), offset.back_m);
    float squeeze = fabsf(offset.right_m) > IN_PLACE_M ? squeeze_of(formation, world, offset, in_file_m) : 0.0f;

    TrailPoint point = trail_at(&formation->trail, head, offset.back_m + squeeze * (in_file_m - offset.back_m));
    float right_m = clamp_f32((1.0f - squeeze) * offset.right_m, -point.room_m[SIDE_LEFT], point.room_m[SIDE_RIGHT]);
    Vec3 position = vec3_add(point.position, vec3_at_height(vec2_scale(vec2_left(point.heading), right_m), 0.0f));
    Vec2 facing = formation->shape == SHAPE_CIRCLE ? vec3_ground(vec3_sub(position, head)) : point.heading;
    return (FormationPlace){position, point.position, point.heading, facing};
}

static void fall_in(Squads *squads, const Request *request)
{
    Formation *formation = &squads->all.formation[request->squad];
    Follower *follower = &squads->members.follower[request->actor.slot];
    if (follower->ticket != request->ticket) {
        *follower = (Follower){request->ticket, .error_m = INFINITY};
        formation->is_stale = true;
    }

    /* The shape is the leader's, if that is in the formation at all. */
    EntityId leader = squads->all.leader[request->squad];
    if (entity_id_equal(leader, request->actor) || squads->members.follower[leader.slot].ticket == 0 ||
        !formation->is_active) {
        formation->shape = request->to_squad.formation.shape;
        formation->spacing_m = request->to_squad.formation.spacing_m;
        formation->is_stale = true;
    }
    formation->is_active = true;
}

void formation_apply(Ai *ai, const World *world, const Request *request)
{
    Squads *squads = &ai->squad_state;
    if (request->to_squad.kind == SQUAD_FALL_IN) {
        fall_in(squads, request);
        return;
    }
    for (uint32_t slot = squad_first(squads, request->squad); slot != NO_MEMBER; slot = squad_next(squads, slot)) {
        if (squads->members.follower[slot].ticket != 0) {
            squads->members.follower[slot].status = request->to_squad.status;
            ai->brains.wake_tick[slot] = world_tick(world);
        }
    }
}

/* By seniority. False if nobody is in the formation. */
static bool number_followers(Squads *squads, uint32_t squad)
{
    Formation *formation = &squads->all.formation[squad];
    bool has_anyone = false;
    formation->follower_count = 0;
    for (uint32_t slot = squad_first(squads, squad); slot != NO_MEMBER; slot = squad_next(squads, slot)) {
        Follower *follower = &squads->members.follower[slot];
        has_anyone |= follower->ticket != 0;
        follower->rank = 0;
        if (follower->ticket == 0 || slot == squads->all.leader[squad].slot)
            continue;
        follower->rank = ++formation->follower_count;
        follower->error_m = INFINITY;
    }
    return has_anyone;
}

/* Swaps places while that lowers the sum of the squared distances, which leaves no two ways crossing. */
static void sort_followers(Squads *squads, const World *world, uint32_t squad)
{
    const Formation *formation = &squads->all.formation[squad];
    const Vec3 *positions = world->entities.position;
    uint32_t count = formation->follower_count;
    uint32_t slots[MOST_SORTED] = {0};
    Vec3 places[MOST_SORTED];
    if (count > MOST_SORTED)
        return;
    for (uint32_t slot = squad_first(squads, squad); slot != NO_MEMBER; slot = squad_next(squads, slot)) {
        if (squads->members.follower[slot].rank != 0)
            slots[squads->members.follower[slot].rank - 1] = slot;
    }
    for (uint32_t i = 0; i < count; i++)
        places[i] = formation_place(formation, world, i + 1).position;

    bool has_swapped = true;
    for (uint32_t pass = 0; pass < SORTING_PASSES && has_swapped; pass++) {
        has_swapped = false;
        for (uint32_t a = 0; a < count; a++) {
            for (uint32_t b = a + 1; b < count; b++) {
                Vec3 apart = vec3_sub(positions[slots[a]], positions[slots[b]]);
                if (vec3_dot(apart, vec3_sub(places[a], places[b])) >= -WORTH_A_SWAP_M2)
                    continue;
                uint32_t slot = slots[a];
                slots[a] = slots[b];
                slots[b] = slot;
                has_swapped = true;
            }
        }
    }
    for (uint32_t i = 0; i < count; i++)
        squads->members.follower[slots[i]].rank = i + 1;
}

static Vec2 first_heading(const Formation *formation, const World *world, uint32_t leader)
{
    Vec2 velocity = world->entities.velocity[leader];
    if (formation->trail.count > 0)
        return formation->trail.heading;
    return vec2_length_sq(velocity) > square(MOVING_M_S) ? vec2_with_length(velocity, 1.0f)
                                                         : yaw_direction(world->entities.yaw[leader]);
}

/* The trail is kept if it will do, so that those who have yet to pass a gap still know of it. */
static void fit_trail(Formation *formation, const World *world, EntityId leader, bool is_broken)
{
    uint32_t count = max_u32(formation->follower_count, 1);
    float depth_m = (float)count * max_f32(formation->spacing_m, file_spacing_m(world, leader.slot));
    float reach_m =
        formation->shape == SHAPE_CIRCLE ? circle_radius_m(formation) : fabsf(offset_of(formation, count).right_m);
    reach_m *= 2.0f; /* beside a wall, all the width that a row needs may be on one side */
    if (is_broken || reach_m > formation->trail.reach_m || depth_m > formation->trail.step_m * (float)TRAIL_LENGTH)
        trail_begin(&formation->trail, world, leader.slot, first_heading(formation, world, leader.slot), depth_m,
                    reach_m);
    formation->trail_of = leader;
}

void formation_step(Ai *ai, const World *world, uint32_t squad)
{
    Squads *squads = &ai->squad_state;
    Formation *formation = &squads->all.formation[squad];
    EntityId leader = squads->all.leader[squad];
    bool is_broken = entity_id_is_nobody(leader) || !entity_id_equal(leader, formation->trail_of) ||
                     !trail_extend(&formation->trail, world, leader.slot);
    if (is_broken || formation->is_stale) {
        if (!number_followers(squads, squad)) {
            *formation = (Formation){0};
            return;
        }
        fit_trail(formation, world, leader, is_broken);
        sort_followers(squads, world, squad);
        formation->is_stale = false;
    } else if (formation->worst_error_m > DISORDER_M &&
               staggered_turn(world, squad, SORTING_HZ, world_tick(world)) == world_tick(world)) {
        sort_followers(squads, world, squad);
    }

    formation->worst_lag_m = 0.0f;
    formation->worst_error_m = 0.0f;
    for (uint32_t slot = squad_first(squads, squad); slot != NO_MEMBER; slot = squad_next(squads, slot)) {
        const Follower *follower = &squads->members.follower[slot];
        if (follower->rank != 0) {
            formation->worst_lag_m = max_f32(formation->worst_lag_m, follower->lag_m);
            formation->worst_error_m = max_f32(formation->worst_error_m, follower->error_m);
        }
    }
}
