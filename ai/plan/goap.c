#include "ai/plan/goap.h"

#include "ai/journal.h"
#include "ai/plan/desk.h"

#define DEAREST 1e9

/* Goals that turn out hopeless, and steps that finish at once, in one turn. */
enum { MAX_ROUNDS = MAX_GOALS + 2 * MAX_PLAN_STEPS };

typedef enum { PHASE_NO_PLAN, PHASE_WAITING, PHASE_ANSWERED, PHASE_FOLLOWING } Phase;

/* It lasts from run to run, so that a goal that is known to be hopeless fails the next run at once. */
typedef struct {
    PlanProgress progress;
    uint64_t hopeless; /* a bit for each goal that has no plan, given `hopeless_facts` */
    Facts hopeless_facts;
    uint64_t priced_out; /* the actions that a hopeless goal lacked only for their cost */
    uint64_t allowed;    /* the actions that were fit to use when it asked */
    Plan plan;
    uint16_t goal; /* plus 1 */
    uint16_t phase;
    uint32_t step;
    float costs[]; /* by child, as they were when it asked */
} GoapMemory;

static bool gives_any_of(FactRule gives, Facts trues, Facts falses)
{
    return (gives.values & trues) || (gives.mask & ~gives.values & falses);
}

void goap_find_relevant(Goal *goal, const Repertoire *repertoire, uint32_t action_count)
{
    Facts trues = goal->wants.values, falses = goal->wants.mask & ~goal->wants.values;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (uint32_t i = 0; i < action_count; i++) {
            const Action *action = &repertoire->actions[i];
            if (goal->relevant_actions & bit_at(i) || !gives_any_of(action->gives, trues, falses))
                continue;
            goal->relevant_actions |= bit_at(i);
            trues |= action->needs.values;
            falses |= action->needs.mask & ~action->needs.values;
            has_grown = true;
        }
    }
    goal->relevant_facts = trues | falses;
}

static GoapMemory *memory_of(const Task *task, const Mind *mind)
{
    return (GoapMemory *)(mind->memory + task->memory_offset);
}

/* What has no bearing on the goal is left out, so that more agents come to ask the same question. */
bool goap_question(const Task *task, const Mind *mind, PlanProblem *problem)
{
    const GoapDef *def = task->ports;
    const GoapMemory *memory = memory_of(task, mind);
    if (memory->phase != PHASE_WAITING)
        return false;

    const Goal *goal = &def->goals[memory->goal - 1];
    problem->start = memory->progress.expected & goal->relevant_facts;
    problem->goal = goal->wants;
    problem->move_count = 0;
    for (uint32_t i = 0; i < task->child_count; i++) {
        const Action *action = &def->repertoire.actions[i];
        FactRule gives = {action->gives.mask & goal->relevant_facts, action->gives.values & goal->relevant_facts};
        if (memory->allowed & bit_at(i))
            problem->moves[problem->move_count++] = (PlanMove){action->needs, gives, memory->costs[i], i};
    }
    return true;
}

static void take_answer(GoapMemory *memory, const Plan *plan)
{
    memory->plan = *plan;
    memory->phase = PHASE_ANSWERED;
}

void goap_answer(const Task *task, Mind *mind, const Plan *plan)
{
    take_answer(memory_of(task, mind), plan);
    mind_wake_at(mind, mind->now + 1);
}

/* False if the action cannot be used, as its cost is an error or is not below DEAREST. */
static bool read_cost(const Script *script, Mind *mind, double *cost)
{
    *cost = 1.0;
    return !script || (script_number_at(script, 0, mind, cost) && *cost < DEAREST);
}

static void weigh_actions(const TaskCall *call, const Goal *goal)
{
    const GoapDef *def = call->ports;
    GoapMemory *memory = call->memory;
    memory->allowed = goal->relevant_actions & ~memory->progress.barred;
    for (uint32_t i = 0; i < call->task->child_count; i++) {
        double cost = 0.0;
        if (memory->allowed & bit_at(i) && !read_cost(def->repertoire.actions[i].cost, call->mind, &cost))
            memory->allowed &= ~bit_at(i);
        memory->costs[i] = memory->allowed & bit_at(i) && cost > 0.0 ? (float)cost : 0.0f;
    }
}

/* Not inlined, for the size of its frame. */
__attribute__((noinline)) static void ask(const TaskCall *call, uint16_t goal)
{
    GoapMemory *memory = call->memory;
    memory->goal = goal;
    memory->phase = PHASE_WAITING;
    weigh_actions(call, &((const GoapDef *)call->ports)->goals[goal - 1]);

    PlanProblem problem;
    goap_question(call->task, call->mind, &problem);
    const Plan *cached = desk_look_up(call->mind->desk, &problem);
    if (cached)
        take_answer(memory, cached);
}

/* It watches those costs. */
static bool has_price_come_down(const TaskCall *call)
{
    const GoapDef *def = call->ports;
    for (uint64_t left = ((const GoapMemory *)call->memory)->priced_out; left; left &= left - 1) {
        const Script *script = def->repertoire.actions[__builtin_ctzll(left)].cost;
        double cost;
        if (read_cost(script, call->mind, &cost))
            return true;
        script_watch(script, call->mind, script_stamp(script, call->mind));
    }
    return false;
}

static void read_answer(const TaskCall *call)
{
    GoapMemory *memory = call->memory;
    const Goal *goal = &((const GoapDef *)call->ports)->goals[memory->goal - 1];
    Mind *mind = call->mind;
    if (memory->plan.outcome == PLAN_FOUND) {
        char steps[REASON_BYTES] = "";
        if (mind->journal)
            steps_describe(call->task, memory->plan.steps, memory->plan.length, steps, sizeof steps);
        journal_note_choice(mind, goal->name, goal->at, "its cheapest plan, at %g, is %s", (double)memory->plan.cost,
                            steps);
        memory->phase = PHASE_FOLLOWING;
        memory->step = 0;
        return;
    }

    if (memory->plan.outcome == PLAN_TOO_HARD)
        mind_fault(mind, goal->at, "no plan for '%s' was found among %d states; split the goal, or use fewer facts",
                   goal->name, MAX_SEARCH_NODES);
    else
        journal_note_choice(mind, "to wait with a goal", goal->at, "no plan leads to %s", goal->name);
    memory->hopeless |= bit_at(memory->goal - 1u);
    memory->priced_out |= goal->relevant_actions & ~memory->progress.barred & ~memory->allowed;
    if (has_price_come_down(call))
        mind_wake_at(mind, mind->now + 1);
    memory->goal = 0;
    memory->phase = PHASE_NO_PLAN;
}

static void renew_hope(const TaskCall *call, Facts facts)
{
    const GoapDef *def = call->ports;
    GoapMemory *memory = call->memory;
    if (memory->hopeless == 0)
        memory->priced_out = 0;
    if (steps_lift_bars(call) || has_price_come_down(call)) {
        memory->hopeless = 0;
        memory->priced_out = 0;

        /* A question that is still open was asked without those actions. */
        if (memory->phase != PHASE_FOLLOWING)
            memory->phase = PHASE_NO_PLAN;
    }
    for (uint32_t i = 0; i < def->goal_count; i++) {
        if ((facts ^ memory->hopeless_facts) & def->goals[i].relevant_facts)
            memory->hopeless &= ~bit_at(i);
    }
    memory->hopeless_facts = facts;
}

/* 0 unless it is worth pursuing. */
static double urgency(const Goal *goal, Mind *mind)
{
    double priority = 1.0;
    if (goal->when)
        script_watch(goal->when, mind, script_stamp(goal->when, mind));
    if (goal->when && script_test(goal->when, mind) != VERDICT_TRUE)
        return 0.0;
    if (goal->priority)
        script_watch(goal->priority, mind, script_stamp(goal->priority, mind));
    return !goal->priority || script_number_at(goal->priority, 0, mind, &priority) ? priority : 0.0;
}

/* Plus 1, or 0. An earlier goal wins a tie. */
static uint16_t choose_goal(const TaskCall *call, Facts facts)
{
    const GoapDef *def = call->ports;
    const GoapMemory *memory = call->memory;
    uint16_t best = 0;
    double most = 0.0;
    for (uint32_t i = 0; i < def->goal_count; i++) {
        bool is_open = !rule_holds(def->goals[i].wants, facts) && !(memory->hopeless & bit_at(i));
        double own = is_open ? urgency(&def->goals[i], call->mind) : 0.0;
        if (own > most) {
            most = own;
            best = (uint16_t)(i + 1);
        }
    }
    return best;
}

/* TASK_RUNNING once it is following a plan or waiting for one. */
static TaskStatus deliberate(const TaskCall *call)
{
    const GoapDef *def = call->ports;
    GoapMemory *memory = call->memory;
    Facts facts = steps_read_facts(call);
    renew_hope(call, facts);
    if (memory->goal && rule_holds(def->goals[memory->goal - 1].wants, facts))
        return TASK_SUCCESS;

    for (;;) {
        uint16_t goal = choose_goal(call, facts);
        if (goal == 0)
            return TASK_FAILURE;
        bool is_surprised = (facts ^ memory->progress.expected) & def->goals[goal - 1].relevant_facts;
        memory->progress.expected = facts;
        if (goal != memory->goal || is_surprised || memory->phase == PHASE_NO_PLAN)
            ask(call, goal);
        if (memory->phase == PHASE_ANSWERED)
            read_answer(call);
        if (memory->phase != PHASE_NO_PLAN)
            return TASK_RUNNING;
    }
}

static TaskStatus goap_tick(const TaskCall *call)
{
    GoapMemory *memory = call->memory;
    for (uint32_t round = 0; round < MAX_ROUNDS; round++) {
        TaskStatus status = deliberate(call);
        if (status != TASK_RUNNING)
            return status;
        bool is_waiting = memory->phase == PHASE_WAITING;
        if (is_waiting && memory->progress.running == 0) {
            call->mind->wants_plan = true;
            return task_hold(call);
        }

        StepOutcome outcome =
            steps_run(call, is_waiting ? (uint32_t)memory->progress.running - 1 : memory->plan.steps[memory->step]);
        if (outcome == STEP_RUNS) {
            call->mind->wants_plan |= is_waiting;
            return TASK_RUNNING;
        }
        if (is_waiting || outcome != STEP_DONE || ++memory->step == memory->plan.length)
            memory->phase = PHASE_NO_PLAN;
        if (call->mind->has_unseen_write)
            return task_pause(call);
        if (outcome == STEP_IDLED)
            break;
    }
    return task_yield(call);
}

static TaskStatus goap_start(const TaskCall *call)
{
    GoapMemory *memory = call->memory;
    steps_begin(call);
    memory->goal = 0;
    memory->phase = PHASE_NO_PLAN;
    return goap_tick(call);
}

static void goap_explain(const TaskCall *call, Listener *listener)
{
    const GoapDef *def = call->ports;
    const GoapMemory *memory = call->memory;
    for (uint32_t i = 0; i < def->goal_count; i++) {
        const Goal *goal = &def->goals[i];
        const char *topic = rule_holds(goal->wants, memory->progress.expected) ? "goals met" : "goals";
        listener->hear(listener, (Remark){memory->hopeless & bit_at(i) ? "goals with no plan" : topic, goal->name,
                                          urgency(goal, call->mind), memory->goal == i + 1});
    }
    uint32_t length = memory->phase == PHASE_FOLLOWING ? memory->plan.length : 0;
    steps_explain(call, memory->plan.steps, length, memory->step, listener);
}

const TaskType GOAP_TASK = {
    .name = "Goap",
    .shape = TASK_CONTROL,
    .may_interrupt = true,
    .memory_bytes = sizeof(GoapMemory),
    .child_bytes = sizeof(float),
    .has_lasting_memory = true,
    .start = goap_start,
    .tick = goap_tick,
    .explain = goap_explain,
};
