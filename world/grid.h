/*
 * A uniform grid over the ground plane, rebuilt from scratch by a counting sort.
 *
 * After a build, `slots` lists the entities cell by cell, row by row, and in slot order within a cell. An entity's
 * place in that list is its rank. Neighbouring cells of a row are therefore one run of ranks. The grid is derived
 * from positions, and is not state.
 */
#pragma once

#include "world/core/parallel.h"
#include "world/core/vec.h"

typedef struct {
    Vec2 origin;
    float cells_per_m;
    uint32_t width, height;
    uint32_t count;       /* entities in the grid */
    uint32_t *first_rank; /* by cell, with one more at the end */
    uint32_t *slots;      /* by rank */
    uint32_t *cells;      /* by slot */
    uint32_t *ranks;      /* by slot */
    uint32_t *scratch;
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

/* The same from a grid with the same cells, of whose entities it takes some. */
void grid_build_part(Grid *grid, const Grid *whole, const uint8_t *present);

/* To visit all within `radius_m`, and some beyond: take the window, then the run of each of its rows. */
GridWindow grid_window(const Grid *grid, Vec2 centre, float radius_m);
RankRun grid_row_run(const Grid *grid, const GridWindow *window, uint32_t row);

/* Three runs that do not overlap, and that hold everyone in or next to a cell of the ranks in `batch`. */
void grid_runs_around(const Grid *grid, RankRun batch, RankRun runs[3]);
