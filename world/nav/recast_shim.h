/* Recast's pipeline for one tile, from triangles to a tile in Detour's format. Conversions only: bake.c decides. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#include "world/core/problem.h"

/* Area numbers. 0 cannot be walked on, and the two after the last free one are the shim's own. */
enum { RECAST_AREA_NONE = 0, RECAST_LAST_FREE_AREA = 60, RECAST_AREA_PLAIN = 63 };

/* Gives an area number to the floors within an upright box or cylinder. */
typedef struct {
    float corners[4][2]; /* x and z; a cylinder's centre is the first */
    float radius_m;      /* above 0 for a cylinder */
    float min_y, max_y;
    uint8_t area;
} RecastMark;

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

    /* Agents keep their radius from a mark of RECAST_AREA_NONE. Of the others, later ones win. */
    const RecastMark *marks;
    uint32_t mark_count;

    /*
     * Recast allows 63 floors in a column, so a tall tile is baked in slabs, each with some overlap above and below
     * that is then left out, and the slabs are welded into one tile. The first cut is this far up.
     */
    int32_t first_cut_cells, slab_cells, overlap_cells;
} RecastTileInput;

/* On success *tile is the caller's to free(), or NULL if nothing here is walkable. Safe on any thread. */
bool recast_bake_tile(const RecastTileInput *input, uint8_t **tile, size_t *size, Problem *problem);

#ifdef __cplusplus
}
#endif
