#include "world/volume.h"

#include "world/core/angle.h"

Volume volume_grown(const Volume *volume, float margin_m)
{
    Volume grown = *volume;
    if (volume->radius_m > 0.0f) {
        grown.radius_m += margin_m;
    } else {
        grown.size.x += 2.0f * margin_m;
        grown.size.z += 2.0f * margin_m;
    }
    return grown;
}

void volume_corners(const Volume *volume, Vec2 corners[4])
{
    Vec2 ahead = yaw_direction(volume->yaw);
    Vec2 along_z = vec2_scale(ahead, volume->size.z / 2.0f);
    Vec2 along_x = vec2_scale(vec2_left(ahead), -volume->size.x / 2.0f);
    Vec2 centre = vec3_ground(volume->base);
    corners[0] = vec2_add(centre, vec2_add(along_x, along_z));
    corners[1] = vec2_sub(centre, vec2_sub(along_x, along_z));
    corners[2] = vec2_sub(centre, vec2_add(along_x, along_z));
    corners[3] = vec2_add(centre, vec2_sub(along_x, along_z));
}

Bounds volume_bounds(const Volume *volume)
{
    Bounds bounds = bounds_around(volume->base, (Vec3){volume->radius_m, 0.0f, volume->radius_m});
    if (volume->radius_m <= 0.0f) {
        Vec2 corners[4];
        volume_corners(volume, corners);
        for (int i = 0; i < 4; i++)
            bounds_include(&bounds, vec3_at_height(corners[i], volume->base.y));
    }
    bounds.max.y += volume->size.y;
    return bounds;
}

/* In the volume's own axes, from its middle. */
static Vec3 to_local(const Volume *volume, Vec3 point)
{
    Vec2 ahead = yaw_direction(volume->yaw);
    Vec3 offset = vec3_sub(point, volume->base);
    return (Vec3){-vec2_cross(ahead, vec3_ground(offset)), offset.y - volume->size.y / 2.0f,
                  vec2_dot(ahead, vec3_ground(offset))};
}

/* Narrows the part of a segment, as fractions of it, to where one coordinate is within half a width of zero. */
static bool clip(float from, float to, float width, float *enters, float *leaves)
{
    if (from == to)
        return fabsf(from) <= width / 2.0f;
    float one = (-width / 2.0f - from) / (to - from);
    float other = (width / 2.0f - from) / (to - from);
    *enters = max_f32(*enters, min_f32(one, other));
    *leaves = min_f32(*leaves, max_f32(one, other));
    return *enters <= *leaves;
}

bool volume_blocks(const Volume *volume, Vec3 from, Vec3 to)
{
    /* Most segments pass nowhere near, and this spares them the trigonometry. */
    Vec2 centre = vec3_ground(volume->base);
    float reach_sq = square(volume->radius_m) + vec2_length_sq(vec3_ground(volume->size));
    if (vec2_distance_sq(segment_nearest(vec3_ground(from), vec3_ground(to), centre), centre) > reach_sq)
        return false;

    Vec3 a = to_local(volume, from);
    Vec3 b = to_local(volume, to);
    float enters = 0.0f;
    float leaves = 1.0f;
    if (!clip(a.y, b.y, volume->size.y, &enters, &leaves))
        return false;
    if (volume->radius_m <= 0.0f)
        return clip(a.x, b.x, volume->size.x, &enters, &leaves) && clip(a.z, b.z, volume->size.z, &enters, &leaves);

    Vec2 nearest =
        segment_nearest(vec3_ground(vec3_lerp(a, b, enters)), vec3_ground(vec3_lerp(a, b, leaves)), (Vec2){0});
    return vec2_length_sq(nearest) <= square(volume->radius_m);
}

bool volume_contains(const Volume *volume, Vec3 point)
{
    return volume_blocks(volume, point, point);
}
