/* HTN: how tasks are broken down, and when a plan is dropped. */
#include "tests/unit/dry_run.h"

#define ACTION(name, rules, results) name ": {" rules " do: {Stub: {name: " name ", results: " results "}}}, "
#define HTN(facts, actions, tasks)                                                                                 \
    "blackboard: {x: bool, y: bool}\nhtn: {m: {retry: 300ms, max_depth: 4, facts: {" facts "}, actions: {" actions \
    "}, tasks: {" tasks "}}}"

static DryRun *create(const char *world)
{
    DryRun *run = dry_run_create(world, NULL);
    run->rehearsal->mind.journal = &run->journal;
    return run;
}

static void set(DryRun *run, const char *key, bool value)
{
    dry_run_set(run, key, value_integer(value));
}

#define TWO_METHODS(first_results) \
    HTN("", ACTION("a", "", first_results) ACTION("b", "", "R"), "root: {best: {when: x, steps: a}, other: b}")

TEST(it_takes_the_first_method_that_holds_and_changes_when_that_does)
{
    DryRun *run = create(TWO_METHODS("R"));
    dry_run_expect(run, "bR R|bR R|");
    dry_run_expect_decision(run, "chose other, as it is the first that works: b");
    set(run, "x", true);
    dry_run_expect(run, "b! aR R|aR R|");
    dry_run_expect_decision(run, "chose best, as a better method became valid: a");
    set(run, "x", false);
    dry_run_expect(run, "a! bR R|");
    dry_run_expect_decision(run, "chose other, as a method was no longer valid: b");
    dry_run_destroy(run);
}

TEST(a_step_that_fails_is_planned_round_until_it_may_be_tried_again)
{
    DryRun *run = create(TWO_METHODS("FR"));
    set(run, "x", true);
    dry_run_expect(run, "aF bR R|bR R|bR R|b! aR R|");
    dry_run_destroy(run);
}

TEST(a_method_that_keeps_failing_lets_the_next_one_finish)
{
    DryRun *run = create(HTN("", ACTION("a", "", "F") "b: {do: {Sleep: 1s}}", "root: {best: a, other: b}"));
    dry_run_await(run, TASK_SUCCESS, 25);
    dry_run_destroy(run);
}

TEST(an_action_that_uses_up_what_it_needed_runs_to_its_end)
{
    DryRun *run =
        create(HTN("nearby: x, armed: y", ACTION("take", "needs: nearby, gives: armed,", "RRS") ACTION("hit", "", "R"),
                   "root: {fetch: [take, hit], bare: hit}"));
    set(run, "x", true);
    dry_run_expect(run, "takeR R|");
    set(run, "x", false);
    set(run, "y", true);
    dry_run_expect(run, "takeR R|takeS hitR R|");
    dry_run_destroy(run);
}

TEST(effects_count_while_planning_and_a_dead_end_goes_back_to_the_latest_choice)
{
    /* Riding spends the coin that the toll needs, which shows only after `travel` has been broken down. */
    DryRun *run =
        create(HTN("coin: ",
                   ACTION("earn", "gives: coin,", "S") ACTION("ride", "gives: {coin: false},", "S")
                       ACTION("walk", "", "S") ACTION("toll", "needs: coin,", "S"),
                   "root: {only: [earn, travel, toll]}, travel: {fast: {needs: coin, steps: ride}, slow: walk}"));
    dry_run_expect(run, "earnS walkS tollS S|");
    dry_run_destroy(run);
}

TEST(a_task_can_hold_itself_down_to_the_limit)
{
    DryRun *run = create(HTN("armed: ", ACTION("fetch", "gives: armed,", "S") ACTION("hit", "", "S"),
                             "fight: {now: {needs: armed, steps: hit}, later: [fetch, fight]}"));
    dry_run_expect(run, "fetchS hitS S|");
    dry_run_destroy(run);

    run = create(HTN("", ACTION("a", "", "S") ACTION("z", "", "S"), "loop: {again: [a, loop], stop: z}"));
    dry_run_expect(run, "aS aS aS zS S|");
    dry_run_destroy(run);

    run = create(HTN("", ACTION("a", "", "S"), "loop: {again: [loop, a]}"));
    dry_run_expect(run, "F|");
    dry_run_destroy(run);
}

TEST(neither_its_own_progress_nor_a_worse_method_makes_it_start_again)
{
    DryRun *run = create(HTN("open: x", ACTION("a", "gives: open,", "RRS") ACTION("b", "", "R") ACTION("c", "", "R"),
                             "root: {best: {needs: open, steps: c}, next: [a, b], worst: {when: y, steps: c}}"));
    dry_run_expect(run, "aR R|");
    set(run, "x", true);
    dry_run_expect(run, "aR R|aS bR R|bR R|");
    set(run, "y", true);
    dry_run_expect(run, "bR R|");
    dry_run_destroy(run);
}

TEST(a_step_that_writes_a_shared_key_is_not_thought_to_have_done_nothing)
{
    DryRun *run = create("blackboard: {lit: {type: bool, scope: world}}\n"
                         "htn: {m: {facts: {light: lit}, tasks: {root: {only: [strike, b]}}, actions: {"
                         "  strike: {gives: light, do: [{Stub: {name: s, results: RS}}, {Script: lit = true}]}," ACTION(
                             "b", "needs: light,", "R") "}}}");
    dry_run_expect(run, "sR R|sS R|bR R|");
    dry_run_destroy(run);
}

TEST(it_plans_again_as_soon_as_a_later_step_cannot_run)
{
    DryRun *run =
        create(HTN("bridge: '!x'", ACTION("a", "", "R") ACTION("b", "needs: bridge,", "R") ACTION("c", "", "R"),
                   "root: {over: [a, b], round: c}"));
    dry_run_expect(run, "aR R|");
    set(run, "x", true);
    dry_run_expect(run, "a! cR R|");
    dry_run_expect_decision(run, "chose round, as the old plan could not go on: c");
    dry_run_destroy(run);
}

TEST(a_better_method_deep_in_the_plan_counts_too)
{
    DryRun *run =
        create(HTN("", ACTION("a", "", "R") ACTION("b", "", "R"),
                   "root: {only: middle}, middle: {only: inner}, inner: {best: {when: x, steps: a}, other: b}"));
    dry_run_expect(run, "bR R|");
    set(run, "x", true);
    dry_run_expect(run, "b! aR R|");
    dry_run_destroy(run);
}

TEST(a_network_with_too_many_dead_ends_is_an_error_and_not_a_hang)
{
    DryRun *run = create(HTN("never: ", ACTION("a", "", "S") ACTION("z", "needs: never,", "S"),
                             "root: {only: [t, t, t, t, t, t, t, t, t, t, t, t, z]}, t: {p: a, q: a, r: a, s: a}"));
    dry_run_expect(run, "F|");
    EXPECT_CONTAINS(run->rehearsal->outbox.faults[0].problem.text, "no plan was found in 4096 tries");
    dry_run_destroy(run);
}

TEST(slips_in_an_htn_are_named)
{
    static const char *const CASES[][2] = {
        {HTN("", ACTION("march", "", "S"), "root: {only: marhc}"), "no action or task 'marhc'; did you mean 'march'"},
        {HTN("", ACTION("a", "", "S"), "a: {only: a}"), "'a' is also an action"},
        {HTN("", ACTION("a", "cost: 2,", "S"), "root: {only: a}"), "cost"},
        {HTN("", ACTION("a", "", "S") ACTION("b", "", "S"), "root: {only: a}"), "'b' can never run"},
        {HTN("", ACTION("a", "", "S"), "root: {only: a}, spare: {only: a}"), "'spare' can never run"},
        {HTN("", ACTION("a", "", "S"), "root: {}"), "root"},
        {HTN("", ACTION("a", "", "S"), "root: [a]"), "mapping"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        expect_complaint(CASES[i][0], NULL, CASES[i][1]);
}
