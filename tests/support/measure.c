#include "tests/support/measure.h"

DetourPeer *peer_of(const NavMesh *mesh)
{
    Bytes *tiles = memory_alloc(mesh->tile_count, sizeof *tiles);
    for (uint32_t t = 0; t < mesh->tile_count; t++)
        tiles[t] = mesh->tiles[t].source.bytes;
    const NavLayout *layout = &mesh->layout;
    DetourPeer *peer = detour_peer_create(tiles, mesh->tile_count, layout->origin.x, layout->origin.z, layout->tile_m);
    free(tiles);
    return peer;
}

PeerPoly peer_poly(const NavMesh *mesh, PolyId id)
{
    return (PeerPoly){id >> mesh->index_bits, id & mesh->index_mask};
}

float measure_route_m(Search *search, const NavMesh *mesh, NavPoint start, NavPoint goal)
{
    search_begin(search, start, goal, &PLAIN_RULES);
    if (search_continue(search, &(uint32_t){UINT32_MAX}) != SEARCH_FOUND)
        return -1.0f;
    Route route = search_route(search);
    return route_length_m(mesh, &route, start.position);
}

static int compare_x(const void *a, const void *b)
{
    return (((const Vec3 *)a)->x > ((const Vec3 *)b)->x) - (((const Vec3 *)a)->x < ((const Vec3 *)b)->x);
}

/* A sweep along x, so that it owes nothing to the grid that the crowd uses. */
uint32_t measure_overlaps(const Vec3 *positions, uint32_t count, float radius_m)
{
    Vec3 *sorted = memory_copy(positions, count, sizeof *positions);
    qsort(sorted, count, sizeof *sorted, compare_x);
    float limit_m = 0.9f * 2.0f * radius_m;
    uint32_t pairs = 0;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = i + 1; j < count && sorted[j].x - sorted[i].x < limit_m; j++) {
            bool is_same_floor = fabsf(sorted[i].y - sorted[j].y) < 1.5f;
            pairs += is_same_floor && vec2_distance(vec3_ground(sorted[i]), vec3_ground(sorted[j])) < limit_m;
        }
    }
    free(sorted);
    return pairs;
}
