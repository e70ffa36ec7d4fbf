#include "world/nav/surface.h"

#include "world/nav/locate.h"

enum { MOST_POLYS_ON_A_LINE = 128 };

/* A breadth-first walk over the few polygons around a point. */
typedef struct {
    uint32_t count;
    PolyId polys[NAV_MAX_LOCAL_POLYS];
    EdgeId entered_by[NAV_MAX_LOCAL_POLYS];
    uint8_t parents[NAV_MAX_LOCAL_POLYS];
} Flood;

static void flood_start(Flood *flood, PolyId start)
{
    flood->count = 1;
    flood->polys[0] = start;
}

static void flood_add(Flood *flood, uint32_t parent, EdgeId portal, PolyId poly)
{
    for (uint32_t i = 0; i < flood->count; i++) {
        if (flood->polys[i] == poly)
            return;
    }
    if (flood->count == NAV_MAX_LOCAL_POLYS)
        return;
    flood->polys[flood->count] = poly;
    flood->entered_by[flood->count] = portal;
    flood->parents[flood->count] = (uint8_t)parent;
    flood->count++;
}

static void flood_trace(const Flood *flood, uint32_t last, NavCrossings *crossings)
{
    crossings->count = 0;
    for (uint32_t i = last; i != 0; i = flood->parents[i])
        crossings->count++;
    uint32_t place = crossings->count;
    for (uint32_t i = last; i != 0; i = flood->parents[i])
        crossings->portals[--place] = flood->entered_by[i];
}

NavPoint nav_slide(const NavMesh *mesh, NavPoint from, Vec2 to, const uint8_t *shut, NavCrossings *crossings)
{
    /* The move stays in the circle through both its ends, so it can neither jump a wall nor gain speed. */
    Vec2 middle = vec2_lerp(vec3_ground(from.position), to, 0.5f);
    float reach_sq = square(vec2_distance(middle, to) + 0.002f);

    Flood flood;
    flood_start(&flood, from.poly);
    Vec2 best = vec3_ground(from.position);
    float best_sq = vec2_distance_sq(best, to);
    uint32_t best_index = 0;

    for (uint32_t index = 0; index < flood.count; index++) {
        if (nav_poly_contains(mesh, flood.polys[index], to)) {
            best = to;
            best_index = index;
            break;
        }
        const NavPoly *poly = nav_poly(mesh, flood.polys[index]);
        const NavEdge *edges = nav_edge(mesh, poly->first_edge);
        for (uint32_t i = 0; i < poly->edge_count; i++) {
            Vec2 a = vec3_ground(edges[i].a);
            Vec2 b = vec3_ground(edges[i].b);
            if (vec2_distance_sq(segment_nearest(a, b, middle), middle) > reach_sq)
                continue;

            Vec2 nearest = segment_nearest(a, b, to);
            if (vec2_distance_sq(nearest, to) < best_sq && vec2_distance_sq(nearest, middle) <= reach_sq) {
                best = nearest;
                best_sq = vec2_distance_sq(nearest, to);
                best_index = index;
            }
            if (edges[i].neighbour != NAV_NONE && !nav_is_behind(mesh, edges[i].neighbour, shut))
                flood_add(&flood, index, poly->first_edge + i, edges[i].neighbour);
        }
    }

    flood_trace(&flood, best_index, crossings);
    PolyId poly = flood.polys[best_index];
    return (NavPoint){vec3_at_height(best, nav_height(mesh, poly, best)), poly};
}

/* The edge by which a line leaves a polygon, and how far along the line that is. NULL if it misses the polygon. */
static const NavEdge *find_exit(const NavMesh *mesh, PolyId id, Vec2 from, Vec2 direction, float *distance_m)
{
    const NavPoly *poly = nav_poly(mesh, id);
    const NavEdge *edges = nav_edge(mesh, poly->first_edge);
    for (const NavEdge *edge = edges; edge < edges + poly->edge_count; edge++) {
        Vec2 a = vec2_sub(vec3_ground(edge->a), from);
        Vec2 b = vec2_sub(vec3_ground(edge->b), from);
        float a_left = vec2_cross(direction, a);
        float b_left = vec2_cross(direction, b);
        if (a_left <= 0.0f && b_left >= 0.0f && a_left < b_left) {
            *distance_m = vec2_dot(vec2_lerp(a, b, a_left / (a_left - b_left)), direction);
            return edge;
        }
    }
    return NULL;
}

float nav_clear_distance(const NavMesh *mesh, NavPoint from, Vec2 direction, float max_m, const uint8_t *shut)
{
    float distance_m = 0.0f;
    PolyId poly = from.poly;
    for (uint32_t i = 0; i < MOST_POLYS_ON_A_LINE; i++) {
        const NavEdge *way_out = find_exit(mesh, poly, vec3_ground(from.position), direction, &distance_m);
        if (!way_out || distance_m >= max_m || way_out->neighbour == NAV_NONE ||
            nav_is_behind(mesh, way_out->neighbour, shut))
            break;
        poly = way_out->neighbour;
    }
    return clamp_f32(distance_m, 0.0f, max_m);
}

uint32_t nav_near_walls(const NavMesh *mesh, NavPoint at, float range_m, NavWall walls[NAV_NEAR_WALLS])
{
    Vec2 point = vec3_ground(at.position);
    float limit_sq = square(range_m);
    float distances_sq[NAV_NEAR_WALLS];
    uint32_t count = 0;

    Flood flood;
    flood_start(&flood, at.poly);
    for (uint32_t index = 0; index < flood.count; index++) {
        const NavPoly *poly = nav_poly(mesh, flood.polys[index]);
        const NavEdge *edges = nav_edge(mesh, poly->first_edge);
        for (uint32_t i = 0; i < poly->edge_count; i++) {
            NavWall wall = {vec3_ground(edges[i].a), vec3_ground(edges[i].b)};
            float distance_sq = vec2_distance_sq(segment_nearest(wall.a, wall.b, point), point);
            if (distance_sq >= limit_sq)
                continue;
            if (edges[i].neighbour != NAV_NONE) {
                flood_add(&flood, index, poly->first_edge + i, edges[i].neighbour);
                continue;
            }
            if (index > 0 && vec2_cross(vec2_sub(wall.b, wall.a), vec2_sub(point, wall.a)) < 0.0f)
                continue;

            count = min_u32(count + 1, NAV_NEAR_WALLS);
            uint32_t place = count - 1;
            for (; place > 0 && distances_sq[place - 1] > distance_sq; place--) {
                walls[place] = walls[place - 1];
                distances_sq[place] = distances_sq[place - 1];
            }
            walls[place] = wall;
            distances_sq[place] = distance_sq;
            if (count == NAV_NEAR_WALLS)
                limit_sq = distances_sq[count - 1];
        }
    }
    return count;
}
