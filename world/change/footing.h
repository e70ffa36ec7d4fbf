/* Where to put someone whose place has been taken by an obstacle or a shut door. */
#pragma once

#include "world/world.h"

/*
 * The nearest free place on one size's navmesh that could be walked to from the point if there were no obstacles, so
 * that nobody is put through a wall. Only if there is none nearby is it simply the nearest.
 */
NavPoint footing_nearest(const World *world, uint32_t size, Vec3 point);
