/* Reads a tile in Detour's format. Detour itself trusts a tile's bytes; this checks every count and index first. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#include "world/core/problem.h"

enum { DETOUR_MAX_CORNERS = 6 };

/* The side of a tile that an edge lies on. Opposite sides differ by 2. */
enum { SIDE_MAX_X, SIDE_MAX_Z, SIDE_MIN_X, SIDE_MIN_Z, SIDE_NONE };

typedef struct {
    Bytes bytes;
    int32_t column, row;
    uint32_t polygon_count; /* off-mesh connections are not counted */
    float step_m;
    float radius_m, height_m; /* of the agent that it was baked for */
    int32_t layer;
    uint32_t connection_count;
} DetourTile;

/* An off-mesh connection that starts in the tile. */
typedef struct {
    float from[3], to[3];
    bool is_one_way;
} DetourConnection;

/* Edge i runs from corner i to the next, with the inside on its left. */
typedef struct {
    uint32_t corner_count;
    float corners[DETOUR_MAX_CORNERS][3];
    int32_t neighbours[DETOUR_MAX_CORNERS]; /* a polygon of this tile, or -1 */
    uint8_t sides[DETOUR_MAX_CORNERS];
    uint32_t area;
    uint32_t triangle_count; /* of the detail mesh, which gives heights */
} DetourPolygon;

/* The bytes must be 4-aligned and outlive *tile. After this succeeds, the calls below cannot fail. */
bool detour_tile_open(Bytes bytes, DetourTile *tile, Problem *problem);
void detour_tile_polygon(const DetourTile *tile, uint32_t index, DetourPolygon *polygon);
void detour_tile_triangle(const DetourTile *tile, uint32_t polygon, uint32_t index, float corners[3][3]);
void detour_tile_connection(const DetourTile *tile, uint32_t index, DetourConnection *connection);

#ifdef __cplusplus
}
#endif
