/* Warnings about the course of a brain: what never starts, what never ends, and what starts over and over. */
#include "ai/decide/observer.h"
#include "ai/routine/schedule.h"
#include "config/brain/script_link.h"
#include "config/lint/outline.h"

#include <string.h>

/* Of siblings that are cut off for one reason, only the first is reported. */
static void check_children_run(Lint *lint, const Node *node)
{
    for (const Node *child = node->children; child < node->children + node->task->child_count; child++) {
        bool is_state = child->task->type == &STATE_TASK;
        if (child->why_never && (is_state || child->index == 0 || child[-1].why_never != child->why_never))
            lint_warn(lint, child, child->task->at, WARN_NEVER_RUNS, "%s%s can never %s, as %s",
                      is_state ? "the state " : "", node_label(lint, child), is_state ? "be entered" : "run",
                      child->why_never);
    }
}

/* These succeed at once if the agent is already where they would put it, so only a later move sets them off again. */
static bool holds_a_position(const Node *node)
{
    return node_is(node, "Follow") || node_is(node, "FleeFrom") || node_is(node, "Face");
}

/*
 * A child that can pass at once is taken to be guarded, as in the usual Fallback of a goal and the action that
 * achieves it.
 */
static bool restarts(const Node *earlier, const Node *later, Outcomes go_on)
{
    if (!later->is_reached || !(later->gives[EVER] & RUNS) || node_find(later, node_is_foreign))
        return false;
    if (go_on == SUCCEEDS && holds_a_position(earlier) && !earlier->task->extras)
        return node_find(later, node_is_move) != NULL;
    return earlier->gives[AT_ONCE] & RUNS && !(earlier->gives[AT_ONCE] & (go_on | SKIPS));
}

static void check_restart(Lint *lint, const Node *node, Outcomes go_on)
{
    const Node *end = node->children + node->task->child_count;
    for (const Node *earlier = node->children; earlier < end; earlier++) {
        const Node *later = earlier + 1;
        while (later < end && !restarts(earlier, later, go_on))
            later++;
        if (later < end)
            lint_warn(lint, earlier, earlier->task->at, WARN_ENDLESS_RESTART,
                      "%s takes time, and the %s starts it again each time that it ends, which halts %s on line %u "
                      "before that can finish; put both in a plain %s",
                      node_label(lint, earlier), node->task->type->name, node_label(lint, later), later->task->at.line,
                      go_on == SUCCEEDS ? "Sequence" : "Fallback");
    }
}

static bool has_observer_before(const Node *child)
{
    for (const Node *earlier = child->parent->children; earlier < child; earlier++) {
        if (earlier->task->observer)
            return true;
    }
    return false;
}

static bool state_can_halt(const Node *state, const Node *child)
{
    const StateDef *def = state_def(state->task);
    bool has_other_task = def->task && (child->index > 0 || def->substate_count > 0);
    for (uint32_t i = 0; i < def->transition_count; i++) {
        if (def->transitions[i].trigger <= TRIGGER_EVENT || has_other_task)
            return true;
    }
    return def->stay || (child->task == def->task && def->substate_count > 0);
}

/* Whether the parent may cut its child short. */
static bool parent_can_halt(const Node *child)
{
    const Node *parent = child->parent;
    const char *type = parent->task->type->name;
    if (task_is_state(parent->task))
        return state_can_halt(parent, child);
    if (node_is(parent, "Timeout"))
        return node_port(parent, "msec") != 0;
    if (node_is(parent, "Observe"))
        return node_port(parent, "abort") == ABORT_SELF || node_port(parent, "abort") == ABORT_BOTH;
    if (node_is(parent, "Fallback") || node_is(parent, "AsyncFallback"))
        return has_observer_before(child);
    if (strstr(type, "Reactive") || node_is(parent, "WhileDoElse"))
        return child->index > 0;
    if (node_is(parent, "Service"))
        return child->index == 0;
    return parent->task->type->may_interrupt || strstr(type, "Switch") || strstr(type, "Parallel") ||
           node_is_foreign(parent);
}

/* By anything up to `top`, or up to the root if that is NULL. */
static bool can_be_cut_short(const Node *node, const Node *top)
{
    for (; node && node != top; node = node->parent) {
        if ((node->task->extras && node->task->extras->hooks[HOOK_WHILE]) || (node->parent && parent_can_halt(node)))
            return true;
    }
    return false;
}

/* Whether nothing that takes time comes before it, so that to wait there is the brain's way of being at rest. */
static bool is_resting_place(const Node *node)
{
    for (; node->parent; node = node->parent) {
        for (const Node *earlier = node->parent->children; earlier < node; earlier++) {
            if (earlier->task->type == &STATE_TASK ? state_def(node->parent->task)->initial != node->task
                                                   : earlier->gives[EVER] & RUNS)
                return false;
        }
    }
    return true;
}

/* NULL unless it is meant to end, but does so only if something happens that may not. */
static const char *describe_open_wait(const Node *node)
{
    if (node_is(node, "WaitForEvent"))
        return "waits for ever if the event does not come";
    if (node_is(node, "WaitValueUpdate"))
        return "waits for ever if the key is not written";
    if (node_is(node, "Precondition") && node_port(node, "else") == TASK_RUNNING)
        return "waits for ever if its condition stays false";
    if (node_is(node, "RetryUntilSuccessful") && node_port(node, "num_attempts") < 0 &&
        node->children[0].gives[EVER] & FAILS && node->parent)
        return "tries for ever if its child keeps failing";
    return NULL;
}

/* In a world, a rest from which nothing can wake the brain draws one of the warnings about names instead. */
static void check_wait(Lint *lint, const Node *node)
{
    const char *wait = lint->scope == LINT_PART ? NULL : describe_open_wait(node);
    if (wait && !can_be_cut_short(node, NULL) && !(lint->scope != LINT_ALONE && is_resting_place(node)))
        lint_warn(lint, node, node->task->at, WARN_NO_TIMEOUT,
                  "%s %s, and nothing can interrupt it; put it under a Timeout, or give its state an `after`",
                  node_label(lint, node), wait);
}

/* The one-shot or emergency of the nearest schedule that a node is in, or NULL. */
static const Node *interruption_around(const Node *node)
{
    while (node->parent && node->parent->task->type != &SCHEDULE_TASK)
        node = node->parent;
    return node->parent && node->index < ((const ScheduleDef *)node->parent->task->ports)->first_block ? node : NULL;
}

/* The clock ends a block, but nothing else of a schedule's. */
static void check_stay(Lint *lint, const Node *node)
{
    const Node *part = node_is(node, "Stay") && node_port(node, "duration") == 0 ? interruption_around(node) : NULL;
    if (part && !can_be_cut_short(node, part))
        lint_warn(
            lint, node, node->task->at, WARN_NO_TIMEOUT,
            "this Stay has no end, and %s runs to its end, so the day would never go on; give it a `duration` or a "
            "`_while`",
            node_label(lint, part));
}

static bool is_fallback(const Node *node)
{
    return node_is(node, "Fallback") || node_is(node, "AsyncFallback") || node_is(node, "ReactiveFallback");
}

/* `both` is the default, and editors write defaults out, so it shows an intent only where there is a Fallback. */
static bool means_to_abort_lower(const Node *observer)
{
    if (node_port(observer, "abort") == ABORT_LOWER)
        return true;
    const Node *above = observer;
    while (above && !is_fallback(above))
        above = above->parent;
    return above && texts_are_equal(xml_attribute(observer->task->source->element, "abort"), "both");
}

static void check_observer(Lint *lint, const Node *node)
{
    if (!node_is(node, "Observe") || !means_to_abort_lower(node))
        return;
    const Node *branch = node;
    while (branch->parent && branch->index == 0 && branch->parent->task->observer)
        branch = branch->parent;
    const Node *above = branch->parent;
    if (above ? is_fallback(above) : lint->scope == LINT_PART)
        return;
    lint_warn(lint, node, node->task->at, WARN_IDLE_OBSERVER,
              "this Observe can take over from nothing, as it does not head a branch of a Fallback; move it to the "
              "start of one, or write abort=\"self\"");
}

static bool is_literal(const Script *port)
{
    return script_result(port)->op == OP_CONSTANT && !script_result(port)->is_named;
}

/* Text that does not read as a number. */
static bool is_word(const Script *port)
{
    Value value = script_result(port)->constant;
    return is_literal(port) && value.type == VALUE_TEXT && value.text.length > 0 &&
           !value_is_number(value_from_literal(value.text));
}

static bool gives_only_numbers(const Script *port)
{
    TypeSet types = expression_types(script_result(port));
    return types && !(types & ~TYPES_NUMBER);
}

/* A Switch's ports are text as it is written, unless they are in braces. */
static void check_switch(Lint *lint, const Node *node)
{
    if (node->task->type->scripted || node_is_foreign(node) ||
        strncmp(node->task->type->name, "Switch", strlen("Switch")) != 0)
        return;
    const Script *variable = node_port_script(node, "variable");
    if (!variable)
        return;
    bool has_only_literals = is_literal(variable);
    for (uint32_t i = 0; i + 1 < node->task->child_count; i++) {
        const Script *value = node_port_script(node, lint_text(lint, "case_%u", i + 1));
        has_only_literals &= !value || is_literal(value);
        if (value && is_word(value) && gives_only_numbers(variable))
            lint_warn(lint, &node->children[i], value->at, WARN_NEVER_RUNS,
                      "this case is text, and the variable is a number, so it never matches; write 1 for true and 0 "
                      "for false, or put a constant in braces");
    }
    if (has_only_literals && is_word(variable))
        lint_warn(lint, node, variable->at, WARN_NEVER_RUNS,
                  "this variable is plain text, so the Switch always takes the same child; write it as {key}");
}

void lint_flow(Lint *lint, const Node *node)
{
    check_children_run(lint, node);
    if (node_is(node, "ReactiveSequence"))
        check_restart(lint, node, SUCCEEDS);
    if (node_is(node, "ReactiveFallback"))
        check_restart(lint, node, FAILS);
    check_wait(lint, node);
    check_stay(lint, node);
    check_observer(lint, node);
    check_switch(lint, node);
}
