/* Plays a scenario once, as fast as it can. The result depends only on the scenario, the seed and the tick rate. */
#pragma once

#include "server/scenario/failure.h"

typedef struct {
    uint64_t seed;
    uint32_t tick_rate;
} Take;

/* As content_bind, for a scenario's world. */
bool play_bind(Scenario *scenario, const Level *level, Diagnostics *diagnostics);

/* Whether a scenario that has been bound to the level can start on it: whether its cast has ground to stand on. */
bool play_check(const Scenario *scenario, const Level *level, Diagnostics *diagnostics);

/*
 * For a scenario that passed play_check. False, with *failure filled in, if the run failed. Either way *ticks is how
 * long it ran. Any number of threads may play one scenario.
 */
bool play(const Scenario *scenario, const Level *level, Take take, Tick *ticks, Failure *failure);
