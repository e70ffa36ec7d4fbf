/* What a scenario can make happen. To add a verb, write its function and one row, in steps.c or player.c. */
#pragma once

#include "config/scenario/verb.h"

extern const Verbs STEP_VERBS;
extern const Verbs PLAYER_VERBS;

/* Both of those, for scenario_load. */
extern const Vocabulary SCENARIO_VOCABULARY;
