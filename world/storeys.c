#include "world/storeys.h"

#include "world/nav/locate.h"

#define STAIRS_SHARE 0.2f /* of the area of the floors above and below */
#define OVERLAP_M 0.05f   /* neighbours touch, and that is not an overlap */
#define HEADROOM_M 0.25f  /* less than any agent's height */

enum { MAX_STOREYS = 256 };

typedef struct {
    PolyId id;
    float height_m;
} Floor;

static uint32_t *cell_of(const Storeys *storeys, const NavMesh *mesh, PolyId id)
{
    return &storeys->of_poly[storeys->first_of_tile[id >> mesh->index_bits] + (id & mesh->index_mask)];
}

uint32_t storeys_of_poly(const Storeys *storeys, const NavMesh *mesh, PolyId id)
{
    return *cell_of(storeys, mesh, id);
}

/* Whether one of a polygon's edges has all of the other polygon outside it, seen from above. */
static bool keeps_out(const NavMesh *mesh, const NavPoly *poly, const NavPoly *other)
{
    for (uint32_t i = 0; i < poly->edge_count; i++) {
        const NavEdge *edge = nav_edge(mesh, poly->first_edge + i);
        Vec2 along = vec3_ground(vec3_sub(edge->b, edge->a));
        float deepest = -INFINITY;
        for (uint32_t j = 0; j < other->edge_count; j++) {
            Vec3 corner = nav_edge(mesh, other->first_edge + j)->a;
            deepest = max_f32(deepest, vec2_cross(along, vec3_ground(vec3_sub(corner, edge->a))));
        }
        if (deepest < OVERLAP_M * vec2_length(along))
            return true;
    }
    return false;
}

static bool overlap(const NavMesh *mesh, PolyId one, PolyId other)
{
    const NavPoly *a = nav_poly(mesh, one);
    const NavPoly *b = nav_poly(mesh, other);
    return a->bounds.min.x < b->bounds.max.x && a->bounds.max.x > b->bounds.min.x &&
           a->bounds.min.z < b->bounds.max.z && a->bounds.max.z > b->bounds.min.z && !keeps_out(mesh, a, b) &&
           !keeps_out(mesh, b, a);
}

static int compare_floors(const void *one, const void *other)
{
    const Floor *a = one;
    const Floor *b = other;
    if (a->height_m != b->height_m)
        return a->height_m < b->height_m ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

/* Polygons stay within their grid square, so only those of one square can overlap. */
static void stack_square(Storeys *storeys, const NavMesh *mesh, uint32_t square)
{
    ARRAY_OF(Floor) floors = {0};
    for (uint32_t t = mesh->first_tile[square]; t < mesh->first_tile[square + 1]; t++) {
        for (uint32_t p = 0; p < mesh->tiles[t].source.polygon_count; p++) {
            const Bounds *bounds = &mesh->tiles[t].polys[p].bounds;
            ARRAY_PUSH(&floors, ((Floor){nav_id(mesh, t, p), (bounds->min.y + bounds->max.y) / 2.0f}));
        }
    }
    if (floors.count == 0)
        return;

    qsort(floors.items, floors.count, sizeof(Floor), compare_floors);
    for (const Floor *upper = floors.items; upper < floors.items + floors.count; upper++) {
        uint32_t storey = 0;
        for (const Floor *lower = floors.items; lower->height_m < upper->height_m - HEADROOM_M; lower++) {
            if (overlap(mesh, lower->id, upper->id))
                storey = max_u32(storey, storeys_of_poly(storeys, mesh, lower->id) + 1);
        }
        *cell_of(storeys, mesh, upper->id) = min_u32(storey, MAX_STOREYS - 1);
    }
    free(floors.items);
}

static bool is_level_with(const NavPoly *a, const NavPoly *b)
{
    return fabsf(a->bounds.min.y - b->bounds.min.y) < HEADROOM_M &&
           fabsf(a->bounds.max.y - b->bounds.max.y) < HEADROOM_M;
}

static bool is_flat(const NavPoly *poly)
{
    return poly->bounds.max.y - poly->bounds.min.y < HEADROOM_M;
}

/* Whether the polygon lies under one of a storey no higher than `highest`. */
static bool is_covered_within(const Storeys *storeys, const NavMesh *mesh, PolyId id, uint32_t highest)
{
    const DetourTile *tile = &nav_tile_of(mesh, id)->source;
    uint32_t square = (uint32_t)tile->row * mesh->layout.columns + (uint32_t)tile->column;
    for (uint32_t t = mesh->first_tile[square]; t < mesh->first_tile[square + 1]; t++) {
        for (uint32_t p = 0; p < mesh->tiles[t].source.polygon_count; p++) {
            PolyId other = nav_id(mesh, t, p);
            uint32_t storey = storeys_of_poly(storeys, mesh, other);
            if (storey > storeys_of_poly(storeys, mesh, id) && storey <= highest && overlap(mesh, id, other))
                return true;
        }
    }
    return false;
}

/*
 * Where an upper floor has only a wall or a void under it, it has so far been counted too low. So each storey, from
 * the top down, takes in the flat floor that continues it.
 */
static void join_flat_floors(Storeys *storeys, const NavMesh *mesh)
{
    PolyId *stack = memory_alloc(mesh->poly_count, sizeof(PolyId));
    for (uint32_t storey = storeys->count - 1; storey > 0; storey--) {
        uint32_t depth = 0;
        for (PolyId id = nav_next_poly(mesh, NAV_NONE); id != NAV_NONE; id = nav_next_poly(mesh, id)) {
            if (storeys_of_poly(storeys, mesh, id) == storey && is_flat(nav_poly(mesh, id)))
                stack[depth++] = id;
        }
        while (depth > 0) {
            const NavPoly *poly = nav_poly(mesh, stack[--depth]);
            for (uint32_t i = 0; i < poly->edge_count; i++) {
                PolyId next = nav_edge(mesh, poly->first_edge + i)->neighbour;
                if (next == NAV_NONE || storeys_of_poly(storeys, mesh, next) >= storey ||
                    !is_flat(nav_poly(mesh, next)) || !is_level_with(poly, nav_poly(mesh, next)) ||
                    is_covered_within(storeys, mesh, next, storey))
                    continue;
                *cell_of(storeys, mesh, next) = storey;
                stack[depth++] = next;
            }
        }
    }
    free(stack);
}

/* Stairs that pass over one floor and under the next would be a storey of their own. They go with the floor below. */
static void join_stairs(Storeys *storeys, const NavMesh *mesh)
{
    float *areas_m2 = memory_alloc(storeys->count, sizeof *areas_m2);
    uint32_t *numbers = memory_alloc(storeys->count, sizeof *numbers);
    for (PolyId id = nav_next_poly(mesh, NAV_NONE); id != NAV_NONE; id = nav_next_poly(mesh, id))
        areas_m2[storeys_of_poly(storeys, mesh, id)] += nav_poly_area_m2(mesh, id);
    for (uint32_t i = 1; i < storeys->count; i++) {
        bool is_stairs =
            i + 1 < storeys->count && areas_m2[i] < STAIRS_SHARE * min_f32(areas_m2[i - 1], areas_m2[i + 1]);
        numbers[i] = numbers[i - 1] + !is_stairs;
    }
    for (uint32_t i = 0; i < mesh->poly_count; i++)
        storeys->of_poly[i] = numbers[storeys->of_poly[i]];
    storeys->count = storeys->count > 0 ? numbers[storeys->count - 1] + 1 : 0;
    free(areas_m2);
    free(numbers);
}

void storeys_init(Storeys *storeys, const NavMesh *mesh)
{
    *storeys = (Storeys){
        .count = 1,
        .first_of_tile = memory_alloc(mesh->tile_count + 1, sizeof(uint32_t)),
        .of_poly = memory_alloc(mesh->poly_count, sizeof(uint32_t)),
    };
    for (uint32_t t = 0; t < mesh->tile_count; t++)
        storeys->first_of_tile[t + 1] = storeys->first_of_tile[t] + mesh->tiles[t].source.polygon_count;
    for (uint32_t square = 0; square < mesh->layout.columns * mesh->layout.rows; square++)
        stack_square(storeys, mesh, square);
    for (uint32_t i = 0; i < mesh->poly_count; i++)
        storeys->count = max_u32(storeys->count, storeys->of_poly[i] + 1);
    join_flat_floors(storeys, mesh);
    join_stairs(storeys, mesh);

    storeys->bounds = memory_alloc(storeys->count, sizeof(Bounds));
    for (uint32_t i = 0; i < storeys->count; i++)
        storeys->bounds[i] = bounds_empty();
    for (PolyId id = nav_next_poly(mesh, NAV_NONE); id != NAV_NONE; id = nav_next_poly(mesh, id)) {
        Bounds *bounds = &storeys->bounds[storeys_of_poly(storeys, mesh, id)];
        bounds_include(bounds, nav_poly(mesh, id)->bounds.min);
        bounds_include(bounds, nav_poly(mesh, id)->bounds.max);
    }
}

void storeys_release(Storeys *storeys)
{
    free(storeys->first_of_tile);
    free(storeys->of_poly);
    free(storeys->bounds);
    *storeys = (Storeys){0};
}

uint32_t storeys_of_point(const Storeys *storeys, const NavMesh *mesh, Vec3 point)
{
    NavPoint found;
    if (nav_locate(mesh, point, NAV_SNAP_REACH, &found))
        return storeys_of_poly(storeys, mesh, found.poly);

    uint32_t nearest = 0;
    float nearest_m = INFINITY;
    for (uint32_t i = 0; i < storeys->count; i++) {
        float apart_m = max_f32(max_f32(storeys->bounds[i].min.y - point.y, point.y - storeys->bounds[i].max.y), 0.0f);
        if (apart_m < nearest_m) {
            nearest = i;
            nearest_m = apart_m;
        }
    }
    return nearest;
}

uint32_t storeys_under_point(const Storeys *storeys, const NavMesh *mesh, Vec3 point)
{
    enum { DEEPEST_M = 20 };
    const Vec3 slice = {NAV_SNAP_REACH.x, 0.75f, NAV_SNAP_REACH.z};
    for (int depth_m = 0; depth_m < DEEPEST_M; depth_m++) {
        NavPoint found;
        if (nav_locate(mesh, (Vec3){point.x, point.y - (float)depth_m - 0.5f, point.z}, slice, &found))
            return storeys_of_poly(storeys, mesh, found.poly);
    }
    return storeys_of_point(storeys, mesh, point);
}
