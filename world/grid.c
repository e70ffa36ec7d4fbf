#include "world/grid.h"

#include "world/core/memory.h"

#include <string.h>

enum { CELLS_PER_ENTITY = 4, MIN_CELL_ALLOWANCE = 1024, SLOTS_PER_CHUNK = 8192 };

void grid_init(Grid *grid, const Bounds *bounds, float min_cell_m, uint32_t capacity)
{
    Vec2 size = vec3_ground(vec3_sub(bounds->max, bounds->min));
    float allowance = (float)max_u32(capacity * CELLS_PER_ENTITY, MIN_CELL_ALLOWANCE);
    float cell_m = max_f32(min_cell_m, sqrtf(size.x * size.z / allowance));

    *grid = (Grid){
        .origin = vec3_ground(bounds->min),
        .cells_per_m = 1.0f / cell_m,
        .width = (uint32_t)(size.x / cell_m) + 1,
        .height = (uint32_t)(size.z / cell_m) + 1,
        .slots = memory_alloc(capacity, sizeof(uint32_t)),
        .cells = memory_alloc(capacity, sizeof(uint32_t)),
        .ranks = memory_alloc(capacity, sizeof(uint32_t)),
        .scratch = memory_alloc(capacity + 1, sizeof(uint32_t)),
    };
    grid->first_rank = memory_alloc((size_t)grid->width * grid->height + 1, sizeof(uint32_t));
}

void grid_release(Grid *grid)
{
    free(grid->first_rank);
    free(grid->slots);
    free(grid->cells);
    free(grid->ranks);
    free(grid->scratch);
}

static uint32_t column_of(const Grid *grid, float x)
{
    return (uint32_t)clamp_f32((x - grid->origin.x) * grid->cells_per_m, 0.0f, (float)(grid->width - 1));
}

static uint32_t row_of(const Grid *grid, float z)
{
    return (uint32_t)clamp_f32((z - grid->origin.z) * grid->cells_per_m, 0.0f, (float)(grid->height - 1));
}

typedef struct {
    Grid *grid;
    const Vec3 *positions;
} Sorting;

/* Into the scratch, and returns how many they are. */
static uint32_t list_present(Grid *grid, const uint8_t *present, uint32_t slot_count)
{
    uint32_t *restrict listed = grid->scratch;
    uint32_t count = 0;
    for (uint32_t first = 0; first < slot_count; first += sizeof(uint64_t)) {
        uint32_t end = min_u32(first + sizeof(uint64_t), slot_count);
        uint64_t any = 1;
        if (end - first == sizeof any)
            memcpy(&any, &present[first], sizeof any);
        for (uint32_t slot = first; any != 0 && slot < end; slot++) {
            listed[count] = slot;
            count += present[slot] != 0;
        }
    }
    return count;
}

static void find_cells(void *context, Chunk listed)
{
    const Sorting *job = context;
    const Grid grid = *job->grid;
    for (uint32_t i = listed.begin; i < listed.end; i++) {
        Vec3 position = job->positions[grid.scratch[i]];
        grid.cells[grid.scratch[i]] = row_of(&grid, position.z) * grid.width + column_of(&grid, position.x);
    }
}

/* Each has its own rank, so the chunks write apart. */
static void find_ranks(void *context, Chunk listed)
{
    const Sorting *job = context;
    const Grid grid = *job->grid;
    for (uint32_t i = listed.begin; i < listed.end; i++) {
        uint32_t slot = grid.scratch[i];
        grid.ranks[slot] += grid.first_rank[grid.cells[slot]];
        grid.slots[grid.ranks[slot]] = slot;
    }
}

void grid_build(Grid *grid, const Vec3 *positions, const uint8_t *present, uint32_t slot_count, Executor *executor)
{
    Sorting job = {grid, positions};
    uint32_t cell_count = grid->width * grid->height;
    uint32_t *first_rank = grid->first_rank, *ranks = grid->ranks;
    const uint32_t *cells = grid->cells, *listed = grid->scratch;
    uint32_t count = list_present(grid, present, slot_count);
    grid->count = count;
    memset(first_rank, 0, (cell_count + 1) * sizeof(uint32_t));
    parallel_for(executor, count, SLOTS_PER_CHUNK, find_cells, &job);

    /* Count each cell, and note each entity's place within its own. */
    for (uint32_t i = 0; i < count; i++)
        ranks[listed[i]] = first_rank[cells[listed[i]]]++;

    uint32_t total = 0;
    for (uint32_t cell = 0; cell <= cell_count; cell++) {
        uint32_t in_cell = first_rank[cell];
        first_rank[cell] = total;
        total += in_cell;
    }
    parallel_for(executor, count, SLOTS_PER_CHUNK, find_ranks, &job);
}

void grid_build_part(Grid *grid, const Grid *whole, const uint8_t *present)
{
    assert(grid->width == whole->width && grid->height == whole->height);
    uint32_t count = 0;
    uint32_t *kept_before = grid->scratch;
    for (uint32_t rank = 0; rank < whole->count; rank++) {
        kept_before[rank] = count;
        grid->slots[count] = whole->slots[rank];
        count += present[whole->slots[rank]] != 0;
    }
    kept_before[whole->count] = count;
    grid->count = count;

    for (uint32_t cell = 0; cell <= grid->width * grid->height; cell++)
        grid->first_rank[cell] = kept_before[whole->first_rank[cell]];
    for (uint32_t rank = 0; rank < count; rank++) {
        grid->cells[grid->slots[rank]] = whole->cells[grid->slots[rank]];
        grid->ranks[grid->slots[rank]] = rank;
    }
}

GridWindow grid_window(const Grid *grid, Vec2 centre, float radius_m)
{
    return (GridWindow){
        .min_column = column_of(grid, centre.x - radius_m),
        .max_column = column_of(grid, centre.x + radius_m),
        .min_row = row_of(grid, centre.z - radius_m),
        .max_row = row_of(grid, centre.z + radius_m),
    };
}

RankRun grid_row_run(const Grid *grid, const GridWindow *window, uint32_t row)
{
    const uint32_t *first_rank = &grid->first_rank[(size_t)row * grid->width];
    return (RankRun){first_rank[window->min_column], first_rank[window->max_column + 1]};
}

static uint32_t first_rank_from(const Grid *grid, int64_t cell)
{
    if (cell < 0)
        return 0;
    return cell < (int64_t)grid->width * grid->height ? grid->first_rank[cell] : grid->count;
}

void grid_runs_around(const Grid *grid, RankRun batch, RankRun runs[3])
{
    int64_t first_cell = grid->cells[grid->slots[batch.begin]];
    int64_t last_cell = grid->cells[grid->slots[batch.end - 1]];

    /* A batch may wrap round the end of a row. Then its three runs meet, and each starts where the last one ended. */
    uint32_t covered = 0;
    for (int row = 0; row < 3; row++) {
        int64_t shift = (int64_t)(row - 1) * grid->width;
        runs[row].begin = max_u32(covered, first_rank_from(grid, first_cell + shift - 1));
        runs[row].end = first_rank_from(grid, last_cell + shift + 2);
        covered = runs[row].end;
    }
}
