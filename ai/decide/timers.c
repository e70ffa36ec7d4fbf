/* BehaviorTree.CPP's nodes that count time. Here it is the simulation's. */
#include "ai/catalog.h"
#include "ai/decide/timer.h"

typedef struct {
    uint32_t msec;
} TimerPorts;

static const Field TIMEOUT_PORTS[] = {
    MSEC_PORT("msec", offsetof(TimerPorts, msec), "milliseconds, or a time such as 2s; 0 is no limit")};
static const Field DELAY_PORTS[] = {
    MSEC_PORT("delay_msec", offsetof(TimerPorts, msec), "milliseconds, or a time such as 2s")};
static const Field SLEEP_PORTS[] = {
    MSEC_PORT("msec", offsetof(TimerPorts, msec), "milliseconds, or a time such as 2s")};

static TaskStatus timer_start(const TaskCall *call)
{
    const TimerPorts *ports = call->ports;
    Timer *timer = call->memory;
    timer->deadline = mind_deadline(call->mind, ports->msec / 1000.0);
    return call->task->type->tick(call);
}

static TaskStatus timeout_tick(const TaskCall *call)
{
    const Timer *timer = call->memory;
    if (call->mind->now >= timer->deadline)
        return TASK_FAILURE;
    TaskStatus status = task_tick_child(call, 0);
    if (status == TASK_RUNNING)
        mind_wake_at(call->mind, timer->deadline);
    return status;
}

static TaskStatus timeout_start(const TaskCall *call)
{
    const TimerPorts *ports = call->ports;
    if (ports->msec > 0)
        return timer_start(call);
    ((Timer *)call->memory)->deadline = TICK_NEVER;
    return timeout_tick(call);
}

static TaskStatus delay_tick(const TaskCall *call)
{
    return timer_has_run_out(call->memory, call->mind) ? task_tick_child(call, 0) : task_hold(call);
}

static const TaskType TYPES[] = {
    {
        .name = "Timeout",
        .help = "Halts its child and fails once the time has passed.",
        .shape = TASK_DECORATOR,
        .is_steady = true,
        .ports = FIELDS_OF(TIMEOUT_PORTS),
        .ports_bytes = sizeof(TimerPorts),
        .memory_bytes = sizeof(Timer),
        .start = timeout_start,
        .tick = timeout_tick,
    },
    {
        .name = "Delay",
        .help = "Waits, then runs its child.",
        .shape = TASK_DECORATOR,
        .ports = FIELDS_OF(DELAY_PORTS),
        .ports_bytes = sizeof(TimerPorts),
        .memory_bytes = sizeof(Timer),
        .start = timer_start,
        .tick = delay_tick,
    },
    {
        .name = "Sleep",
        .help = "Waits for a fixed time, then succeeds.",
        .ports = FIELDS_OF(SLEEP_PORTS),
        .ports_bytes = sizeof(TimerPorts),
        .memory_bytes = sizeof(Timer),
        .start = timer_start,
        .tick = timer_wait,
    },
};

const TaskFamily TIMER_TASKS = {TYPES, COUNT_OF(TYPES), ORIGIN_STANDARD};
