#include "ai/steering.h"

/* Fleeing fades over this outer part of its range, so that an agent does not shiver at the edge. */
#define FLEE_FADE 0.25f

#define ARRIVE_SLOWS_S 1.0f
#define PURSUE_AHEAD_S 3.0f

typedef struct {
    const Mind *mind;
    Vec3 here;
    Belief neighbours[MAX_BELIEFS_FOUND]; /* nearest first */
    uint32_t neighbour_count;
} Surroundings;

static Vec2 offset_to(const Surroundings *around, const Belief *other)
{
    return vec3_ground(vec3_sub(other->position, around->here));
}

static float speed_of(const Behaviour *behaviour, const Mind *mind)
{
    return mind_speed_m_s(mind, behaviour->gait);
}

/* Without a route there is no getting to another floor, so those on one are ignored. */
static bool find_target(const Target *target, const Mind *mind, Belief *out)
{
    if (target->kind != TARGET_ARCHETYPE)
        return target_find(target, mind, out);
    BeliefQuery query = {target->archetype, target->range_m, .is_own_floor_only = true};
    return beliefs_nearest(mind, query, out, 1) > 0;
}

static Vec2 urge_from_target(const Behaviour *behaviour, const Surroundings *around)
{
    Belief target;
    if (!find_target(&behaviour->target, around->mind, &target))
        return (Vec2){0};
    Vec2 offset = offset_to(around, &target);
    float distance_m = vec2_length(offset);
    float speed_m_s = speed_of(behaviour, around->mind);

    switch (behaviour->kind) {
    case STEER_FLEE: {
        float inside = 1.0f - vec3_distance(target.position, around->here) / behaviour->target.range_m;
        return vec2_with_length(offset, -clamp_f32(inside / FLEE_FADE, 0.0f, 1.0f));
    }
    case STEER_ARRIVE: {
        float slows_s = max_f32(ARRIVE_SLOWS_S, speed_m_s / mind_body(around->mind)->acceleration_m_s2);
        float strength = (distance_m - behaviour->within_m) / (slows_s * speed_m_s);
        return vec2_with_length(offset, clamp_f32(strength, 0.0f, 1.0f));
    }
    case STEER_PURSUE: {
        float ahead_s = min_f32(distance_m / speed_m_s, PURSUE_AHEAD_S);
        return vec2_with_length(vec2_add(offset, vec2_scale(target.velocity, ahead_s)), 1.0f);
    }
    default:
        return vec2_with_length(offset, 1.0f);
    }
}

static Vec2 urge_from_neighbours(const Behaviour *behaviour, const Surroundings *around)
{
    float range_m = behaviour->target.range_m;
    Vec2 sum = {0};
    uint32_t count = 0;
    for (; count < around->neighbour_count; count++) {
        const Belief *other = &around->neighbours[count];
        float distance_m = vec3_distance(other->position, around->here);
        if (distance_m > range_m)
            break;
        if (behaviour->kind == STEER_SEPARATION)
            sum = vec2_add(sum, vec2_with_length(offset_to(around, other), distance_m / range_m - 1.0f));
        else if (behaviour->kind == STEER_ALIGNMENT)
            sum = vec2_add(sum, vec2_scale(other->velocity, 1.0f / speed_of(behaviour, around->mind)));
        else
            sum = vec2_add(sum, vec2_scale(offset_to(around, other), 1.0f / range_m));
    }

    /* Each neighbour that is too near adds its push; the others are means. */
    if (behaviour->kind != STEER_SEPARATION && count > 0)
        sum = vec2_scale(sum, 1.0f / (float)count);
    return vec2_limit(sum, 1.0f);
}

/* One search, at the longest range, serves all of the behaviours. */
static void find_neighbours(const Steering *steering, Surroundings *around)
{
    const Mind *mind = around->mind;
    BeliefQuery query = {mind->world->entities.archetype[mind->self.slot], .is_own_floor_only = true};
    for (uint32_t i = 0; i < steering->count; i++) {
        if (steering->behaviours[i].kind >= STEER_SEPARATION)
            query.range_m = max_f32(query.range_m, steering->behaviours[i].target.range_m);
    }
    around->neighbour_count = beliefs_nearest(mind, query, around->neighbours, MAX_BELIEFS_FOUND);
}

Vec2 steering_velocity(const Steering *steering, const Mind *mind)
{
    Surroundings around = {.mind = mind, .here = mind_position(mind)};
    find_neighbours(steering, &around);

    Vec2 velocity = {0};
    float fastest_m_s = 0.0f;
    float strength_left = 1.0f;
    for (uint32_t i = 0; i < steering->count && strength_left > 0.0f; i++) {
        const Behaviour *behaviour = &steering->behaviours[i];
        Vec2 urge = behaviour->kind >= STEER_SEPARATION ? urge_from_neighbours(behaviour, &around)
                                                        : urge_from_target(behaviour, &around);
        urge = vec2_scale(urge, behaviour->weight);
        if (vec2_length_sq(urge) == 0.0f)
            continue;
        if (steering->blend == BLEND_PRIORITY) {
            float strength = vec2_length(urge);
            urge = vec2_limit(urge, strength_left);
            strength_left -= strength;
        }
        velocity = vec2_add(velocity, vec2_scale(urge, speed_of(behaviour, mind)));
        fastest_m_s = max_f32(fastest_m_s, speed_of(behaviour, mind));
    }
    return vec2_limit(velocity, fastest_m_s);
}
