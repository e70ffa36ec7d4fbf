/* A scenario's failure, in words and in JSON. */
#pragma once

#include "server/cli/test_case.h"
#include "server/scenario/trial.h"

/* Fills in the case's headline, details and failure, and shortens the trial's paths. `rerun` is the command that plays
 * the failed run alone. */
void test_describe_failure(TestCase *test, Trial *trial, const char *rerun, Arena *arena);
