/* Threads each polygon's portals into a ring of ways, which is all that a search over plain ground has to read. */
#include "world/nav/build.h"

#include <string.h>

static_assert(sizeof(NavBearings) == CACHE_LINE_BYTES && 2 * sizeof(NavPortal) == CACHE_LINE_BYTES, "whole lines");

/* Bearings and then portals share one block, and start on a cache line so that none lies across two. */
static void make_room(NavMesh *mesh)
{
    bool is_growing = mesh->portal_block != NULL;
    if (is_growing && mesh->portal_count <= mesh->portal_capacity)
        return;
    uint32_t capacity = mesh->portal_count + (is_growing ? mesh->portal_count / 8 : 0);
    uint8_t *block = memory_alloc((size_t)capacity + 1, sizeof(NavBearings) + sizeof(NavPortal));
    NavBearings *bearings = (NavBearings *)(block + CACHE_LINE_BYTES - (uintptr_t)block % CACHE_LINE_BYTES);
    NavPortal *portals = (NavPortal *)(bearings + capacity);
    if (is_growing) {
        memcpy(bearings, mesh->bearings, mesh->portal_capacity * sizeof *bearings);
        memcpy(portals, mesh->portals, mesh->portal_capacity * sizeof *portals);
    }
    free(mesh->portal_block);
    mesh->portal_block = block;
    mesh->portal_capacity = capacity;
    mesh->bearings = bearings;
    mesh->portals = portals;
}

static uint8_t traits_of(const NavMesh *mesh, const NavPoly *poly)
{
    uint32_t portals = 0;
    for (EdgeId e = poly->first_edge; e < poly->first_edge + poly->edge_count; e++)
        portals += nav_edge(mesh, e)->neighbour != NAV_NONE;
    bool is_placed = poly->door != PLACE_NONE || poly->area != PLACE_NONE;
    return (uint8_t)((portals == 1 ? WAY_TO_DEAD_END : 0) | (portals == 2 ? WAY_TO_PASSAGE : 0) |
                     (is_placed ? WAY_TO_PLACE : 0) | (poly->first_link != NAV_NONE ? WAY_TO_LINKS : 0));
}

static void thread_polygon(NavMesh *mesh, PolyId id)
{
    const NavPoly *poly = nav_poly(mesh, id);
    uint8_t traits = traits_of(mesh, poly);
    WayId first = NAV_NONE;
    WayId *before = &first;
    for (EdgeId e = poly->first_edge; e < poly->first_edge + poly->edge_count; e++) {
        if (nav_edge(mesh, e)->neighbour == NAV_NONE)
            continue;
        WayId way = nav_way(mesh, e);
        NavPortal *portal = &mesh->portals[way / 2];
        if (way % 2 == 0)
            portal->point = nav_edge_middle(nav_edge(mesh, e));
        portal->edge[way % 2] = e;
        portal->traits[(way ^ 1) % 2] = traits;
        *before = way;
        before = &portal->next[way % 2];
    }
    *before = first;
}

/* A portal on the border of a changed tile has a new number, so the polygon beyond it is threaded again too. */
static void thread_tile(NavMesh *mesh, uint32_t tile_number, const uint8_t *fates)
{
    const NavTile *tile = &mesh->tiles[tile_number];
    for (uint32_t p = 0; p < tile->source.polygon_count; p++)
        thread_polygon(mesh, nav_id(mesh, tile_number, p));
    for (uint32_t i = 0; i < tile->edges.count; i++) {
        PolyId neighbour = tile->edges.items[i].neighbour;
        if (neighbour != NAV_NONE && fates[neighbour >> mesh->index_bits] == TILE_UNCHANGED)
            thread_polygon(mesh, neighbour);
    }
}

void nav_thread_ways(NavMesh *mesh, const uint8_t *fates)
{
    make_room(mesh);
    for (uint32_t t = 0; t < mesh->tile_count; t++) {
        if (fates[t] != TILE_UNCHANGED)
            thread_tile(mesh, t, fates);
    }
    for (uint32_t i = 0; i < mesh->link_count; i++) {
        const NavEdge *edge = &mesh->links[i].edge;
        mesh->portals[edge->portal] =
            (NavPortal){edge->a, {mesh->first_link_id + i, NAV_NONE}, {NAV_NONE, NAV_NONE}, {WAY_BY_LINK}};
        if (edge->neighbour != NAV_NONE)
            thread_polygon(mesh, edge->neighbour);
    }
}

void nav_unthread_links(NavMesh *mesh)
{
    for (uint32_t i = 0; i < mesh->link_count; i++) {
        PolyId end = mesh->links[i].edge.neighbour;
        if (end == NAV_NONE)
            continue;
        nav_editable_poly(mesh, end)->first_link = NAV_NONE;
        thread_polygon(mesh, end);
    }
}
