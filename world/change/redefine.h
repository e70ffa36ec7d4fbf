/* Gives a running world a new definition, between ticks. */
#pragma once

#include "world/world.h"

/*
 * Entities keep their ids, places and moves, and take on their new bodies. `archetypes` gives the new number for each
 * old one that an entity has.
 *
 * The level must share its bake with the old one, and the seed and tick rate must be the same. Neither `capacity` nor
 * `max_obstacles` may fall. What the old definition points to must last until this returns. The world's tables may
 * move or become more, so list them again. A definition that equals the old one changes no state.
 */
void world_redefine(World *world, const WorldDef *def, const uint16_t *archetypes);

/* Whether a move that was begun in one body can go on in the other. If not, world_redefine cancels it. */
bool body_keeps_moves(const Body *before, const Body *after);
