/*
 * The control nodes that ask their earlier children again on every turn.
 *
 * They need a turn whenever an answer might be different. If all that was ticked to get those answers rests only on
 * keys, that is when one of the keys changes, and until then the agent sleeps. Otherwise it is at its think rate.
 */
#include "ai/catalog.h"

/* A child that takes over is ticked before the old one is halted. */
static inline TaskStatus tick_from_first(const TaskCall *call, TaskStatus go_on)
{
    Mind *mind = call->mind;
    const Task *end = call->task->children + call->task->child_count;
    uint32_t restless_at_first = mind->restless_ticks;
    TaskStatus if_none_stops = TASK_SKIPPED;

    for (const Task *child = call->task->children; child < end; child++) {
        uint32_t restless_so_far = mind->restless_ticks;
        TaskStatus status = task_tick(child, mind);
        if (status == go_on) {
            if_none_stops = go_on;
        } else if (status != TASK_SKIPPED) {
            while (++child < end) {
                if (task_is_running(child, mind))
                    task_halt(child, mind);
            }
            if (restless_so_far != restless_at_first)
                mind_poll(mind);
            return status;
        }
        mind->watched |= child->watch_bits;
    }
    return if_none_stops;
}

static TaskStatus reactive_sequence_tick(const TaskCall *call)
{
    return tick_from_first(call, TASK_SUCCESS);
}

static TaskStatus reactive_fallback_tick(const TaskCall *call)
{
    return tick_from_first(call, TASK_FAILURE);
}

static TaskStatus while_do_else_tick(const TaskCall *call)
{
    const Task *task = call->task;
    Mind *mind = call->mind;
    uint32_t restless_at_first = mind->restless_ticks;
    TaskStatus answer = task_tick_child(call, 0);
    if (answer == TASK_RUNNING)
        return answer;
    if (answer == TASK_SKIPPED)
        return task_fail(call, "its first child was skipped; make it succeed or fail");

    mind->watched |= task->children[0].watch_bits;
    if (mind->restless_ticks != restless_at_first)
        mind_poll(mind);

    uint32_t chosen = answer == TASK_SUCCESS ? 1 : 2;
    uint32_t other = answer == TASK_SUCCESS ? 2 : 1;
    if (other < task->child_count)
        task_halt(&task->children[other], mind);
    return chosen < task->child_count ? task_tick_child(call, chosen) : TASK_FAILURE;
}

static const TaskType TYPES[] = {
    {
        .name = "ReactiveSequence",
        .help = "A Sequence that starts from its first child on every turn, and halts a later one that was running.",
        .shape = TASK_CONTROL,
        .is_steady = true,
        .tick = reactive_sequence_tick,
    },
    {
        .name = "ReactiveFallback",
        .help = "A Fallback that starts from its first child on every turn, and halts a later one that was running.",
        .shape = TASK_CONTROL,
        .is_steady = true,
        .tick = reactive_fallback_tick,
    },
    {
        .name = "WhileDoElse",
        .help =
            "Asks its first child on every turn. Runs the second while that succeeds, and the third while it fails.",
        .shape = TASK_CONTROL,
        .min_children = 2,
        .max_children = 3,
        .is_steady = true,
        .tick = while_do_else_tick,
    },
};

const TaskFamily REACTIVE_TASKS = {TYPES, COUNT_OF(TYPES), ORIGIN_STANDARD};
