#include "ai/plan/steps.h"

#include <stdio.h>
#include <string.h>

void steps_begin(const TaskCall *call)
{
    PlanProgress *progress = call->memory;
    progress->own = 0;
    progress->running = 0;
    backoff_forgive(&progress->bars);
}

Facts steps_read_facts(const TaskCall *call)
{
    const Repertoire *repertoire = call->ports;
    const PlanProgress *progress = call->memory;
    Facts facts = 0;
    for (uint32_t i = 0; i < repertoire->fact_count; i++) {
        const Script *script = repertoire->facts[i];
        if (script)
            script_watch(script, call->mind, script_stamp(script, call->mind));
        if (script ? script_test(script, call->mind) == VERDICT_TRUE : progress->own >> i & 1)
            facts |= bit_at(i);
    }
    if (progress->running == 0)
        return facts;

    const Action *action = &repertoire->actions[progress->running - 1];
    Facts come_early = action->gives.mask & ~(facts ^ action->gives.values) & (facts ^ progress->expected);
    Facts held = come_early ? come_early | action->needs.mask : 0;
    return (facts & ~held) | (progress->expected & held);
}

bool steps_lift_bars(const TaskCall *call)
{
    PlanProgress *progress = call->memory;
    if (progress->barred == 0 || !timer_has_run_out(&progress->bars.timer, call->mind))
        return false;
    progress->unbarred = progress->barred;
    progress->barred = 0;
    return true;
}

/* Those that failed earlier are not kept waiting longer for it. */
static void bar(const TaskCall *call, uint32_t action)
{
    PlanProgress *progress = call->memory;
    if (progress->barred == 0)
        backoff_begin(&progress->bars, call->mind, ((const Repertoire *)call->ports)->retry_s);
    progress->barred |= bit_at(action);
}

StepOutcome steps_run(const TaskCall *call, uint32_t action)
{
    const Repertoire *repertoire = call->ports;
    PlanProgress *progress = call->memory;
    bool was_running = progress->running == action + 1;
    if (!was_running && progress->running != 0)
        task_halt(&call->task->children[progress->running - 1], call->mind);

    TaskStatus status = task_tick_child(call, action);
    progress->running = status == TASK_RUNNING ? action + 1 : 0;
    if (status == TASK_RUNNING)
        return STEP_RUNS;
    if (status != TASK_SUCCESS) {
        bar(call, action);
        return STEP_FAILED;
    }

    if (progress->unbarred & bit_at(action))
        backoff_forgive(&progress->bars);

    FactRule gives = repertoire->actions[action].gives;
    Facts before = progress->expected;
    progress->own = rule_apply(gives, progress->own);
    progress->expected = rule_apply(gives, before);
    bool has_idled =
        !was_running && progress->expected != before && ((steps_read_facts(call) ^ before) & gives.mask) == 0;
    return has_idled ? STEP_IDLED : STEP_DONE;
}

void steps_describe(const Task *planner, const uint8_t *steps, uint32_t count, char *text, size_t capacity)
{
    snprintf(text, capacity, "%s", count == 0 ? "nothing" : "");
    for (uint32_t i = 0; i < count; i++) {
        size_t used = strlen(text);
        snprintf(text + used, capacity - used, "%s%s", i > 0 ? ", " : "", task_label(&planner->children[steps[i]]));
    }
}

void steps_explain(const TaskCall *call, const uint8_t *steps, uint32_t count, uint32_t step, Listener *listener)
{
    const Repertoire *repertoire = call->ports;
    const PlanProgress *progress = call->memory;
    const Task *actions = call->task->children;
    for (uint32_t i = 0; i < count; i++)
        listener->hear(listener, (Remark){"plan", task_label(&actions[steps[i]]), NO_NUMBER, i == step});
    for (uint32_t i = 0; i < repertoire->fact_count; i++) {
        const char *name = repertoire->fact_names[i] ? repertoire->fact_names[i] : repertoire->facts[i]->text;
        listener->hear(listener, (Remark){"facts", name, (progress->expected & bit_at(i)) != 0});
    }
    for (uint32_t i = 0; i < call->task->child_count; i++) {
        if (progress->barred & bit_at(i))
            listener->hear(listener, (Remark){"failed lately", task_label(&actions[i]), NO_NUMBER});
    }
}
