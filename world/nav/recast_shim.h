/* Recast's pipeline for one tile, from triangles to a tile in Detour's format. Conversions only: bake.c decides. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#include "world/core/problem.h"

typedef struct {
    int32_t column, row;
    float min[3], max[3]; /* of the tile without its border */
    float cell_m, cell_height_m;
    int32_t tile_cells, border_cells;
    int32_t radius_cells, height_cells, step_cells;
    int32_t min_region_cells, merge_region_cells, max_edge_cells;
    float max_outline_error_cells;
    float detail_spacing_m, max_detail_error_m;

    const float *corners;    /* nine numbers for each triangle */
    const uint8_t *is_floor; /* for each triangle */
    uint32_t triangle_count;
} RecastTileInput;

/* On success *tile is the caller's to free(), or NULL if nothing here is walkable. Safe on any thread. */
bool recast_bake_tile(const RecastTileInput *input, uint8_t **tile, size_t *size, Problem *problem);

#ifdef __cplusplus
}
#endif
