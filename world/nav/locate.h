/* Finding places on the navmesh. */
#pragma once

#include "world/core/random.h"
#include "world/nav/access.h"

/* How far a position given by a designer or a brain may be from the mesh: half a storey up or down. */
#define NAV_SNAP_REACH ((Vec3){2.0f, 1.5f, 2.0f})
#define NAV_ANY_REACH ((Vec3){1e7f, 1e7f, 1e7f})

/* Seen from above. */
bool nav_poly_contains(const NavMesh *mesh, PolyId id, Vec2 point);
NavPoint nav_nearest_on_poly(const NavMesh *mesh, PolyId id, Vec2 point);

/* The nearest point of the mesh within `reach` along each axis. False, leaving *out alone, if there is none. */
bool nav_locate(const NavMesh *mesh, Vec3 point, Vec3 reach, NavPoint *out);

/* The same, but not in a door whose byte is set. */
bool nav_locate_clear_of(const NavMesh *mesh, Vec3 point, Vec3 reach, const uint8_t *shut, NavPoint *out);

/*
 * A random place that can be reached from `from` and lies between the two distances of it, seen from above. Where
 * the island is too small for that, a nearer one. False if none turned up. `access` rules out more, and may be NULL.
 */
bool nav_random_around(const NavMesh *mesh, const NavAccess *access, NavPoint from, float min_m, float max_m,
                       Random *random, NavPoint *out);

/* Draws points evenly over one island, and never in a doorway. */
typedef struct {
    ARRAY_OF(PolyId) polys;
    ARRAY_OF(double) area_so_far_m2;
} NavSampler;

void nav_sampler_init(NavSampler *sampler, const NavMesh *mesh, uint32_t island);
void nav_sampler_release(NavSampler *sampler);
NavPoint nav_sampler_draw(const NavSampler *sampler, const NavMesh *mesh, Random *random);
