/* A deadline in a task's memory. It is a tick and not a countdown, so it is right however seldom the agent thinks. */
#pragma once

#include "ai/task.h"

#define LONGEST_WAIT_S 1e6

typedef struct {
    Tick deadline;
} Timer;

/* If it has not run out, the agent is woken when it does. */
static inline bool timer_has_run_out(const Timer *timer, Mind *mind)
{
    if (mind->now >= timer->deadline)
        return true;
    mind_wake_at(mind, timer->deadline);
    return false;
}

/* The tick of a leaf whose memory is a Timer, and that succeeds when it runs out. */
static inline TaskStatus timer_wait(const TaskCall *call)
{
    return timer_has_run_out(call->memory, call->mind) ? TASK_SUCCESS : TASK_RUNNING;
}
