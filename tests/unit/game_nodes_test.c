/* The nodes that npcd adds to BehaviorTree.CPP's, and when a brain asks for its next turn. */
#include "tests/unit/dry_run.h"

#define FLAGS "blackboard: {alarm: bool, hurt: bool, other: bool, looks: integer}"

static void set_flag(DryRun *run, const char *key, bool truth)
{
    dry_run_set(run, key, value_integer(truth));
}

TEST(a_cooldown_fails_until_its_time_has_passed_since_the_child_ended)
{
    DryRun *run = dry_run_create(NULL, "<Cooldown duration='300ms'>" STUB("a", "FRSRF") "</Cooldown>");
    dry_run_expect(run, "aF F|aR R|aS S|F|F|aR R|aF F|F|F|aF F|");
    dry_run_destroy(run);
}

TEST(a_halt_starts_a_cooldown)
{
    DryRun *run = dry_run_create(NULL, "<ReactiveFallback>" STUB("a", "FSFFF") "<Cooldown duration='300ms'>" STUB(
                                           "b", "R") "</Cooldown></ReactiveFallback>");
    dry_run_expect(run, "aF bR R|aS b! S|aF F|aF F|aF bR R|");
    dry_run_destroy(run);
}

TEST(a_service_runs_its_side_task_at_once_and_then_every_so_often)
{
    DryRun *run =
        dry_run_create(NULL, "<Service every='200ms'>" STUB("a", "SFRRRSR") STUB("b", "RRRRRRRRS") "</Service>");
    dry_run_expect(run, "aS bR R|bR R|aF bR R|bR R|aR bR R|aR bR R|aR bR R|aS aR bR R|aS bS S|");
    dry_run_destroy(run);
}

static uint32_t count_in(const char *text, const char *part)
{
    uint32_t count = 0;
    for (text = strstr(text, part); text; text = strstr(text + 1, part))
        count++;
    return count;
}

TEST(a_weighted_fallback_picks_by_weight_and_never_picks_a_weight_of_nothing)
{
    DryRun *run = dry_run_create(NULL, "<WeightedFallback weights='6; 1 + 1; 0'>" STUB("a", "S") STUB("b", "S")
                                           STUB("c", "S") "</WeightedFallback>");
    uint32_t firsts = 0;
    for (int step = 0; step < 4000; step++) {
        run->trace[0] = '\0';
        ck_assert_int_eq(dry_run_step(run), TASK_SUCCESS);
        EXPECT(run->trace[0] != 'c', "it picked a weight of 0");
        firsts += run->trace[0] == 'a';
    }
    ck_assert(firsts > 2880 && firsts < 3120);
    dry_run_destroy(run);
}

TEST(random_nodes_try_each_child_once_in_every_order)
{
    static const char *const TREES[] = {
        "<RandomFallback>" STUB("a", "F") STUB("b", "F") STUB("c", "F") "</RandomFallback>",
        "<RandomSequence>" STUB("a", "S") STUB("b", "S") STUB("c", "S") "</RandomSequence>"};
    for (size_t i = 0; i < COUNT_OF(TREES); i++) {
        DryRun *run = dry_run_create(NULL, TREES[i]);
        uint32_t orders[3][3] = {0};
        for (int step = 0; step < 600; step++) {
            run->trace[0] = '\0';
            ck_assert_int_eq(dry_run_step(run), i == 0 ? TASK_FAILURE : TASK_SUCCESS);
            EXPECT(count_in(run->trace, "a") == 1 && count_in(run->trace, "b") == 1 && count_in(run->trace, "c") == 1,
                   "%s", run->trace);
            orders[run->trace[0] - 'a'][run->trace[3] - 'a']++;
        }
        for (int first = 0; first < 3; first++)
            ck_assert(orders[first][(first + 1) % 3] > 60 && orders[first][(first + 2) % 3] > 60);
        dry_run_destroy(run);
    }
}

TEST(a_random_node_keeps_to_the_child_that_is_running)
{
    DryRun *run = dry_run_create(NULL, "<RandomFallback>" STUB("a", "R") STUB("b", "R") "</RandomFallback>");
    for (int step = 0; step < 50; step++)
        dry_run_step(run);
    ck_assert_uint_eq(count_in(run->trace, run->trace[0] == 'a' ? "aR R|" : "bR R|"), 50);
    dry_run_destroy(run);
}

TEST(an_observer_aborts_itself_lower_priorities_both_or_neither)
{
    static const char *const CASES[][3] = {{"none", "bR R|", "aR R|"},
                                           {"self", "bR R|", "a! bR R|"},
                                           {"lower", "aR b! R|", "aR R|"},
                                           {"both", "aR b! R|", "a! bR R|"}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        char tree[256];
        snprintf(tree, sizeof tree,
                 "<Fallback><Observe if='alarm' abort='%s'>" STUB("a", "R") "</Observe>" STUB("b", "R") "</Fallback>",
                 CASES[i][0]);
        DryRun *rising = dry_run_create(FLAGS, tree);
        dry_run_expect(rising, "bR R|");
        set_flag(rising, "alarm", true);
        dry_run_expect(rising, CASES[i][1]);
        dry_run_destroy(rising);

        DryRun *falling = dry_run_create(FLAGS, tree);
        set_flag(falling, "alarm", true);
        dry_run_expect(falling, "aR R|");
        set_flag(falling, "alarm", false);
        dry_run_expect(falling, CASES[i][2]);
        dry_run_destroy(falling);
    }
}

TEST(an_observer_whose_branch_fails_leaves_the_running_one_alone_until_it_fires_again)
{
    DryRun *run = dry_run_create(FLAGS, "<Fallback><Sequence><Observe if='alarm'>" STUB(
                                            "a", "FR") "</Observe></Sequence>" STUB("b", "R") "</Fallback>");
    dry_run_expect(run, "bR R|");
    set_flag(run, "alarm", true);
    dry_run_expect(run, "aF bR R|bR R|");
    set_flag(run, "alarm", false);
    dry_run_expect(run, "bR R|");
    set_flag(run, "alarm", true);
    dry_run_expect(run, "aR b! R|aF bR R|");
    dry_run_destroy(run);
}

TEST(the_first_observer_to_fire_wins_and_a_lower_one_cannot_take_over_from_it)
{
    DryRun *run =
        dry_run_create(FLAGS, "<Fallback><Observe if='hurt'>" STUB("a", "R") "</Observe><Observe if='alarm'>" STUB(
                                  "b", "R") "</Observe>" STUB("c", "R") "</Fallback>");
    dry_run_expect(run, "cR R|");
    set_flag(run, "alarm", true);
    set_flag(run, "hurt", true);
    dry_run_expect(run, "aR c! R|aR R|");
    set_flag(run, "hurt", false);
    dry_run_expect(run, "a! bR R|");
    dry_run_destroy(run);
}

/* An evaluation shows as a run-time error, since `unset` has no value. */
TEST(an_observer_is_evaluated_only_when_a_key_that_it_reads_has_changed)
{
    DryRun *run = dry_run_create(
        FLAGS, "<Fallback><Observe if='alarm || unset'>" STUB("a", "R") "</Observe>" STUB("b", "R") "</Fallback>");
    const uint64_t *evaluations = &run->rehearsal->outbox.stats.errors;
    dry_run_expect(run, "bR R|bR R|");
    set_flag(run, "other", true);
    set_flag(run, "alarm", false);
    dry_run_expect(run, "bR R|");
    ck_assert_uint_eq(*evaluations, 1);
    set_flag(run, "alarm", true);
    dry_run_expect(run, "bR R|bR R|");
    ck_assert_uint_eq(*evaluations, 2);
    dry_run_destroy(run);
}

#define LONG_WAIT "<Sleep msec='100s'/>"

TEST(a_brain_that_rests_only_on_keys_sleeps_and_watches_them)
{
    static const struct {
        const char *tree;
        bool sleeps;
    } CASES[] = {
        {"<Fallback><Observe if='alarm'>" STUB("a", "R") "</Observe>" LONG_WAIT "</Fallback>", true},
        {"<ReactiveFallback><Sequence>" CONDITION("alarm") STUB("a", "R") "</Sequence>" LONG_WAIT "</ReactiveFallback>",
         true},
        {"<ReactiveSequence>" CONDITION("!alarm") LONG_WAIT "</ReactiveSequence>", true},
        {"<WhileDoElse>" CONDITION("!alarm") LONG_WAIT "</WhileDoElse>", true},
        {"<Switch2 variable='{alarm}' case_1='0' case_2='1'>" LONG_WAIT LONG_WAIT LONG_WAIT "</Switch2>", true},
        {"<Sleep msec='100s' _while='!alarm'/>", true},
        {"<ReactiveSequence>" CONDITION("!alarm && time < 50") LONG_WAIT "</ReactiveSequence>", false},
        {"<ReactiveSequence>" SCRIPT("looks += !alarm") LONG_WAIT "</ReactiveSequence>", false},
        {"<ReactiveFallback><Sequence>" CONDITION("!alarm") STUB("a", "F") "</Sequence>" LONG_WAIT
                                                                           "</ReactiveFallback>",
         false},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        DryRun *run = dry_run_create(FLAGS, CASES[i].tree);
        const Mind *mind = &run->rehearsal->mind;
        const Schema *schema = &run->content->ai.schema;
        dry_run_step(run);
        EXPECT(mind->wake_tick == (CASES[i].sleeps ? 1000 : 1), "%s wakes at %d", CASES[i].tree, (int)mind->wake_tick);
        EXPECT(mind->watched & schema_find(schema, "alarm")->watch_bit, "%s does not watch", CASES[i].tree);
        EXPECT(!(mind->watched & schema_find(schema, "other")->watch_bit), "%s watches too much", CASES[i].tree);
        dry_run_destroy(run);
    }
}

TEST(a_key_that_changes_after_it_was_looked_at_earns_another_turn)
{
    static const char *const TREES[] = {
        "<ReactiveSequence>" CONDITION("!alarm") "<Sequence>" SCRIPT("alarm = true") LONG_WAIT
        "</Sequence></ReactiveSequence>",
        "<Observe if='!alarm'><Sequence>" SCRIPT("alarm = true") LONG_WAIT "</Sequence></Observe>",
        "<Sequence _while='!alarm'>" SCRIPT("alarm = true") LONG_WAIT "</Sequence>",
        "<Parallel><Sleep msec='100s' _while='!alarm'/>" SCRIPT("alarm = true") "</Parallel>",
    };
    for (size_t i = 0; i < COUNT_OF(TREES); i++) {
        DryRun *run = dry_run_create(FLAGS, TREES[i]);
        dry_run_expect(run, "R|");
        ck_assert_uint_eq(run->rehearsal->mind.wake_tick, 1);
        ck_assert_int_ne(dry_run_step(run), TASK_RUNNING);
        dry_run_destroy(run);
    }
}

TEST(an_event_lasts_for_one_turn_and_ends_one_wait)
{
    DryRun *run = dry_run_create(NULL, "<Sequence><Raise event='go'/><WaitForEvent event='go'/>" STUB(
                                           "a", "S") "<WaitForEvent event='go'/></Sequence>");
    dry_run_expect(run, "R|aS R|R|");
    ck_assert_uint_eq(run->rehearsal->mind.wake_tick, TICK_NEVER);
    dry_run_raise(run, "go");
    dry_run_expect(run, "S|");
    dry_run_destroy(run);
}
