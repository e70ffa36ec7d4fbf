#include "tests/support/brute_sight.h"

/* Six times the signed volume of a tetrahedron. */
static double volume_of(Vec3 apex, Vec3 a, Vec3 b, Vec3 c)
{
    double u[3] = {(double)a.x - (double)apex.x, (double)a.y - (double)apex.y, (double)a.z - (double)apex.z};
    double v[3] = {(double)b.x - (double)apex.x, (double)b.y - (double)apex.y, (double)b.z - (double)apex.z};
    double w[3] = {(double)c.x - (double)apex.x, (double)c.y - (double)apex.y, (double)c.z - (double)apex.z};
    return u[0] * (v[1] * w[2] - v[2] * w[1]) + u[1] * (v[2] * w[0] - v[0] * w[2]) + u[2] * (v[0] * w[1] - v[1] * w[0]);
}

double brute_sight_depth(const Geometry *geometry, Vec3 from, Vec3 to)
{
    double deepest = -1.0;
    for (uint32_t t = 0; t < geometry->triangles.count; t++) {
        const Triangle *triangle = &geometry->triangles.items[t];
        Vec3 v[3];
        for (int i = 0; i < 3; i++)
            v[i] = geometry->vertices.items[triangle->vertices[i]];
        double sides[3] = {volume_of(from, to, v[0], v[1]), volume_of(from, to, v[1], v[2]),
                           volume_of(from, to, v[2], v[0])};
        double whole = sides[0] + sides[1] + sides[2];
        double before = volume_of(from, v[0], v[1], v[2]);
        double share = before / (before - volume_of(to, v[0], v[1], v[2]));

        /* A triangle with no area, or one that the line runs along, has no side to be on. */
        if (whole == 0.0 || isnan(share))
            continue;
        double depth = fmin(fmin(sides[0] / whole, sides[1] / whole), fmin(sides[2] / whole, fmin(share, 1.0 - share)));
        if (!(triangle->flags & TRIANGLE_NO_SIGHT))
            deepest = fmax(deepest, depth);
    }
    return deepest;
}
