/* Sight by testing every triangle, in double precision and by another method than the product's. */
#pragma once

#include "world/geometry.h"

/* Above 0 if a triangle blocks the line, and near 0 if that is a close call. */
double brute_sight_depth(const Geometry *geometry, Vec3 from, Vec3 to);
