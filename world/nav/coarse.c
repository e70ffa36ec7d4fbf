#include "world/nav/coarse.h"

/* Lengths from centre to centre are rough, so a way is kept unless it is longer than the best by both of these. */
#define SLACK_FACTOR 1.15f
#define SLACK_TILES 3.0f

void coarse_fit(CoarseSearch *coarse, const NavMesh *mesh)
{
    Heap *open = &coarse->open;
    open->keys = memory_grow(open->keys, &open->capacity, mesh->connectors.count + 1, sizeof(uint64_t));
    coarse->from_start_m =
        memory_grow(coarse->from_start_m, &coarse->capacity, 2 * mesh->regions.count + 1, sizeof(float));
    coarse->to_goal_m = coarse->from_start_m + mesh->regions.count;
}

void coarse_release(CoarseSearch *coarse)
{
    free(coarse->open.keys);
    free(coarse->from_start_m);
}

/* Dijkstra's algorithm, away from a region or towards it. */
static void measure(CoarseSearch *coarse, const NavMesh *mesh, const SearchRules *rules, uint32_t source, bool is_away)
{
    float *distances_m = is_away ? coarse->from_start_m : coarse->to_goal_m;
    for (uint32_t r = 0; r < mesh->regions.count; r++)
        distances_m[r] = INFINITY;
    distances_m[source] = 0.0f;
    heap_push(&coarse->open, heap_key(0.0f, source));

    while (coarse->open.count > 0) {
        uint64_t key = heap_pop(&coarse->open);
        uint32_t region = heap_key_item(key);
        if (key != heap_key(distances_m[region], region))
            continue;
        for (uint32_t c = mesh->first_connector.items[region]; c < mesh->first_connector.items[region + 1]; c++) {
            const NavConnector *connector = &mesh->connectors.items[c];
            uint16_t door = mesh->regions.items[connector->into].door;
            bool is_barred = rules->barred_doors && door != PLACE_NONE && rules->barred_doors[door];
            float distance_m = distances_m[region] + connector->cost_m;
            if (is_barred || !(is_away ? connector->can_leave : connector->can_enter) ||
                distance_m >= distances_m[connector->into])
                continue;
            distances_m[connector->into] = distance_m;
            heap_push(&coarse->open, heap_key(distance_m, connector->into));
        }
    }
}

static float dearest_metre(const NavMesh *mesh, const SearchRules *rules)
{
    float dearest = 1.0f;
    for (uint32_t type = 0; rules->extra_area_costs && type < mesh->places->area_types.count; type++)
        dearest = max_f32(dearest, 1.0f + rules->extra_area_costs[type]);
    return dearest;
}

bool coarse_search(CoarseSearch *coarse, const NavMesh *mesh, const SearchRules *rules, PolyId start, PolyId goal)
{
    measure(coarse, mesh, rules, nav_region(mesh, start), true);
    float best_m = coarse->from_start_m[nav_region(mesh, goal)];
    if (best_m == INFINITY)
        return false;
    measure(coarse, mesh, rules, nav_region(mesh, goal), false);
    coarse->to_goal_m[nav_region(mesh, start)] = best_m;

    /* Regions know nothing of area costs, and a way round dear ground may be as many times longer as that is dear. */
    coarse->longest_useful_m = best_m * SLACK_FACTOR * dearest_metre(mesh, rules) + SLACK_TILES * mesh->layout.tile_m;
    return true;
}
