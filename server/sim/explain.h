/* Why an agent does what it does. Between ticks; asking changes no state. docs/replay.md lists the fields. */
#pragma once

#include "server/sim/sim.h"

#include <jansson.h>

/* The entity must exist. It has decisions only from when ai_keep_journal was called for it. */
json_t *explain_agent(const Sim *sim, EntityId id);

/* The id, archetype, state and position of each NPC and avatar, and whether it is dead. */
json_t *explain_everyone(const Sim *sim);

/* The declared keys of the world's scope, by name. */
json_t *explain_world_keys(const Sim *sim);
