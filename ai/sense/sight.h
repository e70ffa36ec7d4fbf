/* One look round: who can be seen and how well, and whose footsteps can be heard. */
#pragma once

#include "ai/sense/perception.h"

/* A look may cast a ray at each contact, and this many more. */
enum { RAYS_FOR_DISCOVERY = 3 };

/* The most rays that the agent's next look can cast. */
uint32_t sight_rays_needed(const Perception *perception);

/* `sought` holds at least its living enemies and its dead allies. Returns how many rays it cast. */
uint32_t sight_look(Mind *mind, const Grid *sought, float loudest_footstep_m);

/* False if a look from this slot could neither see nor hear any of those who are sought. */
bool sight_has_anyone_near(const World *world, uint32_t slot, const SensesDef *def, const Grid *sought,
                           float loudest_footstep_m);
