/* The part of an explanation that is about working with others. Private to sim/. */
#pragma once

#include "server/sim/explain.h"

/* Adds `squad`, `tokens`, `venues`, `spot` and `query`. */
void explain_tactics(const Sim *sim, EntityId id, json_t *agent);
