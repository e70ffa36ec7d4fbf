#include "world/change/rebuild.h"

#include "world/change/repair.h"

#include <string.h>

/* One row. */
typedef struct {
    Table table;
    uint32_t *tiles_done;
} Batch;

static const Column COLUMNS[] = {COLUMN(Batch, tiles_done, SCALAR_U32)};
static const TableSchema SCHEMA = TABLE_SCHEMA(Batch, "obstacle_batch", COLUMNS);

typedef struct {
    uint32_t size, tile;
    Bytes baked;
    bool is_own_bake; /* if not, the level's own tile will do */
    bool has_failed;
} TileJob;

struct Rebuild {
    Batch batch;
    NavMesh *meshes[MAX_AGENT_SIZES];
    uint8_t *is_altered[MAX_AGENT_SIZES]; /* by tile: it differs from the level's */
    bool is_buried[MAX_AGENT_SIZES];      /* the obstacles cover all of it, and have been left out */
    uint8_t *scratch;                     /* a byte for each tile of any size */
    ARRAY_OF(TileJob) jobs;               /* by size, then tile */
    uint64_t tiles_failed;
};

Rebuild *rebuild_create(World *world)
{
    const Level *level = world->def.level;
    Rebuild *rebuild = memory_alloc(1, sizeof *rebuild);
    table_init(&rebuild->batch.table, &SCHEMA, 1, 0);
    table_use_row(&rebuild->batch.table, 0);

    uint32_t most_tiles = 0;
    for (uint32_t size = 0; size < level->size_count; size++) {
        rebuild->meshes[size] = nav_mesh_copy(level->sizes[size].mesh);
        rebuild->is_altered[size] = memory_alloc(rebuild->meshes[size]->tile_count, 1);
        world->meshes[size] = rebuild->meshes[size];
        most_tiles = max_u32(most_tiles, rebuild->meshes[size]->tile_count);
    }
    rebuild->scratch = memory_alloc(most_tiles, 1);
    return rebuild;
}

static void drop_jobs(Rebuild *rebuild)
{
    for (uint32_t i = 0; i < rebuild->jobs.count; i++)
        free((void *)rebuild->jobs.items[i].baked.data);
    rebuild->jobs.count = 0;
}

void rebuild_destroy(Rebuild *rebuild)
{
    if (!rebuild)
        return;
    drop_jobs(rebuild);
    for (uint32_t size = 0; size < MAX_AGENT_SIZES; size++) {
        nav_mesh_destroy(rebuild->meshes[size]);
        free(rebuild->is_altered[size]);
    }
    table_release(&rebuild->batch.table);
    free(rebuild->jobs.items);
    free(rebuild->scratch);
    free(rebuild);
}

void rebuild_list_tables(Rebuild *rebuild, TableSet *tables)
{
    table_set_add(tables, &rebuild->batch.table);
}

static bool squares_of(const LevelSize *size, const Volume *obstacle, NavSquares *squares)
{
    Bounds bounds = volume_bounds(obstacle);
    return nav_baker_squares(size->baker, &bounds, squares);
}

static void mark_tiles(const LevelSize *size, const Volume *obstacle, uint8_t *marks)
{
    NavSquares squares;
    if (!squares_of(size, obstacle, &squares))
        return;
    for (uint32_t row = squares.min_row; row <= squares.max_row; row++) {
        const uint32_t *first_tile = &size->mesh->first_tile[row * size->mesh->layout.columns];
        for (uint32_t t = first_tile[squares.min_column]; t < first_tile[squares.max_column + 1]; t++)
            marks[t] = true;
    }
}

/* The tiles that differ between two sets of obstacles. With no first set, between the mesh as it is and the second. */
static void list_jobs(const World *world, const uint8_t *from, const uint8_t *to)
{
    const ObstacleTable *state = &world->obstacles.state;
    Rebuild *rebuild = world->obstacles.rebuild;
    for (uint32_t size = 0; size < world->def.level->size_count; size++) {
        uint32_t tile_count = rebuild->meshes[size]->tile_count;
        for (uint32_t t = 0; t < tile_count; t++)
            rebuild->scratch[t] = rebuild->is_buried[size] || (!from && rebuild->is_altered[size][t]);
        for (uint32_t row = 0; row < state->table.rows; row++) {
            if (to[row] != (from && from[row]))
                mark_tiles(&world->def.level->sizes[size], &state->volume[row], rebuild->scratch);
        }
        for (uint32_t t = 0; t < tile_count; t++) {
            if (rebuild->scratch[t])
                ARRAY_PUSH(&rebuild->jobs, ((TileJob){.size = size, .tile = t}));
        }
    }
}

typedef struct {
    const World *world;
    const uint8_t *obstacles; /* a flag by row */
    TileJob *jobs;
} Baking;

static void bake_job(void *context, Chunk chunk)
{
    const Baking *baking = context;
    const ObstacleTable *state = &baking->world->obstacles.state;
    TileJob *job = &baking->jobs[chunk.index];
    const LevelSize *size = &baking->world->def.level->sizes[job->size];
    uint32_t column = (uint32_t)size->mesh->tiles[job->tile].source.column;
    uint32_t row = (uint32_t)size->mesh->tiles[job->tile].source.row;

    ARRAY_OF(Volume) near = {0};
    for (uint32_t i = 0; i < state->table.rows; i++) {
        NavSquares squares;
        if (baking->obstacles[i] && squares_of(size, &state->volume[i], &squares) && column >= squares.min_column &&
            column <= squares.max_column && row >= squares.min_row && row <= squares.max_row)
            ARRAY_PUSH(&near, state->volume[i]);
    }
    if (near.count > 0) {
        uint32_t square_number = row * size->mesh->layout.columns + column;
        job->is_own_bake =
            nav_baker_bake(size->baker, square_number, near.items, near.count, &job->baked, &(Problem){0});
        job->has_failed = !job->is_own_bake;
    }
    free(near.items);
}

static void bake_jobs(const World *world, const uint8_t *obstacles, uint32_t first, uint32_t count, Executor *executor)
{
    if (count > 0)
        parallel_for(executor, count, 1, bake_job,
                     &(Baking){world, obstacles, &world->obstacles.rebuild->jobs.items[first]});
}

/* Leaves the tiles' fates in the scratch bytes. False if none of this size changed. */
static bool install(const World *world, uint32_t size)
{
    Rebuild *rebuild = world->obstacles.rebuild;
    const NavMesh *base = world->def.level->sizes[size].mesh;
    ARRAY_OF(NavTileChange) changes = {0};
    for (uint32_t i = 0; i < rebuild->jobs.count; i++) {
        const TileJob *job = &rebuild->jobs.items[i];
        if (job->size != size)
            continue;
        ARRAY_PUSH(&changes,
                   ((NavTileChange){job->tile, job->is_own_bake ? job->baked : base->tiles[job->tile].source.bytes}));
        rebuild->is_altered[size][job->tile] = job->is_own_bake;
        rebuild->tiles_failed += job->has_failed;
    }
    if (changes.count == 0)
        return false;
    nav_mesh_replace_tiles(rebuild->meshes[size], base, changes.items, changes.count, rebuild->scratch);
    rebuild->is_buried[size] = false;

    /* Everyone must stand somewhere, so obstacles that would cover the whole level leave its navmesh alone. */
    if (rebuild->meshes[size]->poly_count == 0) {
        changes.count = 0;
        for (uint32_t t = 0; t < base->tile_count; t++)
            ARRAY_PUSH(&changes, ((NavTileChange){t, base->tiles[t].source.bytes}));
        nav_mesh_replace_tiles(rebuild->meshes[size], base, changes.items, changes.count, rebuild->scratch);
        rebuild->tiles_failed += changes.count;
        rebuild->is_buried[size] = true;
    }
    free(changes.items);
    return true;
}

void rebuild_step(World *world, uint32_t budget, Executor *executor)
{
    Rebuild *rebuild = world->obstacles.rebuild;
    ObstacleTable *state = &world->obstacles.state;
    if (rebuild->jobs.count == 0) {
        if (obstacles_are_settled(&world->obstacles))
            return;
        memcpy(state->is_in_batch, state->is_present, state->table.rows);
        list_jobs(world, state->is_in_mesh, state->is_in_batch);
    }

    uint32_t *done = rebuild->batch.tiles_done;
    uint32_t count = min_u32(budget, rebuild->jobs.count - *done);
    bake_jobs(world, state->is_in_batch, *done, count, executor);
    *done += count;
    if (*done < rebuild->jobs.count)
        return;

    for (uint32_t size = 0; size < world->def.level->size_count; size++) {
        if (install(world, size))
            repair_after_tiles(world, size, rebuild->scratch);
    }
    memcpy(state->is_in_mesh, state->is_in_batch, state->table.rows);
    drop_jobs(rebuild);
    *done = 0;
}

void rebuild_restore(World *world)
{
    Rebuild *rebuild = world->obstacles.rebuild;
    const ObstacleTable *state = &world->obstacles.state;
    drop_jobs(rebuild);
    list_jobs(world, NULL, state->is_in_mesh);
    bake_jobs(world, state->is_in_mesh, 0, rebuild->jobs.count, NULL);
    for (uint32_t size = 0; size < world->def.level->size_count; size++)
        install(world, size);

    drop_jobs(rebuild);
    if (*rebuild->batch.tiles_done > 0)
        list_jobs(world, state->is_in_mesh, state->is_in_batch);
    bake_jobs(world, state->is_in_batch, 0, *rebuild->batch.tiles_done, NULL);
}

uint32_t rebuild_tiles_waiting(const Rebuild *rebuild)
{
    return rebuild ? rebuild->jobs.count - *rebuild->batch.tiles_done : 0;
}

uint64_t rebuild_tiles_failed(const Rebuild *rebuild)
{
    return rebuild ? rebuild->tiles_failed : 0;
}
