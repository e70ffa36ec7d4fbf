/* Health, damage, stun and death. */
#pragma once

#include "world/core/id.h"

typedef struct World World;

/* 0 for the dead, and for one that cannot be hurt. Regeneration is worked out from the time, so it is never stepped. */
float health_of(const World *world, uint32_t slot);
