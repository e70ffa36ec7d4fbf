/* Warnings about a state's transitions: one that is never taken, one that is missing, and a pair that oscillates. */
#include "ai/script/functions.h"
#include "config/brain/script_link.h"
#include "config/lint/outline.h"

typedef struct {
    const Node *owner;
    const Transition *transition;
    const Node *target;
} Edge;

static const Node *state_above(const Node *state)
{
    return state->task->type == &STATE_TASK ? state->parent : NULL;
}

static bool is_plain_condition(const Transition *transition)
{
    return transition->trigger == TRIGGER_CONDITION && transition->when && transition->after_s == 0 &&
           transition->for_s == 0;
}

static bool has_min_time_within(const Task *state)
{
    const StateDef *def = state_def(state);
    bool has = def->min_time_s > 0;
    for (uint32_t i = 0; i < def->substate_count; i++)
        has |= has_min_time_within(&def->substates[i]);
    return has;
}

/* The outermost state that is left on the way from one state to another. */
static const Node *state_left(const Node *from, const Node *to)
{
    while (!state_contains(from->parent->task, to->task))
        from = from->parent;
    return from;
}

static bool writes_what_is_read(const Task *task, const Script *condition)
{
    for (const KeyUse *use = task->source->keys; use; use = use->next) {
        for (uint32_t i = 0; use->access != KEY_READ && i < condition->read_count; i++) {
            if (use->key == condition->reads[i])
                return true;
        }
    }
    for (uint32_t i = 0; i < task->child_count; i++) {
        if (writes_what_is_read(&task->children[i], condition))
            return true;
    }
    return false;
}

/* Its condition holds, no earlier one of its state does, and its target is open. */
static void demand_taken(Demands *demands, const Edge *edge)
{
    demands_add(demands, edge->transition->when, true);
    for (const Transition *earlier = state_def(edge->owner->task)->transitions; earlier < edge->transition; earlier++) {
        if (is_plain_condition(earlier))
            demands_add(demands, earlier->when, false);
    }
    for (const Node *state = edge->target; state; state = state_above(state)) {
        demands_add(demands, state_def(state->task)->when, true);
        demands_add(demands, state_def(state->task)->stay, true);
    }
}

/*
 * Conditions about different things may well never hold together, for reasons that only the designer knows. So one of
 * them must speak of nothing that the other does not. And a state that changes their keys may be what ends the overlap.
 */
static bool overlap(Lint *lint, const Edge *out, const Edge *back, Problem *example)
{
    const Script *conditions[] = {out->transition->when, back->transition->when};
    const Task *concerned[] = {state_left(out->target, back->target)->task,
                               state_left(back->target, out->target)->task};
    if (!logic_terms_are_among(conditions[0], conditions[1]) && !logic_terms_are_among(conditions[1], conditions[0]))
        return false;
    for (int i = 0; i < 4; i++) {
        if (writes_what_is_read(concerned[i / 2], conditions[i % 2]))
            return false;
    }
    Demands demands = {0};
    demand_taken(&demands, out);
    demand_taken(&demands, back);
    return !out->transition->then && !back->transition->then &&
           logic_can_meet(&lint->logic, &demands, example) == ANSWER_YES;
}

/* A comparison of a distance or an angle, which vary smoothly, with a constant. */
static bool is_threshold(const Expression *expression)
{
    if (expression->op < OP_LESS || expression->op > OP_GREATER_OR_EQUAL)
        return false;
    const Expression *measure = expression->operands[0];
    return measure->op == OP_CALL &&
           (function_is(measure->function, "distance") || function_is(measure->function, "angle")) &&
           expression->operands[1]->op == OP_CONSTANT;
}

static bool is_upper_bound(const Expression *threshold)
{
    return threshold->op == OP_LESS || threshold->op == OP_LESS_OR_EQUAL;
}

/* A threshold in `one` that `other` has the other way round. NULL if there is none. */
static const Expression *find_shared_threshold(const Expression *one, const Expression *other)
{
    const Expression *split = one->op == OP_AND || one->op == OP_OR ? one : other;
    if (split->op == OP_AND || split->op == OP_OR) {
        const Expression *found = NULL;
        for (int i = 0; i < 2 && !found; i++)
            found = split == one ? find_shared_threshold(one->operands[i], other)
                                 : find_shared_threshold(one, other->operands[i]);
        return found;
    }
    bool is_shared = is_threshold(one) && is_threshold(other) && is_upper_bound(one) != is_upper_bound(other) &&
                     expressions_are_alike(one->operands[0], other->operands[0]) &&
                     expressions_are_alike(one->operands[1], other->operands[1]);
    return is_shared ? one : NULL;
}

static bool is_held_back(const Edge *edge, const Node *from)
{
    return !edge->transition->is_urgent && has_min_time_within(state_left(from, edge->target)->task);
}

static void check_pair(Lint *lint, const Edge *out, const Edge *back)
{
    if (is_held_back(out, back->target) || is_held_back(back, out->target))
        return;
    const Script *one = out->transition->when, *other = back->transition->when;
    const Expression *threshold = find_shared_threshold(script_result(one), script_result(other));
    Problem example;
    TextBuffer measure, limit;
    const char *when;
    if (out->owner != back->owner && overlap(lint, out, back, &example))
        when =
            lint_text(lint, "at every turn, as '%s' and '%s' both hold when %s", one->text, other->text, example.text);
    else if (threshold)
        when = lint_text(lint, "whenever %s wavers about %s", term_describe(threshold->operands[0], &measure),
                         term_describe(threshold->operands[1], &limit));
    else
        return;
    const Node *silenced_at = lint_is_silenced(lint, out->owner, WARN_OSCILLATION) ? out->owner : back->owner;
    lint_warn(lint, silenced_at, back->transition->at, WARN_OSCILLATION,
              "%s and %s will swap %s; leave a gap between the conditions, or give a state a min_time",
              node_label(lint, back->target), node_label(lint, out->target), when);
}

/* Each pair is reported once, at the transition that comes later in the machine. */
static void check_oscillation(Lint *lint, const Node *state, const Transition *transition)
{
    Edge out = {state, transition, machine_node_of(state, transition->target)};
    for (const Node *owner = out.target; owner; owner = state_above(owner)) {
        const StateDef *def = state_def(owner->task);
        for (const Transition *other = def->transitions; other < def->transitions + def->transition_count; other++) {
            bool is_later = owner == state ? other > transition : def->number > state_def(state->task)->number;
            if (!is_later || !is_plain_condition(other) || !other->target ||
                !state_contains(state->task, other->target) || state_contains(other->target, transition->target) ||
                state_contains(transition->target, other->target))
                continue;
            if (lint->logic.steps_left > 0 && !transition_why_never(lint, owner, other))
                check_pair(lint, &out, &(Edge){owner, other, machine_node_of(owner, other->target)});
        }
    }
}

/* A task whose result no transition takes starts again. A condition that fails at once is only being polled. */
static void check_failure_path(Lint *lint, const Node *state)
{
    const Node *task = state_def(state->task)->task ? state->children : NULL;
    if (!task || !(task->gives[EVER] & RUNS) || !(task->gives[EVER] & FAILS) || !(task->gives[EVER] & SUCCEEDS) ||
        state_def(state->task)->substate_count > 0)
        return;
    bool waits_for_success = false;
    for (const Node *above = state; above; above = state_above(above)) {
        const StateDef *def = state_def(above->task);
        if (def->stay || def->selects)
            return;
        for (uint32_t i = 0; i < def->transition_count; i++) {
            if (def->transitions[i].trigger != TRIGGER_SUCCESS)
                return;
            waits_for_success = true;
        }
    }
    if (waits_for_success)
        lint_warn(lint, state, state->task->at, WARN_NO_FAILURE_PATH,
                  "%s is left only on success, so if %s keeps failing it is tried for ever; add a transition with "
                  "`on: failure` or `after`",
                  node_label(lint, state), node_label(lint, task));
}

void lint_transitions(Lint *lint, const Node *node)
{
    if (!task_is_state(node->task))
        return;
    const StateDef *def = state_def(node->task);
    for (const Transition *transition = def->transitions; transition < def->transitions + def->transition_count;
         transition++) {
        const char *why_never = transition_why_never(lint, node, transition);
        if (why_never)
            lint_warn(lint, node, transition->at, WARN_NEVER_TAKEN, "this transition is never taken, as %s", why_never);
        else if (transition->target && is_plain_condition(transition))
            check_oscillation(lint, node, transition);
    }
    check_failure_path(lint, node);
}
