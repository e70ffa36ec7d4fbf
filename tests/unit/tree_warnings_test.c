/* Each warning about a tree, beside the nearest trees that are right. A tree's first line is line 2 of its file. */
#include "tests/unit/warned.h"

#define KEYS "blackboard: {hp: {type: integer, external: true}, foe: {type: entity, external: true}}"
#define GO "<GoTo goal='1;0;1'/>"
#define NAP "<Sleep msec='500'/>"
#define PATROL "<Patrol route='r'/>"
#define IN(type, children) "<" type ">" children "</" type ">"
#define AWAIT "<WaitForEvent event='bell'/>"
#define RING "<Raise event='bell' to='squad'/>"

TEST(a_running_node_before_a_long_action_in_a_reactive_sequence_is_warned_of_as_an_endless_restart)
{
    const char *tree = IN("ReactiveSequence", "\n" STUB("aim", "RS") "\n" STUB("fire", "R"));
    expect_warning(NULL, tree, "endless-restart", "t.xml:3:1: warning: 'aim' takes time");
    expect_warning(NULL, tree, "endless-restart", "halts 'fire' on line 4");

    DryRun *run = dry_run_create(NULL, tree);
    dry_run_expect(run, "aimR R|aimS fireR R|aimR fire! R|aimS fireR R|aimR fire! R|");
    dry_run_destroy(run);
}

TEST(a_restart_is_found_through_other_nodes)
{
    expect_warning(NULL, IN("ReactiveSequence", IN("ForceSuccess", GO) NAP), "endless-restart", "ForceSuccess takes");
    expect_warning(NULL, IN("ReactiveSequence", "<Face target='1;0;1'/>" GO), "endless-restart", "halts GoTo");
    expect_warning(NULL, IN("ReactiveFallback", IN("ForceFailure", NAP) GO), "endless-restart", "plain Fallback");
    expect_warning(KEYS, IN("ReactiveSequence", IN("AsyncSequence", CONDITION("hp") CONDITION("foe")) GO),
                   "endless-restart", "AsyncSequence");
}

TEST(a_guarded_action_before_a_long_one_is_no_restart)
{
    expect_no_warning(KEYS, IN("ReactiveSequence", CONDITION("foe") GO));
    expect_no_warning(KEYS, IN("ReactiveSequence", IN("Fallback", CONDITION("distance(foe) < 2") GO) NAP));
    expect_no_warning(KEYS, IN("ReactiveSequence", "<Sleep msec='9' _skipIf='hp'/>" GO));
    expect_no_warning(KEYS, IN("ReactiveSequence", "<Face target='{foe}'/>" NAP));
    expect_no_warning(KEYS, IN("ReactiveFallback", "<GoTo goal='{foe}'/>" PATROL));
    expect_no_warning(NULL, IN("ReactiveSequence", IN("RunOnce", NAP) GO));
    expect_no_warning(NULL, IN("ReactiveSequence", NAP SCRIPT("done := 1")));
    expect_no_warning(NULL, IN("Sequence", NAP GO));
}

TEST(what_follows_a_node_that_never_passes_can_never_run)
{
    expect_warning(NULL, IN("Sequence", PATROL "\n" NAP GO), "never-runs",
                   "t.xml:3:1: warning: Sleep can never run, as Patrol on line 2 never succeeds");
    expect_warning(NULL, IN("Fallback", IN("ForceSuccess", GO) NAP), "never-runs", "never fails");
    expect_warning(NULL, IN("Sequence", IN("KeepRunningUntilFailure", NAP) GO), "never-runs", "never ends");
    expect_warning(NULL, IN("Sequence", IN("Parallel", PATROL NAP) NAP), "never-runs", "Parallel on line 2");
    expect_warning(NULL, IN("IfThenElse", SCRIPT("a := 1") GO NAP), "never-runs", "Sleep can never run");
    expect_warning(NULL, "<Repeat num_cycles='0'>" GO "</Repeat>", "never-runs", "num_cycles is 0");
}

TEST(what_follows_a_node_that_may_pass_can_run)
{
    expect_no_warning(NULL, IN("Sequence", "<Patrol route='r' laps='1'/>" NAP));
    expect_no_warning(KEYS, IN("Sequence", "<Patrol route='r' laps='{hp}'/>" NAP));
    expect_no_warning(KEYS, IN("Sequence", "<Patrol route='r' _while='hp'/>" NAP));
    expect_no_warning(NULL, IN("Fallback", PATROL NAP));
    expect_no_warning(NULL, IN("Fallback", "<Timeout msec='9'>" NAP "</Timeout>" GO));
    expect_no_warning(NULL, IN("Sequence", "<Parallel success_count='1'>" PATROL NAP "</Parallel>" NAP));
}

TEST(a_branch_behind_a_condition_that_is_never_true_can_never_run)
{
    expect_warning(KEYS, "<Precondition if='hp > 5 && hp < 6'>" GO "</Precondition>", "never-runs", "is never true");
    expect_warning(KEYS, IN("Sequence", CONDITION("foe && foe == nobody") GO), "never-runs", "GoTo");
    expect_warning(KEYS, IN("Sequence", "<Sleep msec='9' _skipIf='true'/>" GO), "never-runs", "_skipIf is always");

    expect_no_warning(KEYS, "<Precondition if='hp > 5 && hp < 7'>" GO "</Precondition>");
    expect_no_warning(KEYS, "<Precondition if='speed > 5 && speed < 6'>" GO "</Precondition>");
    expect_no_warning(KEYS, "<Precondition if='hp * 2 == 100'>" GO "</Precondition>");
    expect_no_warning(KEYS, "<Precondition if='hp < 0'>" GO "</Precondition>");
    expect_no_warning(NULL, "<Precondition if='chance(0.5) && !chance(0.5)'>" GO "</Precondition>");
    expect_no_warning(NULL, IN("Sequence", CONDITION("distance('well') < 2 && distance('gate') > 9") GO));
    expect_no_warning("constants: {CHEATS: false}", "<Precondition if='CHEATS'>" GO "</Precondition>");
}

TEST(a_wait_that_nothing_can_interrupt_needs_a_timeout)
{
    expect_warning(NULL, IN("Sequence", GO RING AWAIT), "no-timeout", "if the event does not come");
    expect_warning(KEYS, IN("Sequence", NAP "<Precondition if='hp' else='RUNNING'>" GO "</Precondition>"), "no-timeout",
                   "stays false");
    expect_warning(NULL, IN("Sequence", NAP "<RetryUntilSuccessful num_attempts='-1'>" GO "</RetryUntilSuccessful>"),
                   "no-timeout", "keeps failing");

    expect_no_warning(NULL, IN("Sequence", GO RING "<Timeout msec='5s'>" AWAIT "</Timeout>"));
    expect_no_warning(KEYS, IN("ReactiveSequence", CONDITION("hp") IN("Sequence", GO RING AWAIT)));
    expect_no_warning(KEYS, IN("Fallback", "<Observe if='foe'>" NAP "</Observe>" IN("Sequence", GO RING AWAIT)));
    expect_no_warning(NULL, IN("Sequence", NAP "<RetryUntilSuccessful num_attempts='3'>" GO "</RetryUntilSuccessful>"));
}

TEST(a_brain_that_is_meant_to_run_or_rest_for_ever_draws_no_warning)
{
    expect_no_warning(NULL, PATROL);
    expect_no_warning(NULL, "<Repeat num_cycles='-1'>" IN("Sequence", GO NAP) "</Repeat>");
    expect_no_warning(NULL, IN("KeepRunningUntilFailure", NAP));
    expect_no_warning(NULL, IN("Sequence", AWAIT GO RING));
}

TEST(a_key_that_is_read_but_never_written_is_warned_of_with_the_near_name)
{
    expect_warning(NULL, IN("Sequence", SCRIPT("ammo := 3") "\n" CONDITION("amo > 0")), "unwritten-key",
                   "t.xml:3:24: warning: 'amo' is read, but nothing gives it a value; did you mean 'ammo'?");
    expect_warning(NULL, CONDITION("sped > 1"), "unwritten-key", "did you mean 'speed'?");
    expect_warning(NULL, "<GoTo goal='{post}'/>", "unwritten-key", "declare it");
    expect_warning(NULL, SCRIPT("count = 1"), "unwritten-key", "nothing creates it; create it with :=");
    expect_warning("blackboard: {alert: bool}", CONDITION("alert"), "unwritten-key", "on line 1 declare it");

    expect_no_warning(NULL, IN("Sequence", SCRIPT("bolts := 3") CONDITION("bolts > 0") SCRIPT("bolts -= 1")));
    expect_no_warning("blackboard: {alert: bool}", IN("Sequence", CONDITION("alert") SCRIPT("alert = 0")));
    expect_no_warning("blackboard: {alert: {type: bool, initial: true}}", CONDITION("alert"));
    expect_no_warning("blackboard: {alert: {type: bool, external: true}}", CONDITION("alert"));
}

#define WITH_SUBTREE(ports)                                       \
    "<root main_tree_to_execute='A'><BehaviorTree ID='A'>" IN(    \
        "Sequence", SCRIPT("bolts := 3") "<SubTree ID='B' " ports \
                                         "/>") "</BehaviorTree>"  \
                                               "<BehaviorTree ID='B'>" CONDITION("bolts > 0") "</BehaviorTree></root>"

TEST(a_key_that_was_not_passed_to_a_subtree_is_warned_of)
{
    expect_warning(NULL, WITH_SUBTREE(""), "unwritten-key", "pass it as a port");
    expect_no_warning(NULL, WITH_SUBTREE("bolts='{=}'"));
    expect_no_warning(NULL, WITH_SUBTREE("bolts='3'"));
    expect_no_warning(NULL, WITH_SUBTREE("_autoremap='true'"));
}

TEST(a_write_to_a_misspelt_key_is_warned_of)
{
    expect_warning("blackboard: {target: entity}", SCRIPT("targte := self"), "misspelt-key", "did you mean 'target'?");
    expect_no_warning("blackboard: {target: entity}", SCRIPT("target := self; note := 1"));
    expect_no_warning(NULL, SCRIPT("door1 := 1; door2 := door1"));
}

TEST(an_event_that_no_brain_raises_is_warned_of)
{
    expect_warning(NULL, IN("Sequence", AWAIT "<Raise event='bel'/>"), "unraised-event", "did you mean 'bel'?");
    expect_no_warning("machines: {ringer: {states: {a: {do: {Raise: bell}}}}}", AWAIT);
}

TEST(two_branches_of_a_parallel_that_set_one_key_are_warned_of)
{
    expect_warning(KEYS, IN("Parallel", SCRIPT("hp = 1") "\n" SCRIPT("hp = 2")), "two-writers",
                   "t.xml:3:15: warning: 'hp' is also written on line 2");
    expect_warning(KEYS, IN("ParallelAll", SCRIPT("hp += 1") SCRIPT("hp = 2")), "two-writers", "ParallelAll");

    expect_no_warning(KEYS, IN("Sequence", SCRIPT("hp = 1") SCRIPT("hp = 2")));
    expect_no_warning(KEYS, IN("Parallel", SCRIPT("hp = 1; hp = 2") CONDITION("hp")));
    expect_no_warning(KEYS, IN("Parallel", SCRIPT("hp += 1") SCRIPT("hp -= 2")));
    expect_no_warning(KEYS, IN("Parallel", SCRIPT("hp = 1") SCRIPT("hp = 1")));
    expect_no_warning(KEYS,
                      IN("Parallel", "<Script code='hp = 1' _skipIf='foe'/><Script code='hp = 2' _skipIf='!foe'/>"));
}

TEST(two_moves_at_once_are_warned_of)
{
    expect_warning(NULL, IN("Parallel", GO IN("Sequence", NAP PATROL)), "two-moves", "Patrol can run at the same time");
    expect_warning(NULL, "<Service every='1s'>" GO PATROL "</Service>", "two-moves", "as GoTo on line 2");
    expect_no_warning(NULL, IN("Parallel", IN("Sequence", GO GO) NAP));
    expect_no_warning(KEYS, IN("Parallel", "<Wander _while='hp > 5'/><Wander _while='hp <= 5'/>"));
}

TEST(an_observer_with_no_fallback_to_take_over_from_is_warned_of)
{
    expect_warning(KEYS, IN("Fallback", IN("Sequence", NAP "<Observe if='foe' abort='lower'>" GO "</Observe>") PATROL),
                   "idle-observer", "head a branch");
    expect_no_warning(KEYS,
                      IN("Fallback", IN("Sequence", "<Observe if='foe' abort='lower'>" GO "</Observe>" NAP) PATROL));
    expect_no_warning(KEYS, IN("Fallback", IN("Sequence", NAP "<Observe if='foe'>" GO "</Observe>") PATROL));
    expect_no_warning(KEYS, IN("Sequence", NAP "<Observe if='foe' abort='both'>" GO "</Observe>"));
}

TEST(a_warning_is_silenced_by_its_node_by_one_above_or_by_the_world)
{
    expect_no_warning(NULL, IN("Sequence", PATROL "<Sleep msec='9' _silence='never-runs'/>"));
    expect_no_warning(NULL, "<Sequence _silence='two-moves, never-runs'>" PATROL NAP "</Sequence>");
    expect_no_warning("silence: [never-runs]", IN("Sequence", PATROL NAP));
    expect_warning("silence: [two-moves]", IN("Sequence", "<Patrol route='r' _silence='never-runs'/>" NAP),
                   "never-runs", "[never-runs]");
    expect_warning("silence: [never-run]", NAP, NULL, "w.yaml:1:11: warning: there is no warning 'never-run'");
}
