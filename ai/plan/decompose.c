/* The search for an HTN's plan. Its depth is bounded by the steps and choices that a plan has room for. */
#include "ai/plan/htn.h"

/* What is left to do: the rest of a method's steps, and then whatever came after the compound that it stands for. */
typedef struct Agenda {
    const HtnStep *steps;
    uint32_t count;
    uint32_t depth;
    const struct Agenda *after;
} Agenda;

typedef struct {
    const HtnDef *def;
    uint64_t barred;
    HtnPlan *plan;
    uint32_t work;
} Decomposition;

static bool work_through(Decomposition *job, Agenda agenda, Facts facts);

static bool try_action(Decomposition *job, uint8_t number, Agenda rest, Facts facts)
{
    const Action *action = &job->def->repertoire.actions[number];
    HtnPlan *plan = job->plan;
    if (job->barred & bit_at(number) || !rule_holds(action->needs, facts) || plan->length == MAX_PLAN_STEPS)
        return false;
    plan->steps[plan->length++] = number;
    if (work_through(job, rest, rule_apply(action->gives, facts)))
        return true;
    plan->steps[--plan->length] = 0;
    return false;
}

static bool try_methods(Decomposition *job, const Compound *compound, const Agenda *rest, Facts facts)
{
    HtnPlan *plan = job->plan;
    if (rest->depth == job->def->max_depth || plan->choice_count == MAX_CHOICES)
        return false;
    uint16_t choice = plan->choice_count++;
    for (uint32_t i = 0; i < compound->method_count; i++) {
        const Method *method = &compound->methods[i];
        plan->choices[choice] = (uint8_t)i;
        if (rule_holds(method->needs, facts) &&
            work_through(job, (Agenda){method->steps, method->step_count, rest->depth + 1, rest}, facts))
            return true;
    }
    plan->choices[--plan->choice_count] = 0;
    return false;
}

static bool work_through(Decomposition *job, Agenda agenda, Facts facts)
{
    while (agenda.count == 0 && agenda.after)
        agenda = *agenda.after;
    if (agenda.count == 0)
        return job->work <= MAX_HTN_WORK;
    if (++job->work > MAX_HTN_WORK)
        return false;

    HtnStep step = agenda.steps[0];
    Agenda rest = {agenda.steps + 1, agenda.count - 1, agenda.depth, agenda.after};
    return step < MAX_PLAN_ACTIONS ? try_action(job, step, rest, facts)
                                   : try_methods(job, &job->def->compounds[step - MAX_PLAN_ACTIONS], &rest, facts);
}

bool htn_decompose(const HtnDef *def, Facts facts, uint64_t barred, HtnPlan *plan)
{
    static const HtnStep ROOT = MAX_PLAN_ACTIONS;
    Decomposition job = {def, barred, plan};
    *plan = (HtnPlan){0};
    plan->is_found = work_through(&job, (Agenda){&ROOT, 1}, facts);
    return job.work <= MAX_HTN_WORK;
}
