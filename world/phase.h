/* The parts of a tick, for whoever times them. The simulation has no clock, and nothing in it depends on this. */
#pragma once

typedef enum {
    TICK_INPUTS, /* with respawns and rebuilt tiles */
    TICK_DETAIL,
    TICK_SIGHT,
    TICK_INFLUENCE, /* noting its sources; reading it is part of the reader's phase */
    TICK_THINKING,
    TICK_PATHS,
    TICK_MOVEMENT,
    TICK_COMMANDS, /* with claims and tokens */
    TICK_PLANS,
    TICK_DETOURS,
    TICK_QUERIES,
    TICK_COMBAT, /* with noises and deaths */
    TICK_SQUADS,
    TICK_PUBLISHING,
    TICK_PHASE_COUNT,
} TickPhase;

extern const char *const TICK_PHASE_NAMES[TICK_PHASE_COUNT];

/* All zero is none. A phase lasts until the next begins, and may come more than once in a tick. */
typedef struct {
    void (*begin)(void *context, TickPhase phase);
    void *context;
} PhaseWatch;

static inline void phase_begin(const PhaseWatch *watch, TickPhase phase)
{
    if (watch->begin)
        watch->begin(watch->context, phase);
}
