/* Centripetal Catmull-Rom splines, which pass through their points and neither loop nor form a cusp between two. */
#pragma once

#include "world/core/vec.h"

/* The piece from points[1], at a fraction of 0, to points[2], at 1. Points may repeat. */
Vec3 spline_at(const Vec3 points[4], float fraction);
