/* Leaves that leave the world alone: fixed results, and waiting. */
#include "ai/catalog.h"

#define LONGEST_WAIT_S 1e6

static TaskStatus always_success_tick(const TaskCall *call)
{
    (void)call;
    return TASK_SUCCESS;
}

static TaskStatus always_failure_tick(const TaskCall *call)
{
    (void)call;
    return TASK_FAILURE;
}

typedef struct {
    Tick deadline;
} Waiting;

static TaskStatus waiting_tick(const TaskCall *call)
{
    const Waiting *waiting = call->memory;
    if (call->mind->now >= waiting->deadline)
        return TASK_SUCCESS;
    mind_wake_at(call->mind, waiting->deadline);
    return TASK_RUNNING;
}

static TaskStatus start_waiting(const TaskCall *call, double seconds)
{
    Waiting *waiting = call->memory;
    waiting->deadline = call->mind->now + world_ticks_in(call->mind->world, seconds);
    return waiting_tick(call);
}

typedef struct {
    uint32_t msec;
} SleepPorts;

static const Field SLEEP_PORTS[] = {
    {"msec", FIELD_COUNT, offsetof(SleepPorts, msec), NULL, 0, UINT32_MAX, "milliseconds", .is_required = true},
};

static TaskStatus sleep_start(const TaskCall *call)
{
    const SleepPorts *ports = call->ports;
    return start_waiting(call, ports->msec / 1000.0);
}

typedef struct {
    float min_s, max_s;
} WaitPorts;

static const Field WAIT_PORTS[] = {
    {"min", FIELD_DURATION, offsetof(WaitPorts, min_s), "0s", 0, LONGEST_WAIT_S, "the shortest time"},
    {"max", FIELD_DURATION, offsetof(WaitPorts, max_s), NULL, 0, LONGEST_WAIT_S, "the longest time",
     .is_required = true},
};

static bool wait_check(const void *ports, Problem *problem)
{
    const WaitPorts *wait = ports;
    return wait->min_s <= wait->max_s || problem_set(problem, "min is longer than max; exchange them");
}

static TaskStatus wait_start(const TaskCall *call)
{
    const WaitPorts *ports = call->ports;
    Random random = mind_random(call->mind);
    return start_waiting(call, (double)random_between(&random, ports->min_s, ports->max_s));
}

static const TaskType TYPES[] = {
    {
        .name = "AlwaysSuccess",
        .help = "Succeeds.",
        .tick = always_success_tick,
    },
    {
        .name = "AlwaysFailure",
        .help = "Fails.",
        .tick = always_failure_tick,
    },
    {
        .name = "Sleep",
        .help = "Waits for a fixed time, then succeeds.",
        .ports = FIELDS_OF(SLEEP_PORTS),
        .ports_bytes = sizeof(SleepPorts),
        .memory_bytes = sizeof(Waiting),
        .start = sleep_start,
        .tick = waiting_tick,
    },
    {
        .name = "Wait",
        .help = "Waits for a random time, then succeeds.",
        .ports = FIELDS_OF(WAIT_PORTS),
        .ports_bytes = sizeof(WaitPorts),
        .memory_bytes = sizeof(Waiting),
        .start = wait_start,
        .tick = waiting_tick,
        .check = wait_check,
    },
};

const TaskFamily BASIC_TASKS = {TYPES, COUNT_OF(TYPES)};
