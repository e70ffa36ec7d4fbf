#include "ai/task.h"

#include "ai/journal.h"
#include "ai/script/bound.h"

#include <string.h>

const char *const TASK_STATUS_NAMES[] = {[TASK_RUNNING] = "RUNNING",
                                         [TASK_SUCCESS] = "SUCCESS",
                                         [TASK_FAILURE] = "FAILURE",
                                         [TASK_SKIPPED] = "SKIPPED",
                                         NULL};

const char *const HOOK_NAMES[HOOK_COUNT] = {
    [HOOK_FAILURE_IF] = "_failureIf",
    [HOOK_SUCCESS_IF] = "_successIf",
    [HOOK_SKIP_IF] = "_skipIf",
    [HOOK_WHILE] = "_while",
    [HOOK_ON_SUCCESS] = "_onSuccess",
    [HOOK_ON_FAILURE] = "_onFailure",
    [HOOK_POST] = "_post",
    [HOOK_ON_HALTED] = "_onHalted",
};

static uint32_t round_up(size_t bytes, uint32_t multiple)
{
    return divide_round_up((uint32_t)bytes, multiple) * multiple;
}

static uint32_t place_running_flags(Task *task, uint32_t offset)
{
    task->running_offset = offset++;
    for (uint32_t i = 0; i < task->child_count; i++)
        offset = place_running_flags(&task->children[i], offset);
    return offset;
}

/* A struct that needs to be aligned to 8 has a size that is a multiple of 8. The rest are packed closer. */
static uint32_t place_memory(Task *task, uint32_t offset)
{
    const TaskType *type = task->type;
    uint32_t bytes =
        round_up(type->memory_bytes + type->child_bytes * task->child_count + task->extra_bytes, sizeof(uint32_t));
    bool is_wide = type->memory_bytes > 0 && type->memory_bytes % 8 == 0;
    task->memory_offset = round_up(offset, is_wide ? 8 : 4);
    task->words_to_clear = type->has_lasting_memory ? 0 : bytes / sizeof(uint32_t);
    assert(!type->is_instant || task->words_to_clear == 0);
    task->start = type->start ? type->start : type->tick;

    offset = task->memory_offset + bytes;
    for (uint32_t i = 0; i < task->child_count; i++)
        offset = place_memory(&task->children[i], offset);
    return offset;
}

uint32_t task_lay_out(Task *root, uint32_t offset)
{
    return round_up(place_memory(root, place_running_flags(root, offset)), 8);
}

bool task_uses(const Task *task, const TaskType *type)
{
    for (uint32_t i = 0; i < task->child_count; i++) {
        if (task_uses(&task->children[i], type))
            return true;
    }
    return task->type == type;
}

bool task_is_in(const Task *task, const Mind *mind, const char *label)
{
    if (!task_is_running(task, mind))
        return false;
    for (uint32_t i = 0; i < task->child_count; i++) {
        if (task_is_in(&task->children[i], mind, label))
            return true;
    }
    return strcmp(task_label(task), label) == 0 || strcmp(task->type->name, label) == 0;
}

TaskStatus task_fail(const TaskCall *call, const char *problem)
{
    mind_fault(call->mind, call->task->at, "%s: %s", call->task->type->name, problem);
    return TASK_FAILURE;
}

__attribute__((noinline)) static void halt_children(const Task *task, Mind *mind)
{
    for (uint32_t i = 0; i < task->child_count; i++) {
        if (task_is_running(&task->children[i], mind))
            task_halt(&task->children[i], mind);
    }
}

/* A fresh start may go otherwise than the end of this run did, on the very same keys. */
static inline void end_run(const Task *task, Mind *mind)
{
    task_note_restless(mind);
    halt_children(task, mind);
}

static inline void clear_memory(const Task *task, void *memory)
{
    if (task->words_to_clear == 1)
        memset(memory, 0, sizeof(uint32_t));
    else if (task->words_to_clear > 1)
        memset(memory, 0, task->words_to_clear * sizeof(uint32_t));
}

/* A task's own tick, without its hooks. */
static inline TaskStatus run_logic(const Task *task, const void *ports, Mind *mind)
{
    TaskCall call = {task, ports, mind->memory + task->memory_offset, mind};
    uint8_t *is_running = &mind->memory[task->running_offset];
    TaskStatus status;
    mind->restless_ticks += task->is_restless;
    if (*is_running) {
        status = task->type->tick(&call);
        if (status != TASK_RUNNING)
            end_run(task, mind);
    } else {
        uint32_t left_running = mind->tasks_left_running;
        *is_running = true;
        clear_memory(task, call.memory);
        status = task->start(&call);
        if (status == TASK_RUNNING)
            mind->tasks_left_running++;
        else if (mind->tasks_left_running != left_running)
            halt_children(task, mind);
    }

    if (status != TASK_RUNNING)
        *is_running = false;
    else if (task->child_count == 0)
        mind->state = task->state;
    return status;
}

/* An error in a hook or a port ends the run as a halt would, since the task's own logic had no say in it. */
static TaskStatus abandon(const Task *task, Mind *mind)
{
    task_halt(task, mind);
    return TASK_FAILURE;
}

static TaskStatus run_with_live_ports(const Task *task, Mind *mind)
{
    FilledPorts filled;
    return ports_fill(task, mind, &filled) ? run_logic(task, filled.bytes, mind) : abandon(task, mind);
}

/* A hook runs even when the task's own logic, which would have counted it, does not. */
static void note_hook(const Script *hook, Mind *mind)
{
    if (hook->is_unsteady || hook->assigns)
        task_note_restless(mind);
}

static TaskStatus run_guarded(const Task *task, Mind *mind)
{
    static const TaskStatus VERDICTS[] = {
        [HOOK_FAILURE_IF] = TASK_FAILURE, [HOOK_SUCCESS_IF] = TASK_SUCCESS, [HOOK_SKIP_IF] = TASK_SKIPPED};
    const Script *const *hooks = task->extras->hooks;
    for (Hook hook = task_is_running(task, mind) ? HOOK_WHILE : HOOK_FAILURE_IF; hook <= HOOK_WHILE; hook++) {
        if (!hooks[hook])
            continue;
        Verdict verdict = script_test(hooks[hook], mind);
        note_hook(hooks[hook], mind);
        if (verdict == VERDICT_ERROR)
            return abandon(task, mind);
        if (hook != HOOK_WHILE && verdict == VERDICT_TRUE)
            return VERDICTS[hook];
        if (hook == HOOK_WHILE && verdict == VERDICT_FALSE) {
            task_halt(task, mind);
            return TASK_SKIPPED;
        }
    }

    uint32_t seen = hooks[HOOK_WHILE] ? script_stamp(hooks[HOOK_WHILE], mind) : 0;
    TaskStatus status = task->extras->live.count ? run_with_live_ports(task, mind) : run_logic(task, task->ports, mind);
    if (status == TASK_RUNNING && hooks[HOOK_WHILE])
        script_watch(hooks[HOOK_WHILE], mind, seen);
    return status;
}

static bool run_hook(const Task *task, Hook hook, Mind *mind)
{
    const Script *script = task->extras ? task->extras->hooks[hook] : NULL;
    if (!script)
        return true;
    note_hook(script, mind);
    return script_run(script, mind);
}

/* These three are not inlined, so that none of the ways through task_tick pays for the frame of another. */
__attribute__((noinline)) static TaskStatus tick_in_full(const Task *task, Mind *mind)
{
    bool was_running = task_is_running(task, mind);
    uint32_t noted = mind->journal ? mind->journal->count : 0;
    if (mind->breakpoints && !was_running)
        breakpoints_note_start(task, mind);
    TaskStatus status = task->extras ? run_guarded(task, mind) : run_logic(task, task->ports, mind);
    if (status == TASK_SUCCESS || status == TASK_FAILURE) {
        bool is_well = run_hook(task, status == TASK_SUCCESS ? HOOK_ON_SUCCESS : HOOK_ON_FAILURE, mind);
        if (!run_hook(task, HOOK_POST, mind) || !is_well)
            status = TASK_FAILURE;
    }
    journal_note_tick(mind, task, was_running, status, noted);
    return status;
}

__attribute__((noinline)) static TaskStatus tick_plainly(const Task *task, Mind *mind)
{
    return run_logic(task, task->ports, mind);
}

/* A leaf that never runs has no run to keep track of. */
__attribute__((noinline)) static TaskStatus tick_instant(const Task *task, Mind *mind)
{
    mind->restless_ticks += task->is_restless;
    return task->start(&(TaskCall){task, task->ports, mind->memory + task->memory_offset, mind});
}

TaskStatus task_tick(const Task *task, Mind *mind)
{
    if (task->gate && !task_is_running(task, mind) && gate_is_shut(task->gate, mind->memory))
        return TASK_FAILURE;
    if (task->extras || mind->journal || mind->breakpoints)
        return tick_in_full(task, mind);
    return task->type->is_instant ? tick_instant(task, mind) : tick_plainly(task, mind);
}

void task_halt(const Task *task, Mind *mind)
{
    if (!task_is_running(task, mind))
        return;

    /* The task that takes over has been ticked already, and what a halt ticks is not what the agent is doing. */
    StateId state = mind->state;
    end_run(task, mind);
    mind->memory[task->running_offset] = false;
    if (task->type->halt)
        task->type->halt(&(TaskCall){task, task->ports, mind->memory + task->memory_offset, mind});
    run_hook(task, HOOK_ON_HALTED, mind);
    journal_note_halt(mind, task);
    mind->state = state;
}
