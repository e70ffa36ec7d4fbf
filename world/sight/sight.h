/*
 * Lines of sight through a level's triangles.
 *
 * A triangle blocks from both sides, and no line slips between two that share an edge or a vertex. The answer is the
 * same on every machine and from either end. A Sight does not change once made, so any thread may ask it.
 */
#pragma once

#include "world/geometry.h"

/* A surface this near to an end of the line does not block it, so that a point on a floor or a wall can be seen. */
#define SIGHT_END_MARGIN_M 0.001f

typedef struct Sight Sight;

/* Copies what it needs, leaving out triangles with TRIANGLE_NO_SIGHT. The geometry may be empty. */
Sight *sight_create(const Geometry *geometry);
void sight_destroy(Sight *sight);

/* Does not allocate. */
bool sight_is_clear(const Sight *sight, Vec3 from, Vec3 to);
