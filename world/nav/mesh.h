/*
 * The navmesh: convex polygons in square tiles, already shrunk by the agent's radius, so an agent is a point on it.
 *
 * Tiles are baked by Recast and kept in Detour's format, but are joined and queried here. Detour's links and
 * references depend on the order in which tiles were added, and allow 22 bits for tile and polygon together. Ours
 * are a function of the tiles alone, so they may be saved, hashed and used to break ties.
 *
 * A polygon is a ring of edges with the inside on their left. Each edge is wholly a wall or wholly a portal: one on
 * a tile's border is split where its neighbour changes. Someone leaving through a portal has `b` on their left.
 *
 * A link is a pair of edges too, one each way, with ids of their own and outside any ring. It runs from `a` to `b`.
 *
 * For searching, each portal also has half a cache line of its own, with a way through it in each direction. The ways
 * out of a polygon form a ring, so a search passes over walls and polygons without reading them. The numbers of
 * portals and ways depend on the order in which tiles were replaced: never save them, or break a tie by them.
 *
 * Above the polygons are regions: the polygons of one tile, storey and door that touch each other. Regions and their
 * connectors say what can be reached, and roughly how, at a small part of the cost.
 */
#pragma once

#include "world/core/memory.h"
#include "world/core/vec.h"
#include "world/nav/detour_shim.h"
#include "world/places.h"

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
    EdgeId first_link; /* that leaves from here, or NAV_NONE */
    uint16_t region;   /* within the tile */
    uint16_t door;     /* the door that it is part of, or PLACE_NONE */
    uint16_t area;     /* its type, or PLACE_NONE */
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
    NavEdge edge;     /* with no neighbour if either end is off the mesh */
    EdgeId next_link; /* from the same polygon */
    float cost_m;
    bool is_wrong_way;
} NavLink;

typedef struct {
    Vec3 centre;
    Bounds bounds;
    float area_m2;
    uint16_t door;
    uint32_t island;
} NavRegion;

/* A way out of one of a tile's regions. */
typedef struct {
    uint32_t region;
    PolyId into;
} NavExit;

typedef struct {
    NavPoly *polys;
    ARRAY_OF(NavEdge) edges;
    ARRAY_OF(NavTriangle) triangles;
    ARRAY_OF(NavBorder) borders;
    ARRAY_OF(NavRegion) regions;
    ARRAY_OF(NavExit) exits;
    uint32_t first_region; /* in the mesh's numbering */
    DetourTile source;     /* owns its bytes */
} NavTile;

typedef struct {
    uint32_t into; /* a region */
    float cost_m;
    bool can_leave, can_enter; /* a one-way link allows only one */
} NavConnector;

enum { NAV_LANDMARKS = 32 };
enum { CACHE_LINE_BYTES = 64, PREFETCHED_EDGE_BYTES = 4 * CACHE_LINE_BYTES };

/* Twice a portal's number, plus its side: 0 for the edge with the lower id. So `way ^ 1` is the way back. */
typedef uint32_t WayId;

/* What a way leads into. With none of these, it is plain ground with a choice of ways on. */
enum {
    WAY_TO_DEAD_END = 1 << 0, /* a polygon with no other portal */
    WAY_TO_PASSAGE = 1 << 1,  /* a polygon with one other */
    WAY_TO_PLACE = 1 << 2,    /* part of a door or an area */
    WAY_TO_LINKS = 1 << 3,    /* a polygon that links leave from */
    WAY_BY_LINK = 1 << 4,     /* it is a link, which has only side 0 and is in no ring */
};

typedef struct {
    Vec3 point;        /* its middle, or where a link starts */
    EdgeId edge[2];    /* by side, like the rest */
    WayId next[2];     /* out of the same polygon */
    uint8_t traits[2]; /* WAY_ flags */
} NavPortal;

/* How far a portal is from each landmark, in the mesh's landmark_unit_m. */
typedef struct {
    uint16_t to[NAV_LANDMARKS];
} NavBearings;

/* Polygons that are joined, counting every door as open and every link as two-way. */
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
    ARRAY_OF(uint32_t) free_portals;
    NavPortal *portals;
    NavBearings *bearings; /* by portal */
    void *portal_block;    /* owns those two */
    uint32_t portal_capacity;
    float landmark_unit_m;

    const Places *places;
    NavLink *links; /* the level's link n is 2n, and its way back is 2n + 1 */
    uint32_t link_count;
    EdgeId first_link_id;

    ARRAY_OF(NavRegion) regions;
    ARRAY_OF(uint32_t) first_connector; /* by region, with one more at the end */
    ARRAY_OF(NavConnector) connectors;

    Bounds bounds;
    ARRAY_OF(NavIsland) islands;
    uint32_t largest_island;
} NavMesh;

/*
 * Copies the tiles, which must come by row and then column. NULL if one is damaged or has too many edges. The places
 * give it its doors, areas and links, and must outlive it.
 */
NavMesh *nav_mesh_create(const NavLayout *layout, const Bytes *tiles, uint32_t tile_count, const Places *places,
                         Problem *problem);
void nav_mesh_destroy(NavMesh *mesh);

/* A mesh whose tiles can be replaced. */
NavMesh *nav_mesh_copy(const NavMesh *base);

typedef struct {
    uint32_t tile;
    Bytes bytes; /* from our own bake; none if nothing in it is walkable now */
} NavTileChange;

/* What became of a tile's ids. */
typedef enum { TILE_UNCHANGED, TILE_NEW_EDGES, TILE_NEW_POLYS } NavTileFate;

/*
 * Replaces tiles in a copy of `base`, and fills in each tile's fate. The result depends only on which tiles the mesh
 * then has. The new ones may take away from what is walkable in the base, but not add to it.
 */
void nav_mesh_replace_tiles(NavMesh *mesh, const NavMesh *base, const NavTileChange *changes, uint32_t count,
                            uint8_t *fates);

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

static inline bool nav_is_link(const NavMesh *mesh, EdgeId id)
{
    return id >= mesh->first_link_id;
}

static inline const NavLink *nav_link(const NavMesh *mesh, EdgeId id)
{
    return &mesh->links[id - mesh->first_link_id];
}

/* The level's definition of a link. */
static inline const Place *nav_link_place(const NavMesh *mesh, EdgeId id)
{
    return &mesh->places->of[PLACE_LINK].items[(id - mesh->first_link_id) / 2];
}

static inline const NavEdge *nav_edge(const NavMesh *mesh, EdgeId id)
{
    if (nav_is_link(mesh, id))
        return &nav_link(mesh, id)->edge;
    return &nav_tile_of(mesh, id)->edges.items[id & mesh->index_mask];
}

/*
 * Agents in neighbouring slots stand anywhere, so on a large level each one's polygon is a trip to memory, and its
 * edges another. A loop over agents asks for the first some way ahead, and for the second half as far. They are forced
 * inline, as GCC drops a call to a function that only prefetches.
 */
__attribute__((always_inline)) static inline void nav_prefetch_poly(const NavMesh *mesh, PolyId id)
{
    __builtin_prefetch(nav_poly(mesh, id));
    __builtin_prefetch(&nav_poly(mesh, id)->bounds);
}

__attribute__((always_inline)) static inline void nav_prefetch_edges(const NavMesh *mesh, PolyId id)
{
    const NavPoly *poly = nav_poly(mesh, id);
    const NavEdge *edges = &nav_tile_of(mesh, id)->edges.items[poly->first_edge & mesh->index_mask];
    for (size_t offset = 0; offset < PREFETCHED_EDGE_BYTES; offset += CACHE_LINE_BYTES)
        __builtin_prefetch((const uint8_t *)edges + offset);
}

static inline Vec3 nav_edge_middle(const NavEdge *edge)
{
    return vec3_scale(vec3_add(edge->a, edge->b), 0.5f);
}

/* Where a portal is taken to be: its middle, or where a link starts. */
static inline Vec3 nav_portal_point(const NavMesh *mesh, EdgeId id)
{
    return nav_is_link(mesh, id) ? nav_edge(mesh, id)->a : nav_edge_middle(nav_edge(mesh, id));
}

/* The way out through an edge that is not a wall. */
static inline WayId nav_way(const NavMesh *mesh, EdgeId id)
{
    const NavEdge *edge = nav_edge(mesh, id);
    return 2 * edge->portal + (!nav_is_link(mesh, id) && id > edge->twin);
}

static inline EdgeId nav_way_edge(const NavMesh *mesh, WayId way)
{
    return mesh->portals[way / 2].edge[way % 2];
}

/* The next way out of the same polygon, round and round. */
static inline WayId nav_way_beside(const NavMesh *mesh, WayId way)
{
    return mesh->portals[way / 2].next[way % 2];
}

static inline uint32_t nav_way_traits(const NavMesh *mesh, WayId way)
{
    return mesh->portals[way / 2].traits[way % 2];
}

static inline uint32_t nav_region(const NavMesh *mesh, PolyId id)
{
    return nav_tile_of(mesh, id)->first_region + nav_poly(mesh, id)->region;
}

static inline uint32_t nav_island(const NavMesh *mesh, PolyId id)
{
    return mesh->regions.items[nav_region(mesh, id)].island;
}

/* Whether the polygon is part of a door whose byte is set. `doors` may be NULL. */
static inline bool nav_is_behind(const NavMesh *mesh, PolyId id, const uint8_t *doors)
{
    return doors && nav_poly(mesh, id)->door != PLACE_NONE && doors[nav_poly(mesh, id)->door];
}

/* Visits every polygon in id order: for (id = nav_next_poly(mesh, NAV_NONE); id != NAV_NONE; ...). */
PolyId nav_next_poly(const NavMesh *mesh, PolyId id);

/* Seen from above. */
float nav_poly_area_m2(const NavMesh *mesh, PolyId id);

/* The height of a polygon's surface at a point in it, or just outside. */
float nav_height(const NavMesh *mesh, PolyId id, Vec2 point);
