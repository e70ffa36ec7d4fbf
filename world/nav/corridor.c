#include "world/nav/corridor.h"

#include <string.h>

enum {
    HEADROOM = 4,         /* left free at the front, for ways back */
    REJOIN_LOOKAHEAD = 8, /* how far ahead a strayed agent may turn up on its route */
};

void corridor_set(Corridor *corridor, const EdgeId *portals, uint32_t count)
{
    uint32_t kept = min_u32(count, CORRIDOR_CAPACITY - HEADROOM);
    memmove(&corridor->portals[HEADROOM], portals, kept * sizeof(EdgeId));
    corridor->first = HEADROOM;
    corridor->end = HEADROOM + kept;
    corridor->is_partial = kept < count;
    corridor->has_strayed = false;
}

/* For a new start to the same route. */
static void replace_portals(Corridor *corridor, const EdgeId *portals, uint32_t count)
{
    uint32_t was_partial = corridor->is_partial;
    corridor_set(corridor, portals, count);
    corridor->is_partial |= was_partial;
}

Route corridor_route(const Corridor *corridor, const NavMesh *mesh, Vec3 goal, uint32_t max_portals)
{
    Route route = {&corridor->portals[corridor->first], corridor_count(corridor), goal};
    if (route.count > max_portals || (corridor->is_partial && route.count > 0)) {
        route.count = min_u32(route.count - 1, max_portals);
        route.end = nav_portal_point(mesh, route.portals[route.count]);
    }
    return route;
}

static void cross_portal(Corridor *corridor, const NavMesh *mesh, EdgeId portal)
{
    const NavEdge *crossed = nav_edge(mesh, portal);
    uint32_t horizon = min_u32(corridor->first + REJOIN_LOOKAHEAD, corridor->end);
    for (uint32_t i = corridor->first; i < horizon && !nav_is_link(mesh, corridor->portals[i]); i++) {
        if (nav_edge(mesh, corridor->portals[i])->neighbour == crossed->neighbour) {
            corridor->first = i + 1;
            return;
        }
    }

    if (corridor->first == 0)
        replace_portals(corridor, corridor->portals, corridor->end);
    corridor->portals[--corridor->first] = crossed->twin;
    corridor->has_strayed = true;
}

void corridor_cross(Corridor *corridor, const NavMesh *mesh, const NavCrossings *crossings)
{
    for (uint32_t i = 0; i < crossings->count; i++)
        cross_portal(corridor, mesh, crossings->portals[i]);
}

void corridor_straighten(Corridor *corridor, const NavMesh *mesh, const SearchRules *rules, Vec3 from, Vec3 goal)
{
    EdgeId portals[2 * CORRIDOR_CAPACITY];
    EdgeId spare[2 * CORRIDOR_CAPACITY];
    Route route = corridor_route(corridor, mesh, goal, CORRIDOR_CAPACITY);
    RouteBuffer buffer = {portals, spare, route.count, COUNT_OF(portals) - 1};
    memcpy(portals, route.portals, route.count * sizeof(EdgeId));
    route_straighten(mesh, rules, &buffer, from, route.end);

    /* A partial route ends at its last portal, which was left out above. */
    if (route.count < corridor_count(corridor))
        portals[buffer.count++] = route.portals[route.count];
    replace_portals(corridor, portals, buffer.count);
}
