/* An upright box or cylinder: the shape of a door, an area, a trigger or an obstacle. */
#pragma once

#include "world/core/vec.h"

/* All floats, so that it can be a cell of a state table. */
typedef struct {
    Vec3 base;      /* the middle of its bottom */
    Vec3 size;      /* whole widths, along its own x, y and z; a cylinder uses only y */
    float yaw;      /* radians */
    float radius_m; /* above 0 for a cylinder */
} Volume;

/* Wider by `margin_m` on every side, with the same height. */
Volume volume_grown(const Volume *volume, float margin_m);

Bounds volume_bounds(const Volume *volume);
bool volume_contains(const Volume *volume, Vec3 point);

/* Whether any of the segment is inside. */
bool volume_blocks(const Volume *volume, Vec3 from, Vec3 to);

/* A box's corners, in order round it. */
void volume_corners(const Volume *volume, Vec2 corners[4]);
