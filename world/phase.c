#include "world/phase.h"

const char *const TICK_PHASE_NAMES[TICK_PHASE_COUNT] = {
    [TICK_INPUTS] = "inputs",       [TICK_DETAIL] = "detail",         [TICK_SIGHT] = "sight",
    [TICK_INFLUENCE] = "influence", [TICK_THINKING] = "thinking",     [TICK_PATHS] = "paths",
    [TICK_MOVEMENT] = "movement",   [TICK_COMMANDS] = "commands",     [TICK_PLANS] = "plans",
    [TICK_DETOURS] = "detours",     [TICK_QUERIES] = "queries",       [TICK_COMBAT] = "combat",
    [TICK_SQUADS] = "squads",       [TICK_PUBLISHING] = "publishing",
};
