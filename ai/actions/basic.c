/* Leaves with fixed results. */
#include "ai/catalog.h"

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

static const TaskType TYPES[] = {
    {
        .name = "AlwaysSuccess",
        .help = "Succeeds.",
        .is_instant = true,
        .is_condition = true,
        .is_steady = true,
        .tick = always_success_tick,
    },
    {
        .name = "AlwaysFailure",
        .help = "Fails.",
        .is_instant = true,
        .is_condition = true,
        .is_steady = true,
        .tick = always_failure_tick,
    },
};

const TaskFamily BASIC_TASKS = {TYPES, COUNT_OF(TYPES), ORIGIN_STANDARD};
