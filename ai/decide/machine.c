/* Entering states and running them. */
#include "ai/decide/transitions.h"

/* The substate on the way to where the machine is heading, or else its own choice. */
static const Task *pick_substate(const Task *state, Mind *mind)
{
    const StateDef *def = state_def(state);
    uint16_t heading = state_memory(def->machine, mind)->heading;
    for (const Task *substate = def->substates; substate < def->substates + def->substate_count; substate++) {
        if (heading >= state_def(substate)->number && heading < state_def(substate)->end)
            return substate;
    }
    return state_select(state, mind);
}

static void run_substate(const Task *state, Mind *mind)
{
    const StateDef *def = state_def(state);
    StateMemory *memory = state_memory(state, mind);
    if (def->substate_count == 0)
        return;
    const Task *substate = memory->active ? state_active_child(state, mind) : pick_substate(state, mind);
    memory->active = substate ? (uint16_t)(substate - def->substates + 1) : 0;
    memory->is_stuck = !substate;
    if (substate)
        task_tick(substate, mind);
    else if (!def->task || !task_is_running(def->task, mind))
        mind->state = state->state;
}

/* `update` runs at the think rate, however many other turns the agent gets. */
static void update(const StateDef *def, StateMemory *memory, Mind *mind)
{
    if (mind->now >= memory->next_update) {
        script_run(def->update, mind);
        memory->next_update = mind_full_detail_turn(mind);
    }
    mind_poll(mind);
}

static TaskStatus state_tick(const TaskCall *call)
{
    const StateDef *def = call->ports;
    StateMemory *memory = call->memory;
    if (def->update)
        update(def, memory, call->mind);
    if (def->task && memory->result == TASK_RUNNING) {
        bool may_idle = call->mind->has_less_detail && task_is_running(def->task, call->mind);
        memory->result = (uint8_t)task_tick(def->task, call->mind);
        if (may_idle && memory->result != TASK_RUNNING)
            mind_go_on(call->mind);
    }
    if (!def->task || memory->result != TASK_RUNNING)
        task_hold(call);
    run_substate(call->task, call->mind);
    return TASK_RUNNING;
}

static TaskStatus state_start(const TaskCall *call)
{
    const StateDef *def = call->ports;
    StateMemory *memory = call->memory;
    Mind *mind = call->mind;
    memory->entered_at = mind->now;
    memory->next_update = mind_full_detail_turn(mind);
    if (def->enter)
        script_run(def->enter, mind);
    state_memory(def->machine, mind)->has_entered = true;
    return state_tick(call);
}

/* After the states have run. A machine that can enter no state, and has nothing else to do, fails. */
static TaskStatus follow_results(const TaskCall *call)
{
    StateMemory *memory = call->memory;
    memory->heading = 0;
    Change change = transitions_on_results(call->task, call->mind);
    if (change.ending != TASK_RUNNING)
        return change.ending;
    if (change.pivot) {
        run_substate(change.pivot, call->mind);
        memory->heading = 0;
        memory->has_entered = true;
        return TASK_RUNNING;
    }
    return memory->is_stuck && !state_def(call->task)->task ? TASK_FAILURE : TASK_RUNNING;
}

/* A new state's transitions have not been looked at, and one may hold already; unless the machine has ended. */
static TaskStatus end_turn(const TaskCall *call)
{
    StateMemory *memory = call->memory;
    TaskStatus status = follow_results(call);
    if (status == TASK_RUNNING && memory->has_entered)
        mind_wake_at(call->mind, call->mind->now + 1);
    memory->has_entered = false;
    return status;
}

static TaskStatus machine_start(const TaskCall *call)
{
    state_start(call);
    return end_turn(call);
}

static TaskStatus machine_tick(const TaskCall *call)
{
    Change change = transitions_on_conditions(call->task, call->mind);
    if (change.ending != TASK_RUNNING)
        return change.ending;
    if (change.pivot)
        state_memory(call->task, call->mind)->has_entered = true;
    state_tick(call);
    return end_turn(call);
}

const TaskType MACHINE_TASK = {
    .name = "Machine",
    .shape = TASK_CONTROL,
    .memory_bytes = sizeof(StateMemory),
    .start = machine_start,
    .tick = machine_tick,
};

const TaskType STATE_TASK = {
    .name = "State",
    .shape = TASK_CONTROL,
    .memory_bytes = sizeof(StateMemory),
    .start = state_start,
    .tick = state_tick,
};
