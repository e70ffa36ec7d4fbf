#include "ai/task.h"

#include <string.h>

static uint32_t round_up_to_8(size_t bytes)
{
    return (uint32_t)(bytes + 7) & ~7u;
}

static uint32_t place_running_flags(Task *task, uint32_t offset)
{
    task->running_offset = offset++;
    for (uint32_t i = 0; i < task->child_count; i++)
        offset = place_running_flags(&task->children[i], offset);
    return offset;
}

static uint32_t place_memory(Task *task, uint32_t offset)
{
    task->memory_offset = offset;
    offset += round_up_to_8(task->type->memory_bytes);
    for (uint32_t i = 0; i < task->child_count; i++)
        offset = place_memory(&task->children[i], offset);
    return offset;
}

uint32_t task_lay_out(Task *root)
{
    return place_memory(root, round_up_to_8(place_running_flags(root, 0)));
}

bool task_uses(const Task *task, const TaskType *type)
{
    for (uint32_t i = 0; i < task->child_count; i++) {
        if (task_uses(&task->children[i], type))
            return true;
    }
    return task->type == type;
}

static TaskCall call_for(const Task *task, Mind *mind)
{
    return (TaskCall){task, task->ports, mind->memory + task->memory_offset, mind};
}

static void halt_children(const Task *task, Mind *mind)
{
    for (uint32_t i = 0; i < task->child_count; i++)
        task_halt(&task->children[i], mind);
}

TaskStatus task_tick(const Task *task, Mind *mind)
{
    const TaskType *type = task->type;
    TaskCall call = call_for(task, mind);
    bool is_starting = !task_is_running(task, mind);
    if (is_starting)
        memset(call.memory, 0, type->memory_bytes);

    TaskStatus status = is_starting && type->start ? type->start(&call) : type->tick(&call);
    mind->memory[task->running_offset] = status == TASK_RUNNING;
    if (status != TASK_RUNNING)
        halt_children(task, mind);
    else if (type->shape == TASK_LEAF)
        mind->state = task->state;
    return status;
}

void task_halt(const Task *task, Mind *mind)
{
    if (!task_is_running(task, mind))
        return;

    halt_children(task, mind);
    mind->memory[task->running_offset] = false;
    if (task->type->halt) {
        TaskCall call = call_for(task, mind);
        task->type->halt(&call);
    }
}
