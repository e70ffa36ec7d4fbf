/* What the game's own server has to do with an entity. */
#pragma once

#include "server/sim/json_values.h"
#include "server/sim/sim.h"

/* JSON's null if it has nothing. Ids are text, as they may not fit a double. */
json_t *explain_link(const Sim *sim, EntityId id);
