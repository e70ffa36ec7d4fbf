/* Plays a scenario with each of its seeds at each of its tick rates. The outcome is the same with any executor. */
#pragma once

#include "server/scenario/play.h"

/* What to change of the scenario's own plan. All zero changes nothing. */
typedef struct {
    bool has_first_seed;
    uint64_t first_seed;
    uint32_t seed_count;
    uint32_t tick_rate;
} TrialOptions;

typedef struct {
    uint32_t run_count;
    double simulated_s;
    ARRAY_OF(Take) failed; /* by tick rate, then by seed; release it with free() */
    Failure failure;       /* of the first of those */
} Trial;

/* The scenario has passed play_check. */
void trial_hold(Trial *trial, const Scenario *scenario, const Level *level, const TrialOptions *options,
                Executor *executor);
