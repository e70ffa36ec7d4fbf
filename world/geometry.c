#include "world/geometry.h"

void geometry_release(Geometry *geometry)
{
    free(geometry->vertices.items);
    free(geometry->triangles.items);
    *geometry = (Geometry){0};
}

void geometry_add_quad(Geometry *geometry, const Vec3 corners[4], uint32_t flags)
{
    uint32_t first = geometry->vertices.count;
    for (int i = 0; i < 4; i++)
        ARRAY_PUSH(&geometry->vertices, corners[i]);
    ARRAY_PUSH(&geometry->triangles, ((Triangle){{first, first + 1, first + 2}, flags}));
    ARRAY_PUSH(&geometry->triangles, ((Triangle){{first, first + 2, first + 3}, flags}));
}

void geometry_add_floor(Geometry *geometry, Vec3 min, Vec2 max, uint32_t flags)
{
    Vec3 corners[4] = {min, {min.x, min.y, max.z}, {max.x, min.y, max.z}, {max.x, min.y, min.z}};
    geometry_add_quad(geometry, corners, flags);
}

Bounds geometry_triangle_bounds(const Geometry *geometry, const Triangle *triangle)
{
    Bounds bounds = bounds_empty();
    for (int i = 0; i < 3; i++)
        bounds_include(&bounds, geometry->vertices.items[triangle->vertices[i]]);
    return bounds;
}

Bounds geometry_bounds(const Geometry *geometry)
{
    Bounds bounds = bounds_empty();
    for (uint32_t t = 0; t < geometry->triangles.count; t++) {
        for (int i = 0; i < 3; i++)
            bounds_include(&bounds, geometry->vertices.items[geometry->triangles.items[t].vertices[i]]);
    }
    return bounds;
}
