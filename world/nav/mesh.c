#include "world/nav/mesh.h"

#include "world/nav/join.h"

/* A polygon whose surface varies by less than this needs no triangles to give its height. */
#define LEVEL_TOLERANCE_M 0.002f

static Vec3 vec3_from(const float xyz[3])
{
    return (Vec3){xyz[0], xyz[1], xyz[2]};
}

static void read_surface(NavTile *tile, uint32_t index, uint32_t triangle_count)
{
    NavPoly *poly = &tile->polys[index];
    poly->first_triangle = tile->triangles.count;
    for (uint32_t t = 0; t < triangle_count; t++) {
        float corners[3][3];
        detour_tile_triangle(&tile->source, index, t, corners);
        NavTriangle triangle;
        for (int i = 0; i < 3; i++) {
            triangle.corners[i] = vec3_from(corners[i]);
            bounds_include(&poly->bounds, triangle.corners[i]);
        }
        ARRAY_PUSH(&tile->triangles, triangle);
    }

    if (poly->bounds.max.y - poly->bounds.min.y < LEVEL_TOLERANCE_M)
        tile->triangles.count = poly->first_triangle;
    poly->triangle_count = tile->triangles.count - poly->first_triangle;
}

static bool read_tile(NavTile *tile, Bytes bytes, Problem *problem)
{
    tile->source.bytes = (Bytes){memory_copy(bytes.data, bytes.size, 1), bytes.size};
    if (!detour_tile_open(tile->source.bytes, &tile->source, problem))
        return false;

    tile->polys = memory_alloc(tile->source.polygon_count, sizeof(NavPoly));
    for (uint32_t p = 0; p < tile->source.polygon_count; p++) {
        DetourPolygon polygon;
        detour_tile_polygon(&tile->source, p, &polygon);
        tile->polys[p].bounds = bounds_empty();
        for (uint32_t i = 0; i < polygon.corner_count; i++) {
            Vec3 a = vec3_from(polygon.corners[i]);
            Vec3 b = vec3_from(polygon.corners[(i + 1) % polygon.corner_count]);
            bounds_include(&tile->polys[p].bounds, a);
            if (polygon.sides[i] != SIDE_NONE)
                ARRAY_PUSH(&tile->borders, ((NavBorder){p, polygon.sides[i], a, b}));
        }
        read_surface(tile, p, polygon.triangle_count);
    }
    return true;
}

static bool read_tiles(NavMesh *mesh, const Bytes *tiles, Problem *problem)
{
    const NavLayout *layout = &mesh->layout;
    uint32_t squares_filled = 0;
    for (uint32_t t = 0; t < mesh->tile_count; t++) {
        Problem cause;
        if (!read_tile(&mesh->tiles[t], tiles[t], &cause))
            return problem_set(problem, "navmesh tile %u is damaged: %s; bake the level again", t, cause.text);

        const DetourTile *source = &mesh->tiles[t].source;
        uint32_t square = (uint32_t)source->row * layout->columns + (uint32_t)source->column;
        bool is_inside = (uint32_t)source->column < layout->columns && (uint32_t)source->row < layout->rows;
        if (!is_inside || square + 1 < squares_filled)
            return problem_set(problem, "navmesh tile %u is out of place; bake the level again", t);
        while (squares_filled <= square)
            mesh->first_tile[squares_filled++] = t;
        mesh->poly_count += source->polygon_count;
    }
    while (squares_filled <= layout->columns * layout->rows)
        mesh->first_tile[squares_filled++] = mesh->tile_count;
    return true;
}

static NavPoly *editable_poly(NavMesh *mesh, PolyId id)
{
    return &mesh->tiles[id >> mesh->index_bits].polys[id & mesh->index_mask];
}

static NavIsland flood_island(NavMesh *mesh, PolyId seed, uint32_t number, PolyId *stack)
{
    NavIsland island = {.bounds = bounds_empty()};
    double area_m2 = 0.0;
    uint32_t depth = 0;
    editable_poly(mesh, seed)->island = number;
    stack[depth++] = seed;

    while (depth > 0) {
        PolyId id = stack[--depth];
        const NavPoly *poly = nav_poly(mesh, id);
        area_m2 += (double)nav_poly_area_m2(mesh, id);
        bounds_include(&island.bounds, poly->bounds.min);
        bounds_include(&island.bounds, poly->bounds.max);
        for (uint32_t i = 0; i < poly->edge_count; i++) {
            PolyId neighbour = nav_edge(mesh, poly->first_edge + i)->neighbour;
            if (neighbour == NAV_NONE || nav_poly(mesh, neighbour)->island != NAV_NONE)
                continue;
            editable_poly(mesh, neighbour)->island = number;
            stack[depth++] = neighbour;
        }
    }
    island.area_m2 = (float)area_m2;
    return island;
}

static void find_islands(NavMesh *mesh)
{
    for (PolyId id = nav_next_poly(mesh, NAV_NONE); id != NAV_NONE; id = nav_next_poly(mesh, id))
        editable_poly(mesh, id)->island = NAV_NONE;

    PolyId *stack = memory_alloc(mesh->poly_count, sizeof(PolyId));
    mesh->bounds = bounds_empty();
    for (PolyId id = nav_next_poly(mesh, NAV_NONE); id != NAV_NONE; id = nav_next_poly(mesh, id)) {
        if (nav_poly(mesh, id)->island != NAV_NONE)
            continue;
        NavIsland island = flood_island(mesh, id, mesh->islands.count, stack);
        ARRAY_PUSH(&mesh->islands, island);
        bounds_include(&mesh->bounds, island.bounds.min);
        bounds_include(&mesh->bounds, island.bounds.max);
        if (island.area_m2 > mesh->islands.items[mesh->largest_island].area_m2)
            mesh->largest_island = mesh->islands.count - 1;
    }
    free(stack);
}

NavMesh *nav_mesh_create(const NavLayout *layout, const Bytes *tiles, uint32_t tile_count, Problem *problem)
{
    NavMesh *mesh = memory_alloc(1, sizeof *mesh);
    mesh->layout = *layout;
    mesh->tile_count = tile_count;
    mesh->tiles = memory_alloc(tile_count, sizeof(NavTile));
    mesh->first_tile = memory_alloc((size_t)layout->columns * layout->rows + 1, sizeof(uint32_t));

    /* The highest tile number stays unused, so that no id equals NAV_NONE. */
    mesh->index_bits = (uint32_t)__builtin_clz(tile_count | 1);
    mesh->index_mask = (1u << mesh->index_bits) - 1;

    if (!read_tiles(mesh, tiles, problem) || !nav_join_tiles(mesh, problem)) {
        nav_mesh_destroy(mesh);
        return NULL;
    }
    find_islands(mesh);
    return mesh;
}

void nav_mesh_destroy(NavMesh *mesh)
{
    if (!mesh)
        return;
    for (uint32_t t = 0; t < mesh->tile_count; t++) {
        NavTile *tile = &mesh->tiles[t];
        free(tile->polys);
        free(tile->edges.items);
        free(tile->triangles.items);
        free(tile->borders.items);
        free((void *)tile->source.bytes.data);
    }
    free(mesh->tiles);
    free(mesh->first_tile);
    free(mesh->islands.items);
    free(mesh);
}

PolyId nav_next_poly(const NavMesh *mesh, PolyId id)
{
    uint32_t tile = id == NAV_NONE ? 0 : id >> mesh->index_bits;
    uint32_t index = id == NAV_NONE ? 0 : (id & mesh->index_mask) + 1;
    for (; tile < mesh->tile_count; tile++) {
        if (index < mesh->tiles[tile].source.polygon_count)
            return nav_id(mesh, tile, index);
        index = 0;
    }
    return NAV_NONE;
}

float nav_poly_area_m2(const NavMesh *mesh, PolyId id)
{
    const NavPoly *poly = nav_poly(mesh, id);
    const NavEdge *edges = nav_edge(mesh, poly->first_edge);
    Vec2 pivot = vec3_ground(edges[0].a);
    float doubled = 0.0f;
    for (uint32_t i = 1; i < poly->edge_count; i++)
        doubled += vec2_cross(vec2_sub(vec3_ground(edges[i].a), pivot), vec2_sub(vec3_ground(edges[i].b), pivot));
    return max_f32(doubled / 2.0f, 0.0f);
}

float nav_height(const NavMesh *mesh, PolyId id, Vec2 point)
{
    const NavPoly *poly = nav_poly(mesh, id);
    float height = poly->bounds.min.y;
    float best_weight = -INFINITY;

    /* Rounding can leave a point in no triangle, so take the one that it is least outside. */
    for (uint32_t t = 0; t < poly->triangle_count && best_weight < 0.0f; t++) {
        const Vec3 *corners = nav_tile_of(mesh, id)->triangles.items[poly->first_triangle + t].corners;
        Vec2 to_second = vec3_ground(vec3_sub(corners[1], corners[0]));
        Vec2 to_third = vec3_ground(vec3_sub(corners[2], corners[0]));
        Vec2 to_point = vec2_sub(point, vec3_ground(corners[0]));
        float doubled_area = vec2_cross(to_second, to_third);
        if (fabsf(doubled_area) < 1e-6f)
            continue;

        float second = vec2_cross(to_point, to_third) / doubled_area;
        float third = vec2_cross(to_second, to_point) / doubled_area;
        float least_weight = min_f32(min_f32(second, third), 1.0f - second - third);
        if (least_weight > best_weight) {
            best_weight = least_weight;
            height = corners[0].y + second * (corners[1].y - corners[0].y) + third * (corners[2].y - corners[0].y);
        }
    }
    return clamp_f32(height, poly->bounds.min.y, poly->bounds.max.y);
}
