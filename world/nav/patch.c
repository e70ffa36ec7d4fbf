#include "world/nav/patch.h"

#include "world/core/angle.h"

/* A volume that stands on the ground may begin a little above the navmesh. */
#define SINKS_M 0.5f
#define SCRAP_FRACTION 0.1
#define LEAST_PIECE_M2 1e-4f

enum { CYLINDER_SIDES = 32, MAX_CORNERS = 2 * CYLINDER_SIDES, DRAW_TRIES = 32 };

/* Convex. */
typedef struct {
    Vec2 corners[MAX_CORNERS];
    uint32_t count;
} Outline;

/* While it is being cut, each piece holds only its own area. */
typedef struct {
    const NavMesh *mesh;
    const Volume *volume;
    Outline footprint;
    ARRAY_OF(NavPatchPiece) pieces;
    double *island_areas_m2;
} Cutting;

static Outline footprint_of(const Volume *volume)
{
    Outline outline = {.count = 4};
    if (volume->radius_m <= 0.0f) {
        volume_corners(volume, outline.corners);
        return outline;
    }
    outline.count = CYLINDER_SIDES;
    for (uint32_t i = 0; i < CYLINDER_SIDES; i++) {
        Vec2 outwards = yaw_direction(angle_wrap(2.0f * PI * (float)i / CYLINDER_SIDES));
        outline.corners[i] = vec2_add(vec3_ground(volume->base), vec2_scale(outwards, volume->radius_m));
    }
    return outline;
}

/* One step of Sutherland and Hodgman's clipping: keeps what is on the same side of the line as `inside`. */
static Outline clip(const Outline *outline, Vec2 from, Vec2 to, Vec2 inside)
{
    Vec2 along = vec2_sub(to, from);
    float side = vec2_cross(along, vec2_sub(inside, from)) < 0.0f ? -1.0f : 1.0f;
    Outline kept = {0};
    for (uint32_t i = 0; i < outline->count && kept.count + 2 <= MAX_CORNERS; i++) {
        Vec2 a = outline->corners[i];
        Vec2 b = outline->corners[(i + 1) % outline->count];
        float a_depth = side * vec2_cross(along, vec2_sub(a, from));
        float b_depth = side * vec2_cross(along, vec2_sub(b, from));
        if (a_depth >= 0.0f)
            kept.corners[kept.count++] = a;
        if ((a_depth >= 0.0f) != (b_depth >= 0.0f))
            kept.corners[kept.count++] = vec2_lerp(a, b, a_depth / (a_depth - b_depth));
    }
    return kept;
}

static bool meets_heights(const Volume *volume, float low, float high)
{
    return high >= volume->base.y - SINKS_M && low <= volume->base.y + volume->size.y;
}

static void add_piece(Cutting *cutting, NavPatchPiece piece)
{
    float low = INFINITY;
    float high = -INFINITY;
    for (size_t i = 0; i < COUNT_OF(piece.corners); i++) {
        float height = nav_height(cutting->mesh, piece.poly, piece.corners[i]);
        low = min_f32(low, height);
        high = max_f32(high, height);
    }
    const Vec2 *corners = piece.corners;
    float area_m2 = fabsf(vec2_cross(vec2_sub(corners[1], corners[0]), vec2_sub(corners[2], corners[0]))) / 2.0f;
    if (area_m2 < LEAST_PIECE_M2 || !meets_heights(cutting->volume, low, high))
        return;

    piece.area_so_far_m2 = (double)area_m2;
    cutting->island_areas_m2[nav_island(cutting->mesh, piece.poly)] += (double)area_m2;
    ARRAY_PUSH(&cutting->pieces, piece);
}

static void cut_poly(Cutting *cutting, PolyId id)
{
    const Outline *footprint = &cutting->footprint;
    const NavPoly *poly = nav_poly(cutting->mesh, id);
    const NavEdge *edges = nav_edge(cutting->mesh, poly->first_edge);
    for (uint32_t e = 1; e + 1 < poly->edge_count; e++) {
        Outline part = {{vec3_ground(edges[0].a), vec3_ground(edges[e].a), vec3_ground(edges[e].b)}, 3};
        for (uint32_t i = 0; i < footprint->count; i++)
            part = clip(&part, footprint->corners[i], footprint->corners[(i + 1) % footprint->count],
                        vec3_ground(cutting->volume->base));
        for (uint32_t i = 1; i + 1 < part.count; i++)
            add_piece(cutting, (NavPatchPiece){{part.corners[0], part.corners[i], part.corners[i + 1]}, id});
    }
}

/* Also adds up the areas. */
static void drop_scraps(Cutting *cutting)
{
    double largest_m2 = 0.0;
    for (uint32_t island = 0; island < cutting->mesh->islands.count; island++) {
        if (cutting->island_areas_m2[island] > largest_m2)
            largest_m2 = cutting->island_areas_m2[island];
    }

    uint32_t kept = 0;
    double total_m2 = 0.0;
    for (uint32_t i = 0; i < cutting->pieces.count; i++) {
        NavPatchPiece piece = cutting->pieces.items[i];
        if (cutting->island_areas_m2[nav_island(cutting->mesh, piece.poly)] < SCRAP_FRACTION * largest_m2)
            continue;
        total_m2 += piece.area_so_far_m2;
        piece.area_so_far_m2 = total_m2;
        cutting->pieces.items[kept++] = piece;
    }
    cutting->pieces.count = kept;
}

NavPatch nav_patch_cut(const NavMesh *mesh, const Volume *volume, Arena *arena)
{
    Cutting cutting = {.mesh = mesh, .volume = volume, .footprint = footprint_of(volume)};
    cutting.island_areas_m2 = memory_alloc(mesh->islands.count, sizeof(double));
    Bounds bounds = volume_bounds(volume);
    bounds.min.y -= SINKS_M;
    for (PolyId id = nav_next_poly(mesh, NAV_NONE); id != NAV_NONE; id = nav_next_poly(mesh, id)) {
        if (nav_poly(mesh, id)->door == PLACE_NONE && bounds_overlap(&bounds, &nav_poly(mesh, id)->bounds))
            cut_poly(&cutting, id);
    }
    drop_scraps(&cutting);

    uint32_t count = cutting.pieces.count;
    NavPatch patch = {*volume, arena_copy(arena, cutting.pieces.items, count, sizeof(NavPatchPiece)), count};
    free(cutting.pieces.items);
    free(cutting.island_areas_m2);
    return patch;
}

static const NavPatchPiece *draw_piece(const NavPatch *patch, Random *random)
{
    uint32_t low = 0;
    uint32_t high = patch->count - 1;
    double wanted_m2 = patch->pieces[high].area_so_far_m2 * (double)random_unit(random);
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (patch->pieces[middle].area_so_far_m2 <= wanted_m2)
            low = middle + 1;
        else
            high = middle;
    }
    return &patch->pieces[low];
}

/* A piece on a slope may run out of the top or bottom of the volume, so a draw can miss. */
NavPoint nav_patch_draw(const NavPatch *patch, const NavMesh *mesh, Random *random)
{
    NavPoint place;
    int tries = 0;
    do {
        const NavPatchPiece *piece = draw_piece(patch, random);
        Vec2 on_edge = vec2_lerp(piece->corners[1], piece->corners[2], random_unit(random));
        Vec2 point = vec2_lerp(piece->corners[0], on_edge, sqrtf(random_unit(random)));
        place = (NavPoint){vec3_at_height(point, nav_height(mesh, piece->poly, point)), piece->poly};
    } while (++tries < DRAW_TRIES && !meets_heights(&patch->volume, place.position.y, place.position.y));
    return place;
}
