/* The control nodes that run all their children at once. The agent's state is that of the first that is running. */
#include "ai/catalog.h"

#define MOST_CHILDREN 65535

typedef struct {
    int32_t successes, failures; /* -1 is all of the children, -2 all but one, and so on */
} ParallelPorts;

typedef struct {
    uint16_t successes, failures;
    bool has_finished[]; /* by child */
} Tally;

/* What the children have given in this turn. */
typedef struct {
    uint32_t skipped, running;
    StateId state;
} Round;

static uint32_t count_of(int32_t written, uint32_t child_count)
{
    int32_t count = written < 0 ? (int32_t)child_count + written + 1 : written;
    return count < 0 ? 0 : (uint32_t)count;
}

static bool check_counts(const void *ports, uint32_t child_count, Problem *problem)
{
    const ParallelPorts *counts = ports;
    uint32_t most = max_u32(count_of(counts->successes, child_count), count_of(counts->failures, child_count));
    return most <= child_count ||
           problem_set(problem, "count of %u is more than its %u children; lower it", most, child_count);
}

static void tick_unfinished(const TaskCall *call, uint32_t child, Round *round)
{
    Tally *tally = call->memory;
    if (tally->has_finished[child])
        return;

    TaskStatus status = task_tick_child(call, child);
    if (status == TASK_RUNNING && round->running++ == 0)
        round->state = call->mind->state;
    round->skipped += status == TASK_SKIPPED;
    if (status == TASK_SUCCESS)
        tally->successes++;
    if (status == TASK_FAILURE)
        tally->failures++;
    tally->has_finished[child] = status == TASK_SUCCESS || status == TASK_FAILURE;
}

/* A child that was skipped is tried again at each turn, so there must be turns. */
static TaskStatus run_on(const TaskCall *call, const Round *round)
{
    if (round->running == 0)
        return task_yield(call);
    if (round->skipped > 0)
        mind_poll(call->mind);
    call->mind->state = round->state;
    return TASK_RUNNING;
}

static const Field PARALLEL_PORTS[] = {
    {"success_count", FIELD_INTEGER, offsetof(ParallelPorts, successes), "-1", -MOST_CHILDREN, MOST_CHILDREN,
     "how many must succeed; -1 is all"},
    {"failure_count", FIELD_INTEGER, offsetof(ParallelPorts, failures), "1", -MOST_CHILDREN, MOST_CHILDREN,
     "how many failures make it fail; -1 is all"},
};

static TaskStatus parallel_tick(const TaskCall *call)
{
    const ParallelPorts *ports = call->ports;
    const Tally *tally = call->memory;
    uint32_t child_count = call->task->child_count;
    uint32_t needed = count_of(ports->successes, child_count);
    Round round = {0};

    for (uint32_t child = 0; child < child_count; child++) {
        tick_unfinished(call, child, &round);
        if (tally->successes + (ports->successes < 0 ? round.skipped : 0) >= needed)
            return TASK_SUCCESS;
        if (tally->failures == count_of(ports->failures, child_count) || child_count - tally->failures < needed)
            return TASK_FAILURE;
    }
    return round.skipped == child_count ? TASK_SKIPPED : run_on(call, &round);
}

static const Field PARALLEL_ALL_PORTS[] = {
    {"max_failures", FIELD_INTEGER, offsetof(ParallelPorts, failures), "1", -MOST_CHILDREN, MOST_CHILDREN,
     "how many failures make it fail; -1 is all"},
};

static TaskStatus parallel_all_tick(const TaskCall *call)
{
    const ParallelPorts *ports = call->ports;
    const Tally *tally = call->memory;
    uint32_t child_count = call->task->child_count;
    Round round = {0};

    for (uint32_t child = 0; child < child_count; child++)
        tick_unfinished(call, child, &round);
    if (round.skipped == child_count)
        return TASK_SKIPPED;
    if (round.running > 0)
        return run_on(call, &round);
    return task_answer(tally->failures < count_of(ports->failures, child_count));
}

static const TaskType TYPES[] = {
    {
        .name = "Parallel",
        .help = "Runs its children side by side until enough have succeeded or failed, and halts the rest.",
        .shape = TASK_CONTROL,
        .ports = FIELDS_OF(PARALLEL_PORTS),
        .ports_bytes = sizeof(ParallelPorts),
        .memory_bytes = sizeof(Tally),
        .child_bytes = sizeof(bool),
        .tick = parallel_tick,
        .check_children = check_counts,
    },
    {
        .name = "ParallelAll",
        .help = "Runs its children side by side until all have finished.",
        .shape = TASK_CONTROL,
        .ports = FIELDS_OF(PARALLEL_ALL_PORTS),
        .ports_bytes = sizeof(ParallelPorts),
        .memory_bytes = sizeof(Tally),
        .child_bytes = sizeof(bool),
        .tick = parallel_all_tick,
        .check_children = check_counts,
    },
};

const TaskFamily PARALLEL_TASKS = {TYPES, COUNT_OF(TYPES), ORIGIN_STANDARD};
