/* The control nodes that go through their children in order, and resume at the one that is running. */
#include "ai/catalog.h"
#include "ai/decide/observer.h"

typedef struct {
    uint16_t child;
    bool has_run; /* some child of this run was not skipped */
} Position;

/* Goes on to the next child while they give `go_on`. If `yields`, only one of them starts and finishes in a turn. */
static inline TaskStatus tick_in_turn(const TaskCall *call, TaskStatus go_on, bool yields)
{
    Position *position = call->memory;
    const Task *task = call->task;
    while (position->child < task->child_count) {
        bool is_fresh = yields && !task_child_is_running(call, position->child);
        TaskStatus status = task_tick_child(call, position->child);
        if (status != TASK_SKIPPED) {
            if (status != go_on)
                return status;
            position->has_run = true;
        }
        position->child++;
        if (is_fresh && status == go_on && position->child < task->child_count) {
            mind_go_on(call->mind);
            return task_hold(call);
        }
    }
    return position->has_run ? go_on : TASK_SKIPPED;
}

static TaskStatus sequence_tick(const TaskCall *call)
{
    return tick_in_turn(call, TASK_SUCCESS, false);
}

static TaskStatus async_sequence_tick(const TaskCall *call)
{
    return tick_in_turn(call, TASK_SUCCESS, true);
}

static TaskStatus with_memory_tick(const TaskCall *call)
{
    Position *position = call->memory;
    TaskStatus status = tick_in_turn(call, TASK_SUCCESS, true);
    if (position->child == call->task->child_count)
        position->child = 0;
    return status;
}

static TaskStatus with_memory_start(const TaskCall *call)
{
    Position *position = call->memory;
    position->has_run = position->child > 0;
    return with_memory_tick(call);
}

/* An earlier child whose observer has fired is tried first. The running one is halted only if that does not fail. */
static TaskStatus tick_observed(const TaskCall *call, bool yields)
{
    Position *position = call->memory;
    const Task *children = call->task->children;
    TaskStatus status = TASK_FAILURE;
    for (uint16_t i = 0; i < position->child; i++) {
        status = observers_take_over(&children[i], call->mind);
        if (status != TASK_FAILURE) {
            task_halt(&children[position->child], call->mind);
            position->child = i;
        }
    }

    if (status == TASK_FAILURE)
        status = tick_in_turn(call, TASK_FAILURE, yields);
    for (uint16_t i = 0; status == TASK_RUNNING && i < position->child; i++)
        observers_watch(&children[i], call->mind);
    return status;
}

static TaskStatus fallback_tick(const TaskCall *call)
{
    return call->task->has_observers ? tick_observed(call, false) : tick_in_turn(call, TASK_FAILURE, false);
}

static TaskStatus async_fallback_tick(const TaskCall *call)
{
    return tick_observed(call, true);
}

static const TaskType TYPES[] = {
    {
        .name = "Sequence",
        .help = "Runs its children in order until one fails.",
        .shape = TASK_CONTROL,
        .is_steady = true,
        .memory_bytes = sizeof(Position),
        .tick = sequence_tick,
    },
    {
        .name = "Fallback",
        .help = "Runs its children in order until one succeeds.",
        .shape = TASK_CONTROL,
        .is_steady = true,
        .memory_bytes = sizeof(Position),
        .tick = fallback_tick,
    },
    {
        .name = "AsyncSequence",
        .help = "A Sequence that waits for the next turn after a child that succeeds at once.",
        .shape = TASK_CONTROL,
        .memory_bytes = sizeof(Position),
        .tick = async_sequence_tick,
    },
    {
        .name = "AsyncFallback",
        .help = "A Fallback that waits for the next turn after a child that fails at once.",
        .shape = TASK_CONTROL,
        .memory_bytes = sizeof(Position),
        .tick = async_fallback_tick,
    },
    {
        .name = "SequenceWithMemory",
        .help = "An AsyncSequence that, after a failure or a halt, resumes at the child where it stopped.",
        .shape = TASK_CONTROL,
        .memory_bytes = sizeof(Position),
        .has_lasting_memory = true,
        .start = with_memory_start,
        .tick = with_memory_tick,
    },
};

const TaskFamily SEQUENCE_TASKS = {TYPES, COUNT_OF(TYPES), ORIGIN_STANDARD};
