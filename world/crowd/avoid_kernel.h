/*
 * The avoidance kernel, written once over the lanes of whichever lanes_*.h was included before it. Each lane is an
 * agent, and no lane's result depends on which others share its batch.
 *
 * The method is ORCA (van den Berg, Guy, Lin and Manocha, "Reciprocal n-Body Collision Avoidance", 2011). Each
 * neighbour rules out a half-plane of velocities: those that would bring the two together within the horizon, if
 * the neighbour does its half. The agent takes the allowed velocity nearest to the one it prefers, which is a small
 * linear program. This differs from the paper in four ways:
 *
 * - The navmesh is shrunk by the agent's radius, so a wall only limits the speed towards it, to what can be braked.
 * - Half-planes are taken in order of urgency, walls and then the nearest neighbour first. One that cannot be met
 *   along with the earlier ones is loosened, in place of the paper's three-dimensional program.
 * - An agent that is blocked head-on leans to one side, always the same, which breaks up symmetric stand-offs.
 * - The change of velocity is limited. That can leave overlaps, so they are also pushed apart directly.
 */
#pragma once

#include "world/core/id.h"
#include "world/crowd/avoid.h"

#define HORIZON_S 1.0f
#define PERSONAL_SPACE_M 0.1f /* kept between two bodies when there is room */
#define SEPARATION_S 0.25f    /* the time in which bodies that touch aim to part */
#define WALL_BRAKING 1.5f     /* 2 would leave braking to the last moment */
#define SIDESTEP 0.6f
#define SQUEEZE 0.5f /* of the room that two need, given up for each square unit of difference in their urges */
#define MAX_PUSH_M_S 3.0f
#define TINY 1e-6f
#define NO_LIMIT (-1e6f)

_Static_assert(sizeof(AvoidDisc) == AVOID_RECORD_FLOATS * sizeof(float), "a disc is one record");
_Static_assert(sizeof(AvoidIntent) == AVOID_RECORD_FLOATS * sizeof(float), "an intent is one record");
_Static_assert(NAV_NEAR_WALLS * sizeof(NavWall) == AVOID_RECORD_FLOATS * sizeof(float), "the walls are one record");

enum {
    MAX_PLANES = NAV_NEAR_WALLS + AVOID_NEIGHBOURS,
    RANK_MASK = (1 << ENTITY_SLOT_BITS) - 1,
    DISTANCE_LEVELS = (1 << (32 - ENTITY_SLOT_BITS)) - 2,
};

typedef struct {
    Floats x, z;
} Vecs;

typedef struct {
    Vecs position, course, urge;
    Floats radius_m, gives_way;
    Floats y, is_unwary; /* known only of the batch's own agents */
} Discs;

/* Allows the velocities v for which dot(normal, v) >= limit. */
typedef struct {
    Vecs normal;
    Floats limit;
} HalfPlanes;

static inline Vecs vecs_add(Vecs a, Vecs b)
{
    return (Vecs){a.x + b.x, a.z + b.z};
}

static inline Vecs vecs_sub(Vecs a, Vecs b)
{
    return (Vecs){a.x - b.x, a.z - b.z};
}

static inline Vecs vecs_scale(Vecs v, Floats factor)
{
    return (Vecs){v.x * factor, v.z * factor};
}

static inline Vecs vecs_left(Vecs v)
{
    return (Vecs){-v.z, v.x};
}

static inline Floats vecs_dot(Vecs a, Vecs b)
{
    return a.x * b.x + a.z * b.z;
}

static inline Floats vecs_length(Vecs v)
{
    return floats_sqrt(vecs_dot(v, v));
}

static inline Vecs vecs_select(Mask mask, Vecs if_set, Vecs if_clear)
{
    return (Vecs){floats_select(mask, if_set.x, if_clear.x), floats_select(mask, if_set.z, if_clear.z)};
}

static inline Floats safe_inverse(Floats positive)
{
    return floats_all(1.0f) / floats_max(positive, floats_all(TINY));
}

static inline Vecs vecs_limit(Vecs v, Floats max_length)
{
    return vecs_scale(v, floats_min(max_length * safe_inverse(vecs_length(v)), floats_all(1.0f)));
}

static inline Discs load_discs(const AvoidJob *job, const uint32_t ranks[LANE_COUNT])
{
    Floats fields[AVOID_RECORD_FLOATS];
    floats_load_records(job->discs, ranks, fields);
    return (Discs){{fields[0], fields[1]}, {fields[2], fields[3]}, {fields[4], fields[5]}, fields[6], fields[7]};
}

/*
 * Each candidate is offered to every lane, as a key with its distance above its rank. The keys pass down a sorted
 * list that keeps the smallest. Unfilled places hold UINT32_MAX.
 */
static inline void find_neighbours(const AvoidJob *job, RankRun batch, const Discs *self, Uints own_ranks,
                                   Uints nearest[AVOID_NEIGHBOURS])
{
    const Uints nobody = uints_all(UINT32_MAX);
    const Floats range_sq = floats_all(square(job->range_m));
    const Floats levels_per_m2 = floats_all((float)DISTANCE_LEVELS / square(job->range_m));
    for (int i = 0; i < AVOID_NEIGHBOURS; i++)
        nearest[i] = nobody;

    RankRun runs[3];
    grid_runs_around(job->grid, batch, runs);
    for (int run = 0; run < 3; run++) {
        for (uint32_t rank = runs[run].begin; rank < runs[run].end; rank++) {
            const AvoidDisc *other = &job->discs[rank];
            Vecs apart = vecs_sub((Vecs){floats_all(other->position.x), floats_all(other->position.z)}, self->position);
            Floats distance_sq = vecs_dot(apart, apart);
            Mask is_near = floats_less(distance_sq, range_sq);
            Mask is_level =
                floats_less(floats_abs(floats_all(job->heights[rank]) - self->y), floats_all(AVOID_SAME_FLOOR_M));
            Mask counts = mask_and_not(mask_and(is_near, is_level), uints_equal(uints_all(rank), own_ranks));
            if (LANE_COUNT == 1 && !mask_any(counts))
                continue;

            Uints level = uints_from_floats(floats_min(distance_sq, range_sq) * levels_per_m2);
            Uints key = uints_or(uints_shift_left(level, ENTITY_SLOT_BITS), uints_all(rank));
            key = uints_select(counts, key, nobody);
            for (int i = 0; i < AVOID_NEIGHBOURS; i++) {
                Uints displaced = uints_max(nearest[i], key);
                nearest[i] = uints_min(nearest[i], key);
                key = displaced;
            }
        }
    }
}

static inline HalfPlanes wall_plane(const Discs *self, Vecs a, Vecs b, Floats acceleration)
{
    Vecs along = vecs_sub(b, a);
    Floats inverse_length = safe_inverse(vecs_length(along));
    Floats fraction = vecs_dot(vecs_sub(self->position, a), along) * inverse_length * inverse_length;
    fraction = floats_min(floats_max(fraction, floats_all(0.0f)), floats_all(1.0f));
    Vecs away = vecs_sub(self->position, vecs_add(a, vecs_scale(along, fraction)));
    Floats distance = vecs_length(away);

    /* Touching the wall, `away` is only rounding error. */
    Mask is_touching = floats_less(distance, floats_all(0.01f));
    Vecs normal = vecs_select(is_touching, vecs_scale(vecs_left(along), inverse_length),
                              vecs_scale(away, safe_inverse(distance)));
    return (HalfPlanes){normal, -floats_sqrt(floats_all(WALL_BRAKING) * acceleration * distance)};
}

/*
 * The velocities that lead to a collision form a cone towards the neighbour, rounded off at the horizon. `escape` is
 * how far the relative velocity must move along `normal` to leave it, and is negative if it is outside already.
 */
static inline HalfPlanes neighbour_plane(const Discs *self, const Discs *other, Vecs apart, Floats distance,
                                         Floats reach, Floats share)
{
    const Floats zero = floats_all(0.0f);
    Vecs closing = vecs_sub(self->course, other->course);

    Floats inverse_distance = safe_inverse(distance);
    Vecs towards = vecs_scale(apart, inverse_distance);

    /* Nearest to the rounded tip. */
    Vecs from_tip = vecs_sub(closing, vecs_scale(apart, floats_all(1.0f / HORIZON_S)));
    Floats tip_distance = vecs_length(from_tip);
    Mask is_at_tip = floats_less(vecs_dot(from_tip, apart), -reach * tip_distance);
    Vecs tip_normal = vecs_scale(from_tip, safe_inverse(tip_distance));
    Floats tip_escape = reach * floats_all(1.0f / HORIZON_S) - tip_distance;

    /* Nearest to one of the straight sides. */
    Floats sine = floats_min(reach * inverse_distance, floats_all(1.0f));
    Floats cosine = floats_sqrt(floats_all(1.0f) - sine * sine);
    Mask passes_left = floats_less(zero, vecs_dot(vecs_left(towards), from_tip));
    Vecs sideways = vecs_scale(vecs_left(towards), floats_select(passes_left, cosine, -cosine));
    Vecs side_normal = vecs_sub(sideways, vecs_scale(towards, sine));

    /* For bodies that touch, the cone has opened into a half-plane, and is moved back so that they part. */
    Floats parting = floats_max(reach - distance, zero) * floats_all(1.0f / SEPARATION_S);
    Floats side_escape = parting - vecs_dot(closing, side_normal);

    Vecs normal = vecs_select(is_at_tip, tip_normal, side_normal);
    Floats escape = floats_select(is_at_tip, tip_escape, side_escape);

    /* One who does little of the avoiding must not get as little of the room to spare, or it could hardly turn. */
    share = floats_select(floats_less(escape, zero), floats_max(share, floats_all(1.0f) - share), share);
    return (HalfPlanes){normal, vecs_dot(normal, self->course) + share * escape};
}

/* Two who are pressing opposite ways turn their shoulders and squeeze past. */
static inline Floats touching_distance(const Discs *self, const Discs *other)
{
    Vecs conflict = vecs_sub(self->urge, other->urge);
    Floats squeeze = floats_min(floats_all(SQUEEZE) * vecs_dot(conflict, conflict), floats_all(1.0f));
    squeeze = floats_select(floats_less(floats_all(0.0f), other->gives_way), squeeze, floats_all(0.0f));
    return (self->radius_m + other->radius_m) * (floats_all(1.0f) - squeeze);
}

/* Appends a half-plane for each neighbour, and returns the push out of those that overlap. */
static inline Vecs add_neighbours(const AvoidJob *job, RankRun batch, const uint32_t ranks[LANE_COUNT],
                                  const Discs *self, HalfPlanes planes[MAX_PLANES], int *plane_count)
{
    const Floats zero = floats_all(0.0f);
    Uints own_ranks = uints_load(ranks);
    Uints nearest[AVOID_NEIGHBOURS];
    find_neighbours(job, batch, self, own_ranks, nearest);

    Vecs push = {zero, zero};
    for (int i = 0; i < AVOID_NEIGHBOURS; i++) {
        Mask is_absent = uints_equal(nearest[i], uints_all(UINT32_MAX));
        Mask counts = mask_and_not(floats_less(zero, self->gives_way), is_absent);
        if (!mask_any(counts))
            break;
        Uints other_ranks = uints_select(is_absent, own_ranks, uints_and(nearest[i], uints_all(RANK_MASK)));
        uint32_t indices[LANE_COUNT];
        uints_store(indices, other_ranks);
        Discs other = load_discs(job, indices);

        /* Two on the same spot need opposite directions to part in, and their ranks give them those. */
        Vecs apart = vecs_sub(other.position, self->position);
        Mask is_first = uints_equal(uints_min(own_ranks, other_ranks), own_ranks);
        Floats nudge = floats_select(is_first, floats_all(0.001f), floats_all(-0.001f));
        apart = vecs_select(floats_less(vecs_dot(apart, apart), floats_all(TINY)), (Vecs){nudge, nudge}, apart);

        Floats distance = vecs_length(apart);
        Floats share = self->gives_way * safe_inverse(self->gives_way + floats_max(other.gives_way, zero));
        Floats touching = touching_distance(self, &other);
        Mask is_overlooked = floats_less(self->is_unwary * other.gives_way, zero);
        counts = mask_and_not(counts, mask_and(is_overlooked, floats_less(touching, distance)));
        HalfPlanes plane =
            neighbour_plane(self, &other, apart, distance, touching + floats_all(PERSONAL_SPACE_M), share);
        plane.limit = floats_select(counts, plane.limit, floats_all(NO_LIMIT));
        planes[(*plane_count)++] = plane;

        Floats overlap = touching - distance;
        Vecs pushed = vecs_sub(push, vecs_scale(apart, share * overlap / distance));
        push = vecs_select(mask_and(counts, floats_less(zero, overlap)), pushed, push);
    }
    return push;
}

/* Leans the preferred velocity to the right, by as much as any neighbour straight ahead would hold it back. */
static inline Vecs sidestep(Vecs preferred, const HalfPlanes *planes, int count)
{
    const Floats zero = floats_all(0.0f);
    Floats speed = vecs_length(preferred);
    Vecs heading = vecs_scale(preferred, safe_inverse(speed));
    Floats held_back = zero;
    for (int i = 0; i < count; i++) {
        Floats violation = floats_max(planes[i].limit - vecs_dot(planes[i].normal, preferred), zero);
        Floats head_on = floats_max(-vecs_dot(planes[i].normal, heading), zero);
        held_back = floats_max(violation * head_on * head_on, held_back);
    }
    return vecs_sub(preferred, vecs_scale(vecs_left(heading), floats_all(SIDESTEP) * floats_min(held_back, speed)));
}

/*
 * The allowed velocity nearest to the preferred one, by Seidel's incremental method: when the best so far breaks the
 * next half-plane, the new best lies on that half-plane's edge, within the stretch that the earlier ones allow.
 */
static inline Vecs solve(HalfPlanes *planes, int count, Vecs preferred, Floats max_speed)
{
    Vecs best = vecs_limit(preferred, max_speed);
    for (int i = 0; i < count; i++) {
        HalfPlanes *plane = &planes[i];
        Floats reached = vecs_dot(plane->normal, best);
        Mask is_broken = floats_less(reached, plane->limit);
        if (!mask_any(is_broken))
            continue;

        Floats limit = floats_min(plane->limit, max_speed);
        Vecs foot = vecs_scale(plane->normal, limit);
        Vecs along = vecs_left(plane->normal);
        Floats high = floats_sqrt(floats_max(max_speed * max_speed - limit * limit, floats_all(0.0f)));
        Floats low = -high;
        for (int j = 0; j < i; j++) {
            /* A parallel half-plane is given a slight slope, so it rules out the whole edge or none of it. */
            Floats slope = vecs_dot(planes[j].normal, along);
            Mask is_falling = floats_less(slope, floats_all(-TINY));
            slope = floats_select(is_falling, slope, floats_max(slope, floats_all(TINY)));
            Floats crossing = (planes[j].limit - vecs_dot(planes[j].normal, foot)) / slope;
            Mask raises_low = mask_and_not(floats_less(low, crossing), is_falling);
            Mask lowers_high = mask_and(floats_less(crossing, high), is_falling);
            low = floats_select(raises_low, crossing, low);
            high = floats_select(lowers_high, crossing, high);
        }

        Mask is_impossible = floats_less(high, low);
        Vecs on_edge = vecs_add(foot, vecs_scale(along, floats_min(floats_max(vecs_dot(preferred, along), low), high)));
        best = vecs_select(mask_and_not(is_broken, is_impossible), on_edge, best);
        plane->limit = floats_select(is_broken, floats_select(is_impossible, reached, limit), plane->limit);
    }
    return best;
}

static inline void store_results(const AvoidJob *job, RankRun batch, Vecs velocity, Vecs push)
{
    float values[4][LANE_COUNT];
    floats_store(values[0], velocity.x);
    floats_store(values[1], velocity.z);
    floats_store(values[2], push.x);
    floats_store(values[3], push.z);
    for (uint32_t lane = 0; lane < batch.end - batch.begin; lane++)
        job->results[batch.begin + lane] =
            (AvoidResult){{values[0][lane], values[1][lane]}, {values[2][lane], values[3][lane]}};
}

static inline void avoid_batch(const AvoidJob *job, RankRun batch)
{
    /* Spare lanes of a short batch repeat its last agent. */
    uint32_t ranks[LANE_COUNT];
    uint32_t slots[LANE_COUNT];
    for (uint32_t lane = 0; lane < LANE_COUNT; lane++) {
        ranks[lane] = min_u32(batch.begin + lane, batch.end - 1);
        slots[lane] = job->grid->slots[ranks[lane]];
    }
    Discs self = load_discs(job, ranks);
    Floats fields[AVOID_RECORD_FLOATS];
    floats_load_records(job->intents, slots, fields);
    Vecs preferred = {fields[0], fields[1]};
    Vecs velocity = {fields[2], fields[3]};
    Floats max_speed = fields[4];
    Floats acceleration = fields[5];
    self.y = fields[6];
    self.is_unwary = fields[7];

    HalfPlanes planes[MAX_PLANES];
    int plane_count = 0;
    floats_load_records(job->walls, slots, fields);
    for (const Floats *wall = fields; plane_count < NAV_NEAR_WALLS; wall += 4) {
        HalfPlanes plane = wall_plane(&self, (Vecs){wall[0], wall[1]}, (Vecs){wall[2], wall[3]}, acceleration);
        plane.limit = floats_select(floats_less(floats_all(0.0f), self.gives_way), plane.limit, floats_all(NO_LIMIT));
        planes[plane_count++] = plane;
    }
    Vecs push = add_neighbours(job, batch, ranks, &self, planes, &plane_count);

    preferred = sidestep(preferred, &planes[NAV_NEAR_WALLS], plane_count - NAV_NEAR_WALLS);
    Vecs change = vecs_sub(solve(planes, plane_count, preferred, max_speed), velocity);
    velocity = vecs_add(velocity, vecs_limit(change, acceleration * floats_all(job->tick_s)));
    store_results(job, batch, velocity, vecs_limit(push, floats_all(MAX_PUSH_M_S * job->tick_s)));
}

static inline void avoid_ranks(const AvoidJob *job, RankRun ranks)
{
    for (uint32_t begin = ranks.begin; begin < ranks.end; begin += LANE_COUNT)
        avoid_batch(job, (RankRun){begin, min_u32(begin + LANE_COUNT, ranks.end)});
}
