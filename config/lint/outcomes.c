/*
 * What each node of a tree can give, from what its children can. It is the nodes' own logic run on sets of statuses:
 * once for the turn in which a node starts, and once for all turns. A child that this never gets to can never run.
 */
#include "config/lint/outline.h"

#include <string.h>

enum { ANYTHING = RUNS | ENDS };

typedef struct {
    Lint *lint;
    Node *node;
    Horizon horizon;
    Outcomes go_on; /* of a node that has a twin with success and failure exchanged: the one that it goes on from */
} Guess;

static Outcomes child_gives(const Guess *guess, uint32_t child)
{
    return guess->node->children[child].gives[guess->horizon];
}

static Outcomes replace(Outcomes outcomes, Outcomes old, Outcomes new)
{
    return outcomes & old ? (Outcomes)(outcomes & ~old) | new : outcomes;
}

/* For a leaf that is sure to take time. */
static Outcomes runs_then(const Guess *guess, Outcomes ends)
{
    return guess->horizon == AT_ONCE ? RUNS : RUNS | ends;
}

static void rule_out(const Guess *guess, uint32_t child, const char *why)
{
    if (guess->horizon == EVER && child < guess->node->task->child_count)
        guess->node->children[child].why_never = why;
}

static const char *describe_lack(const Guess *guess, uint32_t child, Outcomes lacking)
{
    const Node *node = &guess->node->children[child];
    const char *lack = !(node->gives[EVER] & ENDS) ? "ends" : lacking == SUCCEEDS ? "succeeds" : "fails";
    return lint_text(guess->lint, "%s on line %u never %s; change that, or reorder or remove one of them",
                     node_label(guess->lint, node), node->task->at.line, lack);
}

static Outcomes in_turn(const Guess *guess, uint32_t count, bool yields)
{
    Outcomes gives = 0, at_end = SKIPS;
    for (uint32_t i = 0; i < count; i++) {
        Outcomes child = child_gives(guess, i);
        if (yields && i + 1 < count && child & guess->go_on)
            child = guess->horizon == AT_ONCE ? replace(child, guess->go_on, RUNS) : child | RUNS;
        gives |= child & (Outcomes) ~(guess->go_on | SKIPS);
        if (!(child & (guess->go_on | SKIPS))) {
            const char *why = describe_lack(guess, i, guess->go_on);
            while (++i < count)
                rule_out(guess, i, why);
            return gives;
        }
        at_end = (child & SKIPS ? at_end : 0) | (child & guess->go_on);
    }
    return gives | at_end;
}

static Outcomes sequence(const Guess *guess)
{
    return in_turn(guess, guess->node->task->child_count, false);
}

static Outcomes async_sequence(const Guess *guess)
{
    return in_turn(guess, guess->node->task->child_count, true);
}

static Outcomes try_catch(const Guess *guess)
{
    uint32_t last = guess->node->task->child_count - 1;
    return in_turn(guess, last, false) | (child_gives(guess, last) & RUNS);
}

static Outcomes any_child(const Guess *guess)
{
    Outcomes gives = 0;
    for (uint32_t i = 0; i < guess->node->task->child_count; i++)
        gives |= child_gives(guess, i);
    return gives;
}

static Outcomes weighted(const Guess *guess)
{
    return any_child(guess) | FAILS;
}

static uint32_t count_children(const Guess *guess, Outcomes outcomes)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < guess->node->task->child_count; i++)
        count += (child_gives(guess, i) & outcomes) != 0;
    return count;
}

static Outcomes parallel(const Guess *guess)
{
    double all = guess->node->task->child_count;
    double needed = node_port(guess->node, "success_count");
    bool can_succeed =
        isnan(needed) || count_children(guess, SUCCEEDS | SKIPS) >= (needed < 0 ? all + needed + 1 : needed);
    bool can_fail = any_child(guess) & FAILS || !(node_port(guess->node, "failure_count") > 0);
    return (can_succeed ? SUCCEEDS : 0) | (can_fail ? FAILS : 0) | (any_child(guess) & SKIPS) |
           (any_child(guess) & (RUNS | SKIPS) ? RUNS : 0);
}

static Outcomes parallel_all(const Guess *guess)
{
    return (count_children(guess, ENDS) == guess->node->task->child_count ? ENDS : 0) | (any_child(guess) & RUNS);
}

static Outcomes service(const Guess *guess)
{
    return child_gives(guess, 1);
}

static Outcomes if_then_else(const Guess *guess)
{
    Outcomes answer = child_gives(guess, 0);
    Outcomes gives = replace(answer & (RUNS | SKIPS), SKIPS, FAILS);
    if (answer & SUCCEEDS)
        gives |= child_gives(guess, 1);
    else
        rule_out(guess, 1, describe_lack(guess, 0, SUCCEEDS));
    if (answer & FAILS)
        gives |= guess->node->task->child_count > 2 ? child_gives(guess, 2) : FAILS;
    else
        rule_out(guess, 2, describe_lack(guess, 0, FAILS));
    return gives;
}

static Outcomes inverter(const Guess *guess)
{
    Outcomes child = child_gives(guess, 0);
    return (child & (RUNS | SKIPS)) | (child & SUCCEEDS ? FAILS : 0) | (child & FAILS ? SUCCEEDS : 0);
}

static Outcomes force(const Guess *guess)
{
    return replace(child_gives(guess, 0), SUCCEEDS | FAILS, guess->go_on);
}

static Outcomes run_once(const Guess *guess)
{
    Outcomes results = guess->node->children[0].gives[EVER] & (SUCCEEDS | FAILS);
    return child_gives(guess, 0) | results | (results && node_port(guess->node, "then_skip") != 0 ? SKIPS : 0);
}

static Outcomes behind_condition(const Guess *guess, Outcomes otherwise)
{
    const Script *condition = node_port_script(guess->node, "if");
    if (logic_is_always(&guess->lint->logic, condition, true))
        return child_gives(guess, 0);
    if (!logic_is_always(&guess->lint->logic, condition, false))
        return child_gives(guess, 0) | otherwise;
    rule_out(guess, 0, lint_text(guess->lint, "'%s' is never true; mend that condition", condition->text));
    return otherwise;
}

static Outcomes precondition(const Guess *guess)
{
    double otherwise = node_port(guess->node, "else");
    if (isnan(otherwise))
        return behind_condition(guess, ANYTHING);
    return behind_condition(guess, (Outcomes)(1 << (int)otherwise));
}

static Outcomes observe(const Guess *guess)
{
    return behind_condition(guess, FAILS);
}

static Outcomes cooldown(const Guess *guess)
{
    return child_gives(guess, 0) | FAILS;
}

static Outcomes timeout(const Guess *guess)
{
    bool can_expire = guess->horizon == EVER && child_gives(guess, 0) & RUNS && node_port(guess->node, "msec") != 0;
    return child_gives(guess, 0) | (can_expire ? FAILS : 0);
}

/* The time is NAN if it is not known. */
static Outcomes after_time(const Guess *guess, double time, Outcomes then)
{
    return time == 0 ? then : time > 0 ? runs_then(guess, then) : RUNS | then;
}

static Outcomes delay(const Guess *guess)
{
    return after_time(guess, node_port(guess->node, "delay_msec"), child_gives(guess, 0));
}

/* A time from the blackboard is taken not to be 0. */
static Outcomes sleep_or_wait(const Guess *guess)
{
    const Node *node = guess->node;
    double time = node_is(node, "Wait") ? node_port(node, "min") + node_port(node, "max") : node_port(node, "msec");
    return after_time(guess, isnan(time) ? 1 : time, SUCCEEDS);
}

static Outcomes repeat(const Guess *guess)
{
    const char *port = guess->node->task->type->ports.items[0].name;
    double limit = node_port(guess->node, port);
    Outcomes child = child_gives(guess, 0);
    if (limit == 0) {
        rule_out(guess, 0, lint_text(guess->lint, "%s is 0; raise it, or write -1 for no limit", port));
        return guess->go_on;
    }
    if (isnan(limit))
        return child | RUNS | guess->go_on;
    if (limit == 1)
        return child;
    return replace(child, guess->go_on, limit < 0 || guess->horizon == AT_ONCE ? RUNS : RUNS | guess->go_on);
}

static Outcomes keep_running(const Guess *guess)
{
    return replace(child_gives(guess, 0), SUCCEEDS | SKIPS, RUNS);
}

static Outcomes just(const Guess *guess)
{
    return guess->go_on;
}

static Outcomes script_condition(const Guess *guess)
{
    const Script *code = node_port_script(guess->node, "code");
    Logic *logic = &guess->lint->logic;
    return (logic_is_always(logic, code, false) ? 0 : SUCCEEDS) | (logic_is_always(logic, code, true) ? 0 : FAILS);
}

static Outcomes takes_time(const Guess *guess)
{
    return runs_then(guess, guess->go_on);
}

/* One that ever runs stands for an action, which takes time to succeed. */
static Outcomes stub(const Guess *guess)
{
    const char *results = *(const char *const *)guess->node->task->ports;
    Outcomes success = strchr(results, 'S') ? SUCCEEDS : 0;
    return (strchr(results, 'R') ? runs_then(guess, success) : success) | (strchr(results, 'F') ? FAILS : 0);
}

/* A goal from the blackboard may be nobody, and then the move fails at once. */
static Outcomes go_somewhere(const Guess *guess)
{
    const char *place = guess->node->task->type->ports.items[0].name;
    bool is_endless = node_is(guess->node, "Patrol") && node_port(guess->node, "laps") == 0;
    return runs_then(guess, is_endless ? FAILS : SUCCEEDS | FAILS) |
           (node_port_is_live(guess->node, place) ? FAILS : 0);
}

static Outcomes follow(const Guess *guess)
{
    return RUNS | FAILS | (node_port(guess->node, "keep_following") == 1 ? 0 : SUCCEEDS);
}

static Outcomes stay(const Guess *guess)
{
    return runs_then(guess, node_port(guess->node, "duration") == 0 ? FAILS : SUCCEEDS | FAILS);
}

static Outcomes go_to_spot(const Guess *guess)
{
    return runs_then(guess, node_port(guess->node, "every") > 0 ? FAILS : SUCCEEDS | FAILS);
}

/* It may find nowhere to peek from, and otherwise takes a tick to rise. */
static Outcomes peek(const Guess *guess)
{
    return runs_then(guess, child_gives(guess, 0)) | FAILS;
}

/* A claim or a query is answered on the next tick. */
static Outcomes with_claim(const Guess *guess)
{
    return runs_then(guess, child_gives(guess, 0) | FAILS);
}

static const struct {
    const char *type;
    Outcomes (*guess)(const Guess *guess);
    Outcomes go_on;
} RULES[] = {
    {"Sequence", sequence, SUCCEEDS},
    {"Fallback", sequence, FAILS},
    {"ReactiveSequence", sequence, SUCCEEDS},
    {"ReactiveFallback", sequence, FAILS},
    {"AsyncSequence", async_sequence, SUCCEEDS},
    {"AsyncFallback", async_sequence, FAILS},
    {"SequenceWithMemory", async_sequence, SUCCEEDS},
    {"TryCatch", try_catch, SUCCEEDS},
    {"RandomSequence", any_child},
    {"RandomFallback", any_child},
    {"WeightedFallback", weighted},
    {"Switch2", any_child},
    {"Switch3", any_child},
    {"Switch4", any_child},
    {"Switch5", any_child},
    {"Switch6", any_child},
    {"Parallel", parallel},
    {"ParallelAll", parallel_all},
    {"Service", service},
    {"IfThenElse", if_then_else},
    {"WhileDoElse", if_then_else},

    {"SubTree", any_child},
    {"RunBrain", any_child},
    {"Step", any_child},
    {"Inverter", inverter},
    {"ForceSuccess", force, SUCCEEDS},
    {"ForceFailure", force, FAILS},
    {"RunOnce", run_once},
    {"Precondition", precondition},
    {"Observe", observe},
    {"Cooldown", cooldown},
    {"Timeout", timeout},
    {"Delay", delay},
    {"Repeat", repeat, SUCCEEDS},
    {"RetryUntilSuccessful", repeat, FAILS},
    {"KeepRunningUntilFailure", keep_running},

    {"AlwaysSuccess", just, SUCCEEDS},
    {"AlwaysFailure", just, FAILS},
    {"Script", just, SUCCEEDS},
    {"SetBlackboard", just, SUCCEEDS},
    {"UnsetBlackboard", just, SUCCEEDS},
    {"Raise", just, SUCCEEDS},
    {"ScriptCondition", script_condition},
    {"Sleep", sleep_or_wait},
    {"Wait", sleep_or_wait},
    {"WaitForEvent", takes_time, SUCCEEDS},
    {"Despawn", takes_time},
    {"Stub", stub},
    {"GoTo", go_somewhere},
    {"Wander", go_somewhere},
    {"Patrol", go_somewhere},
    {"Steer", takes_time, FAILS},
    {"Follow", follow},
    {"Stay", stay},
    {"Visit", with_claim},
    {"Reserve", with_claim},
    {"GoToSpot", go_to_spot},
    {"HoldSpot", with_claim},
    {"FindSpot", takes_time, SUCCEEDS | FAILS},
    {"Peek", peek},
};

static Outcomes without_hooks(Lint *lint, Node *node, Horizon horizon)
{
    const TaskType *type = node->task->type;
    for (size_t i = 0; i < COUNT_OF(RULES); i++) {
        if (node_is(node, RULES[i].type))
            return RULES[i].guess(&(Guess){lint, node, horizon, RULES[i].go_on});
    }
    if (type->shape != TASK_LEAF)
        return ANYTHING;
    return type->is_instant ? SUCCEEDS | FAILS : RUNS | SUCCEEDS | FAILS;
}

static void apply_hooks(Lint *lint, Node *node)
{
    static const Outcomes INSTEAD[] = {
        [HOOK_FAILURE_IF] = FAILS, [HOOK_SUCCESS_IF] = SUCCEEDS, [HOOK_SKIP_IF] = SKIPS, [HOOK_WHILE] = SKIPS};
    for (Hook hook = COUNT_OF(INSTEAD); hook-- > 0;) {
        const Script *condition = node->task->extras->hooks[hook];
        bool applies_if = hook != HOOK_WHILE;
        if (!condition || logic_is_always(&lint->logic, condition, !applies_if))
            continue;
        bool is_sure = logic_is_always(&lint->logic, condition, applies_if);
        for (Horizon horizon = 0; horizon < HORIZON_COUNT; horizon++)
            node->gives[horizon] = INSTEAD[hook] | (is_sure ? 0 : node->gives[horizon]);
        if (is_sure)
            node->why_never = lint_text(lint, "its %s is %s true; mend that condition", HOOK_NAMES[hook],
                                        applies_if ? "always" : "never");
    }
}

void outcomes_of_node(Lint *lint, Node *node)
{
    for (Horizon horizon = 0; horizon < HORIZON_COUNT; horizon++)
        node->gives[horizon] = without_hooks(lint, node, horizon);
    if (node->task->extras)
        apply_hooks(lint, node);
}
