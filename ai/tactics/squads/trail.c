#include "ai/tactics/squads/trail.h"

#include "world/nav/surface.h"

#include <string.h>

/* Short enough that a doorway in a thin wall gets a footprint. */
#define SHORTEST_STEP_M 0.75f

/* A leader who is this many steps from its last footprint did not walk there. */
#define LEAP_STEPS 3.0f

/* The cosines of the sharpest turns that a formation follows round, on the march and as it sets off. */
#define SHARPEST_TURN (-0.2f)
#define SHARPEST_FIRST_TURN 0.85f

/* The room that a row has for each metre that it is from a gap. */
#define FUNNEL_SLOPE 1.5f

/* A row faces along this much of the trail, before and behind it, so that it wheels smoothly. */
#define WHEEL_M 2.0f

enum { SETTLED_AFTER_PRINTS = 3 };

/* With Y up, vec2_left of a heading is on the right hand of one who faces it. */
static Footprint footprint_of(const Trail *trail, const World *world, uint32_t leader)
{
    const NavMesh *mesh = world_mesh(world, leader);
    NavPoint place = world_footing(world, leader);
    Vec2 right = vec2_left(trail->heading);
    const uint8_t *shut = world->doors.state.is_shut;
    return (Footprint){place.position,
                       {[SIDE_LEFT] = nav_clear_distance(mesh, place, vec2_scale(right, -1.0f), trail->reach_m, shut),
                        [SIDE_RIGHT] = nav_clear_distance(mesh, place, right, trail->reach_m, shut)}};
}

void trail_begin(Trail *trail, const World *world, uint32_t leader, Vec2 heading, float depth_m, float reach_m)
{
    *trail = (Trail){1, max_f32(SHORTEST_STEP_M, depth_m / (float)(TRAIL_LENGTH - 1)), reach_m, heading};
    trail->prints[0] = footprint_of(trail, world, leader);
}

bool trail_extend(Trail *trail, const World *world, uint32_t leader)
{
    Vec3 moved = vec3_sub(world_footing(world, leader).position, trail->prints[0].position);
    if (vec3_dot(moved, moved) > square(LEAP_STEPS * trail->step_m))
        return false;
    if (vec2_length_sq(vec3_ground(moved)) < square(trail->step_m))
        return true;

    Vec2 heading = vec2_with_length(vec3_ground(moved), 1.0f);
    Vec2 before = trail_at(trail, trail->prints[0].position, 0.0f).heading;
    trail->heading = heading;
    if (vec2_dot(heading, before) < (trail->count < SETTLED_AFTER_PRINTS ? SHARPEST_FIRST_TURN : SHARPEST_TURN))
        return false;

    trail->count = min_u32(trail->count + 1, TRAIL_LENGTH);
    memmove(&trail->prints[1], &trail->prints[0], (trail->count - 1) * sizeof(Footprint));
    trail->prints[0] = footprint_of(trail, world, leader);
    return true;
}

/* Footprints are taken to be exactly a step apart, so that finding one needs no search. */
static Vec3 position_at(const Trail *trail, Vec3 head, float head_m, float back_m)
{
    const Footprint *prints = trail->prints;
    if (back_m <= 0.0f)
        return vec3_add(head, vec3_at_height(vec2_scale(trail->heading, -back_m), 0.0f));
    if (back_m < head_m)
        return vec3_lerp(head, prints[0].position, back_m / head_m);

    float steps = (back_m - head_m) / trail->step_m;
    uint32_t last = trail->count - 1;
    if (steps < (float)last) {
        uint32_t print = (uint32_t)steps;
        return vec3_lerp(prints[print].position, prints[print + 1].position, steps - (float)print);
    }
    Vec2 heading = last > 0 ? vec3_ground(vec3_sub(prints[last - 1].position, prints[last].position)) : trail->heading;
    Vec2 beyond = vec2_with_length(heading, (steps - (float)last) * trail->step_m);
    return vec3_sub(prints[last].position, vec3_at_height(beyond, 0.0f));
}

TrailPoint trail_at(const Trail *trail, Vec3 head, float back_m)
{
    /* One who has been jostled backwards or aside has come no further. */
    float head_m = max_f32(vec2_dot(vec3_ground(vec3_sub(head, trail->prints[0].position)), trail->heading), 0.0f);
    Vec2 along = vec3_ground(vec3_sub(position_at(trail, head, head_m, max_f32(back_m - WHEEL_M, 0.0f)),
                                      position_at(trail, head, head_m, max_f32(back_m, 0.0f) + WHEEL_M)));
    TrailPoint point = {position_at(trail, head, head_m, back_m),
                        vec2_length_sq(along) > square(SHORTEST_STEP_M) ? vec2_with_length(along, 1.0f)
                                                                        : trail->heading,
                        {trail->reach_m, trail->reach_m}};

    for (uint32_t i = 0; i < trail->count; i++) {
        float apart_m = max_f32(fabsf(head_m + (float)i * trail->step_m - back_m) - trail->step_m, 0.0f);
        for (Side side = 0; side < SIDE_COUNT; side++)
            point.room_m[side] = min_f32(point.room_m[side], trail->prints[i].room_m[side] + FUNNEL_SLOPE * apart_m);
    }
    return point;
}
