#include "ai/plan/desk.h"

#include "ai/plan/goap.h"

const Plan *desk_look_up(const PlanDesk *desk, const PlanProblem *problem)
{
    uint64_t key = plan_problem_key(problem);
    const CachedPlan *cached = &desk->cache[key % PLANS_CACHED];
    return cached->key == key ? &cached->plan : NULL;
}

bool desk_finish_search(PlanDesk *desk, uint32_t *budget, PlanStats *stats)
{
    if (desk->searching_for == 0)
        return true;
    uint32_t budget_before = *budget;
    Plan plan = plan_search_continue(&desk->search, budget);
    stats->nodes += budget_before - *budget;
    if (plan.outcome == PLAN_PENDING)
        return false;
    desk->cache[desk->searching_for % PLANS_CACHED] = (CachedPlan){desk->searching_for, plan};
    desk->searching_for = 0;
    return true;
}

/* Not inlined, for the size of its frame. */
__attribute__((noinline)) static bool serve_task(PlanDesk *desk, const Task *task, Mind *mind, uint32_t *budget,
                                                 PlanStats *stats)
{
    PlanProblem problem;
    if (!goap_question(task, mind, &problem))
        return true;
    if (!desk_look_up(desk, &problem)) {
        if (*budget == 0)
            return false;

        /* Setting out costs something, even if there turns out to be no node to open. */
        --*budget;
        stats->searches++;
        desk->searching_for = plan_problem_key(&problem);
        plan_search_begin(&desk->search, &problem);
        if (!desk_finish_search(desk, budget, stats))
            return false;
    }
    goap_answer(task, mind, desk_look_up(desk, &problem));
    return true;
}

bool desk_serve(PlanDesk *desk, const Task *root, Mind *mind, uint32_t *budget, PlanStats *stats)
{
    if (!task_is_running(root, mind))
        return true;
    bool is_served = root->type != &GOAP_TASK || serve_task(desk, root, mind, budget, stats);
    for (uint32_t i = 0; i < root->child_count; i++)
        is_served &= desk_serve(desk, &root->children[i], mind, budget, stats);
    return is_served;
}
