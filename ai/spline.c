#include "ai/spline.h"

/* The knots are the square root of the distance apart. The floor keeps repeated points from dividing by zero. */
static float knot_gap(Vec3 a, Vec3 b)
{
    return max_f32(sqrtf(vec3_distance(a, b)), 1e-3f);
}

static Vec3 slope(Vec3 from, Vec3 to, float gap)
{
    return vec3_scale(vec3_sub(to, from), 1.0f / gap);
}

/* That of the parabola through a point and its two neighbours. */
static Vec3 tangent(Vec3 before, Vec3 point, Vec3 after)
{
    float gap_before = knot_gap(before, point);
    float gap_after = knot_gap(point, after);
    return vec3_lerp(slope(before, point, gap_before), slope(point, after, gap_after),
                     gap_before / (gap_before + gap_after));
}

/* As a cubic Bezier curve, by de Casteljau's steps. */
Vec3 spline_at(const Vec3 points[4], float fraction)
{
    float third = knot_gap(points[1], points[2]) / 3.0f;
    Vec3 controls[4] = {
        points[1],
        vec3_add(points[1], vec3_scale(tangent(points[0], points[1], points[2]), third)),
        vec3_sub(points[2], vec3_scale(tangent(points[1], points[2], points[3]), third)),
        points[2],
    };
    for (int count = 3; count > 0; count--) {
        for (int i = 0; i < count; i++)
            controls[i] = vec3_lerp(controls[i], controls[i + 1], fraction);
    }
    return controls[0];
}
