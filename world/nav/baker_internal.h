/* What baker.c and bake_tile.c share. */
#pragma once

#include "world/nav/baker.h"

#define CELL_HEIGHT_M 0.1f

/* Recast needs to see this far past the agent's radius, all round a tile. */
enum { SPARE_BORDER_CELLS = 3 };

struct NavBaker {
    const Geometry *geometry;
    const Places *places;
    NavAgent agent;
    NavLayout layout;
    float cell_m;
    int32_t radius_cells;

    /* The triangles that touch each grid square or its border. */
    uint32_t *first_binned;
    uint32_t *binned;
};
