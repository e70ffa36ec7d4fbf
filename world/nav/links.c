/* Ties the level's links to the polygons at their ends. They belong to no tile, so they may span any distance. */
#include "world/nav/build.h"
#include "world/nav/locate.h"

/* A second on a link counts as this many metres of walking. */
#define METRES_PER_SECOND 2.0f

/* Two bakes of the same ground may draw its edge this far apart. */
#define SAME_PLACE_REACH ((Vec3){0.4f, 0.5f, 0.4f})

void nav_create_links(NavMesh *mesh)
{
    mesh->link_count = 2 * mesh->places->of[PLACE_LINK].count;
    mesh->links = memory_alloc(mesh->link_count, sizeof(NavLink));
    for (uint32_t i = 0; i < mesh->link_count; i++) {
        EdgeId twin = mesh->first_link_id + (i ^ 1);
        mesh->links[i].edge = (NavEdge){.neighbour = NAV_NONE, .twin = twin, .portal = mesh->portal_count++};
    }
}

static void attach(NavMesh *mesh, uint32_t index, NavPoint from, NavPoint to, float cost_m)
{
    NavLink *link = &mesh->links[index];
    link->edge.a = from.position;
    link->edge.b = to.position;
    link->edge.neighbour = to.poly;
    link->cost_m = cost_m;
    link->next_link = nav_poly(mesh, from.poly)->first_link;
    nav_editable_poly(mesh, from.poly)->first_link = mesh->first_link_id + index;
}

/* An end snaps to the navmesh once, in the base. If it did so again it could escape an obstacle through a wall. */
static bool find_ends(const NavMesh *mesh, const NavMesh *base, uint32_t index, NavPoint *start, NavPoint *end)
{
    if (!base) {
        const Place *place = nav_link_place(mesh, mesh->first_link_id + index);
        return nav_locate(mesh, place->volume.base, NAV_SNAP_REACH, start) &&
               nav_locate(mesh, place->link.to, NAV_SNAP_REACH, end);
    }
    const NavEdge *baked = &base->links[index].edge;
    return baked->neighbour != NAV_NONE && nav_locate(mesh, baked->a, SAME_PLACE_REACH, start) &&
           nav_locate(mesh, baked->b, SAME_PLACE_REACH, end);
}

void nav_attach_links(NavMesh *mesh, const NavMesh *base)
{
    for (uint32_t i = 0; i < mesh->link_count; i += 2) {
        const Place *place = nav_link_place(mesh, mesh->first_link_id + i);
        NavPoint start, end;
        if (!find_ends(mesh, base, i, &start, &end))
            continue;

        /* Only what carries an agent can be a short cut. */
        float cost_m = place_link_seconds(place) * METRES_PER_SECOND;
        if (place->link.kind != LINK_TELEPORT && place->link.kind != LINK_LIFT)
            cost_m = max_f32(cost_m, vec3_distance(start.position, end.position));
        attach(mesh, i, start, end, cost_m);
        attach(mesh, i + 1, end, start, cost_m);
        mesh->links[i + 1].is_wrong_way = place->link.is_one_way;
    }
}

void nav_detach_links(NavMesh *mesh)
{
    for (uint32_t i = 0; i < mesh->link_count; i++) {
        NavEdge *edge = &mesh->links[i].edge;
        if (edge->neighbour != NAV_NONE)
            nav_editable_poly(mesh, edge->neighbour)->first_link = NAV_NONE;
        edge->neighbour = NAV_NONE;
    }
}
