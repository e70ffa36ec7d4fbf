#include "ai/decide/transitions.h"

#include "ai/journal.h"

/* It is watched from now on, so a change later in this turn is not missed. An error counts as false. */
static bool holds(const Script *condition, Mind *mind)
{
    if (!condition)
        return true;
    script_watch(condition, mind, script_stamp(condition, mind));
    return script_test(condition, mind) == VERDICT_TRUE;
}

static bool has_lasted(Tick since, float seconds, Mind *mind)
{
    Tick deadline = since + world_ticks_in(mind->world, (double)seconds);
    if (mind->now < deadline)
        mind_wake_at(mind, deadline);
    return mind->now >= deadline;
}

/* A state with a `while` that is active needs only that, which is what gives hysteresis. */
static bool is_open(const Task *state, Mind *mind)
{
    const StateDef *def = state_def(state);
    bool needs_when = !def->stay || !task_is_running(state, mind);
    return (!needs_when || holds(def->when, mind)) && holds(def->stay, mind);
}

const Task *state_select(const Task *state, Mind *mind)
{
    const StateDef *def = state_def(state);
    if (def->initial && is_open(def->initial, mind))
        return def->initial;
    for (const Task *substate = def->substates; substate < def->substates + def->substate_count; substate++) {
        if (substate != def->initial && is_open(substate, mind))
            return substate;
    }
    return NULL;
}

/* Whether a state, which may be NULL, and those active within it have all had their min_time. */
static bool may_leave(const Task *state, Mind *mind)
{
    for (; state; state = state_active_child(state, mind)) {
        if (!has_lasted(state_memory(state, mind)->entered_at, state_def(state)->min_time_s, mind))
            return false;
    }
    return true;
}

typedef enum {
    TRY_REFUSED,  /* the target's own conditions are false */
    TRY_IN_PLACE, /* the machine is where the transition leads */
    TRY_TOO_SOON, /* for a min_time */
    TRY_TAKEN,
} Try;

/* Leaves the pivot's substate for `target`, which is below the pivot or is NULL. */
static Try leave(const Task *pivot, const Task *target, const Transition *cause, Mind *mind, Change *change)
{
    const Task *leaving = state_active_child(pivot, mind);
    if (!cause->is_urgent && !may_leave(leaving, mind))
        return TRY_TOO_SOON;

    journal_note_choice(mind, target ? target->name : "no state", cause->at, "%s", cause->reason);
    if (leaving)
        task_halt(leaving, mind);
    if (cause->then)
        script_run(cause->then, mind);
    state_memory(pivot, mind)->active = 0;
    state_memory(state_def(pivot)->machine, mind)->heading = target ? state_def(target)->number : 0;
    change->pivot = pivot;
    return TRY_TAKEN;
}

static Try select_again(const Task *state, const Transition *cause, Mind *mind, Change *change)
{
    const Task *choice = state_select(state, mind);
    return choice == state_active_child(state, mind) ? TRY_IN_PLACE : leave(state, choice, cause, mind, change);
}

static Try end_machine(const Task *machine, const Transition *transition, Mind *mind, Change *change)
{
    if (!transition->is_urgent && !may_leave(machine, mind))
        return TRY_TOO_SOON;
    journal_note_choice(mind, transition->ending == TASK_SUCCESS ? "to succeed" : "to fail", transition->at, "%s",
                        transition->reason);
    if (state_active_child(machine, mind))
        task_halt(state_active_child(machine, mind), mind);
    if (transition->then)
        script_run(transition->then, mind);
    change->ending = transition->ending;
    return TRY_TAKEN;
}

static bool leads_within(const Task *owner, const Transition *transition)
{
    return transition->target && transition->target != owner && state_contains(owner, transition->target);
}

static Try try_transition(const Task *owner, const Transition *transition, Mind *mind, Change *change)
{
    const Task *target = transition->target;
    const Task *machine = state_def(owner)->machine;
    if (!target)
        return end_machine(machine, transition, mind, change);
    if (target == machine || (target != owner && state_contains(target, owner)))
        return select_again(target, transition, mind, change);
    if (leads_within(owner, transition) && task_is_running(target, mind))
        return TRY_IN_PLACE;

    const Task *pivot = target;
    do {
        if (!is_open(pivot, mind))
            return TRY_REFUSED;
        pivot = state_def(pivot)->parent;
    } while (!task_is_running(pivot, mind));
    return leave(pivot, target, transition, mind, change);
}

/* An event that comes before a min_time is over is kept until then. */
static bool is_due(const Task *owner, const Transition *transition, Tick *since, Mind *mind)
{
    if (!has_lasted(state_memory(owner, mind)->entered_at, transition->after_s, mind))
        return false;
    if (transition->trigger == TRIGGER_EVENT) {
        if (mind_has_event(mind, transition->event) && holds(transition->when, mind))
            *since = mind->now + 1;
        return *since != 0;
    }

    if (!holds(transition->when, mind)) {
        *since = 0;
        return false;
    }
    *since = *since ? *since : mind->now + 1;
    bool is_there = leads_within(owner, transition) && task_is_running(transition->target, mind);
    return is_there || has_lasted(*since - 1, transition->for_s, mind);
}

/* A condition that holds, and leads to where the machine is, keeps it there against those later in the list. */
static void try_conditions(const Task *state, Mind *mind, Change *change)
{
    const StateDef *def = state_def(state);
    Tick *since = state_memory(state, mind)->since;
    bool is_settled = false;
    for (uint32_t i = 0; i < def->transition_count; i++) {
        const Transition *transition = &def->transitions[i];
        bool is_event = transition->trigger == TRIGGER_EVENT;
        if (is_settled) {
            since[i] = 0;
        } else if (transition->trigger <= TRIGGER_EVENT && is_due(state, transition, &since[i], mind)) {
            Try outcome = try_transition(state, transition, mind, change);
            if (outcome == TRY_TAKEN || (is_event && outcome != TRY_TOO_SOON))
                since[i] = 0;
            is_settled = outcome == TRY_TAKEN || (outcome == TRY_IN_PLACE && !is_event);
        }
    }
}

Change transitions_on_conditions(const Task *machine, Mind *mind)
{
    Change change = {0};
    for (const Task *state = machine; state; state = state_active_child(state, mind)) {
        const StateDef *def = state_def(state);
        try_conditions(state, mind, &change);
        if (!change_is_made(change) && !holds(def->stay, mind))
            select_again(def->parent, &(Transition){.reason = "`while` turned false", .at = def->stay->at}, mind,
                         &change);
        if (change_is_made(change))
            break;
    }
    return change;
}

static bool waits_for(const Transition *transition, TaskStatus result)
{
    return transition->trigger == TRIGGER_DONE ||
           transition->trigger == (result == TASK_FAILURE ? TRIGGER_FAILURE : TRIGGER_SUCCESS);
}

/* A result passes outwards until some state has a transition for it. */
static Try pass_on_result(const Task *finished, TaskStatus result, Mind *mind, Change *change)
{
    for (const Task *state = finished; state; state = state_def(state)->parent) {
        const StateDef *def = state_def(state);
        for (const Transition *transition = def->transitions; transition < def->transitions + def->transition_count;
             transition++) {
            Try outcome = waits_for(transition, result) && holds(transition->when, mind)
                              ? try_transition(state, transition, mind, change)
                              : TRY_REFUSED;
            if (outcome != TRY_REFUSED)
                return outcome;
        }
    }

    const Task *parent = state_def(finished)->parent;
    if (!parent || !state_def(parent)->selects)
        return TRY_REFUSED;
    return select_again(parent, &(Transition){.reason = "the last state's task ended", .at = finished->at}, mind,
                        change);
}

static void try_results(const Task *state, Mind *mind, Change *change)
{
    StateMemory *memory = state_memory(state, mind);
    if (memory->active)
        try_results(state_active_child(state, mind), mind, change);
    if (change_is_made(*change) || (memory->result == TASK_RUNNING && !memory->is_stuck))
        return;

    TaskStatus result = memory->result == TASK_RUNNING ? TASK_FAILURE : memory->result;
    if (pass_on_result(state, result, mind, change) == TRY_TOO_SOON)
        return;

    /* If the state is still active, its task starts again at the next turn. */
    if (memory->result != TASK_RUNNING)
        mind_poll(mind);
    memory->result = TASK_RUNNING;
}

Change transitions_on_results(const Task *machine, Mind *mind)
{
    Change change = {0};
    try_results(machine, mind, &change);
    return change;
}
