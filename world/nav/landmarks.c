/*
 * Landmarks (Goldberg and Harrelson, "Computing the Shortest Path: A* Search Meets Graph Theory", 2005).
 *
 * Distances are taken with every door open, every link two-way, no obstacles and all ground at its cheapest. Each of
 * those can only make a real route dearer, so the bounds hold whatever happens in the world. Islands never meet, so
 * each has landmarks of its own in the same columns; a new one goes far from those so far and, above all, far out on
 * the rim, since a landmark helps most when it lies behind the start or beyond the goal.
 */
#include "world/core/heap.h"
#include "world/nav/build.h"
#include "world/nav/locate.h"

#define SAME_POINT_M 0.02f

typedef struct {
    const NavMesh *mesh;
    EdgeId *edges;      /* by portal: one of its edges, or NAV_NONE */
    float *distances_m; /* by portal: from this round's landmarks */
    Heap open;
} Survey;

static void reach(Survey *survey, uint32_t portal, float distance_m)
{
    if (distance_m >= survey->distances_m[portal])
        return;
    survey->distances_m[portal] = distance_m;
    Heap *open = &survey->open;
    open->keys = memory_grow(open->keys, &open->capacity, open->count + 1, sizeof(uint64_t));
    heap_push(open, heap_key(distance_m, portal));
}

static void reach_across(Survey *survey, PolyId id, Vec3 from, float distance_m)
{
    const NavMesh *mesh = survey->mesh;
    const NavPoly *poly = nav_poly(mesh, id);
    for (EdgeId e = nav_next_way(mesh, poly, NAV_NONE); e != NAV_NONE; e = nav_next_way(mesh, poly, e))
        reach(survey, nav_edge(mesh, e)->portal, distance_m + vec3_distance(from, nav_portal_point(mesh, e)));
}

/* Across the polygon that a way leads into. */
static void reach_beyond(Survey *survey, WayId way, float distance_m)
{
    const NavMesh *mesh = survey->mesh;
    Vec3 from = mesh->portals[way / 2].point;
    if (nav_way_traits(mesh, way) & WAY_TO_LINKS) {
        reach_across(survey, nav_edge(mesh, nav_way_edge(mesh, way))->neighbour, from, distance_m);
        return;
    }
    for (WayId on = nav_way_beside(mesh, way ^ 1); on != (way ^ 1); on = nav_way_beside(mesh, on))
        reach(survey, on / 2, distance_m + vec3_distance(from, mesh->portals[on / 2].point));
}

static void reach_around(Survey *survey, uint32_t portal, float distance_m)
{
    const NavMesh *mesh = survey->mesh;
    if (nav_way_traits(mesh, 2 * portal) & WAY_BY_LINK) {
        const NavLink *link = nav_link(mesh, nav_way_edge(mesh, 2 * portal));
        const NavEdge *back = nav_edge(mesh, link->edge.twin);
        reach_across(survey, back->neighbour, link->edge.a, distance_m);
        reach(survey, back->portal, distance_m + link->cost_m);
    } else {
        reach_beyond(survey, 2 * portal, distance_m);
        reach_beyond(survey, 2 * portal + 1, distance_m);
    }
}

/* Dijkstra's algorithm, from one portal of each island at once. */
static void measure_from(Survey *survey, const uint32_t *sources)
{
    const NavMesh *mesh = survey->mesh;
    for (uint32_t portal = 0; portal < mesh->portal_count; portal++)
        survey->distances_m[portal] = INFINITY;
    for (uint32_t island = 0; island < mesh->islands.count; island++) {
        if (sources[island] != NAV_NONE)
            reach(survey, sources[island], 0.0f);
    }

    while (survey->open.count > 0) {
        uint64_t key = heap_pop(&survey->open);
        float distance_m = survey->distances_m[heap_key_item(key)];
        if (key != heap_key(distance_m, heap_key_item(key)))
            continue;

        reach_around(survey, heap_key_item(key), distance_m);
    }
}

/* For each island, the portal with the largest value. Returns the largest of all. */
static float choose_farthest(const Survey *survey, const float *values, uint32_t *sources)
{
    const NavMesh *mesh = survey->mesh;
    float largest = 0.0f;
    for (uint32_t island = 0; island < mesh->islands.count; island++)
        sources[island] = NAV_NONE;
    for (uint32_t portal = 0; portal < mesh->portal_count; portal++) {
        if (survey->edges[portal] == NAV_NONE)
            continue;
        uint32_t *source = &sources[nav_island(mesh, nav_edge(mesh, survey->edges[portal])->neighbour)];
        if (*source == NAV_NONE || values[portal] > values[*source])
            *source = portal;
        largest = max_f32(largest, values[portal]);
    }
    return largest;
}

static uint16_t to_units(const NavMesh *mesh, float distance_m)
{
    return (uint16_t)min_f32(distance_m / mesh->landmark_unit_m + 0.5f, (float)UINT16_MAX);
}

void nav_survey_landmarks(NavMesh *mesh)
{
    uint32_t count = mesh->portal_count;
    Survey survey = {mesh, memory_alloc(count, sizeof(EdgeId)), memory_alloc(count, sizeof(float))};
    float *nearest_m = memory_alloc(count, sizeof(float));
    float *farthest_m = memory_alloc(count, sizeof(float));
    uint32_t *sources = memory_alloc(mesh->islands.count, sizeof *sources);

    memset(survey.edges, 0xFF, count * sizeof(EdgeId));
    for (PolyId id = nav_next_poly(mesh, NAV_NONE); id != NAV_NONE; id = nav_next_poly(mesh, id)) {
        const NavPoly *poly = nav_poly(mesh, id);
        for (EdgeId e = nav_next_way(mesh, poly, NAV_NONE); e != NAV_NONE; e = nav_next_way(mesh, poly, e))
            survey.edges[nav_edge(mesh, e)->portal] = e;
    }

    /* No two portals are more than twice as far apart as the farthest is from any one. */
    choose_farthest(&survey, nearest_m, sources);
    measure_from(&survey, sources);
    float radius_m = choose_farthest(&survey, survey.distances_m, sources);
    mesh->landmark_unit_m = max_f32(2.1f * radius_m / UINT16_MAX, 0.01f);

    for (int landmark = 0; landmark < NAV_LANDMARKS; landmark++) {
        measure_from(&survey, sources);
        for (uint32_t portal = 0; portal < count; portal++) {
            float distance_m = survey.distances_m[portal];
            mesh->bearings[portal].to[landmark] = to_units(mesh, distance_m);
            nearest_m[portal] = landmark == 0 ? distance_m : min_f32(nearest_m[portal], distance_m);
            farthest_m[portal] = max_f32(farthest_m[portal], distance_m);
            survey.distances_m[portal] = nearest_m[portal] * square(square(farthest_m[portal] / 1000.0f));
        }
        choose_farthest(&survey, survey.distances_m, sources);
    }
    free(survey.edges);
    free(survey.distances_m);
    free(survey.open.keys);
    free(nearest_m);
    free(farthest_m);
    free(sources);
}

NavBearings nav_bearings_at(const NavMesh *mesh, NavPoint point)
{
    NavBearings bearings;
    memset(&bearings, 0xFF, sizeof bearings);
    const NavPoly *poly = nav_poly(mesh, point.poly);
    for (EdgeId e = nav_next_way(mesh, poly, NAV_NONE); e != NAV_NONE; e = nav_next_way(mesh, poly, e)) {
        assert(mesh->bearings);
        const NavBearings *known = &mesh->bearings[nav_edge(mesh, e)->portal];
        uint32_t apart = to_units(mesh, vec3_distance(point.position, nav_portal_point(mesh, e)));
        for (int i = 0; i < NAV_LANDMARKS; i++)
            bearings.to[i] = (uint16_t)min_u32(bearings.to[i], known->to[i] + apart);
    }
    return bearings;
}

/* The base's own bearings for a portal that it has too, in the same tile. NULL if it has none there. */
static const NavBearings *bearings_of_same_portal(const NavMesh *base, EdgeId id, Vec3 point)
{
    const NavTile *tile = nav_tile_of(base, id);
    for (const NavEdge *edge = tile->edges.items; edge < tile->edges.items + tile->edges.count; edge++) {
        if (edge->neighbour != NAV_NONE && vec3_distance_sq(nav_edge_middle(edge), point) < square(SAME_POINT_M))
            return &base->bearings[edge->portal];
    }
    return NULL;
}

/* So a mesh whose tiles are put back is exactly as it was. */
static void borrow(NavMesh *mesh, const NavMesh *base, EdgeId id)
{
    Vec3 point = nav_portal_point(mesh, id);
    const NavBearings *same = bearings_of_same_portal(base, id, point);
    NavPoint place;
    NavBearings *bearings = &mesh->bearings[nav_edge(mesh, id)->portal];
    if (same)
        *bearings = *same;
    else if (nav_locate(base, point, NAV_SNAP_REACH, &place) || nav_locate(base, point, NAV_ANY_REACH, &place))
        *bearings = nav_bearings_at(base, place);
}

/* A portal with a side in a changed tile is measured from the side with the lower id, whichever tile that is in. Links
 * keep theirs. */
void nav_borrow_bearings(NavMesh *mesh, const NavMesh *base, const uint8_t *fates)
{
    for (uint32_t t = 0; t < mesh->tile_count; t++) {
        for (uint32_t i = 0; fates[t] != TILE_UNCHANGED && i < mesh->tiles[t].edges.count; i++) {
            EdgeId twin = mesh->tiles[t].edges.items[i].twin;
            if (twin != NAV_NONE && (nav_id(mesh, t, i) < twin || fates[twin >> mesh->index_bits] == TILE_UNCHANGED))
                borrow(mesh, base, min_u32(nav_id(mesh, t, i), twin));
        }
    }
}
