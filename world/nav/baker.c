/* Lays a level out in tiles, and sorts its triangles into them. */
#include "world/nav/baker_internal.h"

#include "world/core/angle.h"

enum {
    LEAST_CELLS_PER_RADIUS = 2,
    MOST_CELLS_PER_RADIUS = 16,

    /* Small tiles are quick to bake again, and large ones give a large level fewer polygons. */
    SMALL_TILE_CELLS = 128,
    LARGE_TILE_CELLS = 256,
    MAX_SMALL_TILES = 1 << 14,
    MAX_SQUARES = 1 << 16,
    MAX_BINNED_TRIANGLES = 1 << 28,
};

static Bounds solid_bounds(const Geometry *geometry)
{
    Bounds bounds = bounds_empty();
    for (uint32_t t = 0; t < geometry->triangles.count; t++) {
        const Triangle *triangle = &geometry->triangles.items[t];
        for (int i = 0; i < 3 && !(triangle->flags & TRIANGLE_NO_NAV); i++)
            bounds_include(&bounds, geometry->vertices.items[triangle->vertices[i]]);
    }
    return bounds;
}

static bool check_reach(const Bounds *bounds, Problem *problem)
{
    Bounds allowed = bounds_around((Vec3){0}, vec3_scale((Vec3){1.0f, 1.0f, 1.0f}, MAX_LEVEL_COORDINATE_M));
    Vec3 size = vec3_sub(bounds->max, bounds->min);
    if (bounds->min.x > bounds->max.x)
        return problem_set(problem, "every mesh of the level is left out of walking; check its name patterns");
    if (!bounds_overlap(&allowed, &(Bounds){bounds->min, bounds->min}) ||
        !bounds_overlap(&allowed, &(Bounds){bounds->max, bounds->max}))
        return problem_set(
            problem,
            "the level is %.0f by %.0f m and reaches more than %.0f m from the origin; move it nearer, or "
            "if its unit is not the metre give --scale (0.01 for centimetres)",
            (double)size.x, (double)size.z, (double)MAX_LEVEL_COORDINATE_M);
    return true;
}

static bool plan_layout(NavBaker *baker, const Bounds *bounds, Problem *problem)
{
    /* Cells start at whole multiples of their size, so walls built on a round lattice fall on their edges. */
    float cell_m = baker->cell_m;
    Vec2 origin = {floorf(bounds->min.x / cell_m) * cell_m, floorf(bounds->min.z / cell_m) * cell_m};
    Vec2 size = vec2_sub(vec3_ground(bounds->max), origin);
    bool is_large = size.x * size.z > MAX_SMALL_TILES * square(SMALL_TILE_CELLS * cell_m);
    float tile_m = cell_m * (float)(is_large ? LARGE_TILE_CELLS : SMALL_TILE_CELLS);
    float columns = max_f32(ceilf(size.x / tile_m), 1.0f);
    float rows = max_f32(ceilf(size.z / tile_m), 1.0f);
    if (columns * rows > (float)MAX_SQUARES)
        return problem_set(problem,
                           "the level is %.0f by %.0f m, and the most for an agent of this radius is %.0f m square; "
                           "check --scale, or give a larger --agent-radius",
                           (double)size.x, (double)size.z, (double)(sqrtf(MAX_SQUARES) * tile_m));

    baker->layout = (NavLayout){origin, tile_m, (uint32_t)columns, (uint32_t)rows};
    return true;
}

static bool take_layout(NavBaker *baker, const NavLayout *layout, Problem *problem)
{
    baker->layout = *layout;
    float cells = layout->tile_m / baker->cell_m;
    return (cells > 1.0f && cells < 4.0f * LARGE_TILE_CELLS && fabsf(cells - floorf(cells + 0.5f)) < 0.01f) ||
           problem_set(problem, "the level's tiles do not fit its agent's radius; bake it again");
}

bool nav_baker_squares(const NavBaker *baker, const Bounds *bounds, NavSquares *squares)
{
    const NavLayout *layout = &baker->layout;
    float border_m = (float)(baker->radius_cells + SPARE_BORDER_CELLS + 2) * baker->cell_m;
    Vec2 border = {border_m, border_m};
    Vec2 low = vec2_scale(vec2_sub(vec2_sub(vec3_ground(bounds->min), border), layout->origin), 1.0f / layout->tile_m);
    Vec2 high = vec2_scale(vec2_sub(vec2_add(vec3_ground(bounds->max), border), layout->origin), 1.0f / layout->tile_m);
    if (!(high.x >= 0.0f && high.z >= 0.0f && low.x < (float)layout->columns && low.z < (float)layout->rows))
        return false;
    *squares = (NavSquares){
        .min_column = (uint32_t)max_f32(low.x, 0.0f),
        .max_column = (uint32_t)min_f32(high.x, (float)(layout->columns - 1)),
        .min_row = (uint32_t)max_f32(low.z, 0.0f),
        .max_row = (uint32_t)min_f32(high.z, (float)(layout->rows - 1)),
    };
    return true;
}

static bool triangle_squares(const NavBaker *baker, uint32_t index, NavSquares *squares)
{
    const Triangle *triangle = &baker->geometry->triangles.items[index];
    Bounds bounds = geometry_triangle_bounds(baker->geometry, triangle);
    return !(triangle->flags & TRIANGLE_NO_NAV) && nav_baker_squares(baker, &bounds, squares);
}

/* A counting sort of the triangles by grid square, keeping their order within each. */
static bool bin_triangles(NavBaker *baker, Problem *problem)
{
    uint32_t columns = baker->layout.columns;
    uint32_t square_count = columns * baker->layout.rows;
    baker->first_binned = memory_alloc(square_count + 1, sizeof(uint32_t));

    uint32_t total = 0;
    NavSquares squares;
    for (uint32_t t = 0; t < baker->geometry->triangles.count; t++) {
        if (!triangle_squares(baker, t, &squares))
            continue;
        total += (squares.max_row - squares.min_row + 1) * (squares.max_column - squares.min_column + 1);
        if (total > MAX_BINNED_TRIANGLES)
            return problem_set(problem, "the level has too many very large triangles to bake; check --scale");
        for (uint32_t row = squares.min_row; row <= squares.max_row; row++) {
            for (uint32_t column = squares.min_column; column <= squares.max_column; column++)
                baker->first_binned[row * columns + column]++;
        }
    }
    for (uint32_t i = 1; i <= square_count; i++)
        baker->first_binned[i] += baker->first_binned[i - 1];

    baker->binned = memory_alloc(total, sizeof(uint32_t));
    for (uint32_t t = baker->geometry->triangles.count; t-- > 0;) {
        if (!triangle_squares(baker, t, &squares))
            continue;
        for (uint32_t row = squares.min_row; row <= squares.max_row; row++) {
            for (uint32_t column = squares.min_column; column <= squares.max_column; column++)
                baker->binned[--baker->first_binned[row * columns + column]] = t;
        }
    }
    return true;
}

/* Recast takes ground for a ledge where it rises by more than a step over two cells, so steep ground needs small ones.
 */
static int32_t cells_per_radius(const NavAgent *agent)
{
    float slope = agent->slope_degrees * RADIANS_PER_DEGREE;
    float widest_m =
        max_f32(agent->step_m - CELL_HEIGHT_M, CELL_HEIGHT_M) * angle_cos(slope) / (2.0f * angle_sin(slope));
    return (int32_t)clamp_f32(ceilf(agent->radius_m / widest_m - 0.01f), LEAST_CELLS_PER_RADIUS, MOST_CELLS_PER_RADIUS);
}

NavBaker *nav_baker_create(const Geometry *geometry, const Places *places, const NavAgent *agent,
                           const NavLayout *layout, Problem *problem)
{
    NavBaker *baker = memory_alloc(1, sizeof *baker);
    *baker =
        (NavBaker){.geometry = geometry, .places = places, .agent = *agent, .radius_cells = cells_per_radius(agent)};
    baker->cell_m = agent->radius_m / (float)baker->radius_cells;
    Bounds bounds = solid_bounds(geometry);
    if (check_reach(&bounds, problem) &&
        (layout ? take_layout(baker, layout, problem) : plan_layout(baker, &bounds, problem)) &&
        bin_triangles(baker, problem))
        return baker;
    nav_baker_destroy(baker);
    return NULL;
}

void nav_baker_destroy(NavBaker *baker)
{
    if (!baker)
        return;
    free(baker->first_binned);
    free(baker->binned);
    free(baker);
}

const NavLayout *nav_baker_layout(const NavBaker *baker)
{
    return &baker->layout;
}
