/*
 * Observe: a condition that goes on being watched, and is evaluated again only when a key that it reads has changed.
 *
 * One that aborts lower priorities is looked after by the Fallback above it, while a later child of that runs. It fires
 * when its condition goes from false to true, so a branch that has just failed is not tried over and over.
 */
#pragma once

#include "ai/task.h"

typedef enum { ABORT_NONE, ABORT_SELF, ABORT_LOWER, ABORT_BOTH } Abort;

typedef struct {
    const Script *condition;
    Abort abort;
} ObservePorts;

/* Whether it is an Observe that aborts lower priorities. */
bool observer_aborts_lower(const Task *task);

/* If an observer at the head of an idle branch has fired, ticks the branch. TASK_FAILURE if it does not take over. */
TaskStatus observers_take_over(const Task *branch, Mind *mind);

/* Gives the agent a turn when one of them may fire. */
void observers_watch(const Task *branch, Mind *mind);
