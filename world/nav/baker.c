#include "world/nav/baker.h"

#include "world/core/angle.h"
#include "world/nav/build.h"
#include "world/nav/recast_shim.h"

#define CELL_HEIGHT_M 0.1f
#define MAX_TILE_HEIGHT_M 6000.0f /* Recast counts a vertex's height in 16 bits */
#define MIN_REGION_M2 2.5f        /* smaller patches, such as table tops, are left out */
#define MERGE_REGION_M2 16.0f
#define MAX_WALL_EDGE_M 12.0f

/* A shape that reaches up to the next floor does not touch it. */
#define CEILING_GAP_M 0.2f

enum {
    LEAST_CELLS_PER_RADIUS = 2,
    MOST_CELLS_PER_RADIUS = 16,
    SPARE_BORDER_CELLS = 3,

    /* Small tiles are quick to bake again, and large ones give a large level fewer polygons. */
    SMALL_TILE_CELLS = 128,
    LARGE_TILE_CELLS = 256,
    MAX_SMALL_TILES = 1 << 14,
    MAX_SQUARES = 1 << 16,
    MAX_BINNED_TRIANGLES = 1 << 28,

    /* In heights of the agent, which is the least that one floor can be above another. */
    SLAB_HEIGHTS = 44,
    OVERLAP_HEIGHTS = 8,
    MAX_SLAB_CELLS = 5000, /* Recast counts a span's height in 13 bits */
    SLAB_ATTEMPTS = 12,
};

_Static_assert(NAV_FIRST_DOOR_AREA + NAV_DOOR_AREAS - 1 <= RECAST_LAST_FREE_AREA, "doors fit the area numbers");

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

typedef ARRAY_OF(RecastMark) Marks;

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
    float tile_m = cell_m * (is_large ? LARGE_TILE_CELLS : SMALL_TILE_CELLS);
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

static bool is_floor(const Vec3 corners[3], uint32_t flags, float min_upness)
{
    Vec3 normal = vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0]));
    return !(flags & TRIANGLE_UNWALKABLE) && normal.y > min_upness * sqrtf(vec3_dot(normal, normal));
}

static RecastTileInput describe_tile(const NavBaker *baker, uint32_t square_number, const Bounds *triangles)
{
    const NavLayout *layout = &baker->layout;
    uint32_t column = square_number % layout->columns;
    uint32_t row = square_number / layout->columns;
    int32_t height_cells = (int32_t)ceilf(baker->agent.height_m / CELL_HEIGHT_M - 0.01f);
    int32_t slab_unit = (int32_t)min_u32((uint32_t)height_cells, MAX_SLAB_CELLS / SLAB_HEIGHTS);

    /* Recast rounds a floor up to the next cell. Starting a hair above a round height keeps round floors exact. */
    float bottom = (floorf(triangles->min.y / CELL_HEIGHT_M) - 1.0f) * CELL_HEIGHT_M + 0.001f;
    return (RecastTileInput){
        .column = (int32_t)column,
        .row = (int32_t)row,
        .min = {layout->origin.x + (float)column * layout->tile_m, bottom,
                layout->origin.z + (float)row * layout->tile_m},
        .max = {layout->origin.x + (float)(column + 1) * layout->tile_m, triangles->max.y + CELL_HEIGHT_M,
                layout->origin.z + (float)(row + 1) * layout->tile_m},
        .cell_m = baker->cell_m,
        .cell_height_m = CELL_HEIGHT_M,
        .tile_cells = (int32_t)(layout->tile_m / baker->cell_m + 0.5f),
        .border_cells = baker->radius_cells + SPARE_BORDER_CELLS,
        .radius_cells = baker->radius_cells,
        .height_cells = height_cells,
        .step_cells = (int32_t)floorf(baker->agent.step_m / CELL_HEIGHT_M + 0.01f),
        .min_region_cells = (int32_t)(MIN_REGION_M2 / square(baker->cell_m)),
        .merge_region_cells = (int32_t)(MERGE_REGION_M2 / square(baker->cell_m)),
        .max_edge_cells = (int32_t)(MAX_WALL_EDGE_M / baker->cell_m),
        .max_outline_error_cells = 1.3f,
        .detail_spacing_m = 6.0f * baker->cell_m,
        .max_detail_error_m = 2.0f * CELL_HEIGHT_M,
        .first_cut_cells = SLAB_HEIGHTS * slab_unit,
        .slab_cells = SLAB_HEIGHTS * slab_unit,
        .overlap_cells = OVERLAP_HEIGHTS * slab_unit,
    };
}

/* It covers the floors from `below_m` under the volume up to its top. */
static void add_mark(Marks *marks, const Volume *volume, float margin_m, float below_m, uint32_t area)
{
    Volume grown = volume_grown(volume, margin_m);
    RecastMark mark = {
        .corners = {{grown.base.x, grown.base.z}},
        .radius_m = grown.radius_m,
        .min_y = grown.base.y - below_m,
        .max_y = grown.base.y + max_f32(grown.size.y - CEILING_GAP_M, CEILING_GAP_M),
        .area = (uint8_t)area,
    };
    Vec2 corners[4];
    volume_corners(&grown, corners);
    for (int i = 0; i < 4 && grown.radius_m <= 0.0f; i++) {
        mark.corners[i][0] = corners[i].x;
        mark.corners[i][1] = corners[i].z;
    }
    ARRAY_PUSH(marks, mark);
}

static Marks list_marks(const NavBaker *baker, const Volume *obstacles, uint32_t obstacle_count)
{
    const Places *places = baker->places;
    const NavAgent *agent = &baker->agent;
    Marks marks = {0};

    /* Only cells' centres are tested, so without a margin a thin obstacle could slip between them. */
    for (uint32_t i = 0; i < obstacle_count; i++)
        add_mark(&marks, &obstacles[i], 0.75f * baker->cell_m, agent->height_m, RECAST_AREA_NONE);
    for (uint32_t i = 0; i < places->of[PLACE_AREA].count; i++) {
        const Place *area = &places->of[PLACE_AREA].items[i];
        add_mark(&marks, &area->volume, 0.0f, agent->step_m,
                 NAV_FIRST_TYPE_AREA + (uint32_t)places_find_area_type(places, area->area.type));
    }
    for (uint32_t i = 0; i < places->of[PLACE_DOOR].count; i++)
        add_mark(&marks, &places->of[PLACE_DOOR].items[i].volume, agent->radius_m, agent->step_m,
                 NAV_FIRST_DOOR_AREA + i % NAV_DOOR_AREAS);
    return marks;
}

/* Two slabs can disagree about a cut that falls badly, so a tall tile that fails is tried with its cuts lower. */
static bool bake_with_recast(RecastTileInput *input, Bytes *tile, Problem *problem)
{
    float height_m = input->max[1] - input->min[1];
    if (height_m > MAX_TILE_HEIGHT_M)
        return problem_set(problem, "it is over %.0f m tall", (double)MAX_TILE_HEIGHT_M);

    int attempts = height_m / CELL_HEIGHT_M + 1.0f >= (float)input->first_cut_cells ? SLAB_ATTEMPTS : 1;
    for (int attempt = 0; attempt < attempts; attempt++) {
        uint8_t *data;
        if (recast_bake_tile(input, &data, &tile->size, problem)) {
            tile->data = data;
            return true;
        }
        input->first_cut_cells -= 7;
        input->slab_cells -= 3;
    }
    return false;
}

bool nav_baker_bake(const NavBaker *baker, uint32_t square_number, const Volume *obstacles, uint32_t obstacle_count,
                    Bytes *tile, Problem *problem)
{
    const uint32_t *binned = &baker->binned[baker->first_binned[square_number]];
    uint32_t count = baker->first_binned[square_number + 1] - baker->first_binned[square_number];
    NavTriangle *triangles = memory_alloc(count, sizeof *triangles);
    uint8_t *floors = memory_alloc(count, 1);
    float min_upness = angle_cos(baker->agent.slope_degrees * RADIANS_PER_DEGREE);

    Bounds bounds = bounds_empty();
    bool has_floor = false;
    for (uint32_t t = 0; t < count; t++) {
        const Triangle *triangle = &baker->geometry->triangles.items[binned[t]];
        for (int i = 0; i < 3; i++) {
            triangles[t].corners[i] = baker->geometry->vertices.items[triangle->vertices[i]];
            bounds_include(&bounds, triangles[t].corners[i]);
        }
        floors[t] = is_floor(triangles[t].corners, triangle->flags, min_upness);
        has_floor |= floors[t];
    }

    bool succeeded = true;
    *tile = (Bytes){0};
    if (has_floor) {
        Marks marks = list_marks(baker, obstacles, obstacle_count);
        RecastTileInput input = describe_tile(baker, square_number, &bounds);
        input.corners = &triangles[0].corners[0].x;
        input.is_floor = floors;
        input.triangle_count = count;
        input.marks = marks.items;
        input.mark_count = marks.count;
        succeeded = bake_with_recast(&input, tile, problem);
        free(marks.items);
    }
    free(triangles);
    free(floors);
    return succeeded;
}
