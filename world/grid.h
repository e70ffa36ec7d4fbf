/*
 * A uniform grid over the ground plane.
 *
 * After a build, `slots` lists the entities cell by cell, row by row, and in slot order within a cell. An entity's
 * place in that list is its rank. Neighbouring cells of a row are therefore one run of ranks. The grid is derived
 * from positions, and is not state: where few have changed cell a build moves only those, to the same result.
 */
#pragma once

#include "world/core/parallel.h"
#include "world/core/vec.h"

#define GRID_ABSENT UINT32_MAX

typedef struct {
    Bounds bounds;
    float cells_per_m;
    uint32_t width, height;
    uint32_t count;       /* entities in the grid */
    uint32_t slot_count;  /* of the last build */
    uint32_t *first_rank; /* by cell, with one more at the end */
    uint32_t *slots;      /* by rank */
    uint32_t *cells;      /* by slot; GRID_ABSENT for one that is not in it */

    /* Used only within a build. */
    uint32_t *spare_slots;
    struct GridChunk *chunks;
    struct GridMove *moves, *spare_moves;
} Grid;

typedef struct {
    uint32_t begin, end;
} RankRun;

/* The cells of a square, inclusive. */
typedef struct {
    uint32_t min_column, max_column, min_row, max_row;
} GridWindow;

/* Cells are larger than asked where that is needed to keep their number in proportion to the capacity. */
void grid_init(Grid *grid, const Bounds *bounds, float min_cell_m, uint32_t capacity);
void grid_release(Grid *grid);

/* Takes the slots below `slot_count` whose `present` byte is not zero. Points outside go to the nearest cell. */
void grid_build(Grid *grid, const Vec3 *positions, const uint8_t *present, uint32_t slot_count, Executor *executor);

static inline uint32_t grid_column(const Grid *grid, float x)
{
    return (uint32_t)(int32_t)clamp_f32((x - grid->bounds.min.x) * grid->cells_per_m, 0.0f, (float)(grid->width - 1));
}

static inline uint32_t grid_row(const Grid *grid, float z)
{
    return (uint32_t)(int32_t)clamp_f32((z - grid->bounds.min.z) * grid->cells_per_m, 0.0f, (float)(grid->height - 1));
}

/* To visit all within `radius_m`, and some beyond: take the window, then the run of each of its rows. */
static inline GridWindow grid_window(const Grid *grid, Vec2 centre, float radius_m)
{
    return (GridWindow){
        .min_column = grid_column(grid, centre.x - radius_m),
        .max_column = grid_column(grid, centre.x + radius_m),
        .min_row = grid_row(grid, centre.z - radius_m),
        .max_row = grid_row(grid, centre.z + radius_m),
    };
}

static inline RankRun grid_row_run(const Grid *grid, const GridWindow *window, uint32_t row)
{
    const uint32_t *first_rank = &grid->first_rank[(size_t)row * grid->width];
    return (RankRun){first_rank[window->min_column], first_rank[window->max_column + 1]};
}

/* Three runs that do not overlap, and that hold everyone in or next to a cell of the ranks in `batch`. */
void grid_runs_around(const Grid *grid, RankRun batch, RankRun runs[3]);
