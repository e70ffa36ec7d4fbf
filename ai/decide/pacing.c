/* The nodes that set a game's pace: not too often, every so often, and after a while. */
#include "ai/catalog.h"
#include "ai/decide/timer.h"

typedef struct {
    float seconds;
} PeriodPorts;

typedef struct {
    Timer ready;
    Tick ticks; /* as the port last read, since a halt has no live ports */
} CooldownMemory;

static const Field COOLDOWN_PORTS[] = {
    {"duration", FIELD_DURATION, offsetof(PeriodPorts, seconds), NULL, 0, LONGEST_WAIT_S,
     "from the end of one run to the start of the next", .is_required = true},
};

static void start_cooling(const TaskCall *call)
{
    CooldownMemory *memory = call->memory;
    memory->ready.deadline = call->mind->now + memory->ticks;
}

/* A child that fails at once has done nothing, as when its own condition is false, and need not cool down. */
static TaskStatus cooldown_tick(const TaskCall *call)
{
    const PeriodPorts *ports = call->ports;
    CooldownMemory *memory = call->memory;
    if (!timer_has_run_out(&memory->ready, call->mind))
        return TASK_FAILURE;

    memory->ticks = world_ticks_in(call->mind->world, (double)ports->seconds);
    bool was_running = task_child_is_running(call, 0);
    TaskStatus status = task_tick_child(call, 0);
    if (status == TASK_SUCCESS || (was_running && status != TASK_RUNNING)) {
        start_cooling(call);
        task_note_restless(call->mind);
        if (memory->ticks > 0)
            mind_wake_at(call->mind, memory->ready.deadline);
    }
    return status;
}

static const Field SERVICE_PORTS[] = {
    {"every", FIELD_DURATION, offsetof(PeriodPorts, seconds), NULL, 0.001, LONGEST_WAIT_S,
     "from one start of the first child to the next", .is_required = true},
};

static TaskStatus service_tick(const TaskCall *call)
{
    enum { SIDE, MAIN };
    const PeriodPorts *ports = call->ports;
    Timer *next = call->memory;
    Mind *mind = call->mind;

    if (task_child_is_running(call, SIDE))
        task_tick_child(call, SIDE);
    if (!task_child_is_running(call, SIDE) && mind->now >= next->deadline) {
        next->deadline = mind_deadline(mind, (double)ports->seconds);
        task_tick_child(call, SIDE);
    }

    TaskStatus status = task_tick_child(call, MAIN);
    if (status == TASK_RUNNING && !task_child_is_running(call, SIDE))
        mind_wake_at(mind, next->deadline);
    return status;
}

typedef struct {
    float min_s, max_s;
} WaitPorts;

static const Field WAIT_PORTS[] = {
    {"min", FIELD_DURATION, offsetof(WaitPorts, min_s), "0s", 0, LONGEST_WAIT_S, "the shortest time"},
    {"max", FIELD_DURATION, offsetof(WaitPorts, max_s), "0s", 0, LONGEST_WAIT_S,
     "the longest time; with 0, it waits exactly `min`"},
};

static bool wait_check(const void *ports, Problem *problem)
{
    const WaitPorts *wait = ports;
    return wait->max_s == 0.0f || wait->min_s <= wait->max_s ||
           problem_set(problem, "min is longer than max; exchange them");
}

static TaskStatus wait_start(const TaskCall *call)
{
    const WaitPorts *ports = call->ports;
    Timer *timer = call->memory;
    Random random = mind_random(call->mind);
    float seconds = ports->max_s > 0.0f ? random_between(&random, ports->min_s, ports->max_s) : ports->min_s;
    timer->deadline = mind_deadline(call->mind, (double)seconds);
    return timer_wait(call);
}

static const TaskType TYPES[] = {
    {
        .name = "Cooldown",
        .help = "Runs its child, and then fails for a time. A child that fails at once does not start the time.",
        .shape = TASK_DECORATOR,
        .is_steady = true,
        .ports = FIELDS_OF(COOLDOWN_PORTS),
        .ports_bytes = sizeof(PeriodPorts),
        .memory_bytes = sizeof(CooldownMemory),
        .has_lasting_memory = true,
        .tick = cooldown_tick,
        .halt = start_cooling,
    },
    {
        .name = "Service",
        .help =
            "Runs its second child. Meanwhile it runs the first, at once and then every so often, whatever it gives.",
        .shape = TASK_CONTROL,
        .min_children = 2,
        .max_children = 2,
        .ports = FIELDS_OF(SERVICE_PORTS),
        .ports_bytes = sizeof(PeriodPorts),
        .memory_bytes = sizeof(Timer),
        .tick = service_tick,
    },
    {
        .name = "Wait",
        .help = "Waits for `min`, or for a random time from that to `max`, and then succeeds.",
        .ports = FIELDS_OF(WAIT_PORTS),
        .ports_bytes = sizeof(WaitPorts),
        .needs_a_port = true,
        .memory_bytes = sizeof(Timer),
        .start = wait_start,
        .tick = timer_wait,
        .check = wait_check,
    },
};

const TaskFamily PACING_TASKS = {TYPES, COUNT_OF(TYPES), ORIGIN_BRAIN};
