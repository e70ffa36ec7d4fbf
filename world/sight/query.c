/*
 * The triangle test follows Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection" (2013). Space is moved and
 * sheared so that the line runs from the origin along one axis, and what remains is whether a flat triangle holds the
 * origin. A vertex is rounded alike for every triangle that uses it, and the side of an edge is then found exactly,
 * since a product of two floats fits a double. So two triangles always agree about the edge between them.
 *
 * The boxes must not undo that. Each is grown by more than all the rounding in either test.
 */
#include "world/sight/tree.h"

#include <float.h>

#define BOX_PADDING (32.0f * FLT_EPSILON) /* as a share of the largest coordinate */
#define LEAST_RUN_M 1e-20f                /* in place of 0, whose inverse times 0 would be NaN */

typedef struct {
    Vec3 from;
    Vec3 from_for_min, from_for_max; /* moved so as to pad a box */
    Vec3 inverse;
    uint32_t main_axis, u_axis, v_axis;
    float u_shear, v_shear, main_inverse;
    float margin; /* as a share of the line */
} Ray;

typedef struct {
    double u, v;
    double share; /* 0 level with the line's start, and 1 with its end */
} Sheared;

static float inverse_of(float run_m)
{
    return 1.0f / (fabsf(run_m) < LEAST_RUN_M ? LEAST_RUN_M : run_m);
}

static Ray make_ray(const Sight *sight, Vec3 from, Vec3 to, float length_m)
{
    Vec3 run = vec3_sub(to, from);
    float pad_m = BOX_PADDING * max_f32(sight->reach_m, max_f32(vec3_longest(from), vec3_longest(to)));
    Ray ray = {
        .from = from,
        .from_for_min = vec3_add(from, (Vec3){pad_m, pad_m, pad_m}),
        .from_for_max = vec3_sub(from, (Vec3){pad_m, pad_m, pad_m}),
        .inverse = {inverse_of(run.x), inverse_of(run.y), inverse_of(run.z)},
        .main_axis = vec3_longest_axis(run),
        .margin = SIGHT_END_MARGIN_M / length_m,
    };
    ray.u_axis = (ray.main_axis + 1) % 3;
    ray.v_axis = (ray.main_axis + 2) % 3;
    ray.u_shear = vec3_along(run, ray.u_axis) / vec3_along(run, ray.main_axis);
    ray.v_shear = vec3_along(run, ray.v_axis) / vec3_along(run, ray.main_axis);
    ray.main_inverse = vec3_along(ray.inverse, ray.main_axis);
    return ray;
}

static inline bool meets_box(const Ray *ray, const Bounds *box)
{
    Vec3 low = vec3_sub(box->min, ray->from_for_min);
    Vec3 high = vec3_sub(box->max, ray->from_for_max);
    Vec3 a = {low.x * ray->inverse.x, low.y * ray->inverse.y, low.z * ray->inverse.z};
    Vec3 b = {high.x * ray->inverse.x, high.y * ray->inverse.y, high.z * ray->inverse.z};
    float enters = max_f32(max_f32(min_f32(a.x, b.x), min_f32(a.y, b.y)), max_f32(min_f32(a.z, b.z), 0.0f));
    float leaves = min_f32(min_f32(max_f32(a.x, b.x), max_f32(a.y, b.y)), min_f32(max_f32(a.z, b.z), 1.0f));
    return enters <= leaves;
}

static inline Sheared shear(const Ray *ray, Vec3 vertex)
{
    float offset[3] = {vertex.x - ray->from.x, vertex.y - ray->from.y, vertex.z - ray->from.z};
    float ahead = offset[ray->main_axis];
    return (Sheared){(double)(offset[ray->u_axis] - ray->u_shear * ahead),
                     (double)(offset[ray->v_axis] - ray->v_shear * ahead), (double)(ahead * ray->main_inverse)};
}

static bool meets_face(const Sight *sight, const Ray *ray, const SightFace *face)
{
    Sheared a = shear(ray, sight->vertices[face->vertices[0]]);
    Sheared b = shear(ray, sight->vertices[face->vertices[1]]);
    Sheared c = shear(ray, sight->vertices[face->vertices[2]]);
    double weight_a = b.u * c.v - b.v * c.u;
    double weight_b = c.u * a.v - c.v * a.u;
    double weight_c = a.u * b.v - a.v * b.u;
    bool any_negative = weight_a < 0.0 || weight_b < 0.0 || weight_c < 0.0;
    bool any_positive = weight_a > 0.0 || weight_b > 0.0 || weight_c > 0.0;

    /* With both the line passes outside; with neither, the triangle is seen edge on. */
    if (any_negative == any_positive)
        return false;
    double share = (weight_a * a.share + weight_b * b.share + weight_c * c.share) / (weight_a + weight_b + weight_c);
    return share > (double)ray->margin && share < 1.0 - (double)ray->margin;
}

static bool meets_any(const Sight *sight, const Ray *ray)
{
    const SightNode *nodes = sight->nodes.items;
    uint32_t waiting[SIGHT_MAX_DEPTH + 2];
    uint32_t count = 0;
    waiting[count++] = 0;
    while (count > 0) {
        const SightNode *node = &nodes[waiting[--count]];
        for (uint32_t i = node->first; i < node->first + node->count; i++) {
            if (meets_face(sight, ray, &sight->faces[i]))
                return true;
        }
        if (node->count > 0)
            continue;
        for (uint32_t child = node->first; child < node->first + 2; child++) {
            waiting[count] = child;
            count += meets_box(ray, &nodes[child].bounds);
        }
    }
    return false;
}

static bool comes_before(Vec3 a, Vec3 b)
{
    if (a.x != b.x)
        return a.x < b.x;
    return a.z != b.z ? a.z < b.z : a.y < b.y;
}

bool sight_is_clear(const Sight *sight, Vec3 from, Vec3 to)
{
    float length_m = vec3_distance(from, to);
    if (sight->nodes.count == 0 || length_m <= 2.0f * SIGHT_END_MARGIN_M)
        return true;

    /* Rounding depends on which end is the start, so it is always the same one. */
    Ray ray = comes_before(from, to) ? make_ray(sight, from, to, length_m) : make_ray(sight, to, from, length_m);
    return !meets_any(sight, &ray);
}
