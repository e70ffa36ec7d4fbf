#include "world/nav/bake.h"

#include <stdatomic.h>

typedef struct {
    const NavBaker *baker;
    const Places *places;
    const BakeProgress *progress;
    NavLayout layout;
    Bytes *tiles;     /* by grid square */
    Problem **faults; /* by grid square */
    atomic_bool stopped;
} Bake;

static void bake_chunk(void *context, Chunk chunk)
{
    Bake *bake = context;
    if (atomic_load(&bake->stopped))
        return;

    Problem problem;
    if (!nav_baker_bake(bake->baker, chunk.index, NULL, 0, &bake->tiles[chunk.index], &problem)) {
        bake->faults[chunk.index] = memory_copy(&problem, 1, sizeof problem);
        atomic_store(&bake->stopped, true);
    }
    const BakeProgress *progress = bake->progress;
    if (progress && !progress->tile_done(progress->context, bake->layout.columns * bake->layout.rows))
        atomic_store(&bake->stopped, true);
}

static void explain_stop(const Bake *bake, Problem *problem)
{
    const NavLayout *layout = &bake->layout;
    for (uint32_t place = 0; place < layout->columns * layout->rows; place++) {
        if (!bake->faults[place])
            continue;
        uint32_t row = place / layout->columns;
        float x = layout->origin.x + ((float)(place % layout->columns) + 0.5f) * layout->tile_m;
        float z = layout->origin.z + ((float)row + 0.5f) * layout->tile_m;
        problem_set(problem,
                    "the tile around x=%.0f z=%.0f cannot be baked (%s); check --up and --scale, or simplify it",
                    (double)x, (double)z, bake->faults[place]->text);
        return;
    }
    problem_set(problem, "the bake was interrupted");
}

static NavMesh *bake_tiles(Bake *bake, Executor *executor, Problem *problem)
{
    uint32_t square_count = bake->layout.columns * bake->layout.rows;
    bake->tiles = memory_alloc(square_count, sizeof(Bytes));
    bake->faults = memory_alloc(square_count, sizeof(Problem *));
    parallel_for(executor, square_count, 1, bake_chunk, bake);

    uint32_t tile_count = 0;
    for (uint32_t place = 0; place < square_count; place++) {
        if (bake->tiles[place].data)
            bake->tiles[tile_count++] = bake->tiles[place];
    }

    NavMesh *mesh = NULL;
    if (atomic_load(&bake->stopped))
        explain_stop(bake, problem);
    else if (tile_count == 0)
        problem_set(problem, "nothing in the level is walkable; if Z is up in it give --up z, if its unit is not the "
                             "metre give --scale, and check that its floors face up");
    else
        mesh = nav_mesh_create(&bake->layout, bake->tiles, tile_count, bake->places, problem);

    for (uint32_t t = 0; t < tile_count; t++)
        free((void *)bake->tiles[t].data);
    for (uint32_t place = 0; place < square_count; place++)
        free(bake->faults[place]);
    free(bake->tiles);
    free(bake->faults);
    return mesh;
}

NavMesh *nav_bake(const NavBaker *baker, const Places *places, Executor *executor, const BakeProgress *progress,
                  Problem *problem)
{
    Bake bake = {.baker = baker, .places = places, .progress = progress, .layout = *nav_baker_layout(baker)};
    return bake_tiles(&bake, executor, problem);
}
