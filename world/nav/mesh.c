#include "world/nav/mesh.h"

#include "world/nav/build.h"

#include <string.h>

static bool read_tiles(NavMesh *mesh, const Bytes *tiles, Problem *problem)
{
    const NavLayout *layout = &mesh->layout;
    uint32_t squares_filled = 0;
    for (uint32_t t = 0; t < mesh->tile_count; t++) {
        Problem cause;
        if (!nav_tile_read(&mesh->tiles[t], tiles[t], mesh->places, &cause))
            return problem_set(problem, "navmesh tile %u is damaged: %s; bake the level again", t, cause.text);

        const DetourTile *source = &mesh->tiles[t].source;
        uint32_t square = (uint32_t)source->row * layout->columns + (uint32_t)source->column;
        bool is_inside = (uint32_t)source->column < layout->columns && (uint32_t)source->row < layout->rows;
        if (!is_inside || square + 1 < squares_filled)
            return problem_set(problem, "navmesh tile %u is out of place; bake the level again", t);
        while (squares_filled <= square)
            mesh->first_tile[squares_filled++] = t;
    }
    while (squares_filled <= layout->columns * layout->rows)
        mesh->first_tile[squares_filled++] = mesh->tile_count;
    return true;
}

/* Makes again all that depends on the tiles whose fate is not TILE_UNCHANGED, but for their bearings. */
static bool connect_tiles(NavMesh *mesh, const NavMesh *base, const uint8_t *fates, Problem *problem)
{
    if (!nav_join_tiles(mesh, fates, problem))
        return false;
    mesh->poly_count = 0;
    for (uint32_t t = 0; t < mesh->tile_count; t++)
        mesh->poly_count += mesh->tiles[t].source.polygon_count;
    nav_attach_links(mesh, base);
    nav_thread_ways(mesh, fates);
    nav_find_regions(mesh, fates);
    return true;
}

static NavMesh *assemble(const NavMesh *base, const NavLayout *layout, const Bytes *tiles, uint32_t tile_count,
                         const Places *places, Problem *problem)
{
    NavMesh *mesh = memory_alloc(1, sizeof *mesh);
    mesh->layout = *layout;
    mesh->places = places;
    mesh->tile_count = tile_count;
    mesh->tiles = memory_alloc(tile_count, sizeof(NavTile));
    mesh->first_tile = memory_alloc((size_t)layout->columns * layout->rows + 1, sizeof(uint32_t));

    /* The number after the last tile's is for links, and no id comes to NAV_NONE. */
    mesh->index_bits = (uint32_t)__builtin_clz(tile_count + 1);
    mesh->index_mask = (1u << mesh->index_bits) - 1;
    mesh->first_link_id = nav_id(mesh, tile_count, 0);
    nav_create_links(mesh);

    uint8_t *fates = memory_alloc(tile_count, 1);
    memset(fates, TILE_NEW_POLYS, tile_count);
    bool is_whole = read_tiles(mesh, tiles, problem) && connect_tiles(mesh, base, fates, problem);
    free(fates);
    if (is_whole)
        return mesh;
    nav_mesh_destroy(mesh);
    return NULL;
}

NavMesh *nav_mesh_create(const NavLayout *layout, const Bytes *tiles, uint32_t tile_count, const Places *places,
                         Problem *problem)
{
    NavMesh *mesh = assemble(NULL, layout, tiles, tile_count, places, problem);
    if (mesh)
        nav_survey_landmarks(mesh);
    return mesh;
}

NavMesh *nav_mesh_copy(const NavMesh *base)
{
    Bytes *tiles = memory_alloc(base->tile_count, sizeof *tiles);
    for (uint32_t t = 0; t < base->tile_count; t++)
        tiles[t] = base->tiles[t].source.bytes;
    NavMesh *mesh = assemble(base, &base->layout, tiles, base->tile_count, base->places, &(Problem){0});
    free(tiles);

    assert(mesh && mesh->portal_count == base->portal_count);
    memcpy(mesh->bearings, base->bearings, base->portal_count * sizeof(NavBearings));
    mesh->landmark_unit_m = base->landmark_unit_m;
    return mesh;
}

void nav_mesh_replace_tiles(NavMesh *mesh, const NavMesh *base, const NavTileChange *changes, uint32_t count,
                            uint8_t *fates)
{
    memset(fates, TILE_UNCHANGED, mesh->tile_count);
    for (uint32_t i = 0; i < count; i++)
        fates[changes[i].tile] = TILE_NEW_POLYS;
    nav_unthread_links(mesh);
    nav_detach_links(mesh);
    nav_part_tiles(mesh, fates);

    Problem problem;
    for (const NavTileChange *change = changes; change < changes + count; change++) {
        NavTile *tile = &mesh->tiles[change->tile];
        DetourTile empty = {.column = tile->source.column, .row = tile->source.row};
        nav_tile_release(tile);
        tile->source = empty;
        bool is_read = change->bytes.size == 0 || nav_tile_read(tile, change->bytes, mesh->places, &problem);
        assert(is_read);
    }
    bool is_whole = connect_tiles(mesh, base, fates, &problem);
    assert(is_whole);
    nav_borrow_bearings(mesh, base, fates);
}

void nav_mesh_destroy(NavMesh *mesh)
{
    if (!mesh)
        return;
    for (uint32_t t = 0; t < mesh->tile_count; t++)
        nav_tile_release(&mesh->tiles[t]);
    free(mesh->tiles);
    free(mesh->first_tile);
    free(mesh->free_portals.items);
    free(mesh->portal_block);
    free(mesh->links);
    free(mesh->regions.items);
    free(mesh->first_connector.items);
    free(mesh->connectors.items);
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
