/* The behaviour tree's control nodes. They mean what they do in BehaviorTree.CPP 4.10. */
#include "ai/catalog.h"

typedef struct {
    uint32_t child;
} Position;

/* Goes on to the next child while they give `go_on`, and resumes at a running one. */
static TaskStatus tick_in_turn(const TaskCall *call, TaskStatus go_on)
{
    Position *position = call->memory;
    for (; position->child < call->task->child_count; position->child++) {
        TaskStatus status = task_tick(&call->task->children[position->child], call->mind);
        if (status != go_on)
            return status;
    }
    return go_on;
}

static TaskStatus sequence_tick(const TaskCall *call)
{
    return tick_in_turn(call, TASK_SUCCESS);
}

static TaskStatus fallback_tick(const TaskCall *call)
{
    return tick_in_turn(call, TASK_FAILURE);
}

/* Starts from the first child every time. A child that takes over is ticked before the old one is halted. */
static TaskStatus tick_from_first(const TaskCall *call, TaskStatus go_on)
{
    const Task *task = call->task;
    for (uint32_t i = 0; i < task->child_count; i++) {
        TaskStatus status = task_tick(&task->children[i], call->mind);
        if (status == go_on)
            continue;
        for (uint32_t later = i + 1; later < task->child_count; later++)
            task_halt(&task->children[later], call->mind);

        /* The earlier children must be asked again, even if the running one has nothing to do. */
        if (i > 0)
            mind_poll(call->mind);
        return status;
    }
    return go_on;
}

static TaskStatus reactive_sequence_tick(const TaskCall *call)
{
    return tick_from_first(call, TASK_SUCCESS);
}

static TaskStatus reactive_fallback_tick(const TaskCall *call)
{
    return tick_from_first(call, TASK_FAILURE);
}

static const TaskType TYPES[] = {
    {
        .name = "Sequence",
        .help = "Runs its children in order until one fails.",
        .shape = TASK_CONTROL,
        .memory_bytes = sizeof(Position),
        .tick = sequence_tick,
    },
    {
        .name = "Fallback",
        .help = "Runs its children in order until one succeeds.",
        .shape = TASK_CONTROL,
        .memory_bytes = sizeof(Position),
        .tick = fallback_tick,
    },
    {
        .name = "ReactiveSequence",
        .help = "A Sequence that starts from its first child on every turn, and halts a later one that was running.",
        .shape = TASK_CONTROL,
        .tick = reactive_sequence_tick,
    },
    {
        .name = "ReactiveFallback",
        .help = "A Fallback that starts from its first child on every turn, and halts a later one that was running.",
        .shape = TASK_CONTROL,
        .tick = reactive_fallback_tick,
    },
};

const TaskFamily CONTROL_TASKS = {TYPES, COUNT_OF(TYPES)};
