/*
 * Tasks. An action is one, so is each node of a behaviour tree, and any may hold any other.
 *
 * A Task is a definition, shared and immutable. What an agent remembers about running it is in the agent's memory,
 * as plain numbers. A task is running if its last tick said so and it has not been halted since. Holders use only
 * task_tick and task_halt, which see to it that every start is matched by exactly one finish or one halt.
 */
#pragma once

#include "ai/binder.h"
#include "ai/mind.h"
#include "world/core/field.h"

typedef enum { TASK_RUNNING, TASK_SUCCESS, TASK_FAILURE } TaskStatus;

typedef struct Task Task;

typedef struct {
    const Task *task;
    const void *ports; /* the struct that the type's ports describe */
    void *memory;      /* the type's memory_bytes, zero at each start */
    Mind *mind;
} TaskCall;

typedef enum { TASK_LEAF, TASK_DECORATOR, TASK_CONTROL } TaskShape; /* no child, one, one or more */

typedef struct {
    const char *name;
    const char *help;
    TaskShape shape;
    Fields ports;
    size_t ports_bytes;
    size_t memory_bytes;

    /* The first tick of a run. If NULL, tick is called for that too. */
    TaskStatus (*start)(const TaskCall *call);
    TaskStatus (*tick)(const TaskCall *call);
    /* Gives back what the run holds, when it is cut short. Its children have been halted already. May be NULL. */
    void (*halt)(const TaskCall *call);
    /* Checks the ports against each other when content loads. May be NULL. */
    bool (*check)(const void *ports, Problem *problem);
    /* Resolves the names in the ports, once the level has loaded and before any tick. May be NULL. */
    void (*bind)(void *ports, const Binder *binder);
} TaskType;

struct Task {
    const TaskType *type;
    const void *ports;
    Task *children;
    uint32_t child_count;
    StateId state; /* what the agent is said to be doing while this leaf runs */

    /* Set by task_lay_out. */
    uint32_t running_offset;
    uint32_t memory_offset;
};

/* Gives a task and all below it their places in an agent's memory. Returns the bytes needed, a multiple of 8. */
uint32_t task_lay_out(Task *root);

/* Whether the task, or any below it, is of this type. */
bool task_uses(const Task *task, const TaskType *type);

/* Starts the task if it is not running. When it finishes, any children that still run are halted. */
TaskStatus task_tick(const Task *task, Mind *mind);

/* Does nothing to a task that is not running. */
void task_halt(const Task *task, Mind *mind);

static inline bool task_is_running(const Task *task, const Mind *mind)
{
    return mind->memory[task->running_offset] != 0;
}
