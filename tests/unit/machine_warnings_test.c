/* Each warning about a state machine, beside the nearest machines that are right. The states start on line 3. */
#include "tests/unit/warned.h"

#define PAIR(out, back) MACHINE("a: {to: {b: " out "}}, b: {to: {a: " back "}}")

TEST(a_state_that_nothing_leads_to_can_never_be_entered)
{
    expect_warning(MACHINE("a: {},\nb: {to: {a: lit}}"), NULL, "never-runs", "w.yaml:4:1: warning: the state 'b'");
    expect_warning(MACHINE("a: {}, b: {when: lit}"), NULL, "never-runs", "always picked before it");
    expect_warning(MACHINE("a: {when: lit && !lit}, b: {}"), NULL, "never-runs", "never true");
    expect_warning(MACHINE("a: {}, b: {states: {c: {}, d: {}}}"), NULL, "never-runs", "'b'");

    expect_no_warning(MACHINE("a: {to: {b: lit}}, b: {}"), NULL);
    expect_no_warning(MACHINE("b: {when: lit}, a: {}"), NULL);
    expect_no_warning(MACHINE("a: {to: {d: lit}}, b: {states: {c: {}, d: {}}}"), NULL);
}

TEST(a_transition_that_an_earlier_one_hides_is_never_taken)
{
    expect_warning(MACHINE("a: {to: [{b: hp < 50}, {c: hp < 25}]}, b: {to: {c: lit}}, c: {}"), NULL, "never-taken",
                   "the earlier one, 'hp < 50', always comes first");
    expect_warning(MACHINE("a: {do: Wander, to: [b, {b: {on: failure}}]}, b: {}"), NULL, "never-taken", "'on done'");
    expect_warning(MACHINE("a: {to: [{b: {after: 1s}}, {b: {after: 2s}}]}, b: {}"), NULL, "never-taken", "after 1s");

    expect_no_warning(MACHINE("a: {to: [{c: hp < 25}, {b: hp < 50}]}, b: {}, c: {}"), NULL);
    expect_no_warning(MACHINE("a: {to: [{b: hp < 50}, {c: hp < 25}]}, b: {when: lit}, c: {}"), NULL);
    expect_no_warning(MACHINE("a: {to: [{b: {when: hp < 50, for: 1s}}, {c: hp < 25}]}, b: {}, c: {}"), NULL);
    expect_no_warning(MACHINE("a: {min_time: 1s, to: [{b: lit}, {c: {when: lit && foe, urgent: true}}]}, b: {}, c: {}"),
                      NULL);
}

TEST(a_transition_that_waits_for_a_result_that_cannot_come_is_never_taken)
{
    expect_warning(MACHINE("a: {do: {Patrol: r}, to: [{a: {on: success}}]}"), NULL, "never-taken", "ever succeeds");
    expect_warning(MACHINE("a: {to: [success]}"), NULL, "never-taken", "ever ends");
    expect_no_warning(MACHINE("a: {do: {Patrol: r}, to: [{a: {on: failure}}]}"), NULL);
    expect_no_warning(MACHINE("a: {to: [success], states: {b: {do: {Wait: 1s}}}}"), NULL);
}

TEST(a_state_that_is_left_only_on_success_needs_a_failure_path)
{
    expect_warning(MACHINE("a: {do: Wander, to: {b: {on: success}}}, b: {}"), NULL, "no-failure-path",
                   "if Wander keeps failing");
    expect_no_warning(MACHINE("a: {do: Wander, to: b}, b: {}"), NULL);
    expect_no_warning(MACHINE("a: {do: {Wait: 1s}, to: {b: {on: success}}}, b: {}"), NULL);
    expect_no_warning(MACHINE("p: {to: {b: {after: 9s}}, states: {a: {do: Wander, to: {b: {on: success}}}}}, b: {}"),
                      NULL);
}

TEST(a_state_that_only_waits_for_an_event_needs_a_timeout)
{
    expect_warning(MACHINE("a: {do: {Raise: e}, to: b}, b: {do: {WaitForEvent: e}, to: a}"), NULL, "no-timeout",
                   "WaitForEvent");
    expect_no_warning(MACHINE("a: {do: {Raise: e}, to: b}, b: {do: {WaitForEvent: e}, to: [a, {a: {after: 5s}}]}"),
                      NULL);
}

TEST(two_transitions_that_hold_together_oscillate)
{
    expect_warning(PAIR("hp < 50", "hp > 30"), NULL, "oscillation",
                   "'a' and 'b' will swap at every turn, as 'hp < 50' and 'hp > 30' both hold when hp is 49");
    expect_warning(PAIR("lit", "lit"), NULL, "oscillation", "lit is 1");
    expect_warning(PAIR("hp <= 5", "hp >= 5"), NULL, "oscillation", "hp is 5");
    expect_warning(PAIR("hp < 25", "hp > 50 || !foe"), NULL, "oscillation", "foe is not set");

    DryRun *run = dry_run_create(MACHINE("a: {do: {Stub: {name: a, results: R}}, to: {b: hp < 5}}, "
                                         "b: {do: {Stub: {name: b, results: R}}, to: {a: hp < 9}}"),
                                 NULL);
    dry_run_expect(run, "aR R|a! bR R|b! aR R|a! bR R|");
    dry_run_destroy(run);
}

TEST(a_transition_that_is_inherited_can_oscillate_with_an_inner_one)
{
    expect_warning(MACHINE("p: {to: {b: hp < 50}, states: {a: {}, b: {to: {a: hp > 30}}}}"), NULL, "oscillation",
                   "'a' and 'b'");
    expect_no_warning(MACHINE("p: {to: [{b: hp < 50}, {a: hp > 30}], states: {a: {}, b: {}}}"), NULL);
}

TEST(two_transitions_that_meet_at_one_distance_oscillate)
{
    expect_warning(PAIR("distance(foe) < 8", "distance(foe) >= 8 || !foe"), NULL, "oscillation",
                   "whenever distance(foe) wavers about 8");
    expect_no_warning(PAIR("distance(foe) < 8", "foe == nobody || distance(foe) > 10"), NULL);
}

TEST(transitions_with_a_gap_or_a_brake_do_not_oscillate)
{
    expect_no_warning(PAIR("hp < 30", "hp > 50"), NULL);
    expect_no_warning(PAIR("hp < 5", "hp > 4"), NULL);
    expect_no_warning(PAIR("hp", "hp <= 0"), NULL);
    expect_no_warning(PAIR("foe", "foe == nobody"), NULL);
    expect_no_warning(PAIR("lit", "fear == 0"), NULL);
    expect_no_warning(PAIR("hp < 50", "{when: hp > 30, for: 1s}"), NULL);
    expect_no_warning(PAIR("lit", "{when: lit, then: lit = false}"), NULL);
    expect_no_warning(MACHINE("a: {to: {b: hp < 50}}, b: {min_time: 2s, to: {a: hp > 30}}"), NULL);
    expect_no_warning(MACHINE("a: {to: {b: lit}}, b: {enter: lit = false, to: {a: lit}}"), NULL);
    expect_no_warning(MACHINE("a: {to: [{c: hp > 7}, {b: hp > 5}]}, b: {to: {a: hp > 7}}, c: {}"), NULL);
}

TEST(a_move_in_both_a_state_and_its_substate_is_warned_of)
{
    expect_warning(MACHINE("a: {do: Wander, states: {b: {do: {Patrol: r}}}}"), NULL, "two-moves", "as Wander");
    expect_no_warning(MACHINE("a: {do: {Wait: 1s}, states: {b: {do: Wander, to: c}, c: {do: Wander}}}"), NULL);
}

TEST(a_tree_knows_whether_the_machine_in_it_can_end)
{
    const char *tree = "<Sequence><RunBrain brain='m'/><Wait max='1s'/></Sequence>";
    expect_warning(MACHINE("a: {do: Wander}"), tree, "never-runs", "RunBrain on line 2 never ends");
    expect_no_warning(MACHINE("a: {do: Wander, to: success}"), tree);
}

TEST(a_state_silences_a_warning_for_itself_and_all_within_it)
{
    expect_no_warning(MACHINE("a: {}, b: {silence: never-runs}"), NULL);
    expect_no_warning(MACHINE("a: {silence: [oscillation], to: {b: lit}}, b: {to: {a: lit}}"), NULL);
    expect_no_warning(MACHINE("a: {silence: [unraised-event], states: {b: {to: {b: {on: bell}}}}}"), NULL);
    expect_warning(MACHINE("a: {silence: [never-runs]}, b: {}"), NULL, "never-runs", "'b'");
}
