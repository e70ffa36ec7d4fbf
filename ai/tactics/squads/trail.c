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

/* A shorter way to go, or a lower speed, says nothing of a leader's heading. */
#define LEAST_COURSE 0.5f

enum { SETTLED_AFTER_PRINTS = 3 };

/* With Y up, vec2_left of a heading is on the right hand of one who faces it. */
static Footprint footprint_at(const Trail *trail, const World *world, uint32_t leader, NavPoint place, Vec2 heading)
{
    const NavMesh *mesh = world_mesh(world, leader);
    Vec2 right = vec2_left(heading);
    const uint8_t *shut = world->doors.state.is_shut;
    return (Footprint){place.position,
                       {[SIDE_LEFT] = nav_clear_distance(mesh, place, vec2_scale(right, -1.0f), trail->reach_m, shut),
                        [SIDE_RIGHT] = nav_clear_distance(mesh, place, right, trail->reach_m, shut)}};
}

/* Towards the next corner of its route, and a little past it, since a doorway begins with one. */
static void look_ahead(Trail *trail, const World *world, uint32_t leader)
{
    const Movers *movers = &world->movers;
    const NavMesh *mesh = world_mesh(world, leader);
    NavPoint place = world_footing(world, leader);
    Vec2 to_aim = vec2_sub(movers->outlook[leader].aim, vec3_ground(place.position));
    Vec2 heading = vec2_with_length(to_aim, 1.0f);
    float far_m = vec2_length(to_aim) + (movers->sees_goal[leader] ? 0.0f : trail->step_m);
    far_m = min_f32(far_m, trail->step_m * (float)TRAIL_FORESIGHT);
    bool is_routed = movers->drive[leader] == DRIVE_ROUTE && trail->reach_m > 0.0f;

    trail->foreseen_count =
        is_routed ? (uint32_t)(nav_clear_distance(mesh, place, heading, far_m, NULL) / trail->step_m) : 0;
    for (uint32_t i = 0; i < trail->foreseen_count; i++) {
        Vec2 next = vec2_add(vec3_ground(place.position), vec2_scale(heading, trail->step_m));
        place = nav_slide(mesh, place, next, NULL, &(NavCrossings){0});
        Footprint print = footprint_at(trail, world, leader, place, heading);
        trail->foreseen_m[i] = print.room_m[SIDE_LEFT] + print.room_m[SIDE_RIGHT];
    }
}

static void add_footprint(Trail *trail, const World *world, uint32_t leader)
{
    trail->count = min_u32(trail->count + 1, TRAIL_LENGTH);
    memmove(&trail->prints[1], &trail->prints[0], (trail->count - 1) * sizeof(Footprint));
    trail->prints[0] = footprint_at(trail, world, leader, world_footing(world, leader), trail->heading);
    look_ahead(trail, world, leader);
}

void trail_begin(Trail *trail, const World *world, uint32_t leader, Vec2 heading, float depth_m, float reach_m)
{
    *trail = (Trail){0, max_f32(SHORTEST_STEP_M, depth_m / (float)(TRAIL_LENGTH - 1)), reach_m, heading};
    add_footprint(trail, world, leader);
}

/* Where it means to go, which a crowd round it does not change. */
static Vec2 course_of(const World *world, uint32_t leader)
{
    if (world->movers.drive[leader] != DRIVE_ROUTE)
        return world->movers.steered_velocity[leader];
    return vec2_sub(world->movers.outlook[leader].aim, vec3_ground(world->entities.position[leader]));
}

bool trail_extend(Trail *trail, const World *world, uint32_t leader)
{
    Vec3 moved = vec3_sub(world_footing(world, leader).position, trail->prints[0].position);
    if (vec3_dot(moved, moved) > square(LEAP_STEPS * trail->step_m))
        return false;

    /* One who is only being jostled is going nowhere. */
    if (world->movers.drive[leader] == DRIVE_REST) {
        trail->foreseen_count = 0;
        return true;
    }

    /* The first heading may be only the way that the leader happened to face, so that one is put right at once. */
    Vec2 course = course_of(world, leader);
    bool is_setting_off = trail->count == 1 && vec2_length_sq(course) > square(LEAST_COURSE);
    bool has_stepped = vec2_length_sq(vec3_ground(moved)) >= square(trail->step_m);
    if (!has_stepped && !is_setting_off)
        return true;

    Vec2 heading = vec2_with_length(is_setting_off ? course : vec3_ground(moved), 1.0f);
    float straightness = vec2_dot(heading, trail_at(trail, trail->prints[0].position, 0.0f).heading);
    bool is_too_sharp = straightness < (trail->count < SETTLED_AFTER_PRINTS ? SHARPEST_FIRST_TURN : SHARPEST_TURN);
    if (has_stepped || is_too_sharp)
        trail->heading = heading;
    if (has_stepped && !is_too_sharp)
        add_footprint(trail, world, leader);
    return !is_too_sharp;
}

/* How far the leader is beyond the newest footprint. One who has been jostled backwards or aside is no further. */
static float head_beyond_m(const Trail *trail, Vec3 head)
{
    return max_f32(vec2_dot(vec3_ground(vec3_sub(head, trail->prints[0].position)), trail->heading), 0.0f);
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
    float head_m = head_beyond_m(trail, head);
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

float trail_tightness(const Trail *trail, Vec3 head, Stretch stretch, float width_m)
{
    float head_m = head_beyond_m(trail, head);
    float tightest = 0.0f;
    for (int32_t i = -(int32_t)trail->foreseen_count; i < (int32_t)trail->count; i++) {
        float room_m = i < 0 ? trail->foreseen_m[-i - 1]
                             : trail->prints[i].room_m[SIDE_LEFT] + trail->prints[i].room_m[SIDE_RIGHT];
        if (room_m >= width_m)
            continue;
        float back_m = head_m + (float)i * trail->step_m;
        float faded =
            max_f32((stretch.from_m - back_m) / stretch.lead_in_m, (back_m - stretch.to_m) / stretch.lead_out_m);
        tightest = max_f32(tightest, min_f32(2.0f * (1.0f - room_m / width_m), 1.0f) * (1.0f - max_f32(faded, 0.0f)));
    }
    return tightest;
}
