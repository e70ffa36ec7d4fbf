#include "server/cli/command.h"
#include "server/cli/junit.h"
#include "server/cli/test_runner.h"
#include "server/host/files.h"
#include "server/host/log.h"
#include "server/host/thread_pool.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    const char *only;
    const char *seed;
    TrialOptions trial;
    uint32_t threads;
    const char *junit_path;
    bool wants_json;
} TestFlags;

static const Field FLAGS[] = {
    {"only", FIELD_TEXT, offsetof(TestFlags, only), NULL, 0, 0, "play only the scenario with this name",
     .placeholder = "NAME"},
    {"seed", FIELD_TEXT, offsetof(TestFlags, seed), NULL, 0, 0, "play only this seed; with --seeds, start from it"},
    {"seeds", FIELD_COUNT, offsetof(TestFlags, trial.seed_count), NULL, 1, MAX_SEEDS,
     "how many seeds, in place of each scenario's own number"},
    {"tick_rate", FIELD_COUNT, offsetof(TestFlags, trial.tick_rate), NULL, 10, 240,
     "in place of each scenario's own rates", .placeholder = "HZ"},
    {"threads", FIELD_COUNT, offsetof(TestFlags, threads), "0", 0, MAX_WORKERS,
     "runs at one time; 0 is one for each core"},
    {"junit", FIELD_TEXT, offsetof(TestFlags, junit_path), NULL, 0, 0, "also write the results as JUnit XML",
     .placeholder = "FILE"},
    {"json", FIELD_BOOL, offsetof(TestFlags, wants_json), "false", 0, 0, "print one JSON object"},
};

static const char *plural(uint32_t count)
{
    return count == 1 ? "" : "s";
}

static void print_case(const TestCase *test)
{
    static const char *const MARKS[] = {[CASE_PASSED] = "ok", [CASE_FAILED] = "FAILED", [CASE_BROKEN] = "BROKEN"};
    printf("%-7s%s", MARKS[test->status], test->file);
    if (test->source)
        printf(": %s", test->name);

    if (test->status == CASE_PASSED)
        printf(" (%u run%s)\n", test->run_count, plural(test->run_count));
    else if (test->status == CASE_FAILED)
        printf(" (%u of %u run%s)\n\n%s\n", test->failed_count, test->run_count, plural(test->run_count),
               test->details);
    else
        putchar('\n');
    fflush(stdout);
}

static TestCase add_up(const TestSuite *suite)
{
    TestCase total = {0};
    for (const TestCase *test = suite->cases.items; test < suite->cases.items + suite->cases.count; test++) {
        total.run_count += test->run_count;
        total.simulated_s += test->simulated_s;
        total.real_s += test->real_s;
    }
    return total;
}

static void print_summary(const TestSuite *suite)
{
    TestCase total = add_up(suite);
    printf("\n%u passed, %u failed", suite_count(suite, CASE_PASSED), suite_count(suite, CASE_FAILED));
    if (suite_count(suite, CASE_BROKEN) > 0)
        printf(", %u broken", suite_count(suite, CASE_BROKEN));
    printf("; %u run%s simulated %.0f s in %.2f s\n", total.run_count, plural(total.run_count), total.simulated_s,
           total.real_s);
}

static void print_json(const TestSuite *suite)
{
    static const char *const RESULTS[] = {[CASE_PASSED] = "passed", [CASE_FAILED] = "failed", [CASE_BROKEN] = "broken"};
    json_t *scenarios = json_array();
    for (const TestCase *test = suite->cases.items; test < suite->cases.items + suite->cases.count; test++)
        json_array_append_new(scenarios, json_pack("{so so ss si sO* sO*}", "file", json_of_text(test->file), "name",
                                                   json_of_text(test->name), "result", RESULTS[test->status], "runs",
                                                   test->run_count, "failure", test->failure, "errors", test->errors));

    TestCase total = add_up(suite);
    json_t *result = json_object();
    for (CaseStatus status = 0; status < CASE_STATUS_COUNT; status++)
        json_object_set_new(result, RESULTS[status], json_integer(suite_count(suite, status)));
    json_object_set_new(result, "runs", json_integer(total.run_count));
    json_object_set_new(result, "simulated_s", json_of_real(total.simulated_s));
    json_object_set_new(result, "real_s", json_of_real(total.real_s));
    json_object_set_new(result, "scenarios", scenarios);
    command_print_json(result);
}

static ExitStatus refuse_junit(const char *path, const Problem *problem)
{
    log_failure("cannot write %s: %s; give --junit another path", path, problem->text);
    return EXIT_BAD_INPUT;
}

static ExitStatus play_suite(TestSuite *suite, const TestFlags *flags, const char *program)
{
    TestRunner runner = {suite, program, flags->trial, thread_pool_create(flags->threads)};
    for (TestCase *test = suite->cases.items; test < suite->cases.items + suite->cases.count; test++) {
        if (test->source)
            runner_play(&runner, test);
        if (!flags->wants_json)
            print_case(test);
    }
    runner_release(&runner);
    thread_pool_destroy(runner.executor);

    if (flags->wants_json)
        print_json(suite);
    else
        print_summary(suite);
    ExitStatus status = command_finish_output();
    Problem problem;
    if (flags->junit_path && !junit_write(suite, flags->junit_path, &problem))
        return refuse_junit(flags->junit_path, &problem);
    return suite_count(suite, CASE_PASSED) == suite->cases.count ? status : EXIT_BAD_INPUT;
}

static ExitStatus check_flags(TestFlags *flags)
{
    static const Field SEED = {"seed", FIELD_U64, offsetof(TrialOptions, first_seed)};
    Problem problem;
    if (flags->seed && !field_parse(&SEED, flags->seed, &flags->trial, &problem))
        return command_misused(&TEST_COMMAND, "--seed %s", problem.text);
    flags->trial.has_first_seed = flags->seed != NULL;
    if (flags->seed && flags->trial.seed_count == 0)
        flags->trial.seed_count = 1;

    const char *junit = flags->junit_path;
    if (junit && path_is_yaml(junit))
        return command_misused(&TEST_COMMAND, "--junit would write over %s; put a name such as results.xml after it",
                               junit);
    return junit && !file_can_replace(junit, &problem) ? refuse_junit(junit, &problem) : EXIT_DONE;
}

static ExitStatus run(const CommandLine *line)
{
    TestFlags flags = {0};
    const FlagGroup groups[] = {{"Options", FIELDS_OF(FLAGS), &flags, false}};
    ParsedLine parsed;
    ExitStatus status;
    if (!command_parse(&TEST_COMMAND, line, groups, COUNT_OF(groups), &parsed, &status))
        return status;
    free(parsed.settings.items);
    status = check_flags(&flags);
    if (status != EXIT_DONE)
        return status;
    if (parsed.operand_count == 0)
        return command_misused(&TEST_COMMAND, "name a scenario's file, or a folder of them");

    TestSuite suite = {.bundle = {.source = file_read}};
    for (uint32_t i = 0; i < parsed.operand_count; i++)
        suite_add_path(&suite, parsed.operands[i]);
    bool has_any = !flags.only || suite_keep_only(&suite, flags.only);
    status = has_any ? play_suite(&suite, &flags, line->program) : EXIT_BAD_INPUT;
    suite_release(&suite);
    return status;
}

const CliCommand TEST_COMMAND = {
    .name = "test",
    .operands = "PATH...",
    .summary = "Plays scenarios, from files or folders, with no network and as fast as it can.",
    .example = "npcd test game/scenarios --seeds 100 --junit results.xml",
    .run = run,
};
