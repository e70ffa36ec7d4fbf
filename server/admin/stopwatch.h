/* How long each phase of the tick has taken, in all. */
#pragma once

#include "world/world.h"

#include <jansson.h>

/* All zero is stopped. */
typedef struct {
    uint64_t phase_ns[TICK_PHASE_COUNT];
    uint64_t network_ns, keeping_ns; /* the host adds to these */
    TickPhase phase;
    uint64_t since_ns;
} Stopwatch;

/* Around sim_step. */
void stopwatch_start(Stopwatch *stopwatch, World *world);
void stopwatch_stop(Stopwatch *stopwatch);

/* Milliseconds, by phase. */
json_t *stopwatch_describe(const Stopwatch *stopwatch);
