#include "server/cli/test_runner.h"

#include "server/cli/progress.h"
#include "server/cli/test_failure.h"
#include "server/host/shell.h"
#include "server/scenario/recorded.h"
#include "server/scenario/verbs.h"
#include "server/store/level_file.h"

#include <inttypes.h>
#include <stdio.h>

enum { MAX_COMMAND_BYTES = 16384 };

void runner_release(TestRunner *runner)
{
    level_release(&runner->level);
    scenario_destroy(runner->level_owner);
    runner->level = (Level){0};
    runner->level_owner = NULL;
}

static bool prepare_level(TestRunner *runner, Scenario *scenario, Diagnostics *diagnostics)
{
    if (runner->level_owner && scenarios_share_level(runner->level_owner, scenario))
        return true;
    runner_release(runner);

    const LevelDef *def = &scenario->content->level;
    ProgressMeter meter;
    progress_init(&meter, def->path);
    if (level_load(def, &runner->suite->bundle, runner->executor, &meter.hook, &runner->level, diagnostics))
        runner->level_owner = scenario;
    progress_release(&meter);
    return runner->level_owner != NULL;
}

static void explain(const TestRunner *runner, TestCase *test, const Scenario *scenario, Trial *trial)
{
    Arena *arena = &runner->suite->arena;
    const Failure *failure = &trial->failure;
    char rate[32] = "";
    if (scenario->tick_rate_count > 1 || failure->tick_rate != scenario->tick_rates[0])
        snprintf(rate, sizeof rate, " --tick-rate %u", failure->tick_rate);

    char rerun[MAX_COMMAND_BYTES];
    snprintf(rerun, sizeof rerun, "%s test %s%s%s --seed %" PRIu64 "%s", shell_quote(runner->program, arena),
             shell_quote(test->file, arena), test->is_alone ? "" : " --only ",
             test->is_alone ? "" : shell_quote(test->name, arena), failure->seed, rate);
    test_describe_failure(test, trial, rerun, arena);
}

static void hold_trial(const TestRunner *runner, TestCase *test, const Scenario *scenario, const Level *level)
{
    Trial trial;
    trial_hold(&trial, scenario, level, &runner->options, runner->executor);
    test->status = trial.failed.count > 0 ? CASE_FAILED : CASE_PASSED;
    test->run_count = trial.run_count;
    test->failed_count = trial.failed.count;
    test->simulated_s = trial.simulated_s;
    if (test->status == CASE_FAILED)
        explain(runner, test, scenario, &trial);
    free(trial.failed.items);
}

static void play_recorded(const TestRunner *runner, TestCase *test)
{
    Diagnostics diagnostics = {0};
    Recorded *recorded = recorded_load(test->source, &runner->suite->bundle, runner->executor, &diagnostics);
    suite_report(runner->suite, test, &diagnostics);
    if (recorded)
        hold_trial(runner, test, recorded->scenario, &recorded->level);
    recorded_destroy(recorded);
}

static void play_afresh(TestRunner *runner, TestCase *test)
{
    Diagnostics diagnostics = {0};
    Scenario *scenario = scenario_load(test->source, &SCENARIO_VOCABULARY, NULL, &runner->suite->bundle, &diagnostics);
    bool is_ready = scenario && prepare_level(runner, scenario, &diagnostics) &&
                    play_bind(scenario, &runner->level, &diagnostics) &&
                    play_check(scenario, &runner->level, &diagnostics);
    suite_report(runner->suite, test, &diagnostics);
    assert(is_ready || test->status == CASE_BROKEN);
    if (is_ready)
        hold_trial(runner, test, scenario, &runner->level);
    if (scenario != runner->level_owner)
        scenario_destroy(scenario);
}

void runner_play(TestRunner *runner, TestCase *test)
{
    uint64_t began_ns = uv_hrtime();
    if (source_has_recording(test->source))
        play_recorded(runner, test);
    else
        play_afresh(runner, test);
    test->real_s = (double)(uv_hrtime() - began_ns) / 1e9;
}
