/* Ear clipping. A fan from one corner would lay floor across the notch of an L-shaped room. */
#include "config/level/triangulate.h"

#include <string.h>

typedef struct {
    const Vec3 *vertices;
    uint32_t *corners;
    uint32_t count;
    Vec3 normal;
} Face;

static Vec3 corner_at(const Face *face, uint32_t index)
{
    return face->vertices[face->corners[index % face->count]];
}

/* Positive if a, b, c turn the way that the face is wound. */
static float turn(const Face *face, Vec3 a, Vec3 b, Vec3 c)
{
    return vec3_dot(vec3_cross(vec3_sub(b, a), vec3_sub(c, a)), face->normal);
}

/* Whether the corner after `index` can be cut off: it is convex, and no other corner is in the way. */
static bool is_ear(const Face *face, uint32_t index)
{
    Vec3 a = corner_at(face, index);
    Vec3 b = corner_at(face, index + 1);
    Vec3 c = corner_at(face, index + 2);
    if (turn(face, a, b, c) < 0.0f)
        return false;

    for (uint32_t other = 3; other < face->count; other++) {
        Vec3 point = corner_at(face, index + other);
        if (turn(face, a, b, point) > 0.0f && turn(face, b, c, point) > 0.0f && turn(face, c, a, point) >= 0.0f)
            return false;
    }
    return true;
}

void triangulate_face(Geometry *geometry, uint32_t *corners, uint32_t count, uint32_t flags)
{
    Face face = {geometry->vertices.items, corners, count, {0}};
    Vec3 first = corner_at(&face, 0);
    for (uint32_t i = 1; i + 1 < count; i++) {
        Vec3 slice = vec3_cross(vec3_sub(corner_at(&face, i), first), vec3_sub(corner_at(&face, i + 1), first));
        face.normal = vec3_add(face.normal, slice);
    }

    uint32_t index = 0;
    bool has_ears = true;
    while (face.count >= 3) {
        /* A face that crosses itself may have no ear. Then any corners will do. */
        uint32_t tried = 0;
        while (has_ears && face.count > 3 && !is_ear(&face, index)) {
            index = (index + 1) % face.count;
            has_ears = ++tried < face.count;
        }

        uint32_t tip = (index + 1) % face.count;
        ARRAY_PUSH(&geometry->triangles,
                   ((Triangle){{corners[index], corners[tip], corners[(tip + 1) % face.count]}, flags}));
        face.count--;
        memmove(&corners[tip], &corners[tip + 1], (face.count - tip) * sizeof *corners);
        index %= face.count;
    }
}
