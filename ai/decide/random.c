/* The control nodes that take their children in a random order, each at most once in a run. */
#include "ai/catalog.h"

#define HEAVIEST 1e12

typedef struct {
    const Script *weights; /* a statement for each child; NULL if all weigh the same */
} RandomPorts;

typedef struct {
    uint16_t child;
    uint16_t runs;   /* of children that were not skipped */
    bool is_tried[]; /* by child */
} Order;

static const Field WEIGHTED_PORTS[] = {
    {"weights", FIELD_TEXT, offsetof(RandomPorts, weights), NULL, 0, 0,
     "an expression for each child, as 3;1;health/50. One of 0 or less is left out", .is_required = true,
     .role = PORT_SCRIPT},
};

static bool check_weights(const void *ports, uint32_t child_count, Problem *problem)
{
    uint32_t count = ((const RandomPorts *)ports)->weights->count;
    return count == child_count ||
           problem_set(problem, "weights are %u, and its children %u; give one for each", count, child_count);
}

/* Each in turn replaces the choice so far, with the chance of its share in the weights so far. VERDICT_FALSE if none is
 * left. */
static Verdict draw_child(const TaskCall *call)
{
    const RandomPorts *ports = call->ports;
    Order *order = call->memory;
    Random random = mind_random(call->mind);
    double total = 0.0;

    for (uint32_t i = 0; i < call->task->child_count; i++) {
        double weight = 1.0;
        if (order->is_tried[i])
            continue;
        if (ports->weights && !script_number_at(ports->weights, i, call->mind, &weight))
            return VERDICT_ERROR;
        if (!(weight > 0.0))
            continue;
        weight = weight < HEAVIEST ? weight : HEAVIEST;
        total += weight;
        if ((double)random_unit(&random) * total < weight)
            order->child = (uint16_t)i;
    }
    return total > 0.0 ? VERDICT_TRUE : VERDICT_FALSE;
}

static TaskStatus tick_at_random(const TaskCall *call, TaskStatus go_on)
{
    Order *order = call->memory;
    for (;;) {
        Verdict has_child = task_child_is_running(call, order->child) ? VERDICT_TRUE : draw_child(call);
        if (has_child == VERDICT_ERROR)
            return TASK_FAILURE;
        if (has_child == VERDICT_FALSE)
            return order->runs > 0 || !order->is_tried[order->child] ? go_on : TASK_SKIPPED;

        order->is_tried[order->child] = true;
        TaskStatus status = task_tick_child(call, order->child);
        if (status != go_on && status != TASK_SKIPPED)
            return status;
        if (status == go_on)
            order->runs++;
    }
}

static TaskStatus random_fallback_tick(const TaskCall *call)
{
    return tick_at_random(call, TASK_FAILURE);
}

static TaskStatus random_sequence_tick(const TaskCall *call)
{
    return tick_at_random(call, TASK_SUCCESS);
}

static const TaskType TYPES[] = {
    {
        .name = "RandomFallback",
        .help = "A Fallback that tries its children in a random order.",
        .shape = TASK_CONTROL,
        .ports_bytes = sizeof(RandomPorts),
        .memory_bytes = sizeof(Order),
        .child_bytes = sizeof(bool),
        .tick = random_fallback_tick,
    },
    {
        .name = "WeightedFallback",
        .help = "A RandomFallback in which a child's chance of being tried next goes by its weight.",
        .shape = TASK_CONTROL,
        .ports = FIELDS_OF(WEIGHTED_PORTS),
        .ports_bytes = sizeof(RandomPorts),
        .memory_bytes = sizeof(Order),
        .child_bytes = sizeof(bool),
        .tick = random_fallback_tick,
        .check_children = check_weights,
    },
    {
        .name = "RandomSequence",
        .help = "A Sequence that runs its children in a random order.",
        .shape = TASK_CONTROL,
        .ports_bytes = sizeof(RandomPorts),
        .memory_bytes = sizeof(Order),
        .child_bytes = sizeof(bool),
        .tick = random_sequence_tick,
    },
};

const TaskFamily RANDOM_TASKS = {TYPES, COUNT_OF(TYPES), ORIGIN_BRAIN};
