/* The NPCs of a published tick, as /v1/agents gives them. */
#pragma once

#include "server/sim/published.h"

#include <jansson.h>

/* Those whose public id is above `after`, in its order. */
json_t *agents_describe(const Published *published, uint64_t after, uint32_t limit);
