/* Loads scenarios and their levels, and plays them. */
#pragma once

#include "server/cli/test_case.h"
#include "server/scenario/trial.h"

/* Set the first four members and leave the rest zero. It must not be moved. */
typedef struct {
    TestSuite *suite;
    const char *program; /* as it was called */
    TrialOptions options;
    Executor *executor;

    /* The latest level is kept, since the next scenario often has the same, and baking is slower than playing. */
    Level level;
    Scenario *level_owner;
} TestRunner;

void runner_release(TestRunner *runner);

/* Fills in what came of a case that has a source. Its errors and warnings go to standard error. */
void runner_play(TestRunner *runner, TestCase *test);
