/* Utility: curves, scores, and when it changes its mind. */
#include "tests/unit/dry_run.h"

#include "ai/decide/utility.h"
#include "world/core/exponent.h"

#include <math.h>

#define KEYS "blackboard: {x: number, y: number, z: number}\n"
#define UTILITY(tuning, options) KEYS "utilities: {m: {" tuning " options: {" options "}}}"
#define OPTION(name, results) name ": {consider: " name ", do: {Stub: {name: " name ", results: " results "}}}, "
#define BOTH_RUN OPTION("x", "R") OPTION("y", "R")

static void set(DryRun *run, double x, double y)
{
    dry_run_set(run, "x", value_real(x));
    dry_run_set(run, "y", value_real(y));
}

static double score_of(const char *option, double x)
{
    char world[512];
    snprintf(world, sizeof world, UTILITY("", "only: {%s, do: {Stub: R}}"), option);
    DryRun *run = dry_run_create(world, NULL);
    dry_run_step(run);
    dry_run_set(run, "x", value_real(x));
    double score = utility_score(((const UtilityDef *)run->program->root->ports)->options, &run->rehearsal->mind);
    dry_run_destroy(run);
    return score;
}

TEST(each_curve_gives_the_values_worked_out_by_hand)
{
    static const struct {
        const char *curve;
        double x, response;
    } CASES[] = {
        {"curve: linear", 0.3, 0.3},
        {"curve: linear", -4, 0},
        {"curve: linear", 4, 1},
        {"from: 10, to: 30", 15, 0.25},
        {"from: 30, to: 10", 15, 0.75},
        {"slope: -0.5, offset: 1", 0.4, 0.8},
        {"slope: 3", 0.5, 1},
        {"invert: true", 0.1, 0.9},
        {"curve: polynomial", 0.5, 0.25},
        {"curve: polynomial, exponent: 3", 0.2, 0.008},
        {"curve: polynomial, exponent: 0.5", 0.49, 0.7},
        {"curve: polynomial", 0, 0},
        {"curve: logistic", 0.5, 0.5},
        {"curve: logistic", 0.6, 0.7310586},                               /* 1 / (1 + 1/e) */
        {"curve: logistic, steepness: 20, midpoint: 0.3", 0.2, 0.1192029}, /* 1 / (1 + e²) */
        {"curve: logit", 0.5, 0.5},
        {"curve: logit", 0.7310586, 0.6},
        {"curve: logit, steepness: 4", 0.2, 0.1534264}, /* 1/2 − ln 4 / 4 */
        {"curve: logit", 0, 0},
        {"curve: logit", 1, 1},
        {"curve: step", 0.499, 0},
        {"curve: step", 0.5, 1},
        {"curve: step, threshold: 0.3", 0.3, 1},
        {"curve: piecewise, points: [[0.2, 0.1], [0.4, 1], [0.9, 0.5]]", 0, 0.1},
        {"curve: piecewise, points: [[0.2, 0.1], [0.4, 1], [0.9, 0.5]]", 0.3, 0.55},
        {"curve: piecewise, points: [[0.2, 0.1], [0.4, 1], [0.9, 0.5]]", 0.8, 0.6},
        {"curve: piecewise, points: [[0.2, 0.1], [0.4, 1], [0.9, 0.5]]", 1, 0.5},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        char option[128];
        snprintf(option, sizeof option, "consider: {input: x, %s}", CASES[i].curve);
        double response = score_of(option, CASES[i].x);
        EXPECT(fabs(response - CASES[i].response) < 1e-6, "%s gives %.7f at %g", CASES[i].curve, response, CASES[i].x);
    }
}

TEST(considerations_are_compensated_and_multiplied_and_a_zero_vetoes)
{
    /* Of two, 0.5 becomes 0.5 + 0.5 × ½ × 0.5, and 0.8 becomes 0.88. Of three, 0.9 becomes 0.96. */
    ck_assert_double_eq_tol(score_of("consider: [x, 0.8]", 0.5), 0.625 * 0.88, 1e-9);
    ck_assert_double_eq_tol(score_of("consider: [x, x, x]", 0.9), 0.884736, 1e-9);
    ck_assert_double_eq_tol(score_of("weight: 3, consider: [x, x > 0]", 0.5), 1.875, 1e-9);
    ck_assert_double_eq(score_of("weight: 1000, consider: [1, x, 1]", 0), 0);
    ck_assert_double_eq(score_of("weight: 0.25", 0), 0.25);
}

TEST(our_exp_and_log_agree_with_the_c_librarys)
{
    Random random = {6};
    for (int i = 0; i < 20000; i++) {
        double x = (double)random_between(&random, -1, 1) * (i % 2 ? 600 : 3);
        EXPECT(fabs(exponent_exp(x) / exp(x) - 1) < 1e-11, "exp(%g)", x);
        EXPECT(fabs(exponent_log(exp(x)) - x) < 1e-11, "log(exp(%g))", x);
    }
}

TEST(it_runs_the_best_halts_it_for_a_better_and_says_why)
{
    DryRun *run = dry_run_create(UTILITY("commitment: 0,", BOTH_RUN), NULL);
    run->rehearsal->mind.journal = &run->journal;
    dry_run_expect(run, "F|");
    set(run, 0.5, 0.5);
    dry_run_expect(run, "xR R|");
    set(run, 0.5, 0.6);
    dry_run_expect(run, "x! yR R|yR R|");
    dry_run_expect_decision(run, "chose y, as it scored 0.6 against 0.5 for x");
    set(run, 0, 0);
    dry_run_expect(run, "y! F|");
    dry_run_destroy(run);
}

TEST(a_rival_must_beat_the_commitment_bonus)
{
    DryRun *run = dry_run_create(UTILITY("commitment: 0.25,", BOTH_RUN), NULL);
    set(run, 0.4, 0.1);
    dry_run_expect(run, "xR R|");
    set(run, 0.4, 0.49);
    dry_run_expect(run, "xR R|");
    set(run, 0.4, 0.51);
    dry_run_expect(run, "x! yR R|");
    dry_run_destroy(run);
}

TEST(only_a_veto_cuts_the_minimum_time_short)
{
    DryRun *run = dry_run_create(UTILITY("min_time: 300ms,", BOTH_RUN), NULL);
    set(run, 0.4, 0.1);
    dry_run_expect(run, "xR R|");
    set(run, 0.01, 1);
    dry_run_expect(run, "xR R|xR R|x! yR R|");
    set(run, 0.01, 0);
    dry_run_expect(run, "y! xR R|");
    dry_run_destroy(run);
}

/* The fewest steps between two changes of mind, over 200 s of scores that differ by less than their noise. */
static uint32_t shortest_stay(const char *world, uint64_t seed)
{
    DryRun *run = dry_run_create(world, NULL);
    Random random = {seed};
    uint32_t shortest = UINT32_MAX, since = 0, changes = 0;
    char last = '\0';
    for (uint32_t step = 0; step < 2000; step++) {
        set(run, 0.5 + (double)random_between(&random, -0.1f, 0.1f),
            0.51 + (double)random_between(&random, -0.1f, 0.1f));
        run->trace[0] = '\0';
        dry_run_step(run);
        char now = run->trace[strlen(run->trace) - strlen("xR R|")];
        if (now == last)
            continue;
        if (changes++ > 0)
            shortest = min_u32(shortest, step - since);
        since = step;
        last = now;
    }
    EXPECT(changes > 40, "seed %d: it changed its mind only %u times", (int)seed, changes);
    dry_run_destroy(run);
    return shortest;
}

TEST(near_equal_options_under_noise_never_flip_faster_than_the_minimum_time)
{
    for (uint64_t seed = 0; seed < 20; seed++) {
        ck_assert_uint_eq(shortest_stay(UTILITY("commitment: 0,", BOTH_RUN), seed), 1);
        ck_assert_uint_eq(shortest_stay(UTILITY("commitment: 0, min_time: 2s,", BOTH_RUN), seed), 20);
        ck_assert_uint_eq(shortest_stay(UTILITY("min_time: 2s,", OPTION("x", "S") OPTION("y", "RS")), seed), 20);
    }
}

TEST(an_option_that_fails_is_passed_over_for_a_while)
{
    DryRun *run = dry_run_create(UTILITY("retry: 300ms,", OPTION("x", "FR") OPTION("y", "R")), NULL);
    set(run, 0.9, 0.1);
    dry_run_expect(run, "xF yR R|yR R|yR R|y! xR R|");
    dry_run_destroy(run);
}

TEST(an_option_that_keeps_failing_lets_the_next_best_finish)
{
    DryRun *run = dry_run_create(UTILITY("", OPTION("x", "F") "y: {consider: y, do: {Sleep: 3s}}"), NULL);
    set(run, 0.9, 0.5);
    dry_run_await(run, TASK_SUCCESS, 61);
    dry_run_destroy(run);
}

TEST(it_draws_among_the_top_few_by_their_scores)
{
    enum { DRAWS = 6000 };
    DryRun *run =
        dry_run_create(UTILITY("top: 2, commitment: 0,", OPTION("x", "S") OPTION("y", "S") OPTION("z", "S")), NULL);
    set(run, 0.3, 0.9);
    dry_run_set(run, "z", value_real(0.29));
    int counts[3] = {0};
    for (int i = 0; i < DRAWS; i++) {
        run->trace[0] = '\0';
        dry_run_step(run);
        counts[run->trace[0] - 'x']++;
    }
    ck_assert_double_eq_tol((double)counts[0] / DRAWS, 0.25, 0.02);
    ck_assert_int_eq(counts[2], 0);
    dry_run_destroy(run);
}

TEST(a_tree_can_select_by_utility)
{
    DryRun *run = dry_run_create(KEYS, "<UtilityFallback scores='x * 10; y'>" STUB("a", "R")
                                           STUB("b", "RS") "</UtilityFallback>");
    set(run, 1, 5);
    dry_run_expect(run, "aR R|");
    set(run, 1, 12);
    dry_run_expect(run, "a! bR R|bS S|");
    dry_run_destroy(run);
}

TEST(slips_in_a_utility_are_named)
{
#define CONSIDERING(text) UTILITY("", "a: {consider: " text ", do: Wander}")
    static const char *const CASES[][2] = {
        {CONSIDERING("{input: x, curve: logisitc}"), "logistic"},
        {CONSIDERING("{input: x, exponent: 3}"),
         "a linear curve has no exponent; remove it, or add 'curve: polynomial'"},
        {CONSIDERING("{input: x, from: 1}"), "`from` and `to` are both 1"},
        {CONSIDERING("{input: x, curve: piecewise}"), "needs 2 to 16 points"},
        {CONSIDERING("{input: x, curve: piecewise, points: [[0.5, 0], [0.2, 1]]}"), "put them in order"},
        {CONSIDERING("{input: x, curve: piecewise, points: [[0, 0], [10, 1]]}"), "two numbers from 0 to 1"},
        {CONSIDERING("{from: 2}"), "input"},
        {CONSIDERING("x = 1"), "assign"},
        {UTILITY("", "a: {consider: x}"), "'do'"},
        {UTILITY("", "a: {for_each: a, do: Wander}"), "`for_each` and `as` go together"},
        {UTILITY("", "a: {for_each: a, as: x, do: Wander}"),
         "'x' is not a key of the agent's own that holds an entity"},
        {UTILITY("", "a: {do: m}"), "itself"},
        {UTILITY("", ""), "options"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        expect_complaint(CASES[i][0], NULL, CASES[i][1]);
    expect_complaint(KEYS, "<UtilityFallback scores='x'><Wander/><Wander/></UtilityFallback>", "give one for each");
}
