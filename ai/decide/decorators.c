/* The behaviour tree's decorators. They mean what they do in BehaviorTree.CPP 4.10, in simulation time. */
#include "ai/catalog.h"

static TaskStatus tick_child(const TaskCall *call)
{
    return task_tick(&call->task->children[0], call->mind);
}

/* Gives way until the agent's next regular turn. */
static TaskStatus yield(const TaskCall *call)
{
    mind_poll(call->mind);
    return TASK_RUNNING;
}

static TaskStatus inverter_tick(const TaskCall *call)
{
    TaskStatus status = tick_child(call);
    if (status == TASK_RUNNING)
        return status;
    return status == TASK_SUCCESS ? TASK_FAILURE : TASK_SUCCESS;
}

static TaskStatus force_success_tick(const TaskCall *call)
{
    return tick_child(call) == TASK_RUNNING ? TASK_RUNNING : TASK_SUCCESS;
}

static TaskStatus force_failure_tick(const TaskCall *call)
{
    return tick_child(call) == TASK_RUNNING ? TASK_RUNNING : TASK_FAILURE;
}

static TaskStatus keep_running_tick(const TaskCall *call)
{
    TaskStatus status = tick_child(call);
    return status == TASK_SUCCESS ? yield(call) : status;
}

typedef struct {
    int32_t limit; /* -1 for none */
} LoopPorts;

typedef struct {
    uint32_t done;
} LoopMemory;

static const Field REPEAT_PORTS[] = {
    {"num_cycles", FIELD_INTEGER, offsetof(LoopPorts, limit), NULL, -1, INT32_MAX, "successes to count; -1 is for ever",
     .is_required = true},
};

static const Field RETRY_PORTS[] = {
    {"num_attempts", FIELD_INTEGER, offsetof(LoopPorts, limit), NULL, -1, INT32_MAX, "tries in all; -1 is for ever",
     .is_required = true},
};

/* A child that starts and finishes in one turn is not run again until the next, so no loop can hold up a tick. */
static TaskStatus loop(const TaskCall *call, TaskStatus again)
{
    const LoopPorts *ports = call->ports;
    LoopMemory *memory = call->memory;
    bool was_running = true;
    while (ports->limit < 0 || memory->done < (uint32_t)ports->limit) {
        if (!was_running)
            return yield(call);
        was_running = task_is_running(&call->task->children[0], call->mind);
        TaskStatus status = tick_child(call);
        if (status != again)
            return status;
        memory->done++;
    }
    return again;
}

static TaskStatus repeat_tick(const TaskCall *call)
{
    return loop(call, TASK_SUCCESS);
}

static TaskStatus retry_tick(const TaskCall *call)
{
    return loop(call, TASK_FAILURE);
}

typedef struct {
    uint32_t msec;
} TimerPorts;

typedef struct {
    Tick deadline;
} TimerMemory;

static const Field TIMEOUT_PORTS[] = {
    {"msec", FIELD_COUNT, offsetof(TimerPorts, msec), NULL, 0, UINT32_MAX, "milliseconds; 0 is no limit",
     .is_required = true},
};

static const Field DELAY_PORTS[] = {
    {"delay_msec", FIELD_COUNT, offsetof(TimerPorts, msec), NULL, 0, UINT32_MAX, "milliseconds", .is_required = true},
};

static TaskStatus timer_start(const TaskCall *call)
{
    const TimerPorts *ports = call->ports;
    TimerMemory *memory = call->memory;
    memory->deadline = call->mind->now + world_ticks_in(call->mind->world, ports->msec / 1000.0);
    return call->task->type->tick(call);
}

static TaskStatus timeout_tick(const TaskCall *call)
{
    const TimerPorts *ports = call->ports;
    const TimerMemory *memory = call->memory;
    if (ports->msec == 0)
        return tick_child(call);
    if (call->mind->now >= memory->deadline)
        return TASK_FAILURE;

    TaskStatus status = tick_child(call);
    if (status == TASK_RUNNING)
        mind_wake_at(call->mind, memory->deadline);
    return status;
}

static TaskStatus delay_tick(const TaskCall *call)
{
    const TimerMemory *memory = call->memory;
    if (call->mind->now >= memory->deadline)
        return tick_child(call);
    mind_wake_at(call->mind, memory->deadline);
    return TASK_RUNNING;
}

static const TaskType TYPES[] = {
    {
        .name = "Inverter",
        .help = "Exchanges its child's success and failure.",
        .shape = TASK_DECORATOR,
        .tick = inverter_tick,
    },
    {
        .name = "ForceSuccess",
        .help = "Succeeds when its child finishes.",
        .shape = TASK_DECORATOR,
        .tick = force_success_tick,
    },
    {
        .name = "ForceFailure",
        .help = "Fails when its child finishes.",
        .shape = TASK_DECORATOR,
        .tick = force_failure_tick,
    },
    {
        .name = "KeepRunningUntilFailure",
        .help = "Runs its child again and again, until it fails.",
        .shape = TASK_DECORATOR,
        .tick = keep_running_tick,
    },
    {
        .name = "Repeat",
        .help = "Runs its child a number of times, unless it fails.",
        .shape = TASK_DECORATOR,
        .ports = FIELDS_OF(REPEAT_PORTS),
        .ports_bytes = sizeof(LoopPorts),
        .memory_bytes = sizeof(LoopMemory),
        .tick = repeat_tick,
    },
    {
        .name = "RetryUntilSuccessful",
        .help = "Runs its child until it succeeds, up to a number of times.",
        .shape = TASK_DECORATOR,
        .ports = FIELDS_OF(RETRY_PORTS),
        .ports_bytes = sizeof(LoopPorts),
        .memory_bytes = sizeof(LoopMemory),
        .tick = retry_tick,
    },
    {
        .name = "Timeout",
        .help = "Halts its child and fails once the time has passed.",
        .shape = TASK_DECORATOR,
        .ports = FIELDS_OF(TIMEOUT_PORTS),
        .ports_bytes = sizeof(TimerPorts),
        .memory_bytes = sizeof(TimerMemory),
        .start = timer_start,
        .tick = timeout_tick,
    },
    {
        .name = "Delay",
        .help = "Waits, then runs its child.",
        .shape = TASK_DECORATOR,
        .ports = FIELDS_OF(DELAY_PORTS),
        .ports_bytes = sizeof(TimerPorts),
        .memory_bytes = sizeof(TimerMemory),
        .start = timer_start,
        .tick = delay_tick,
    },
};

const TaskFamily DECORATOR_TASKS = {TYPES, COUNT_OF(TYPES)};
