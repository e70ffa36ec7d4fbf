/*
 * State machines. A machine is its own outermost state, and each state is a task whose children are what it does, if
 * anything, and then its substates. So leaving a state is halting it.
 *
 * In each turn the machine first looks at the conditions of the active states, outermost first, and takes at most one
 * transition. Then the states run. If a state's task has finished, the transitions that wait for that are tried,
 * innermost first, and at most one is taken. So no machine can hold up a tick.
 */
#pragma once

#include "ai/task.h"

typedef enum { TRIGGER_CONDITION, TRIGGER_EVENT, TRIGGER_SUCCESS, TRIGGER_FAILURE, TRIGGER_DONE } Trigger;

/* All of its parts must hold. */
typedef struct {
    const Task *target; /* NULL if it ends the machine */
    TaskStatus ending;
    Trigger trigger;
    EventId event;
    const Script *when, *then; /* each may be NULL */
    float after_s;             /* since its own state was entered */
    float for_s;               /* that `when` must have been true for */
    bool is_urgent;            /* it does not wait for a min_time */
    const char *reason;        /* for journals and diagrams */
    Location at;
} Transition;

/* The ports of a STATE_TASK or a MACHINE_TASK. Its task's extra_bytes are a Tick for each transition. */
typedef struct {
    const Task *machine, *parent;
    uint16_t number, end; /* it and all below it are numbered from the first up to the second */

    const Task *task; /* may be NULL */
    const Task *substates;
    uint32_t substate_count;
    const Task *initial; /* is tried before the rest; may be NULL */
    bool selects;        /* it picks a substate again when that one's task has finished */

    const Script *enter, *update; /* each may be NULL; `exit` is a hook */
    const Script *when, *stay;    /* to be entered, and to remain; each may be NULL */
    float min_time_s;
    const Transition *transitions;
    uint32_t transition_count;
} StateDef;

extern const TaskType MACHINE_TASK;
extern const TaskType STATE_TASK;

static inline const StateDef *state_def(const Task *state)
{
    return state->ports;
}

static inline bool task_is_state(const Task *task)
{
    return task->type == &MACHINE_TASK || task->type == &STATE_TASK;
}

/* True of a state and itself. */
static inline bool state_contains(const Task *outer, const Task *inner)
{
    return state_def(inner)->number >= state_def(outer)->number && state_def(inner)->number < state_def(outer)->end;
}
