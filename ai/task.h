/*
 * Tasks. An action is one, so is each node of a behaviour tree and each state of a machine, and any may hold any other.
 *
 * A Task is a definition, shared and immutable. What an agent remembers about running it is in the agent's memory,
 * as plain numbers. A task is running if its last tick said so and it has not been halted since. Holders use only
 * task_tick and task_halt, which see to it that every start is matched by exactly one finish or one halt.
 */
#pragma once

#include "ai/binder.h"
#include "ai/ports.h"
#include "ai/remark.h"

typedef enum { TASK_RUNNING, TASK_SUCCESS, TASK_FAILURE, TASK_SKIPPED } TaskStatus;

/* As content writes them: RUNNING and so on. */
extern const char *const TASK_STATUS_NAMES[];

typedef struct Task Task;

typedef struct {
    const Task *task;
    const void *ports; /* the struct that the type's ports describe, with those from the blackboard filled in */
    void *memory;      /* the type's memory_bytes and child_bytes, zero at each start unless it is lasting */
    Mind *mind;
} TaskCall;

typedef enum { TASK_LEAF, TASK_DECORATOR, TASK_CONTROL } TaskShape; /* no child, one, one or more */

typedef struct {
    const char *name;
    const char *help;
    TaskShape shape;
    uint32_t min_children, max_children; /* of a control, where it has limits */
    bool is_instant;                     /* a leaf that never gives TASK_RUNNING */
    bool is_condition;                   /* an instant leaf that changes nothing */
    bool is_steady;                      /* started again on the same keys, it does only what its children do */
    bool is_move;                        /* it takes the agent somewhere; only one can at a time */
    bool may_interrupt;                  /* a chooser that may halt any of its children */
    bool needs_a_port;                   /* none is required, but it means nothing with all left out */
    bool is_expanded;                    /* written as a leaf, but given a child when content loads */
    Fields ports;
    size_t ports_bytes;
    size_t memory_bytes;
    size_t child_bytes; /* more memory, for each child */
    bool has_lasting_memory;

    /* The first tick of a run. If NULL, tick is called for that too. */
    TaskStatus (*start)(const TaskCall *call);
    TaskStatus (*tick)(const TaskCall *call);
    /*
     * Gives back what the run holds, when it is cut short. Its children have been halted already, and ports from the
     * blackboard are not filled in. May be NULL.
     */
    void (*halt)(const TaskCall *call);
    /* Checks the ports against each other: when content loads, or if some are live, at each tick. May be NULL. */
    bool (*check)(const void *ports, Problem *problem);
    /* The same, against the number of children. May be NULL. */
    bool (*check_children)(const void *ports, uint32_t child_count, Problem *problem);
    /* Resolves the names in the ports, once the level has loaded; and at each tick, if one is live. May be NULL. */
    void (*bind)(void *ports, const Binder *binder);
    /* While it runs, on a copy of the agent's memory, and with ports as for a halt. May be NULL. */
    void (*explain)(const TaskCall *call, Listener *listener);

    const struct Scripted *scripted; /* NULL for one of npcd's own */
} TaskType;

/* The scripts that any node may carry, in the order in which they are tried. */
typedef enum {
    HOOK_FAILURE_IF,
    HOOK_SUCCESS_IF,
    HOOK_SKIP_IF,
    HOOK_WHILE,
    HOOK_ON_SUCCESS,
    HOOK_ON_FAILURE,
    HOOK_POST,
    HOOK_ON_HALTED,
    HOOK_COUNT,
} Hook;

/* As content writes them: _failureIf and so on. */
extern const char *const HOOK_NAMES[HOOK_COUNT];

/* What few tasks have, and so is kept off the path of the rest. */
typedef struct {
    const Script *hooks[HOOK_COUNT]; /* each may be NULL */
    LivePorts live;
} TaskExtras;

struct Task {
    const TaskType *type;
    const void *ports;
    Task *children;
    uint32_t child_count;
    StateId state; /* what the agent is said to be doing while this runs and no child does */
    const TaskExtras *extras;
    const struct Gate *gate; /* if it is shut, a start would fail at once and do nothing; may be NULL */
    uint32_t extra_bytes;    /* of memory, after its type's */

    /* Set by task_lay_out. */
    TaskStatus (*start)(const TaskCall *call);
    uint32_t running_offset;
    uint32_t memory_offset;
    uint32_t words_to_clear;

    /* Set when the program is linked. */
    bool is_restless;     /* it is not steady, or one of its scripts is unsteady or assigns */
    bool has_observers;   /* among its children */
    uint64_t watch_bits;  /* of the keys that its scripts, and all below it, read */
    const Task *observer; /* the first Observe, here or below, that may take over from this task's later siblings */

    const char *name; /* NULL if it was given none */
    Location at;
    struct TaskSource *source; /* for checks and diagrams; see config/brain/source.h */
};

/* Gives a task and all below it their places in an agent's memory, from `offset` on. Returns where they end. */
uint32_t task_lay_out(Task *root, uint32_t offset);

/* Whether the task, or any below it, is of this type. */
bool task_uses(const Task *task, const TaskType *type);

/* Starts the task if it is not running. Unless it then runs, any children that still do are halted. */
TaskStatus task_tick(const Task *task, Mind *mind);

/* Does nothing to a task that is not running. */
void task_halt(const Task *task, Mind *mind);

/* True also in the course of its own tick. */
static inline bool task_is_running(const Task *task, const Mind *mind)
{
    return mind->memory[task->running_offset] != 0;
}

static inline const char *task_label(const Task *task)
{
    return task->name ? task->name : task->type->name;
}

/* Its place among a program's tasks, with each holder before its children. */
static inline uint32_t task_index(const Task *task, const Program *program)
{
    return task->running_offset - program->root->running_offset;
}

/* Whether a task with this label is running, here or below. */
bool task_is_in(const Task *task, const Mind *mind, const char *label);

/* What has just been ticked may answer otherwise next time, on the same keys, so a reactive node must ask it again. */
static inline void task_note_restless(Mind *mind)
{
    mind->restless_ticks++;
}

/* For a holder that runs on while none of its children does. */
static inline TaskStatus task_hold(const TaskCall *call)
{
    call->mind->state = call->task->state;
    return TASK_RUNNING;
}

/* The same, until the agent's next regular turn. */
static inline TaskStatus task_yield(const TaskCall *call)
{
    mind_poll(call->mind);
    return task_hold(call);
}

/* The same, until the next tick. */
static inline TaskStatus task_pause(const TaskCall *call)
{
    mind_wake_at(call->mind, call->mind->now + 1);
    return task_hold(call);
}

static inline bool task_child_is_running(const TaskCall *call, uint32_t child)
{
    return task_is_running(&call->task->children[child], call->mind);
}

static inline TaskStatus task_tick_child(const TaskCall *call, uint32_t child)
{
    return task_tick(&call->task->children[child], call->mind);
}

static inline TaskStatus task_answer(bool holds)
{
    return holds ? TASK_SUCCESS : TASK_FAILURE;
}

/* Reports a run-time error at the task, and gives TASK_FAILURE. */
TaskStatus task_fail(const TaskCall *call, const char *problem);
