/* Decides what Recast is asked for one tile. */
#include "world/nav/baker_internal.h"

#include "world/core/angle.h"
#include "world/nav/build.h"
#include "world/nav/recast_shim.h"

#define MAX_TILE_HEIGHT_M 6000.0f /* Recast counts a vertex's height in 16 bits */
#define MIN_REGION_M2 2.5f        /* smaller patches, such as table tops, are left out */
#define MERGE_REGION_M2 16.0f
#define MAX_WALL_EDGE_M 12.0f

/* A shape that reaches up to the next floor does not touch it. */
#define CEILING_GAP_M 0.2f

enum {
    /* In heights of the agent, which is the least that one floor can be above another. */
    SLAB_HEIGHTS = 44,
    OVERLAP_HEIGHTS = 8,
    MAX_SLAB_CELLS = 5000, /* Recast counts a span's height in 13 bits */
    SLAB_ATTEMPTS = 12,
};

_Static_assert(NAV_FIRST_DOOR_AREA + NAV_DOOR_AREAS - 1 <= RECAST_LAST_FREE_AREA, "doors fit the area numbers");

typedef ARRAY_OF(RecastMark) Marks;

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
