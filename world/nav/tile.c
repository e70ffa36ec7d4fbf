#include "world/nav/build.h"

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

/* Doors share a few area numbers, so of those with this one, the nearest is meant. */
static void read_area(NavPoly *poly, uint32_t area, const Places *places)
{
    poly->area = area >= NAV_FIRST_TYPE_AREA && area - NAV_FIRST_TYPE_AREA < places->area_types.count
                     ? (uint16_t)(area - NAV_FIRST_TYPE_AREA)
                     : PLACE_NONE;
    poly->door = PLACE_NONE;
    if (area < NAV_FIRST_DOOR_AREA || area >= NAV_FIRST_DOOR_AREA + NAV_DOOR_AREAS)
        return;

    Vec3 centre = vec3_lerp(poly->bounds.min, poly->bounds.max, 0.5f);
    float nearest_sq = INFINITY;
    for (uint32_t door = area - NAV_FIRST_DOOR_AREA; door < places->of[PLACE_DOOR].count; door += NAV_DOOR_AREAS) {
        float distance_sq = vec3_distance_sq(places->of[PLACE_DOOR].items[door].volume.base, centre);
        if (distance_sq < nearest_sq) {
            nearest_sq = distance_sq;
            poly->door = (uint16_t)door;
        }
    }
}

bool nav_tile_read(NavTile *tile, Bytes bytes, const Places *places, Problem *problem)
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
        read_area(&tile->polys[p], polygon.area, places);
        tile->polys[p].first_link = NAV_NONE;
    }
    return true;
}

void nav_tile_release(NavTile *tile)
{
    free(tile->polys);
    free(tile->edges.items);
    free(tile->triangles.items);
    free(tile->borders.items);
    free(tile->regions.items);
    free(tile->exits.items);
    free((void *)tile->source.bytes.data);
    *tile = (NavTile){0};
}
