/* Carrying the state of combat through a reload. Items, cues, lines, pickups, usables and triggers are known by name.
 */
#pragma once

#include "world/world.h"

/*
 * Once the world has its new definition and more room, and while entities still have their old archetypes.
 *
 * Health keeps its share of the maximum. What is carried is kept, unless the archetype's own list was edited. An
 * action whose item, cue or usable is gone is interrupted.
 */
void combat_carry_over(World *world, const WorldDef *before, const uint16_t *archetypes);

/*
 * The same from another world, for those who have the same slots in both; but no action goes on. The times at which
 * the old world's items were dropped and its usables used must be in the new one's ticks already.
 */
void combat_transplant(World *world, const World *old);
