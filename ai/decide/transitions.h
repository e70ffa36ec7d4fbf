/* When a machine changes state. Private to the machine's two files. */
#pragma once

#include "ai/decide/machine.h"

typedef struct {
    Tick entered_at, next_update;
    uint16_t active;  /* the index of a substate, plus 1; or 0 */
    uint16_t heading; /* in the machine's own: the number of the state that it is entering, or 0 */
    uint8_t result;   /* of its task, until that has been dealt with; otherwise TASK_RUNNING */
    bool is_stuck;    /* none of its substates could be entered */
    bool has_entered; /* in the machine's own: it or a state has been entered in this turn */
    Tick since[];     /* by transition: the tick from which it has held, plus 1; or 0 */
} StateMemory;

static inline StateMemory *state_memory(const Task *state, const Mind *mind)
{
    return (StateMemory *)(mind->memory + state->memory_offset);
}

/* NULL if it has none. */
static inline const Task *state_active_child(const Task *state, const Mind *mind)
{
    uint16_t active = state_memory(state, mind)->active;
    return active ? &state_def(state)->substates[active - 1] : NULL;
}

/* The first substate whose conditions hold, or NULL. */
const Task *state_select(const Task *state, Mind *mind);

/* What came of looking for a transition. All zero is nothing. */
typedef struct {
    const Task *pivot; /* the state that is to enter a new substate, the old one having been left */
    TaskStatus ending; /* of the whole machine, unless TASK_RUNNING */
} Change;

static inline bool change_is_made(Change change)
{
    return change.pivot || change.ending != TASK_RUNNING;
}

/* Both see to it that the agent gets a turn when their answer may be different. */
Change transitions_on_conditions(const Task *machine, Mind *mind);
Change transitions_on_results(const Task *machine, Mind *mind);
