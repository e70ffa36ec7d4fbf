#include "world/nav/locate.h"

#include "world/core/angle.h"

enum { RING_SIZES = 6, TRIES_PER_RING = 12 };

bool nav_poly_contains(const NavMesh *mesh, PolyId id, Vec2 point)
{
    const NavPoly *poly = nav_poly(mesh, id);
    const NavEdge *edges = nav_edge(mesh, poly->first_edge);
    float least = INFINITY;
    for (uint32_t i = 0; i < poly->edge_count; i++) {
        Vec2 a = vec3_ground(edges[i].a);
        least = min_f32(least, vec2_cross(vec2_sub(vec3_ground(edges[i].b), a), vec2_sub(point, a)));
    }
    return least >= 0.0f;
}

NavPoint nav_nearest_on_poly(const NavMesh *mesh, PolyId id, Vec2 point)
{
    Vec2 nearest = point;
    if (!nav_poly_contains(mesh, id, point)) {
        const NavPoly *poly = nav_poly(mesh, id);
        const NavEdge *edges = nav_edge(mesh, poly->first_edge);
        float best = INFINITY;
        for (uint32_t i = 0; i < poly->edge_count; i++) {
            Vec2 on_edge = segment_nearest(vec3_ground(edges[i].a), vec3_ground(edges[i].b), point);
            if (vec2_distance_sq(on_edge, point) < best) {
                best = vec2_distance_sq(on_edge, point);
                nearest = on_edge;
            }
        }
    }
    return (NavPoint){vec3_at_height(nearest, nav_height(mesh, id, nearest)), id};
}

typedef void (*PolyVisitor)(void *context, const NavMesh *mesh, PolyId id);

static uint32_t square_along(float offset_m, float tile_m, uint32_t count)
{
    return (uint32_t)clamp_f32(offset_m / tile_m, 0.0f, (float)(count - 1));
}

/* Visits, in id order, the polygons whose bounds touch the box. */
static void visit_polys_in(const NavMesh *mesh, const Bounds *box, PolyVisitor visit, void *context)
{
    const NavLayout *layout = &mesh->layout;
    uint32_t min_column = square_along(box->min.x - layout->origin.x, layout->tile_m, layout->columns);
    uint32_t max_column = square_along(box->max.x - layout->origin.x, layout->tile_m, layout->columns);
    uint32_t min_row = square_along(box->min.z - layout->origin.z, layout->tile_m, layout->rows);
    uint32_t max_row = square_along(box->max.z - layout->origin.z, layout->tile_m, layout->rows);

    for (uint32_t row = min_row; row <= max_row; row++) {
        const uint32_t *first_tile = &mesh->first_tile[(size_t)row * layout->columns];
        for (uint32_t t = first_tile[min_column]; t < first_tile[max_column + 1]; t++) {
            for (uint32_t p = 0; p < mesh->tiles[t].source.polygon_count; p++) {
                if (bounds_overlap(box, &mesh->tiles[t].polys[p].bounds))
                    visit(context, mesh, nav_id(mesh, t, p));
            }
        }
    }
}

typedef struct {
    Vec3 point;
    Bounds box;
    const uint8_t *shut;
    NavPoint nearest;
    float distance_sq;
} Nearest;

static void consider_nearest(void *context, const NavMesh *mesh, PolyId id)
{
    Nearest *search = context;
    if (nav_is_behind(mesh, id, search->shut))
        return;
    NavPoint candidate = nav_nearest_on_poly(mesh, id, vec3_ground(search->point));
    float distance_sq = vec3_distance_sq(candidate.position, search->point);
    bool is_in_reach = bounds_overlap(&search->box, &(Bounds){candidate.position, candidate.position});
    if (is_in_reach && distance_sq < search->distance_sq) {
        search->distance_sq = distance_sq;
        search->nearest = candidate;
    }
}

bool nav_locate(const NavMesh *mesh, Vec3 point, Vec3 reach, NavPoint *out)
{
    return nav_locate_clear_of(mesh, point, reach, NULL, out);
}

bool nav_locate_clear_of(const NavMesh *mesh, Vec3 point, Vec3 reach, const uint8_t *shut, NavPoint *out)
{
    Nearest search = {.point = point, .box = bounds_around(point, reach), .shut = shut, .distance_sq = INFINITY};
    visit_polys_in(mesh, &search.box, consider_nearest, &search);
    if (search.distance_sq == INFINITY)
        return false;
    *out = search.nearest;
    return true;
}

/* Picks evenly among the floors of one island that lie over a point. */
typedef struct {
    Vec2 point;
    uint32_t island;
    const NavAccess *access;
    Random *random;
    uint32_t floors;
    PolyId chosen;
} FloorChoice;

static void consider_floor(void *context, const NavMesh *mesh, PolyId id)
{
    FloorChoice *choice = context;
    if (nav_island(mesh, id) != choice->island || nav_poly(mesh, id)->door != PLACE_NONE ||
        !nav_poly_contains(mesh, id, choice->point) || (choice->access && !nav_access_may_reach(choice->access, id)))
        return;
    if (random_below(choice->random, ++choice->floors) == 0)
        choice->chosen = id;
}

bool nav_random_around(const NavMesh *mesh, const NavAccess *access, NavPoint from, float min_m, float max_m,
                       Random *random, NavPoint *out)
{
    uint32_t island = nav_island(mesh, from.poly);
    const Bounds *bounds = &mesh->islands.items[island].bounds;
    max_m = min_f32(max_m, vec2_distance(vec3_ground(bounds->min), vec3_ground(bounds->max)));
    min_m = min_m < max_m ? min_m : max_m / 2.0f;

    for (int ring = 0; ring < RING_SIZES; ring++) {
        for (int i = 0; i < TRIES_PER_RING; i++) {
            Vec2 direction = yaw_direction(random_between(random, -PI, PI));
            Vec2 point =
                vec2_add(vec3_ground(from.position), vec2_scale(direction, random_between(random, min_m, max_m)));
            FloorChoice choice = {.point = point, .island = island, .access = access, .random = random};
            Bounds column = {vec3_at_height(point, bounds->min.y), vec3_at_height(point, bounds->max.y)};
            visit_polys_in(mesh, &column, consider_floor, &choice);
            if (choice.floors > 0) {
                *out = nav_nearest_on_poly(mesh, choice.chosen, point);
                return true;
            }
        }
        /* Draw the ring in, and give up the least distance only once there is little room left above it. */
        max_m /= 2.0f;
        min_m = min_f32(min_m, max_m * 0.75f);
    }
    return false;
}

void nav_sampler_init(NavSampler *sampler, const NavMesh *mesh, uint32_t island)
{
    *sampler = (NavSampler){0};
    double total_m2 = 0.0;
    for (PolyId id = nav_next_poly(mesh, NAV_NONE); id != NAV_NONE; id = nav_next_poly(mesh, id)) {
        if (nav_island(mesh, id) != island || nav_poly(mesh, id)->door != PLACE_NONE)
            continue;
        total_m2 += (double)nav_poly_area_m2(mesh, id);
        ARRAY_PUSH(&sampler->polys, id);
        ARRAY_PUSH(&sampler->area_so_far_m2, total_m2);
    }
}

void nav_sampler_release(NavSampler *sampler)
{
    free(sampler->polys.items);
    free(sampler->area_so_far_m2.items);
}

static Vec2 random_in_poly(const NavMesh *mesh, PolyId id, Random *random)
{
    const NavPoly *poly = nav_poly(mesh, id);
    const NavEdge *edges = nav_edge(mesh, poly->first_edge);
    Vec2 pivot = vec3_ground(edges[0].a);

    float doubled_area_left = 2.0f * nav_poly_area_m2(mesh, id) * random_unit(random);
    const NavEdge *edge = &edges[1];
    for (; edge < &edges[poly->edge_count - 2]; edge++) {
        doubled_area_left -= vec2_cross(vec2_sub(vec3_ground(edge->a), pivot), vec2_sub(vec3_ground(edge->b), pivot));
        if (doubled_area_left < 0.0f)
            break;
    }
    Vec2 on_edge = vec2_lerp(vec3_ground(edge->a), vec3_ground(edge->b), random_unit(random));
    return vec2_lerp(pivot, on_edge, sqrtf(random_unit(random)));
}

NavPoint nav_sampler_draw(const NavSampler *sampler, const NavMesh *mesh, Random *random)
{
    const double *so_far = sampler->area_so_far_m2.items;
    uint32_t low = 0;
    uint32_t high = sampler->polys.count - 1;
    double wanted = so_far[high] * (double)random_unit(random);
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (so_far[middle] <= wanted)
            low = middle + 1;
        else
            high = middle;
    }
    PolyId id = sampler->polys.items[low];
    return nav_nearest_on_poly(mesh, id, random_in_poly(mesh, id, random));
}
