/* Carrying out an HTN's plan, and knowing when to make another. */
#include "ai/plan/htn.h"

#include "ai/journal.h"

#include <string.h>

enum { MAX_ROUNDS = MAX_PLAN_ACTIONS + 2 * MAX_PLAN_STEPS };

/* It lasts from run to run, for the sake of the actions that have failed. */
typedef struct {
    PlanProgress progress;
    Facts origin; /* what the plan was made from, with each surprise since then put in */
    HtnPlan plan;
    uint64_t step;
} HtnMemory;

static HtnPlan plan_from(const TaskCall *call, Facts facts)
{
    HtnPlan plan;
    if (!htn_decompose(call->ports, facts, ((const HtnMemory *)call->memory)->progress.barred, &plan))
        mind_fault(call->mind, call->task->at,
                   "no plan was found in %d tries; give the methods more `needs`, or lower max_depth", MAX_HTN_WORK);
    return plan;
}

/* Below 0 if the first is the better, and 0 if they chose alike. */
static int compare_plans(const HtnPlan *a, const HtnPlan *b)
{
    return a->is_found != b->is_found ? (int)b->is_found - (int)a->is_found
                                      : memcmp(a->choices, b->choices, sizeof a->choices);
}

static bool rest_can_run(const TaskCall *call, Facts facts)
{
    const Repertoire *repertoire = call->ports;
    const HtnMemory *memory = call->memory;
    for (uint64_t i = memory->step; i < memory->plan.length; i++) {
        const Action *action = &repertoire->actions[memory->plan.steps[i]];
        if (!rule_holds(action->needs, facts))
            return false;
        facts = rule_apply(action->gives, facts);
    }
    return true;
}

/*
 * The plan's own progress makes some methods valid and others not, and is no reason to start again. So the question is
 * what the surprise itself has changed: at the start of the plan, or now. NULL if nothing.
 */
static const char *reason_to_replan(const TaskCall *call, Facts facts, bool has_lifted_bars)
{
    HtnMemory *memory = call->memory;
    Facts surprise = facts ^ memory->progress.expected;
    if (!memory->plan.is_found)
        return "it is the first that works";
    if (!surprise && !has_lifted_bars)
        return NULL;
    if (!rest_can_run(call, facts))
        return "the old plan could not go on";

    memory->origin = rule_apply((FactRule){surprise, facts & surprise}, memory->origin);
    HtnPlan afresh = plan_from(call, memory->origin);
    if (compare_plans(&afresh, &memory->plan) != 0)
        return compare_plans(&afresh, &memory->plan) < 0 ? "a better method became valid"
                                                         : "a method was no longer valid";

    HtnPlan now = plan_from(call, facts), before = plan_from(call, memory->progress.expected);
    bool is_better = compare_plans(&now, &memory->plan) < 0 && compare_plans(&now, &before) < 0;
    return is_better ? "a better method became valid" : NULL;
}

static void adopt_plan(const TaskCall *call, Facts facts, const char *reason)
{
    HtnMemory *memory = call->memory;
    memory->plan = plan_from(call, facts);
    memory->origin = facts;
    memory->step = 0;
    if (!memory->plan.is_found || !call->mind->journal)
        return;

    const Method *method = &((const HtnDef *)call->ports)->compounds[0].methods[memory->plan.choices[0]];
    char steps[REASON_BYTES];
    steps_describe(call->task, memory->plan.steps, memory->plan.length, steps, sizeof steps);
    journal_note_choice(call->mind, method->name, method->at, "%s: %s", reason, steps);
}

static TaskStatus htn_tick(const TaskCall *call)
{
    HtnMemory *memory = call->memory;
    for (uint32_t round = 0; round < MAX_ROUNDS; round++) {
        bool has_lifted_bars = steps_lift_bars(call);
        Facts facts = steps_read_facts(call);
        const char *reason = reason_to_replan(call, facts, has_lifted_bars);
        if (reason)
            adopt_plan(call, facts, reason);
        memory->progress.expected = facts;
        if (!memory->plan.is_found || memory->plan.length == 0)
            return task_answer(memory->plan.is_found);

        StepOutcome outcome = steps_run(call, memory->plan.steps[memory->step]);
        if (outcome == STEP_RUNS)
            return TASK_RUNNING;
        if (outcome == STEP_FAILED)
            memory->plan.is_found = false;
        else if (++memory->step == memory->plan.length)
            return TASK_SUCCESS;
        if (call->mind->has_unseen_write)
            return task_pause(call);
        if (outcome == STEP_IDLED)
            break;
    }
    return task_yield(call);
}

static TaskStatus htn_start(const TaskCall *call)
{
    HtnMemory *memory = call->memory;
    steps_begin(call);
    memory->plan.is_found = false;
    return htn_tick(call);
}

static void htn_explain(const TaskCall *call, Listener *listener)
{
    const HtnMemory *memory = call->memory;
    const HtnPlan *plan = &memory->plan;
    const Compound *root = &((const HtnDef *)call->ports)->compounds[0];
    for (uint32_t i = 0; i < root->method_count; i++)
        listener->hear(listener,
                       (Remark){"methods", root->methods[i].name, NO_NUMBER, plan->is_found && plan->choices[0] == i});
    steps_explain(call, plan->steps, plan->is_found ? plan->length : 0, (uint32_t)memory->step, listener);
}

const TaskType HTN_TASK = {
    .name = "Htn",
    .shape = TASK_CONTROL,
    .may_interrupt = true,
    .memory_bytes = sizeof(HtnMemory),
    .has_lasting_memory = true,
    .start = htn_start,
    .tick = htn_tick,
    .explain = htn_explain,
};
