/* State machines. */
#include "tests/unit/dry_run.h"

#define KEYS "blackboard: {x: number, y: number, log: text, count: integer}\n"
#define MACHINE(body) KEYS "machines:\n  m:\n" body
#define DO(name, results) "do: {Stub: {name: " name ", results: " results "}}"
#define LOGGED(name) "enter: log += '+" name "', exit: log += '-" name "'"

static void set(DryRun *run, const char *key, double number)
{
    dry_run_set(run, key, value_real(number));
}

static void expect_key(const DryRun *run, const char *key, const char *value)
{
    TextBuffer buffer;
    ck_assert_str_eq(dry_run_get(run, key, &buffer), value);
}

static const char *state_of(const DryRun *run)
{
    return run->content->states.items[run->rehearsal->mind.state];
}

TEST(a_transition_halts_the_old_task_then_runs_exit_then_and_enter_then_starts_the_new)
{
    DryRun *run = dry_run_create(MACHINE("    initial: one\n    states:\n"
                                         "      two: {" DO("b", "R") ", " LOGGED(
                                             "2") "}\n"
                                                  "      one: {" DO("a", "R") ", " LOGGED(
                                                      "1") ", to: [{two: {when: x > 0, then: log += '>'}}]}\n"),
                                 NULL);
    dry_run_expect(run, "aR R|aR R|");
    set(run, "x", 1);
    dry_run_expect(run, "a! bR R|bR R|");
    expect_key(run, "log", "'+1-1>+2'");
    rehearsal_halt(run->rehearsal, run->memory);
    expect_key(run, "log", "'+1-1>+2-2'");
    dry_run_destroy(run);
}

TEST(update_runs_once_in_each_regular_turn_after_the_first)
{
    DryRun *run = dry_run_create(MACHINE("    states: {one: {update: count += 1}}"), NULL);
    dry_run_expect(run, "R|R|R|");
    expect_key(run, "count", "2");
    run->rehearsal->mind.now--;
    dry_run_expect(run, "R|");
    expect_key(run, "count", "2");
    ck_assert_str_eq(state_of(run), "one");
    dry_run_destroy(run);
}

static const char NESTED[] = MACHINE("    states:\n"
                                     "      work:\n"
                                     "        enter: log += '+w'\n"
                                     "        exit: log += '-w'\n"
                                     "        to: [{flee: x > 0}, {rest: {on: failure}}]\n"
                                     "        states:\n"
                                     "          dig: {" DO("a", "RRS") ", " LOGGED(
                                         "d") ", to: [{rest: y > 0}, haul]}\n"
                                              "          haul: {" DO("b", "RF") ", " LOGGED(
                                                  "h") "}\n"
                                                       "      flee: {" LOGGED("f") ", to: [{haul: x == 0}]}\n"
                                                                                   "      rest: {" LOGGED("r") "}\n");

TEST(substates_inherit_their_parents_transitions_which_come_first)
{
    DryRun *run = dry_run_create(NESTED, NULL);
    dry_run_expect(run, "aR R|");
    set(run, "x", 1);
    set(run, "y", 1);
    dry_run_expect(run, "a! R|");
    ck_assert_str_eq(state_of(run), "flee");
    set(run, "x", 0);
    dry_run_expect(run, "bR R|");
    expect_key(run, "log", "'+w+d-d-w+f-f+w+h'");
    dry_run_destroy(run);
}

TEST(a_finished_task_leads_on_in_the_same_turn_and_a_parent_hears_of_what_its_substate_does_not_handle)
{
    DryRun *run = dry_run_create(NESTED, NULL);
    dry_run_expect(run, "aR R|aR R|aS bR R|bF R|");
    expect_key(run, "log", "'+w+d-d+h-h-w+r'");
    dry_run_destroy(run);
}

TEST(a_task_that_finishes_with_nowhere_to_go_starts_again_at_the_next_turn)
{
    DryRun *run = dry_run_create(MACHINE("    states: {one: {" DO("a", "SRF") ", " LOGGED("1") "}, two: {}}"), NULL);
    dry_run_expect(run, "aS R|aR R|aF R|aS R|");
    expect_key(run, "log", "'+1'");
    dry_run_destroy(run);
}

TEST(a_machine_takes_a_bounded_number_of_transitions_in_a_turn)
{
    DryRun *run = dry_run_create(
        MACHINE("    states: {one: {" DO("a", "S") ", to: two}, two: {" DO("b", "S") ", to: one}}"), NULL);
    dry_run_expect(run, "aS bS R|aS R|bS R|");
    dry_run_destroy(run);
}

TEST(min_time_holds_conditions_results_and_events_until_it_is_over_but_not_what_is_urgent)
{
    static const char *const CASES[][2] = {
        {"{two: x == 0}", "R|R|R|bR R|"},
        {"{two: {on: go}}", "R|R|R|bR R|"},
        {"{two: {when: x == 0, urgent: true}}", "R|bR R|"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        char world[512];
        snprintf(world, sizeof world,
                 MACHINE("    states: {one: {do: [{Raise: go}, {Sleep: 9s}], min_time: 300ms, to: [%s]}, two: {" DO(
                     "b", "R") "}}"),
                 CASES[i][0]);
        DryRun *run = dry_run_create(world, NULL);
        dry_run_expect(run, CASES[i][1]);
        dry_run_destroy(run);
    }

    DryRun *run = dry_run_create(
        MACHINE("    states: {one: {" DO("a", "S") ", min_time: 200ms, to: two}, two: {" DO("b", "R") "}}"), NULL);
    dry_run_expect(run, "aS R|R|bR R|");
    dry_run_destroy(run);
}

TEST(for_needs_a_condition_to_hold_without_a_break_and_after_counts_from_entry)
{
    DryRun *run = dry_run_create(MACHINE("    states:\n"
                                         "      one: {to: [{two: {when: x > 0, for: 200ms}}]}\n"
                                         "      two: {" DO("b", "R") ", to: [{one: {after: 200ms}}]}\n"),
                                 NULL);
    set(run, "x", 1);
    dry_run_expect(run, "R|R|R|");
    set(run, "x", 0);
    dry_run_expect(run, "R|");
    set(run, "x", 1);
    dry_run_expect(run, "R|");
    ck_assert_uint_eq(run->rehearsal->mind.wake_tick, 6);
    dry_run_expect(run, "R|bR R|bR R|b! R|");
    dry_run_destroy(run);
}

static const char SELECTOR[] =
    MACHINE("    states:\n"
            "      near: {when: x < 2, while: x < 4, " DO("a", "R") "}\n"
                                                                    "      far: {when: x < 10, " DO("b", "RS") "}\n");

TEST(entering_a_parent_picks_the_first_substate_whose_condition_holds)
{
    static const struct {
        double x;
        const char *trace;
    } CASES[] = {{1, "aR R|"}, {3, "bR R|"}, {20, "F|"}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        DryRun *run = dry_run_create(SELECTOR, NULL);
        set(run, "x", CASES[i].x);
        dry_run_expect(run, CASES[i].trace);
        dry_run_destroy(run);
    }
}

TEST(a_state_entered_on_when_stays_on_while_and_a_selector_picks_again_when_a_task_ends)
{
    DryRun *run = dry_run_create(SELECTOR, NULL);
    dry_run_expect(run, "aR R|");
    set(run, "x", 3);
    dry_run_expect(run, "aR R|");
    set(run, "x", 4);
    dry_run_expect(run, "a! bR R|");
    set(run, "x", 3);
    dry_run_expect(run, "bS R|bR R|");
    set(run, "x", 1);
    dry_run_expect(run, "bS aR R|");
    dry_run_destroy(run);
}

TEST(a_parents_list_of_priorities_neither_restarts_a_state_nor_flits_between_two)
{
    DryRun *run = dry_run_create(MACHINE("    to: [{flee: x > 0}, {fight: y > 0}]\n"
                                         "    states: {idle: {}, fight: {" DO("a", "R") "}, flee: {" DO("b", "R") "}}"),
                                 NULL);
    set(run, "x", 1);
    set(run, "y", 1);
    dry_run_expect(run, "R|bR R|bR R|bR R|");
    set(run, "x", 0);
    dry_run_expect(run, "b! aR R|aR R|");
    dry_run_destroy(run);
}

TEST(an_event_takes_one_transition_and_one_to_the_same_state_enters_it_afresh)
{
    DryRun *run = dry_run_create(MACHINE("    states:\n"
                                         "      one: {to: [{two: {on: go, when: x > 0}}]}\n"
                                         "      two: {" DO("b", "R") ", to: [{two: {on: go}}]}\n"),
                                 NULL);
    dry_run_expect(run, "R|");
    dry_run_raise(run, "go");
    dry_run_expect(run, "R|");
    set(run, "x", 1);
    dry_run_expect(run, "R|");
    ck_assert_uint_eq(run->rehearsal->mind.wake_tick, TICK_NEVER);
    dry_run_raise(run, "go");
    dry_run_expect(run, "bR R|bR R|");
    dry_run_raise(run, "go");
    dry_run_expect(run, "b! bR R|");
    dry_run_destroy(run);
}

TEST(a_tree_runs_a_machine_which_runs_another_and_ends_with_a_result)
{
    DryRun *run = dry_run_create(MACHINE("    exit: log += '-m'\n"
                                         "    states: {one: {do: inner, " LOGGED(
                                             "1") ", to: [{failure: {on: success}}]}}\n"
                                                  "  inner: {states: {two: {" DO("a", "RS") ", to: success}}}\n"),
                                 "<Fallback><RunBrain brain='m'/>" STUB("b", "S") "</Fallback>");
    dry_run_expect(run, "aR R|aS bS S|");
    expect_key(run, "log", "'+1-1-m'");
    dry_run_destroy(run);
}

TEST(a_task_can_be_written_in_several_short_ways)
{
    static const char *const CASES[][2] = {
        {"Stub", "StubS R|"},
        {"{Stub: RS}", "StubR R|StubS R|"},
        {"[{Script: x = 0.2}, {Wait: {x}}, Stub]", "R|R|StubS R|"},
        {"[{Sleep: 200ms}, Stub]", "R|R|StubS R|"},
        {"[{Script: x = 100}, {Sleep: {msec: {x}}}, Stub]", "R|StubS R|"},
        {"{Fallback: [AlwaysFailure, Stub]}", "StubS R|"},
        {"{Timeout: {msec: 100ms, do: {Stub: R}}}", "StubR R|Stub! R|"},
        {"{LoopInt: {queue: [1, 2], value: {i}, do: {Stub: {_skipIf: i == 1}}}}", "R|StubS R|"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        char world[512];
        snprintf(world, sizeof world, MACHINE("    states: {one: {do: %s}}"), CASES[i][0]);
        DryRun *run = dry_run_create(world, NULL);
        dry_run_expect(run, CASES[i][1]);
        dry_run_destroy(run);
    }
}

TEST(a_journal_says_which_transition_was_taken_and_why)
{
    DryRun *run = dry_run_create(NESTED, NULL);
    run->rehearsal->mind.journal = &run->journal;
    dry_run_step(run);
    set(run, "x", 1);
    dry_run_step(run);

    char lines[1024] = "";
    for (uint32_t i = 0; journal_at(&run->journal, i); i++) {
        char line[128];
        decision_describe(journal_at(&run->journal, i), line, sizeof line);
        snprintf(lines + strlen(lines), sizeof lines - strlen(lines), "%s|", line);
    }
    EXPECT_CONTAINS(lines, "started m|started work|started dig|started a|chose flee, as x > 0|halted a|halted "
                           "dig|halted work|started flee|");
    dry_run_destroy(run);
}

TEST(a_bad_machine_is_refused_with_its_place_and_a_remedy)
{
    static const char *const CASES[][2] = {
        {"    states: {one: {to: [{tow: x > 0}]}, two: {}}",
         "w.yaml:4:26: this machine has no state 'tow'; did you mean 'two'?"},
        {"    {initial: on, states: {one: {}}}", "'on' is not one of its own states; did you mean 'one'?"},
        {"    states: {one: {entre: x = 1}}", "a state has no key 'entre'; did you mean 'enter'?"},
        {"    states: {one: {states: {one: {}}}}", "this machine has another state 'one', on line 4"},
        {"    states: {success: {}}", "a state cannot be called 'success'"},
        {"    states: {one: {do: m}}", "'m' comes to run itself"},
        {"    states: {one: {do: Wandr}}", "w.yaml:4:24: npcd has no node 'Wandr'; did you mean 'Wander'?"},
        {"    states: {one: {do: {Wander: {}, Face: {}}}}", "a task is one node and its ports"},
        {"    states: {one: {do: {Steer: fast}}}", "Steer has no ports"},
        {"    states: {one: {do: {Wander: {giat: run}}}}", "w.yaml:4:34: Wander has no port 'giat'"},
        {"    states: {one: {to: [{one: x = 1}]}}", "a condition cannot assign"},
        {"    states: {one: {to: [{one: x > > 1}]}}", "w.yaml:4:35: '>' is out of place"},
        {"    states: {one: {to: [{one: {urgent: true}}]}}", "nothing sets this transition off"},
        {"    states: {one: {to: [{one: {for: 1s, on: go}}]}}", "`for` goes with a `when`"},
        {"    states: {one: {to: [{one: {after: 1s, on: done}}]}}", "give the state a min_time"},
        {"    states: {one: {to: [{one: x > 0, when: y}]}}", "a transition has one key"},
        {"    {when: x > 0, states: {one: {}}}", "a whole machine has no condition"},
        {"    {}", "'m' has no states"},
        {"    states: {one: {}}\n  unused: {states: {two: {do: Wandr}}}", "npcd has no node 'Wandr'"},
        {"    missing.yaml", "cannot read missing.yaml"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        char world[512];
        snprintf(world, sizeof world, MACHINE("%s"), CASES[i][0]);
        expect_complaint(world, NULL, CASES[i][1]);
    }
    expect_complaint("machines: {mm: {states: {one: {}}}}", NULL, "there is no brain 'm'; did you mean 'mm'?");
}
