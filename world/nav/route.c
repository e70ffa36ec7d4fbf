#include "world/nav/route.h"

#include <string.h>

#define ON_PORTAL_M 0.002f
#define NOTICEABLE_BEND_M 0.02f

enum { MAX_STRAIGHTEN_PASSES = 24, MAX_FAN_PORTALS = 16 };

/* One side of the funnel. */
typedef struct {
    Vec2 direction;
    uint32_t portal;
    Vec2 opposite; /* where the other side was when this one was set */
} FunnelSide;

static bool is_on_portal(const NavEdge *edge, Vec2 point)
{
    /* Nearly always the point is well off the portal's line, or is a corner at its end. Neither needs a division. */
    Vec2 to_a = vec2_sub(vec3_ground(edge->a), point);
    Vec2 to_b = vec2_sub(vec3_ground(edge->b), point);
    if (square(vec2_cross(to_a, to_b)) > square(2.0f * ON_PORTAL_M) * vec2_distance_sq(to_a, to_b))
        return false;
    if (min_f32(vec2_length_sq(to_a), vec2_length_sq(to_b)) == 0.0f)
        return true;
    return vec2_distance_sq(segment_nearest(vec3_ground(edge->a), vec3_ground(edge->b), point), point) <
           square(ON_PORTAL_M);
}

static Corner corner_at(const NavMesh *mesh, const Route *route, const FunnelSide *side, CornerKind kind)
{
    const NavEdge *edge = nav_edge(mesh, route->portals[side->portal]);
    Vec3 position = kind == CORNER_ON_LEFT ? edge->b : edge->a;
    return (Corner){position, position, kind, side->portal, side->opposite};
}

/* Walking stops at the route's end, or where a link starts. */
static bool walk_stops_at(const NavMesh *mesh, const Route *route, uint32_t index)
{
    return index == route->count || nav_is_link(mesh, route->portals[index]);
}

static Corner stop_at(const NavMesh *mesh, const Route *route, uint32_t index)
{
    if (index == route->count)
        return (Corner){route->end, route->end, CORNER_END, index};
    const NavEdge *link = nav_edge(mesh, route->portals[index]);
    return (Corner){link->a, link->b, CORNER_LINK, index};
}

/*
 * The funnel algorithm. The directions in which one can see through all the portals so far form a wedge, and each
 * portal narrows it. When a portal lies wholly beyond one side, the vertex that set that side is the corner.
 */
Corner route_next_corner(const NavMesh *mesh, const Route *route, uint32_t first, Vec3 from)
{
    Vec2 apex = vec3_ground(from);
    while (!walk_stops_at(mesh, route, first) && is_on_portal(nav_edge(mesh, route->portals[first]), apex))
        first++;
    if (walk_stops_at(mesh, route, first))
        return stop_at(mesh, route, first);

    const NavEdge *edge = nav_edge(mesh, route->portals[first]);
    Vec2 to_left = vec2_sub(vec3_ground(edge->b), apex);
    Vec2 to_right = vec2_sub(vec3_ground(edge->a), apex);
    FunnelSide left = {to_left, first, to_right};
    FunnelSide right = {to_right, first, to_left};

    for (uint32_t i = first + 1;; i++) {
        bool is_last = walk_stops_at(mesh, route, i);
        if (!is_last) {
            edge = nav_edge(mesh, route->portals[i]);
            to_left = vec2_sub(vec3_ground(edge->b), apex);
            to_right = vec2_sub(vec3_ground(edge->a), apex);
        } else {
            to_left = vec2_sub(vec3_ground(stop_at(mesh, route, i).position), apex);
            to_right = to_left;
        }

        if (vec2_cross(right.direction, to_right) > 0.0f) {
            if (vec2_cross(to_right, left.direction) < 0.0f)
                return corner_at(mesh, route, &left, CORNER_ON_LEFT);
            if (!is_last)
                right = (FunnelSide){to_right, i, left.direction};
        }
        if (vec2_cross(left.direction, to_left) < 0.0f) {
            if (vec2_cross(right.direction, to_left) < 0.0f)
                return corner_at(mesh, route, &right, CORNER_ON_RIGHT);
            left = (FunnelSide){to_left, i, right.direction};
        }
        if (is_last)
            return stop_at(mesh, route, i);
    }
}

float route_length_m(const NavMesh *mesh, const Route *route, Vec3 from)
{
    float length_m = 0.0f;
    for (uint32_t first = 0; first <= route->count;) {
        Corner corner = route_next_corner(mesh, route, first, from);
        length_m += vec3_distance(from, corner.position);
        if (corner.kind == CORNER_LINK &&
            nav_link_place(mesh, route->portals[corner.portal])->link.kind != LINK_TELEPORT)
            length_m += vec3_distance(corner.position, corner.leaves_from);
        from = corner.leaves_from;
        first = corner.portal + 1;
    }
    return length_m;
}

/*
 * The portals that lead to the far side of `portal` the other way round its corner. None if that way has a wall, a
 * door, or ground that costs more.
 */
static uint32_t way_round(const NavMesh *mesh, const SearchRules *rules, EdgeId portal, CornerKind kind,
                          EdgeId fan[MAX_FAN_PORTALS])
{
    EdgeId far_side = nav_edge(mesh, portal)->twin;
    float most_cost = min_f32(rules_cost(rules, nav_poly(mesh, nav_edge(mesh, portal)->neighbour)),
                              rules_cost(rules, nav_poly(mesh, nav_edge(mesh, far_side)->neighbour)));
    EdgeId entered = portal;
    for (uint32_t count = 0; count < MAX_FAN_PORTALS; count++) {
        const NavEdge *edge = nav_edge(mesh, entered);
        int32_t round_ring = kind == CORNER_ON_LEFT ? edge->to_next : edge->to_previous;
        EdgeId exit = entered + (EdgeId)round_ring;
        if (exit == far_side)
            return count;
        if (nav_edge(mesh, exit)->neighbour == NAV_NONE)
            break;

        const NavPoly *beyond = nav_poly(mesh, nav_edge(mesh, exit)->neighbour);
        bool is_far_side = nav_edge(mesh, exit)->neighbour == nav_edge(mesh, portal)->neighbour;
        if (!is_far_side && (beyond->door != PLACE_NONE || rules_cost(rules, beyond) > most_cost))
            break;
        fan[count] = exit;
        entered = nav_edge(mesh, exit)->twin;
    }
    return 0;
}

/* Appends portals to buffer->spare. Going straight back through the last one cancels it. */
static uint32_t append_portals(const NavMesh *mesh, RouteBuffer *buffer, uint32_t written, const EdgeId *portals,
                               uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (written > 0 && nav_edge(mesh, portals[i])->twin == buffer->spare[written - 1])
            written--;
        else
            buffer->spare[written++] = portals[i];
    }
    return written;
}

static bool bends_noticeably(Vec3 before, Vec3 at, Vec3 after)
{
    Vec2 on_chord = segment_nearest(vec3_ground(before), vec3_ground(after), vec3_ground(at));
    return vec2_distance_sq(on_chord, vec3_ground(at)) > square(NOTICEABLE_BEND_M);
}

/* Takes the other way round each corner that is in the open. False if there was none. */
static bool straighten_once(const NavMesh *mesh, const SearchRules *rules, RouteBuffer *buffer, Vec3 from, Vec3 end)
{
    Route route = {buffer->portals, buffer->count, end};
    uint32_t copied = 0;
    uint32_t written = 0;

    Corner corner = route_next_corner(mesh, &route, 0, from);
    while (corner.kind != CORNER_END) {
        Corner next = route_next_corner(mesh, &route, corner.portal + 1, corner.leaves_from);
        EdgeId fan[MAX_FAN_PORTALS];
        uint32_t fan_count =
            corner.kind == CORNER_LINK ? 0 : way_round(mesh, rules, route.portals[corner.portal], corner.kind, fan);
        bool has_room = written + fan_count + (route.count - copied) <= buffer->capacity;
        if (fan_count > 0 && has_room && bends_noticeably(from, corner.position, next.position)) {
            written = append_portals(mesh, buffer, written, &route.portals[copied], corner.portal - copied);
            written = append_portals(mesh, buffer, written, fan, fan_count);
            copied = corner.portal + 1;
        }
        from = corner.leaves_from;
        corner = next;
    }
    if (copied == 0)
        return false;

    buffer->count = append_portals(mesh, buffer, written, &route.portals[copied], route.count - copied);
    memcpy(buffer->portals, buffer->spare, buffer->count * sizeof(EdgeId));
    return true;
}

void route_straighten(const NavMesh *mesh, const SearchRules *rules, RouteBuffer *buffer, Vec3 from, Vec3 end)
{
    for (int pass = 0; pass < MAX_STRAIGHTEN_PASSES; pass++) {
        if (!straighten_once(mesh, rules, buffer, from, end))
            return;
    }
}
