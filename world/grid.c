#include "world/grid.h"

#include "world/core/memory.h"

#include <string.h>

enum { CELLS_PER_ENTITY = 4, MIN_CELL_ALLOWANCE = 1024, SLOTS_PER_CHUNK = 4096, SLOTS_PER_BLOCK = 64 };

/* With more moves than this in any chunk, sorting everyone afresh is quicker. */
enum { MOVES_PER_CHUNK = SLOTS_PER_CHUNK / 8, DIGIT_BITS = 9, DIGITS = 1 << DIGIT_BITS };

/* An entity leaves a cell or enters one. */
typedef struct GridMove {
    uint32_t cell;
    uint32_t slot : 31, is_entering : 1;
} GridMove;

typedef struct GridChunk {
    uint32_t move_count; /* it counts on when there is no room for more */
    GridMove moves[MOVES_PER_CHUNK];
} GridChunk;

void grid_init(Grid *grid, const Bounds *bounds, float min_cell_m, uint32_t capacity)
{
    Vec2 size = vec3_ground(vec3_sub(bounds->max, bounds->min));
    float allowance = (float)max_u32(capacity * CELLS_PER_ENTITY, MIN_CELL_ALLOWANCE);
    float cell_m = max_f32(min_cell_m, sqrtf(size.x * size.z / allowance));
    uint32_t chunks = divide_round_up(capacity, SLOTS_PER_CHUNK);

    *grid = (Grid){
        .bounds = *bounds,
        .cells_per_m = 1.0f / cell_m,
        .width = (uint32_t)(size.x / cell_m) + 1,
        .height = (uint32_t)(size.z / cell_m) + 1,
        .slots = memory_alloc(capacity, sizeof(uint32_t)),
        .cells = memory_alloc(capacity, sizeof(uint32_t)),
        .spare_slots = memory_alloc(capacity, sizeof(uint32_t)),
        .chunks = memory_alloc(chunks, sizeof(GridChunk)),
        .moves = memory_alloc((size_t)chunks * MOVES_PER_CHUNK, sizeof(GridMove)),
        .spare_moves = memory_alloc((size_t)chunks * MOVES_PER_CHUNK, sizeof(GridMove)),
    };
    grid->first_rank = memory_alloc((size_t)grid->width * grid->height + 1, sizeof(uint32_t));
}

void grid_release(Grid *grid)
{
    free(grid->first_rank);
    free(grid->slots);
    free(grid->cells);
    free(grid->spare_slots);
    free(grid->chunks);
    free(grid->moves);
    free(grid->spare_moves);
}

typedef struct {
    const Grid *grid;
    const Vec3 *positions;
    const uint8_t *present;
} Sorting;

static void note_move(GridChunk *chunk, GridMove move)
{
    if (move.cell == GRID_ABSENT)
        return;
    if (chunk->move_count < MOVES_PER_CHUNK)
        chunk->moves[chunk->move_count] = move;
    chunk->move_count++;
}

/* A loop with no branches, which the compiler can widen. */
static void find_cells(const Grid *grid, const Vec3 *positions, const uint8_t *present, uint32_t count,
                       uint32_t *restrict cells)
{
    for (uint32_t i = 0; i < count; i++) {
        uint32_t cell = grid_row(grid, positions[i].z) * grid->width + grid_column(grid, positions[i].x);
        cells[i] = cell | (present[i] ? 0 : GRID_ABSENT);
    }
}

static void find_moves(void *context, Chunk slots)
{
    static const uint8_t NONE_PRESENT[SLOTS_PER_BLOCK];
    const Sorting *job = context;
    const Grid grid = *job->grid;
    GridChunk *chunk = &grid.chunks[slots.index];
    chunk->move_count = 0;
    for (uint32_t first = slots.begin; first < slots.end; first += SLOTS_PER_BLOCK) {
        uint32_t cells[SLOTS_PER_BLOCK], count = min_u32(SLOTS_PER_BLOCK, slots.end - first);
        if (memcmp(&job->present[first], NONE_PRESENT, count) == 0)
            memset(cells, UINT8_MAX, sizeof cells);
        else
            find_cells(&grid, &job->positions[first], &job->present[first], count, cells);
        if (memcmp(cells, &grid.cells[first], count * sizeof *cells) == 0)
            continue;

        for (uint32_t slot = first; slot < first + count; slot++) {
            if (cells[slot - first] == grid.cells[slot])
                continue;
            note_move(chunk, (GridMove){grid.cells[slot], slot & INT32_MAX, false});
            note_move(chunk, (GridMove){cells[slot - first], slot & INT32_MAX, true});
            grid.cells[slot] = cells[slot - first];
        }
    }
}

/* A counting sort. Each cell's entry counts down from its end, and so is left at its beginning. */
static void sort_afresh(Grid *grid)
{
    uint32_t cell_count = grid->width * grid->height;
    uint32_t *first_rank = grid->first_rank;
    const uint32_t *cells = grid->cells;
    memset(first_rank, 0, (cell_count + 1) * sizeof(uint32_t));
    for (uint32_t slot = 0; slot < grid->slot_count; slot++) {
        if (cells[slot] != GRID_ABSENT)
            first_rank[cells[slot]]++;
    }
    for (uint32_t cell = 1; cell <= cell_count; cell++)
        first_rank[cell] += first_rank[cell - 1];
    grid->count = first_rank[cell_count];
    for (uint32_t slot = grid->slot_count; slot-- > 0;) {
        if (cells[slot] != GRID_ABSENT)
            grid->slots[--first_rank[cells[slot]]] = slot;
    }
}

/* In slot order. False if there are too many. */
static bool gather_moves(Grid *grid, uint32_t *count)
{
    *count = 0;
    for (uint32_t i = 0; i < divide_round_up(grid->slot_count, SLOTS_PER_CHUNK); i++) {
        const GridChunk *chunk = &grid->chunks[i];
        if (chunk->move_count > MOVES_PER_CHUNK)
            return false;
        memcpy(&grid->moves[*count], chunk->moves, chunk->move_count * sizeof(GridMove));
        *count += chunk->move_count;
    }
    return true;
}

/* A radix sort by cell, which keeps the slots of a cell in order. */
static void sort_moves(Grid *grid, uint32_t count)
{
    for (uint32_t shift = 0; (uint64_t)grid->width * grid->height >> shift != 0; shift += DIGIT_BITS) {
        GridMove *from = grid->moves, *to = grid->spare_moves;
        uint32_t places[DIGITS + 1] = {0};
        for (uint32_t i = 0; i < count; i++)
            places[(from[i].cell >> shift) % DIGITS + 1]++;
        for (uint32_t digit = 1; digit < DIGITS; digit++)
            places[digit] += places[digit - 1];
        for (uint32_t i = 0; i < count; i++)
            to[places[(from[i].cell >> shift) % DIGITS]++] = from[i];
        grid->moves = to;
        grid->spare_moves = from;
    }
}

static void merge_slots(Grid *grid, uint32_t move_count)
{
    uint32_t *old = grid->slots, *merged = grid->spare_slots;
    uint32_t read = 0, written = 0;
    for (const GridMove *move = grid->moves; move < grid->moves + move_count; move++) {
        uint32_t rank = max_u32(read, grid->first_rank[move->cell]);
        while (rank < grid->first_rank[move->cell + 1] && old[rank] < move->slot)
            rank++;
        memcpy(&merged[written], &old[read], (rank - read) * sizeof *old);
        written += rank - read;
        read = rank + !move->is_entering;
        if (move->is_entering)
            merged[written++] = move->slot;
    }
    memcpy(&merged[written], &old[read], (grid->count - read) * sizeof *old);
    grid->count = written + grid->count - read;
    grid->slots = merged;
    grid->spare_slots = old;
}

static void shift_first_ranks(Grid *grid, uint32_t move_count)
{
    const GridMove *moves = grid->moves;
    uint32_t *first_rank = grid->first_rank;
    uint32_t shift = 0; /* it wraps to go down */
    for (uint32_t i = 0; i < move_count; i++) {
        shift += moves[i].is_entering ? 1 : UINT32_MAX;
        size_t last = i + 1 < move_count ? moves[i + 1].cell : grid->width * grid->height;
        for (size_t cell = (size_t)moves[i].cell + 1; shift != 0 && cell <= last; cell++)
            first_rank[cell] += shift;
    }
}

void grid_build(Grid *grid, const Vec3 *positions, const uint8_t *present, uint32_t slot_count, Executor *executor)
{
    bool has_shrunk = slot_count < grid->slot_count;
    for (uint32_t slot = grid->slot_count; slot < slot_count; slot++)
        grid->cells[slot] = GRID_ABSENT;
    grid->slot_count = slot_count;
    parallel_for(executor, slot_count, SLOTS_PER_CHUNK, find_moves, &(Sorting){grid, positions, present});

    uint32_t move_count;
    if (has_shrunk || !gather_moves(grid, &move_count)) {
        sort_afresh(grid);
    } else if (move_count > 0) {
        sort_moves(grid, move_count);
        merge_slots(grid, move_count);
        shift_first_ranks(grid, move_count);
    }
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
