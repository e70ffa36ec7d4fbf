/*
 * The navmesh: convex polygons in square tiles, already shrunk by the agent's radius, so an agent is a point on it.
 *
 * Tiles are baked by Recast and kept in Detour's format, but are joined and queried here. Detour's links and
 * references depend on the order in which tiles were added, and allow 22 bits for tile and polygon together. Ours
 * are a function of the tiles alone, so they may be saved, hashed and used to break ties.
 *
 * A polygon is a ring of edges with the inside on their left. Each edge is wholly a wall or wholly a portal: one on
 * a tile's border is split where its neighbour changes. Someone leaving through a portal has `b` on their left.
 */
#pragma once

#include "world/core/memory.h"
#include "world/core/vec.h"
#include "world/nav/detour_shim.h"

/* Both hold a tile's number in the high bits and an index within that tile in the low bits. */
typedef uint32_t PolyId;
typedef uint32_t EdgeId;
#define NAV_NONE UINT32_MAX

typedef struct {
    Vec3 position;
    PolyId poly;
} NavPoint;

typedef struct {
    Vec3 a, b;
    PolyId neighbour; /* NAV_NONE for a wall */
    EdgeId twin;      /* the same portal, seen from the neighbour */
    uint32_t portal;  /* shared with the twin, and below NavMesh.portal_count */
    int16_t to_next;  /* add to this edge's id to go round the ring */
    int16_t to_previous;
} NavEdge;

typedef struct {
    EdgeId first_edge;
    uint32_t edge_count;
    uint32_t island;
    uint32_t first_triangle;
    uint32_t triangle_count; /* 0 if the polygon is level */
    Bounds bounds;
} NavPoly;

typedef struct {
    Vec3 corners[3];
} NavTriangle;

/* A polygon's edge on the border of its tile, before splitting. */
typedef struct {
    uint32_t polygon;
    uint32_t side;
    Vec3 a, b;
} NavBorder;

typedef struct {
    NavPoly *polys;
    ARRAY_OF(NavEdge) edges;
    ARRAY_OF(NavTriangle) triangles;
    ARRAY_OF(NavBorder) borders;
    DetourTile source; /* owns its bytes */
} NavTile;

/* Polygons that can reach each other. */
typedef struct {
    float area_m2; /* seen from above */
    Bounds bounds;
} NavIsland;

typedef struct {
    Vec2 origin; /* the low corner of column 0, row 0 */
    float tile_m;
    uint32_t columns, rows;
} NavLayout;

typedef struct {
    NavLayout layout;
    NavTile *tiles; /* by row, then column */
    uint32_t tile_count;
    uint32_t *first_tile; /* by grid square, with one more at the end */
    uint32_t index_bits;
    uint32_t index_mask;

    uint32_t poly_count;
    uint32_t portal_count;
    Bounds bounds;
    ARRAY_OF(NavIsland) islands;
    uint32_t largest_island;
} NavMesh;

/* Copies the tiles, which must come by row and then column. NULL if one is damaged or has too many edges. */
NavMesh *nav_mesh_create(const NavLayout *layout, const Bytes *tiles, uint32_t tile_count, Problem *problem);
void nav_mesh_destroy(NavMesh *mesh);

static inline uint32_t nav_id(const NavMesh *mesh, uint32_t tile, uint32_t index)
{
    return tile << mesh->index_bits | index;
}

static inline const NavTile *nav_tile_of(const NavMesh *mesh, uint32_t id)
{
    return &mesh->tiles[id >> mesh->index_bits];
}

static inline const NavPoly *nav_poly(const NavMesh *mesh, PolyId id)
{
    return &nav_tile_of(mesh, id)->polys[id & mesh->index_mask];
}

static inline const NavEdge *nav_edge(const NavMesh *mesh, EdgeId id)
{
    return &nav_tile_of(mesh, id)->edges.items[id & mesh->index_mask];
}

static inline Vec3 nav_edge_middle(const NavEdge *edge)
{
    return vec3_scale(vec3_add(edge->a, edge->b), 0.5f);
}

/* Visits every polygon in id order: for (id = nav_next_poly(mesh, NAV_NONE); id != NAV_NONE; ...). */
PolyId nav_next_poly(const NavMesh *mesh, PolyId id);

/* Seen from above. */
float nav_poly_area_m2(const NavMesh *mesh, PolyId id);

/* The height of a polygon's surface at a point in it, or just outside. */
float nav_height(const NavMesh *mesh, PolyId id, Vec2 point);
