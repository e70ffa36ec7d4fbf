#include "world/nav/bake.h"

#include "world/core/angle.h"
#include "world/nav/recast_shim.h"

#include <stdatomic.h>
#include <string.h>

#define CELL_HEIGHT_M 0.1f
#define MAX_TILE_HEIGHT_M 800.0f /* Recast counts a span's height in 13 bits */
#define MIN_REGION_M2 2.5f       /* smaller patches, such as table tops, are left out */
#define MERGE_REGION_M2 16.0f
#define MAX_WALL_EDGE_M 12.0f

enum {
    CELLS_PER_RADIUS = 2,
    TILE_CELLS = 128,
    BORDER_CELLS = CELLS_PER_RADIUS + 3,
    MAX_SQUARES = 1 << 18,
    MAX_BINNED_TRIANGLES = 1 << 28,
};

typedef struct {
    const Geometry *geometry;
    const NavAgent *agent;
    const BakeProgress *progress;
    NavLayout layout;
    float cell_m;

    /* The triangles that touch each grid square or its border. */
    uint32_t *first_binned;
    uint32_t *binned;

    Bytes *tiles;     /* by grid square */
    Problem **faults; /* by grid square */
    atomic_bool stopped;
} Bake;

typedef struct {
    uint32_t min_column, max_column, min_row, max_row;
} Squares;

static bool plan_layout(Bake *bake, Problem *problem)
{
    Bounds bounds = geometry_bounds(bake->geometry);
    Bounds allowed =
        bounds_around((Vec3){0}, (Vec3){MAX_LEVEL_COORDINATE_M, MAX_LEVEL_COORDINATE_M, MAX_LEVEL_COORDINATE_M});
    Vec3 size = vec3_sub(bounds.max, bounds.min);
    if (!bounds_overlap(&allowed, &(Bounds){bounds.min, bounds.min}) ||
        !bounds_overlap(&allowed, &(Bounds){bounds.max, bounds.max}))
        return problem_set(
            problem,
            "the level is %.0f by %.0f m and reaches more than %.0f m from the origin; move it nearer, or "
            "if its unit is not the metre give --scale (0.01 for centimetres)",
            (double)size.x, (double)size.z, (double)MAX_LEVEL_COORDINATE_M);

    bake->cell_m = bake->agent->radius_m / CELLS_PER_RADIUS;
    float tile_m = bake->cell_m * TILE_CELLS;

    /* Cells start at whole multiples of their size, so walls built on a round lattice fall on their edges. */
    Vec2 origin = {floorf(bounds.min.x / bake->cell_m) * bake->cell_m,
                   floorf(bounds.min.z / bake->cell_m) * bake->cell_m};
    float columns = max_f32(ceilf((bounds.max.x - origin.x) / tile_m), 1.0f);
    float rows = max_f32(ceilf((bounds.max.z - origin.z) / tile_m), 1.0f);
    if (columns * rows > (float)MAX_SQUARES)
        return problem_set(problem,
                           "the level is %.0f by %.0f m, and the most for an agent of this radius is %.0f m square; "
                           "check --scale, or give a larger --agent-radius",
                           (double)size.x, (double)size.z, (double)(sqrtf(MAX_SQUARES) * tile_m));

    bake->layout = (NavLayout){origin, tile_m, (uint32_t)columns, (uint32_t)rows};
    return true;
}

static Squares squares_touched(const Bake *bake, const Triangle *triangle)
{
    const NavLayout *layout = &bake->layout;
    Bounds bounds = geometry_triangle_bounds(bake->geometry, triangle);
    float border_m = BORDER_CELLS * bake->cell_m;
    Vec2 low = vec2_sub(vec3_ground(bounds.min), vec2_add(layout->origin, (Vec2){border_m, border_m}));
    Vec2 high = vec2_sub(vec3_ground(bounds.max), vec2_sub(layout->origin, (Vec2){border_m, border_m}));
    return (Squares){
        .min_column = (uint32_t)max_f32(low.x / layout->tile_m, 0.0f),
        .max_column = min_u32((uint32_t)(high.x / layout->tile_m), layout->columns - 1),
        .min_row = (uint32_t)max_f32(low.z / layout->tile_m, 0.0f),
        .max_row = min_u32((uint32_t)(high.z / layout->tile_m), layout->rows - 1),
    };
}

/* A counting sort of the triangles by grid square, keeping their order within each. */
static bool bin_triangles(Bake *bake, Problem *problem)
{
    const Geometry *geometry = bake->geometry;
    uint32_t columns = bake->layout.columns;
    uint32_t square_count = columns * bake->layout.rows;
    bake->first_binned = memory_alloc(square_count + 1, sizeof(uint32_t));

    uint32_t total = 0;
    for (uint32_t t = 0; t < geometry->triangles.count; t++) {
        Squares squares = squares_touched(bake, &geometry->triangles.items[t]);
        total += (squares.max_row - squares.min_row + 1) * (squares.max_column - squares.min_column + 1);
        if (total > MAX_BINNED_TRIANGLES)
            return problem_set(problem, "the level has too many very large triangles to bake; check --scale");
        for (uint32_t row = squares.min_row; row <= squares.max_row; row++) {
            for (uint32_t column = squares.min_column; column <= squares.max_column; column++)
                bake->first_binned[row * columns + column]++;
        }
    }
    for (uint32_t square = 1; square <= square_count; square++)
        bake->first_binned[square] += bake->first_binned[square - 1];

    bake->binned = memory_alloc(total, sizeof(uint32_t));
    for (uint32_t t = geometry->triangles.count; t-- > 0;) {
        Squares squares = squares_touched(bake, &geometry->triangles.items[t]);
        for (uint32_t row = squares.min_row; row <= squares.max_row; row++) {
            for (uint32_t column = squares.min_column; column <= squares.max_column; column++)
                bake->binned[--bake->first_binned[row * columns + column]] = t;
        }
    }
    return true;
}

static bool is_floor(const Vec3 corners[3], uint32_t flags, float min_upness)
{
    Vec3 normal = vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0]));
    return !(flags & TRIANGLE_UNWALKABLE) && normal.y > min_upness * sqrtf(vec3_dot(normal, normal));
}

static RecastTileInput describe_tile(const Bake *bake, uint32_t place, const Bounds *triangles)
{
    const NavLayout *layout = &bake->layout;
    uint32_t column = place % layout->columns;
    uint32_t row = place / layout->columns;

    /* Recast rounds a floor up to the next cell. Starting a hair above a round height keeps round floors exact. */
    float bottom = (floorf(triangles->min.y / CELL_HEIGHT_M) - 1.0f) * CELL_HEIGHT_M + 0.001f;
    return (RecastTileInput){
        .column = (int32_t)column,
        .row = (int32_t)row,
        .min = {layout->origin.x + (float)column * layout->tile_m, bottom,
                layout->origin.z + (float)row * layout->tile_m},
        .max = {layout->origin.x + (float)(column + 1) * layout->tile_m, triangles->max.y + CELL_HEIGHT_M,
                layout->origin.z + (float)(row + 1) * layout->tile_m},
        .cell_m = bake->cell_m,
        .cell_height_m = CELL_HEIGHT_M,
        .tile_cells = TILE_CELLS,
        .border_cells = BORDER_CELLS,
        .radius_cells = CELLS_PER_RADIUS,
        .height_cells = (int32_t)ceilf(bake->agent->height_m / CELL_HEIGHT_M - 0.01f),
        .step_cells = (int32_t)floorf(bake->agent->step_m / CELL_HEIGHT_M + 0.01f),
        .min_region_cells = (int32_t)(MIN_REGION_M2 / square(bake->cell_m)),
        .merge_region_cells = (int32_t)(MERGE_REGION_M2 / square(bake->cell_m)),
        .max_edge_cells = (int32_t)(MAX_WALL_EDGE_M / bake->cell_m),
        .max_outline_error_cells = 1.3f,
        .detail_spacing_m = 6.0f * bake->cell_m,
        .max_detail_error_m = 2.0f * CELL_HEIGHT_M,
    };
}

static bool bake_tile(const Bake *bake, uint32_t place, Bytes *tile, Problem *problem)
{
    const uint32_t *binned = &bake->binned[bake->first_binned[place]];
    uint32_t count = bake->first_binned[place + 1] - bake->first_binned[place];
    NavTriangle *triangles = memory_alloc(count, sizeof *triangles);
    uint8_t *floors = memory_alloc(count, 1);
    float min_upness = angle_cos(bake->agent->slope_degrees * RADIANS_PER_DEGREE);

    Bounds bounds = bounds_empty();
    bool has_floor = false;
    for (uint32_t t = 0; t < count; t++) {
        const Triangle *triangle = &bake->geometry->triangles.items[binned[t]];
        for (int i = 0; i < 3; i++) {
            triangles[t].corners[i] = bake->geometry->vertices.items[triangle->vertices[i]];
            bounds_include(&bounds, triangles[t].corners[i]);
        }
        floors[t] = is_floor(triangles[t].corners, triangle->flags, min_upness);
        has_floor |= floors[t];
    }

    bool succeeded = true;
    if (has_floor && bounds.max.y - bounds.min.y > MAX_TILE_HEIGHT_M) {
        succeeded = problem_set(problem, "it is over %.0f m tall", (double)MAX_TILE_HEIGHT_M);
    } else if (has_floor) {
        RecastTileInput input = describe_tile(bake, place, &bounds);
        input.corners = &triangles[0].corners[0].x;
        input.is_floor = floors;
        input.triangle_count = count;
        uint8_t *data;
        succeeded = recast_bake_tile(&input, &data, &tile->size, problem);
        tile->data = data;
    }
    free(triangles);
    free(floors);
    return succeeded;
}

static void bake_chunk(void *context, Chunk chunk)
{
    Bake *bake = context;
    if (atomic_load(&bake->stopped))
        return;

    Problem problem;
    if (!bake_tile(bake, chunk.index, &bake->tiles[chunk.index], &problem)) {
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
        problem_set(problem, "the tile around x=%.0f z=%.0f cannot be baked (%s); check --scale, or simplify it",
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
        mesh = nav_mesh_create(&bake->layout, bake->tiles, tile_count, problem);

    for (uint32_t t = 0; t < tile_count; t++)
        free((void *)bake->tiles[t].data);
    for (uint32_t place = 0; place < square_count; place++)
        free(bake->faults[place]);
    free(bake->tiles);
    free(bake->faults);
    return mesh;
}

NavMesh *nav_bake(const Geometry *geometry, const NavAgent *agent, Executor *executor, const BakeProgress *progress,
                  Problem *problem)
{
    assert(geometry->triangles.count > 0);
    Bake bake = {.geometry = geometry, .agent = agent, .progress = progress};
    NavMesh *mesh = NULL;
    if (plan_layout(&bake, problem) && bin_triangles(&bake, problem))
        mesh = bake_tiles(&bake, executor, problem);
    free(bake.first_binned);
    free(bake.binned);
    return mesh;
}
