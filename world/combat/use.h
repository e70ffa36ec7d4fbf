/* Using things: an item that is carried, one of the content's usables, or a door. */
#pragma once

#include "world/combat/deed.h"

typedef struct World World;

/* Why an entity could not use a usable even if it stood beside it. */
Refusal usable_check(const World *world, uint32_t slot, uint16_t usable);

/* It has uses left, and its cooldown is over. */
bool usable_is_ready(const World *world, uint16_t usable);
