#include "server/scenario/verbs.h"

const Vocabulary SCENARIO_VOCABULARY = {&STEP_VERBS, &PLAYER_VERBS};
