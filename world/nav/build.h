/* The steps that make a mesh from its tiles. Each does only the tiles whose fate calls for it. Private to nav/. */
#pragma once

#include "world/nav/mesh.h"

/* How area types and doors are written in a tile's area numbers. Baked levels depend on these. */
enum { NAV_FIRST_TYPE_AREA = 1, NAV_FIRST_DOOR_AREA = NAV_FIRST_TYPE_AREA + MAX_AREA_TYPES, NAV_DOOR_AREAS = 29 };

/* tile.c. The tile must be released even if it is not read. */
bool nav_tile_read(NavTile *tile, Bytes bytes, const Places *places, Problem *problem);
void nav_tile_release(NavTile *tile);

/* join.c. Parting also gives the neighbours of new tiles their fate. */
bool nav_join_tiles(NavMesh *mesh, const uint8_t *fates, Problem *problem);
void nav_part_tiles(NavMesh *mesh, uint8_t *fates);

/* links.c */
void nav_create_links(NavMesh *mesh);
void nav_attach_links(NavMesh *mesh, const NavMesh *base); /* `base` is NULL unless the mesh is a copy */
void nav_detach_links(NavMesh *mesh);

/* ways.c. Threading also makes room for every portal's bearings. Links are unthreaded before they are detached. */
void nav_thread_ways(NavMesh *mesh, const uint8_t *fates);
void nav_unthread_links(NavMesh *mesh);

/* regions.c: regions, connectors and islands. */
void nav_find_regions(NavMesh *mesh, const uint8_t *fates);

/* landmarks.c */
void nav_survey_landmarks(NavMesh *mesh);
void nav_borrow_bearings(NavMesh *mesh, const NavMesh *base, const uint8_t *fates);
NavBearings nav_bearings_at(const NavMesh *mesh, NavPoint point);

static inline NavPoly *nav_editable_poly(NavMesh *mesh, PolyId id)
{
    return &mesh->tiles[id >> mesh->index_bits].polys[id & mesh->index_mask];
}

/* Goes through a polygon's portals and then its links: for (e = nav_next_way(mesh, poly, NAV_NONE); e != NAV_NONE;
 * ...). */
static inline EdgeId nav_next_way(const NavMesh *mesh, const NavPoly *poly, EdgeId after)
{
    if (after != NAV_NONE && nav_is_link(mesh, after))
        return nav_link(mesh, after)->next_link;
    for (EdgeId e = after == NAV_NONE ? poly->first_edge : after + 1; e < poly->first_edge + poly->edge_count; e++) {
        if (nav_edge(mesh, e)->neighbour != NAV_NONE)
            return e;
    }
    return poly->first_link;
}
