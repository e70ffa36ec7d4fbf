/*
 * Regions are found tile by tile. Only the small graph over them is made for the whole mesh, so replacing a tile
 * costs little however large the level is.
 */
#include "world/nav/build.h"

#define STOREY_M 3.0f
#define NO_REGION UINT16_MAX

static Vec3 centre_of(const Bounds *bounds)
{
    return vec3_lerp(bounds->min, bounds->max, 0.5f);
}

static float storey_of(const NavPoly *poly)
{
    return floorf(centre_of(&poly->bounds).y / STOREY_M + 0.5f);
}

static void flood_region(NavMesh *mesh, uint32_t tile_number, PolyId seed, PolyId *stack)
{
    NavTile *tile = &mesh->tiles[tile_number];
    const NavPoly *first = nav_poly(mesh, seed);
    NavRegion region = {.bounds = bounds_empty(), .door = first->door};
    uint32_t depth = 0;
    nav_editable_poly(mesh, seed)->region = (uint16_t)tile->regions.count;
    stack[depth++] = seed;

    while (depth > 0) {
        PolyId id = stack[--depth];
        const NavPoly *poly = nav_poly(mesh, id);
        region.area_m2 += nav_poly_area_m2(mesh, id);
        bounds_include(&region.bounds, poly->bounds.min);
        bounds_include(&region.bounds, poly->bounds.max);
        for (EdgeId e = poly->first_edge; e < poly->first_edge + poly->edge_count; e++) {
            PolyId neighbour = nav_edge(mesh, e)->neighbour;
            if (neighbour >> mesh->index_bits != tile_number)
                continue;
            NavPoly *other = nav_editable_poly(mesh, neighbour);
            if (other->region == NO_REGION && other->door == first->door && storey_of(other) == storey_of(first)) {
                other->region = first->region;
                stack[depth++] = neighbour;
            }
        }
    }
    region.centre = centre_of(&region.bounds);
    ARRAY_PUSH(&tile->regions, region);
}

static void find_tile_regions(NavMesh *mesh, uint32_t tile_number)
{
    NavTile *tile = &mesh->tiles[tile_number];
    uint32_t count = tile->source.polygon_count;
    for (uint32_t p = 0; p < count; p++)
        tile->polys[p].region = NO_REGION;
    PolyId *stack = memory_alloc(count, sizeof *stack);
    for (uint32_t p = 0; p < count; p++) {
        if (tile->polys[p].region == NO_REGION)
            flood_region(mesh, tile_number, nav_id(mesh, tile_number, p), stack);
    }
    free(stack);
}

static bool has_exit(const NavMesh *mesh, const NavTile *tile, NavExit exit)
{
    for (uint32_t i = tile->exits.count; i-- > 0;) {
        const NavExit *known = &tile->exits.items[i];
        if (known->region == exit.region && nav_region(mesh, known->into) == nav_region(mesh, exit.into))
            return true;
    }
    return false;
}

static void find_tile_exits(NavMesh *mesh, NavTile *tile)
{
    tile->exits.count = 0;
    for (uint32_t p = 0; p < tile->source.polygon_count; p++) {
        const NavPoly *poly = &tile->polys[p];
        for (EdgeId e = poly->first_edge; e < poly->first_edge + poly->edge_count; e++) {
            NavExit exit = {poly->region, nav_edge(mesh, e)->neighbour};
            if (exit.into != NAV_NONE && nav_region(mesh, exit.into) != tile->first_region + exit.region &&
                !has_exit(mesh, tile, exit))
                ARRAY_PUSH(&tile->exits, exit);
        }
    }
}

/* In the first pass this only counts; in the second it fills each region's run from the end. */
static void add_connector(NavMesh *mesh, uint32_t from, NavConnector connector, bool is_counting)
{
    if (is_counting)
        mesh->first_connector.items[from]++;
    else
        mesh->connectors.items[--mesh->first_connector.items[from]] = connector;
}

static void add_connectors(NavMesh *mesh, bool is_counting)
{
    const NavRegion *regions = mesh->regions.items;
    for (const NavTile *tile = mesh->tiles; tile < mesh->tiles + mesh->tile_count; tile++) {
        for (uint32_t i = 0; i < tile->exits.count; i++) {
            uint32_t from = tile->first_region + tile->exits.items[i].region;
            uint32_t into = nav_region(mesh, tile->exits.items[i].into);
            float cost_m = vec3_distance(regions[from].centre, regions[into].centre);
            add_connector(mesh, from, (NavConnector){into, cost_m, true, true}, is_counting);
        }
    }
    for (uint32_t i = 0; i < mesh->link_count; i++) {
        const NavLink *link = &mesh->links[i];
        const NavLink *back = &mesh->links[i ^ 1];
        if (link->edge.neighbour == NAV_NONE)
            continue;
        uint32_t from = nav_region(mesh, back->edge.neighbour);
        uint32_t into = nav_region(mesh, link->edge.neighbour);
        float cost_m = vec3_distance(regions[from].centre, link->edge.a) + link->cost_m +
                       vec3_distance(link->edge.b, regions[into].centre);
        add_connector(mesh, from, (NavConnector){into, cost_m, !link->is_wrong_way, !back->is_wrong_way}, is_counting);
    }
}

static void connect_regions(NavMesh *mesh)
{
    mesh->first_connector.count = 0;
    for (uint32_t r = 0; r <= mesh->regions.count; r++)
        ARRAY_PUSH(&mesh->first_connector, 0);
    add_connectors(mesh, true);

    uint32_t *first = mesh->first_connector.items;
    for (uint32_t r = 1; r <= mesh->regions.count; r++)
        first[r] += first[r - 1];
    mesh->connectors.count = first[mesh->regions.count];
    mesh->connectors.items =
        memory_grow(mesh->connectors.items, &mesh->connectors.capacity, mesh->connectors.count, sizeof(NavConnector));
    add_connectors(mesh, false);
}

static NavIsland flood_island(NavMesh *mesh, uint32_t seed, uint32_t *stack)
{
    NavRegion *regions = mesh->regions.items;
    NavIsland island = {.bounds = bounds_empty()};
    double area_m2 = 0.0;
    uint32_t depth = 0;
    regions[seed].island = mesh->islands.count;
    stack[depth++] = seed;

    while (depth > 0) {
        uint32_t r = stack[--depth];
        area_m2 += (double)regions[r].area_m2;
        bounds_include(&island.bounds, regions[r].bounds.min);
        bounds_include(&island.bounds, regions[r].bounds.max);
        for (uint32_t c = mesh->first_connector.items[r]; c < mesh->first_connector.items[r + 1]; c++) {
            uint32_t into = mesh->connectors.items[c].into;
            if (regions[into].island == NAV_NONE) {
                regions[into].island = mesh->islands.count;
                stack[depth++] = into;
            }
        }
    }
    island.area_m2 = (float)area_m2;
    return island;
}

static void find_islands(NavMesh *mesh)
{
    for (uint32_t r = 0; r < mesh->regions.count; r++)
        mesh->regions.items[r].island = NAV_NONE;
    mesh->islands.count = 0;
    mesh->largest_island = 0;
    mesh->bounds = bounds_empty();

    uint32_t *stack = memory_alloc(mesh->regions.count, sizeof *stack);
    for (uint32_t r = 0; r < mesh->regions.count; r++) {
        if (mesh->regions.items[r].island != NAV_NONE)
            continue;
        NavIsland island = flood_island(mesh, r, stack);
        ARRAY_PUSH(&mesh->islands, island);
        bounds_include(&mesh->bounds, island.bounds.min);
        bounds_include(&mesh->bounds, island.bounds.max);
        if (island.area_m2 > mesh->islands.items[mesh->largest_island].area_m2)
            mesh->largest_island = mesh->islands.count - 1;
    }
    free(stack);
}

void nav_find_regions(NavMesh *mesh, const uint8_t *fates)
{
    mesh->regions.count = 0;
    for (uint32_t t = 0; t < mesh->tile_count; t++) {
        NavTile *tile = &mesh->tiles[t];
        if (fates[t] == TILE_NEW_POLYS)
            find_tile_regions(mesh, t);
        tile->first_region = mesh->regions.count;
        for (uint32_t r = 0; r < tile->regions.count; r++)
            ARRAY_PUSH(&mesh->regions, tile->regions.items[r]);
    }
    for (uint32_t t = 0; t < mesh->tile_count; t++) {
        if (fates[t] != TILE_UNCHANGED)
            find_tile_exits(mesh, &mesh->tiles[t]);
    }
    connect_regions(mesh);
    find_islands(mesh);
}
