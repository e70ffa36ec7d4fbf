/*
 * Movement below full detail: along the route, by time alone, through anyone who is in the way. Private to world/.
 *
 * A glider's route is cut into legs, each a straight line within one polygon. A leg costs one look at the navmesh, and
 * then an addition in each tick. So its position is always true and on the mesh, and nothing has to catch up, or can
 * jump, when its detail rises.
 */
#pragma once

#include "world/world.h"

/* One tick, for one who is not crossing a link or in the grip of an action. It writes only the slot's own rows. */
void glide_begin_leg(World *world, uint32_t slot);

/* Moves those of these slots who are in the middle of a leg, and sets everyone's `last_glide`. */
void glide_along_legs(World *world, Chunk slots);
