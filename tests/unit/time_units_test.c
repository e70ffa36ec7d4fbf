/* A time is in seconds, and must never pass for milliseconds, an hour of the day or a condition. */
#include "tests/unit/dry_run.h"

#define WORLD                                                                                    \
    "constants: {PAUSE: 200ms, PAUSE_MS: 200}\n"                                                 \
    "blackboard: {rest: {type: number, initial: 200ms}, named: {type: number, initial: PAUSE}, " \
    "plain: {type: number, initial: 200}}\n"                                                     \
    "machines: {m: {states: {one: {do: [%s, Stub]}}}}\n"

enum { MAX_WORLD_BYTES = 1024 };

static void expect_refused(const char *const *tasks, size_t count, const char *words)
{
    for (size_t i = 0; i < count; i++) {
        char world[MAX_WORLD_BYTES];
        snprintf(world, sizeof world, WORLD, tasks[i]);
        expect_complaint(world, NULL, words);
    }
}

TEST(a_sleep_that_names_no_port_needs_a_unit)
{
    static const char *const TASKS[] = {"{Sleep: 2}", "{Sleep: '2'}", "{Sleep: 0.5}", "{Sleep: {plain}}",
                                        "{Sleep: '{plain + 1}'}"};
    expect_refused(TASKS, COUNT_OF(TASKS), "could be seconds or milliseconds");
}

TEST(a_time_from_an_expression_is_not_taken_for_milliseconds)
{
    static const char *const TASKS[] = {
        "{Sleep: {msec: {PAUSE}}}",
        "{Timeout: {msec: {PAUSE}, do: Stub}}",
        "{Delay: {delay_msec: {PAUSE}, do: Stub}}",
        "{Sleep: {msec: {rest}}}",
        "{Sleep: {msec: {named}}}",
        "{Sleep: {msec: '{PAUSE * 2}'}}",
        "{Sleep: {msec: '{PAUSE / 2 + 1}'}}",
        "{Sleep: {msec: '{random(1s, 3s)}'}}",
        "{Sleep: {msec: '{plain > 1 ? 100 : 2s}'}}",
        "{Sleep: {msec: '{30min * 2}'}}",
        "{Sleep: {msec: '{5 + -PAUSE}'}}",
        "{Script: plain = 2s}, {Sleep: {msec: {plain}}}",
        "{Script: 'first := 2s; second := first'}, {Sleep: {msec: {second}}}",
    };
    expect_refused(TASKS, COUNT_OF(TASKS), "multiply this by 1000");
}

TEST(a_time_is_followed_into_a_subtree)
{
    expect_complaint("constants: {PAUSE: 2s}",
                     "<root main_tree_to_execute='main'>"
                     "<BehaviorTree ID='main'><SubTree ID='nap' length='{PAUSE}'/></BehaviorTree>"
                     "<BehaviorTree ID='nap'><Sleep msec='{length}'/></BehaviorTree></root>",
                     "multiply this by 1000");
}

TEST(a_time_is_followed_from_any_archetype_that_gives_it_to_a_key)
{
    Bundle bundle = {0};
    bundle_add(&bundle, "w.yaml",
               bytes_of("level: l.map\n"
                        "blackboard: {rest: number}\n"
                        "machines: {m: {states: {one: {do: {Sleep: {msec: {rest}}}}}}}\n"
                        "archetypes: {first: {brain: m}, second: {brain: m, blackboard: {rest: 2s}}}"));
    Diagnostics diagnostics = {0};
    ck_assert_ptr_null(content_load(&(ContentRequest){"w.yaml"}, &bundle, &diagnostics));
    EXPECT_CONTAINS(diagnostics.lines.items[0], "multiply this by 1000");
    diagnostics_release(&diagnostics);
    bundle_release(&bundle);
}

TEST(a_time_is_not_taken_for_an_hour_of_the_day)
{
    static const char *const TASKS[] = {
        "{ScriptCondition: hour > 20h}",
        "{ScriptCondition: 6h <= hour()}",
        "{ScriptCondition: 6 < hour < 20h}",
        "{Script: due := hour + 30min}",
    };
    expect_refused(TASKS, COUNT_OF(TASKS), "hour goes from 0 up to 24");

    char world[MAX_WORLD_BYTES];
    snprintf(world, sizeof world, WORLD, "{ScriptCondition: 'hour < 24 && time < 1h && hour * 1h < 24h'}");
    DryRun *run = dry_run_create(world, NULL);
    ck_assert_uint_eq(run->diagnostics.lines.count, 0);
    dry_run_destroy(run);
}

TEST(a_time_is_not_taken_for_a_condition)
{
    static const char *const TRANSITIONS[] = {"{two: 5s}", "{two: {when: 5s}}", "{two: REST}", "{two: x > 1 && 5s}"};
    for (size_t i = 0; i < COUNT_OF(TRANSITIONS); i++) {
        char world[MAX_WORLD_BYTES];
        snprintf(world, sizeof world,
                 "constants: {REST: 5s}\nblackboard: {x: number}\nmachines: {m: {states: {one: {to: %s}, two: {}}}}",
                 TRANSITIONS[i]);
        expect_complaint(world, NULL, "a time is not a condition");
    }
}

TEST(a_stretch_of_the_clock_needs_its_minutes)
{
    expect_complaint("schedules: {m: {spread: 15, blocks: {all: {do: Stub}}}}", NULL,
                     "spread could be hours or minutes");
    expect_complaint("schedules: {m: {one_shots: {lunch: {at: 12, within: 20, do: Stub}}}}", NULL,
                     "within could be hours or minutes");
    dry_run_destroy(
        dry_run_create("schedules: {m: {spread: 0, one_shots: {lunch: {at: 12, within: 0:20, do: Stub}}}}", NULL));
}

TEST(a_timeout_of_under_a_millisecond_is_still_a_limit)
{
    static const char *const TREES[] = {"<Timeout msec='0.4ms'>" STUB("a", "R") "</Timeout>",
                                        "<Timeout msec='{0.2 + 0.2}'>" STUB("a", "R") "</Timeout>"};
    for (size_t i = 0; i < COUNT_OF(TREES); i++) {
        DryRun *run = dry_run_create(NULL, TREES[i]);
        dry_run_expect(run, "aR R|a! F|");
        dry_run_destroy(run);
    }
}

TEST(each_way_to_write_200_milliseconds_sleeps_that_long)
{
    static const char *const TASKS[] = {
        "{Sleep: 200ms}",
        "{Sleep: 0.2s}",
        "{Sleep: {msec: 200}}",
        "{Sleep: {msec: {PAUSE_MS}}}",
        "{Sleep: {msec: {plain}}}",
        "{Sleep: {msec: '{PAUSE * 1000}'}}",
        "{Sleep: {msec: '{1000 * rest}'}}",
        "{Sleep: {msec: '{rest / 1ms}'}}",
        "{Sleep: {msec: '{rest / 0.001}'}}",
        "{Sleep: {msec: '{400ms * 500}'}}",
        "{Sleep: {msec: '{PAUSE * random(999, 1001)}'}}",
        "{Sleep: {msec: '{rest < 1s ? 200 : 900}'}}",
        "{Sleep: {msec: '{random(199.6ms, 200.4ms) * 1000}'}}",
    };
    for (size_t i = 0; i < COUNT_OF(TASKS); i++) {
        char world[MAX_WORLD_BYTES];
        snprintf(world, sizeof world, WORLD, TASKS[i]);
        DryRun *run = dry_run_create(world, NULL);
        dry_run_expect(run, "R|R|StubS R|");
        dry_run_destroy(run);
    }
}
