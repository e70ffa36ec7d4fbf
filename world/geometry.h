/* A level's triangles, in metres with Y up. A floor is counter-clockwise seen from above. */
#pragma once

#include "world/core/memory.h"
#include "world/core/vec.h"

enum {
    TRIANGLE_UNWALKABLE = 1 << 0, /* solid, but never a floor however flat it is */
    TRIANGLE_NO_NAV = 1 << 1,     /* left out of the navmesh: neither a floor nor in the way */
    TRIANGLE_NO_SIGHT = 1 << 2,   /* can be seen through */
};

typedef struct {
    uint32_t vertices[3];
    uint32_t flags;
} Triangle;

/* All zero is empty. */
typedef struct {
    ARRAY_OF(Vec3) vertices;
    ARRAY_OF(Triangle) triangles;
} Geometry;

void geometry_release(Geometry *geometry);

/* Corners go round the edge. */
void geometry_add_quad(Geometry *geometry, const Vec3 corners[4], uint32_t flags);

/* A level rectangle that faces up, at the height of `min`. */
void geometry_add_floor(Geometry *geometry, Vec3 min, Vec2 max, uint32_t flags);

Bounds geometry_triangle_bounds(const Geometry *geometry, const Triangle *triangle);

/* Of the triangles: a vertex that none uses does not count. */
Bounds geometry_bounds(const Geometry *geometry);
