/* Short moves over the navmesh, and the walls that they may meet. */
#pragma once

#include "world/nav/mesh.h"

enum { NAV_MAX_LOCAL_POLYS = 32, NAV_NEAR_WALLS = 2 };

/* The portals that a move went through, in order. */
typedef struct {
    uint32_t count;
    EdgeId portals[NAV_MAX_LOCAL_POLYS];
} NavCrossings;

/* Moves towards `to`, sliding along walls and along doors whose byte is set in `shut`, which may be NULL. */
NavPoint nav_slide(const NavMesh *mesh, NavPoint from, Vec2 to, const uint8_t *shut, NavCrossings *crossings);

/* How far one could go straight along a direction of length 1, up to `max_m`, before meeting a wall or such a door. */
float nav_clear_distance(const NavMesh *mesh, NavPoint from, Vec2 direction, float max_m, const uint8_t *shut);

/* The open side is on the left, going from a to b. */
typedef struct {
    Vec2 a, b;
} NavWall;

/* Fills in the nearest walls within range that face the point, nearest first. Returns how many there are. */
uint32_t nav_near_walls(const NavMesh *mesh, NavPoint at, float range_m, NavWall walls[NAV_NEAR_WALLS]);
