/*
 * Crossing a link. It takes a fixed time and cannot be cut short: a move that ends meanwhile takes effect on landing.
 * From the start the mover's polygon is the one that it will land in. Private to world/.
 */
#pragma once

#include "world/world.h"

/* These write only the slot's own rows. */
void traverse_begin(World *world, uint32_t slot, EdgeId link);
void traverse_step(World *world, uint32_t slot);
