/* Following a route: which way each mover would go if it were alone. Private to world/. */
#pragma once

#include "world/world.h"

/* Also keeps the mover's near walls fresh, and ends its move if it has arrived or is stuck. Writes only its rows. */
Vec2 follow_preferred_velocity(World *world, uint32_t slot);

/* How far one on a route can go on at that velocity before it must turn, brake or stop. It may be negative. */
float follow_straight_m(const World *world, uint32_t slot);
