#include "world/change/footing.h"

#include "world/core/angle.h"
#include "world/nav/locate.h"

/* Two bakes of the same ground may draw its edge this far apart. */
#define SAME_PLACE_M 0.3f
#define FIRST_RING_M 0.5f
#define RING_GROWTH 1.3f

enum { RINGS = 18, DIRECTIONS = 16 };

typedef struct {
    const NavMesh *baked, *mesh;
    const uint8_t *shut;
    NavPoint from; /* on the baked mesh */
} Walk;

/* Someone who is in a shut door already may leave by either side. */
static Vec3 walk_towards(const Walk *walk, Vec2 point)
{
    const uint8_t *shut = nav_is_behind(walk->baked, walk->from.poly, walk->shut) ? NULL : walk->shut;
    return nav_slide(walk->baked, walk->from, point, shut, &(NavCrossings){0}).position;
}

static bool look_round(const Walk *walk, float radius_m, NavPoint *best)
{
    float best_sq = INFINITY;
    for (int i = 0; i < DIRECTIONS; i++) {
        Vec2 offset = vec2_scale(yaw_direction(2.0f * PI * (float)i / DIRECTIONS), radius_m);
        Vec3 reached = walk_towards(walk, vec2_add(vec3_ground(walk->from.position), offset));
        NavPoint place;
        if (nav_locate_clear_of(walk->mesh, reached, (Vec3){SAME_PLACE_M, 1.0f, SAME_PLACE_M}, walk->shut, &place) &&
            vec3_distance_sq(place.position, walk->from.position) < best_sq) {
            best_sq = vec3_distance_sq(place.position, walk->from.position);
            *best = place;
        }
    }
    return best_sq != INFINITY;
}

NavPoint footing_nearest(const World *world, uint32_t size, Vec3 point)
{
    Walk walk = {world->def.level->sizes[size].mesh, world->meshes[size], world->doors.state.is_shut};
    NavPoint nearest;
    bool is_near = nav_locate_clear_of(walk.mesh, point, NAV_SNAP_REACH, walk.shut, &nearest);
    if (is_near && vec3_distance(nearest.position, point) <= SAME_PLACE_M)
        return nearest;

    if (nav_locate(walk.baked, point, NAV_SNAP_REACH, &walk.from)) {
        if (is_near &&
            vec3_distance(walk_towards(&walk, vec3_ground(nearest.position)), nearest.position) <= SAME_PLACE_M)
            return nearest;
        float radius_m = FIRST_RING_M;
        for (int ring = 0; ring < RINGS; ring++) {
            if (look_round(&walk, radius_m, &nearest))
                return nearest;
            radius_m *= RING_GROWTH;
        }
    }

    Vec3 whole_floor = {NAV_ANY_REACH.x, NAV_SNAP_REACH.y, NAV_ANY_REACH.z};
    bool is_anywhere = is_near || nav_locate_clear_of(walk.mesh, point, whole_floor, walk.shut, &nearest) ||
                       nav_locate_clear_of(walk.mesh, point, NAV_ANY_REACH, walk.shut, &nearest) ||
                       nav_locate(walk.mesh, point, NAV_ANY_REACH, &nearest);
    assert(is_anywhere && "obstacles never leave a navmesh empty");
    return nearest;
}
