/* Warnings in utilities, planners and schedules, beside the nearest brains that are right. */
#include "tests/unit/warned.h"

#define KEYS "blackboard: {lit: {type: bool, external: true}}\nvenues: {inn: {at: [1, 0, 1]}}\n"
#define DAY(parts) KEYS "schedules: {m: {" parts "}}"
#define ALL_DAY "blocks: {rest: {do: {Stay: inn}}}"
#define STEPS(task) KEYS "machines: {m: {do: " task "}}\nschedules: {day: {" ALL_DAY "}}"

TEST(what_follows_a_schedule_or_a_stay_with_no_end_never_runs)
{
    expect_warning(STEPS("[day, Wander]"), NULL, "never-runs", "never ends");
    expect_warning(STEPS("[{Stay: inn}, Wander]"), NULL, "never-runs", "Stay on line 3 never succeeds");
    expect_warning(STEPS("[{Visit: {venue: inn, do: {Stay: inn}}}, Wander]"), NULL, "never-runs", "Visit on line 3");

    expect_no_warning(STEPS("[{Stay: {venue: inn, duration: 1s}}, Wander]"), NULL);
    expect_no_warning(STEPS("{Fallback: [{Stay: inn}, {Reserve: {venue: inn, do: AlwaysSuccess}}, Wander]}"), NULL);
}

TEST(what_follows_a_spot_that_is_kept_for_ever_never_runs)
{
#define AT_SPOT(task) STEPS(task) "\nqueries: {q: {generator: grid}}"
    expect_warning(AT_SPOT("[{GoToSpot: {query: q, every: 1s}}, Wander]"), NULL, "never-runs", "never succeeds");
    expect_warning(AT_SPOT("[{HoldSpot: {query: q, do: {Stay: inn}}}, Wander]"), NULL, "never-runs", "HoldSpot");
    expect_warning(AT_SPOT("[{Peek: {target: player, do: {Stay: inn}}}, Wander]"), NULL, "never-runs", "Peek");
    expect_no_warning(AT_SPOT("[{GoToSpot: q}, {FindSpot: {query: q, spot: '{p}'}}, {GoTo: '{p}'}]"), NULL);
}

TEST(a_visit_is_a_move)
{
    expect_warning(STEPS("{Parallel: [Wander, {Visit: {venue: inn, do: {Sleep: 1s}}}]}"), NULL, "two-moves", "Visit");
    expect_no_warning(STEPS("{Visit: {venue: inn, do: Wander}}"), NULL);
}

TEST(a_block_whose_hours_are_all_taken_never_runs)
{
#define NIGHT "night: {from: 20, to: 8, do: Wander}, "
    expect_warning(DAY("blocks: {rest: {do: Wander}, " NIGHT "}"), NULL, "never-runs", "'night'");
    expect_warning(DAY("blocks: {" NIGHT "day: {from: 8, to: 20, do: Wander}, gaps: {do: Wander}}"), NULL, "never-runs",
                   "'gaps' can never run, as earlier blocks take all its hours");

    expect_no_warning(DAY("blocks: {" NIGHT "rest: {do: Wander}}"), NULL);
    expect_no_warning(DAY("blocks: {rest: {when: lit, do: Wander}, " NIGHT "}"), NULL);
}

TEST(a_one_shot_or_an_emergency_with_no_end_keeps_the_day_from_going_on)
{
#define LUNCH(task) DAY(ALL_DAY ", one_shots: {lunch: {at: 12, do: " task "}}")
#define HIDE(task) DAY(ALL_DAY ", emergencies: {hide: {when: lit, do: " task "}}")
    expect_warning(LUNCH("{Stay: inn}"), NULL, "no-timeout", "'lunch'");
    expect_warning(HIDE("[Wander, {Stay: inn}]"), NULL, "no-timeout", "'hide'");

    expect_no_warning(LUNCH("{Stay: {venue: inn, duration: 1s}}"), NULL);
    expect_no_warning(LUNCH("{Timeout: {msec: 9s, do: {Stay: inn}}}"), NULL);
    expect_no_warning(HIDE("{Stay: {venue: inn, _while: lit}}"), NULL);
    expect_no_warning(DAY(ALL_DAY ", fallback: {Stay: inn}"), NULL);
}

TEST(an_action_with_no_end_holds_up_the_rest_of_a_plan)
{
#define GOAP(more, go, eat)                                                                        \
    KEYS "goap: {m: {" more "facts: {there: , fed: }, goals: {live: {wants: fed}}, actions: {go: " \
         "{gives: there, do: " go "}, eat: {needs: there, gives: fed, do: " eat "}}}}"
#define HTN(more, steps) \
    KEYS "htn: {m: {" more "actions: {go: {do: {Stay: inn}}, eat: {do: Wander}}, tasks: {live: {well: " steps "}}}}"
    expect_warning(GOAP("", "{Stay: inn}", "Wander"), NULL, "never-runs", "'go' never succeeds, and 'eat' waits");
    expect_warning(HTN("", "[go, eat]"), NULL, "never-runs", "'go' never succeeds, and 'well' waits");

    expect_no_warning(GOAP("", "Wander", "{Stay: inn}"), NULL);
    expect_no_warning(HTN("", "[eat, go]"), NULL);
}

TEST(each_kind_can_silence_a_warning)
{
    expect_no_warning(GOAP("silence: [never-runs], ", "{Stay: inn}", "Wander"), NULL);
    expect_no_warning(HTN("silence: [never-runs], ", "[go, eat]"), NULL);
    expect_no_warning("utilities: {m: {silence: [unwritten-key], options: {a: {consider: mood, do: Wander}}}}", NULL);
}

TEST(slips_that_would_do_nothing_are_named)
{
    expect_complaint("goap: {m: {facts: {fed: false}, actions: {eat: {gives: fed, do: Wander}},"
                     "           goals: {live: {wants: fed}}}}",
                     NULL, "'fed' is a constant, so no action can change it");
    expect_complaint("utilities: {m: {options: {a: {range: 5, do: Wander}}}}", NULL, "`range` is for `for_each`");
    expect_complaint("utilities: {m: {options: {a: {do: wander}}}, n: {options: {a: {do: m}}}}", NULL,
                     "did you mean the node 'Wander'?");
}
