#include "world/crowd/follow.h"

#include "world/crowd/avoid.h"
#include "world/crowd/move.h"
#include "world/crowd/traverse.h"

#define WALL_RANGE_M 2.5f
#define WALL_SAFE_M 0.6f
#define MIN_OUTLOOK_M 0.4f
#define MAX_OUTLOOK_M 2.0f
#define CORNER_MARGIN_M 0.3f
#define LINK_REACH_M 0.3f /* beyond its own radius */
#define DOOR_REACH_M 1.0f
#define VIA_REACH_M 0.2f /* beyond its own width */

#define PROGRESS_CHECK_S 2
#define PROGRESS_M 0.3f

enum {
    LOOKAHEAD_PORTALS = 16,
    REFILL_BELOW_PORTALS = 24,
    CHECKS_UNTIL_STUCK = 7,
};

/* Returns the distance to the nearest wall, or the range if there is none within it. */
static float look_for_walls(World *world, uint32_t slot)
{
    NavPoint place = entities_place(&world->entities, slot);
    NavWall *walls = world->movers.walls[slot];
    uint32_t count = nav_near_walls(world_mesh(world, slot), place, WALL_RANGE_M, walls);
    for (uint32_t i = count; i < NAV_NEAR_WALLS; i++)
        walls[i] = AVOID_NO_WALL;
    if (count == 0)
        return WALL_RANGE_M;
    Vec2 here = vec3_ground(place.position);
    return vec2_distance(here, segment_nearest(walls[0].a, walls[0].b, here));
}

/*
 * Aims to pass a corner with room to spare. Those who have it on one hand swing a body wider than those who have it
 * on the other, so two streams that round it in opposite directions keep apart.
 */
static Vec2 aim_past(const NavMesh *mesh, const Route *route, const Corner *corner, Vec2 here, float radius_m)
{
    const NavEdge *portal = nav_edge(mesh, route->portals[corner->portal]);
    Vec2 to_corner = vec2_sub(vec3_ground(corner->position), here);
    float distance_m = vec2_length(to_corner);
    float outwards = corner->kind == CORNER_ON_LEFT ? -1.0f : 1.0f;

    float margin_m = CORNER_MARGIN_M + (corner->kind == CORNER_ON_LEFT ? 2.0f * radius_m : 0.0f);
    margin_m = min_f32(margin_m, 0.5f * vec2_distance(vec3_ground(portal->a), vec3_ground(portal->b)));
    margin_m = min_f32(margin_m, 0.5f * distance_m);

    /* Never swing so wide that something on the other side comes in the way. */
    float ahead = vec2_dot(to_corner, corner->free_until);
    if (ahead > 0.0f)
        margin_m = min_f32(margin_m, distance_m * fabsf(vec2_cross(to_corner, corner->free_until)) / ahead);
    return vec2_add(vec3_ground(corner->position), vec2_with_length(vec2_left(to_corner), outwards * margin_m));
}

static EdgeId first_door_on(const World *world, const NavMesh *mesh, const Corridor *corridor)
{
    uint32_t horizon =
        world->doors.state.table.rows > 0 ? min_u32(corridor->first + LOOKAHEAD_PORTALS, corridor->end) : 0;
    for (uint32_t i = corridor->first; i < horizon; i++) {
        if (nav_poly(mesh, nav_edge(mesh, corridor->portals[i])->neighbour)->door != PLACE_NONE)
            return corridor->portals[i];
    }
    return NAV_NONE;
}

/* Returns the distance to the aim. */
static float look_along_route(World *world, uint32_t slot)
{
    const NavMesh *mesh = world_mesh(world, slot);
    Movers *movers = &world->movers;
    Corridor *corridor = &movers->corridor[slot];
    Vec3 position = world->entities.position[slot];

    if (corridor->has_strayed) {
        SearchRules rules = world_search_rules(world, slot);
        corridor_straighten(corridor, mesh, &rules, position, movers->route_end[slot]);
    }
    if (corridor->is_partial && corridor_count(corridor) < REFILL_BELOW_PORTALS)
        movers->wants_route[slot] = true;

    /* Of a partial route that has run out, there is nothing to do but wait. */
    Vec3 end = corridor->is_partial ? position : movers->route_end[slot];
    Route route = corridor_route(corridor, mesh, end, LOOKAHEAD_PORTALS);
    Corner corner = route_next_corner(mesh, &route, 0, position);
    Vec2 here = vec3_ground(position);
    Vec2 aim = vec3_ground(corner.position);
    if (corner.kind == CORNER_ON_LEFT || corner.kind == CORNER_ON_RIGHT)
        aim = aim_past(mesh, &route, &corner, here, world_body(world, slot)->radius_m);

    movers->outlook[slot].aim = aim;
    movers->link_ahead[slot] = corner.kind == CORNER_LINK ? route.portals[corner.portal] + 1 : 0;
    movers->door_ahead[slot] = first_door_on(world, mesh, corridor) + 1;
    movers->sees_goal[slot] =
        corner.kind == CORNER_END && route.count == corridor_count(corridor) && !corridor->is_partial;
    return vec2_distance(here, aim);
}

static void look_around(World *world, uint32_t slot)
{
    float good_within_m = MAX_OUTLOOK_M;
    if (world->entities.detail[slot] == DETAIL_FULL)
        good_within_m = clamp_f32(look_for_walls(world, slot) - WALL_SAFE_M, MIN_OUTLOOK_M, MAX_OUTLOOK_M);
    if (world->movers.drive[slot] == DRIVE_ROUTE)
        good_within_m = min_f32(good_within_m, 0.5f * look_along_route(world, slot));

    Outlook *outlook = &world->movers.outlook[slot];
    outlook->seen_from = vec3_ground(world->entities.position[slot]);
    outlook->good_within_sq = square(good_within_m);
}

/* Progress means beating the best so far, so shuffling to and fro does not count and every move ends. */
static bool has_made_progress(World *world, uint32_t slot)
{
    Movers *movers = &world->movers;
    const Corridor *corridor = &movers->corridor[slot];
    if (corridor_count(corridor) < movers->fewest_portals_left[slot]) {
        movers->fewest_portals_left[slot] = corridor_count(corridor);
        movers->least_distance_left_m[slot] = INFINITY;
        return true;
    }

    Route route = corridor_route(corridor, world_mesh(world, slot), movers->route_end[slot], CORRIDOR_CAPACITY);
    float left_m = route_length_m(world_mesh(world, slot), &route, world->entities.position[slot]);
    float enough_m = min_f32(PROGRESS_M, 0.25f * PROGRESS_CHECK_S * movers->speed_m_s[slot]);
    if (left_m >= movers->least_distance_left_m[slot] - enough_m)
        return false;
    movers->least_distance_left_m[slot] = left_m;
    return true;
}

static bool is_stuck(World *world, uint32_t slot)
{
    uint32_t period = PROGRESS_CHECK_S * world->def.tick_rate;
    if (((uint32_t)world_tick(world) + slot) % period != 0 || world->movers.wants_route[slot])
        return false;

    uint8_t *checks = &world->movers.checks_without_progress[slot];
    *checks = has_made_progress(world, slot) ? 0 : (uint8_t)(*checks + 1);

    /* Its brain may settle for where it is. */
    if (*checks > 0 && world->movers.sees_goal[slot])
        world->entities.stirred_until[slot] = world_tick(world) + 2;
    return *checks >= CHECKS_UNTIL_STUCK;
}

static void knock_if_near(World *world, uint32_t slot, EdgeId portal)
{
    const NavMesh *mesh = world_mesh(world, slot);
    const NavEdge *edge = nav_edge(mesh, portal);
    uint16_t door = nav_poly(mesh, edge->neighbour)->door;
    Vec3 position = world->entities.position[slot];
    Vec3 other_end = nav_is_link(mesh, portal) ? edge->a : edge->b;
    float along = segment_fraction_nearest(vec3_ground(edge->a), vec3_ground(other_end), vec3_ground(position));
    if (world->doors.state.is_shut[door] &&
        vec3_distance(vec3_lerp(edge->a, other_end, along), position) < DOOR_REACH_M)
        world->movers.knocks_at[slot] = (uint16_t)(door + 1);
}

/* The speed from which it can stop in this distance by braking half as hard as it could, and not overshoot in a tick.
 */
static float braking_speed(const World *world, uint32_t slot, float distance_m)
{
    return min_f32(sqrtf(world_body(world, slot)->acceleration_m_s2 * distance_m), distance_m / world->tick_s);
}

/* False if it is not there yet, or a door at the far end is still shut. */
static bool take_link(World *world, uint32_t slot, float distance_m)
{
    const NavMesh *mesh = world_mesh(world, slot);
    EdgeId link = world->movers.link_ahead[slot] - 1;
    if (distance_m > world_body(world, slot)->radius_m + LINK_REACH_M ||
        fabsf(nav_edge(mesh, link)->a.y - world->entities.position[slot].y) > AVOID_SAME_FLOOR_M ||
        nav_is_behind(mesh, nav_edge(mesh, link)->neighbour, world->doors.state.is_shut))
        return false;
    traverse_begin(world, slot, link);
    return true;
}

/* A via is passed in stride and from a little way off, since someone may be standing on it. */
static bool is_making_for_via(World *world, uint32_t slot, float distance_m)
{
    const Movers *movers = &world->movers;
    if (!movers->has_via[slot] || vec3_distance_sq(movers->route_end[slot], movers->via[slot]) > 0.0f)
        return false;
    bool is_near = movers->sees_goal[slot] && distance_m <= 2.0f * world_body(world, slot)->radius_m + VIA_REACH_M;
    if (is_near || movers->checks_without_progress[slot] > 0)
        world_go_via(world, slot, NULL);
    return true;
}

static Vec2 follow_route(World *world, uint32_t slot, Vec2 here)
{
    const Movers *movers = &world->movers;
    Vec2 to_aim = vec2_sub(movers->outlook[slot].aim, here);
    float speed_m_s = movers->speed_m_s[slot];

    if (movers->door_ahead[slot] != 0)
        knock_if_near(world, slot, movers->door_ahead[slot] - 1);
    if (movers->link_ahead[slot] != 0) {
        if (take_link(world, slot, vec2_length(to_aim)))
            return (Vec2){0};
        speed_m_s = min_f32(speed_m_s, vec2_length(to_aim) / world->tick_s);
    }
    if (!is_making_for_via(world, slot, vec2_length(to_aim)) && movers->sees_goal[slot]) {
        float distance_m = vec2_length(to_aim);
        float rise_m = movers->route_end[slot].y - world->entities.position[slot].y;
        bool is_near = vec2_distance(here, vec3_ground(movers->goal[slot])) <= movers->arrive_m[slot];
        if (is_near && distance_m <= movers->arrive_m[slot] &&
            fabsf(rise_m) <= movers->arrive_m[slot] + AVOID_SAME_FLOOR_M) {
            move_end(world, slot, MOVE_ARRIVED);
            return (Vec2){0};
        }
        speed_m_s = min_f32(speed_m_s, braking_speed(world, slot, distance_m));
    }
    if (is_stuck(world, slot)) {
        move_end(world, slot, MOVE_STUCK);
        world->stuck_moves++;
        return (Vec2){0};
    }
    return vec2_with_length(to_aim, speed_m_s);
}

Vec2 follow_preferred_velocity(World *world, uint32_t slot)
{
    const Movers *movers = &world->movers;
    if (movers->link[slot] != 0)
        return (Vec2){0};
    if (movers->drive[slot] == DRIVE_DIRECT)
        return movers->steered_velocity[slot];

    Vec2 here = vec3_ground(world->entities.position[slot]);
    if (vec2_distance_sq(here, movers->outlook[slot].seen_from) >= movers->outlook[slot].good_within_sq)
        look_around(world, slot);
    if (movers->drive[slot] == DRIVE_DRIFT)
        return movers->steered_velocity[slot];
    return movers->drive[slot] == DRIVE_ROUTE ? follow_route(world, slot, here) : (Vec2){0};
}

float follow_straight_m(const World *world, uint32_t slot)
{
    const Movers *movers = &world->movers;
    const Body *body = world_body(world, slot);
    float to_aim_m = vec2_distance(vec3_ground(world->entities.position[slot]), movers->outlook[slot].aim);
    if (movers->link_ahead[slot] != 0)
        return to_aim_m - body->radius_m - LINK_REACH_M;
    if (!movers->sees_goal[slot])
        return to_aim_m;
    float braking_m = square(movers->speed_m_s[slot]) / body->acceleration_m_s2;
    float reach_m = movers->has_via[slot] ? 2.0f * body->radius_m + VIA_REACH_M : movers->arrive_m[slot];
    return to_aim_m - max_f32(braking_m, reach_m);
}
