/*
 * Vectors, in metres. Y is up; a Vec2 lies on the ground plane.
 *
 * "Left" means the side on which vec2_cross is positive, which is counter-clockwise when x points right and z points
 * up the page, and likewise for "right". Only +, -, *, / and sqrt are used, as these round alike on every machine.
 */
#pragma once

#include "world/core/base.h"

#include <math.h>

typedef struct {
    float x, z;
} Vec2;

typedef struct {
    float x, y, z;
} Vec3;

typedef struct {
    Vec3 min, max;
} Bounds;

static inline Vec2 vec2_add(Vec2 a, Vec2 b)
{
    return (Vec2){a.x + b.x, a.z + b.z};
}

static inline Vec2 vec2_sub(Vec2 a, Vec2 b)
{
    return (Vec2){a.x - b.x, a.z - b.z};
}

static inline Vec2 vec2_scale(Vec2 v, float factor)
{
    return (Vec2){v.x * factor, v.z * factor};
}

static inline float vec2_dot(Vec2 a, Vec2 b)
{
    return a.x * b.x + a.z * b.z;
}

/* Positive when b points to the left of a. */
static inline float vec2_cross(Vec2 a, Vec2 b)
{
    return a.x * b.z - a.z * b.x;
}

static inline Vec2 vec2_left(Vec2 v)
{
    return (Vec2){-v.z, v.x};
}

static inline float vec2_length_sq(Vec2 v)
{
    return vec2_dot(v, v);
}

static inline float vec2_length(Vec2 v)
{
    return sqrtf(vec2_length_sq(v));
}

static inline float vec2_distance_sq(Vec2 a, Vec2 b)
{
    return vec2_length_sq(vec2_sub(a, b));
}

static inline float vec2_distance(Vec2 a, Vec2 b)
{
    return sqrtf(vec2_distance_sq(a, b));
}

/* The same direction with the given length. A vector too short to have a direction gives zero. */
static inline Vec2 vec2_with_length(Vec2 v, float length)
{
    float current = vec2_length(v);
    return vec2_scale(v, current > 1e-6f ? length / current : 0.0f);
}

static inline Vec2 vec2_limit(Vec2 v, float max_length)
{
    return vec2_length_sq(v) > square(max_length) ? vec2_with_length(v, max_length) : v;
}

static inline Vec2 vec2_lerp(Vec2 a, Vec2 b, float t)
{
    return vec2_add(a, vec2_scale(vec2_sub(b, a), t));
}

/* How far from a to b, between 0 and 1, the segment comes closest to the point. */
static inline float segment_fraction_nearest(Vec2 a, Vec2 b, Vec2 point)
{
    Vec2 along = vec2_sub(b, a);
    return clamp_f32(vec2_dot(vec2_sub(point, a), along) / max_f32(vec2_length_sq(along), 1e-12f), 0.0f, 1.0f);
}

static inline Vec2 segment_nearest(Vec2 a, Vec2 b, Vec2 point)
{
    return vec2_lerp(a, b, segment_fraction_nearest(a, b, point));
}

static inline Vec2 vec3_ground(Vec3 v)
{
    return (Vec2){v.x, v.z};
}

static inline Vec3 vec3_at_height(Vec2 v, float y)
{
    return (Vec3){v.x, y, v.z};
}

static inline Vec3 vec3_add(Vec3 a, Vec3 b)
{
    return (Vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline Vec3 vec3_sub(Vec3 a, Vec3 b)
{
    return (Vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline Vec3 vec3_scale(Vec3 v, float factor)
{
    return (Vec3){v.x * factor, v.y * factor, v.z * factor};
}

static inline float vec3_dot(Vec3 a, Vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vec3 vec3_cross(Vec3 a, Vec3 b)
{
    return (Vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline float vec3_distance_sq(Vec3 a, Vec3 b)
{
    Vec3 between = vec3_sub(a, b);
    return vec3_dot(between, between);
}

static inline float vec3_distance(Vec3 a, Vec3 b)
{
    return sqrtf(vec3_distance_sq(a, b));
}

static inline Vec3 vec3_lerp(Vec3 a, Vec3 b, float t)
{
    return vec3_add(a, vec3_scale(vec3_sub(b, a), t));
}

static inline bool vec3_is_finite(Vec3 v)
{
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

static inline Bounds bounds_empty(void)
{
    return (Bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static inline void bounds_include(Bounds *bounds, Vec3 point)
{
    bounds->min.x = min_f32(bounds->min.x, point.x);
    bounds->min.y = min_f32(bounds->min.y, point.y);
    bounds->min.z = min_f32(bounds->min.z, point.z);
    bounds->max.x = max_f32(bounds->max.x, point.x);
    bounds->max.y = max_f32(bounds->max.y, point.y);
    bounds->max.z = max_f32(bounds->max.z, point.z);
}

static inline Bounds bounds_around(Vec3 centre, Vec3 reach)
{
    return (Bounds){vec3_sub(centre, reach), vec3_add(centre, reach)};
}

static inline bool bounds_overlap(const Bounds *a, const Bounds *b)
{
    return a->min.x <= b->max.x && a->max.x >= b->min.x && a->min.z <= b->max.z && a->max.z >= b->min.z &&
           a->min.y <= b->max.y && a->max.y >= b->min.y;
}
