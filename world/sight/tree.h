/* The bounding volume hierarchy behind a Sight. Private to sight/. */
#pragma once

#include "world/sight/sight.h"

/* Below the first depth a node is simply halved, which 32 more levels can do for any number of triangles. */
enum { SIGHT_MAX_SHAPED_DEPTH = 64, SIGHT_MAX_DEPTH = SIGHT_MAX_SHAPED_DEPTH + 32 };

typedef struct {
    Bounds bounds;
    uint32_t first; /* a leaf's first face; otherwise the first of two children, which are side by side */
    uint32_t count; /* of faces; 0 unless it is a leaf */
} SightNode;

typedef struct {
    uint32_t vertices[3];
} SightFace;

struct Sight {
    Vec3 *vertices;
    SightFace *faces;
    ARRAY_OF(SightNode) nodes; /* the root first; none if nothing blocks sight */
    float reach_m;             /* the largest coordinate of any face, without its sign */
};

static inline float vec3_along(Vec3 v, uint32_t axis)
{
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

/* Both ignore signs. */
static inline uint32_t vec3_longest_axis(Vec3 v)
{
    if (fabsf(v.x) >= fabsf(v.y) && fabsf(v.x) >= fabsf(v.z))
        return 0;
    return fabsf(v.z) >= fabsf(v.y) ? 2 : 1;
}

static inline float vec3_longest(Vec3 v)
{
    return max_f32(max_f32(fabsf(v.x), fabsf(v.y)), fabsf(v.z));
}
