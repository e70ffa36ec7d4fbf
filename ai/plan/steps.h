/*
 * What the two planners share: reading their facts, and carrying out an action of a plan.
 *
 * A planner's children are its actions. Its ports begin with a Repertoire, and its memory with a PlanProgress.
 */
#pragma once

#include "ai/decide/backoff.h"
#include "ai/plan/facts.h"

typedef struct {
    FactRule needs, gives;
    const Script *cost; /* NULL is 1 */
} Action;

typedef struct {
    float retry_s;
    const Script *facts[MAX_FACTS];    /* NULL for one that only actions change */
    const char *fact_names[MAX_FACTS]; /* NULL for an action's `when` */
    uint32_t fact_count;
    Action actions[MAX_PLAN_ACTIONS]; /* by child */
} Repertoire;

typedef struct {
    Facts own;         /* the values of those that have no expression */
    Facts expected;    /* as the plan has them at its present step */
    uint64_t barred;   /* a bit for each action that has failed lately */
    uint64_t unbarred; /* and for each whose bar was the last to be lifted */
    Backoff bars;
    uint64_t running; /* an action plus 1, or 0 */
} PlanProgress;

/* For the start of a run. */
void steps_begin(const TaskCall *call);

/*
 * It watches them. What the running action is meant to bring about does not count until that has finished; nor, once
 * some of that has come about, does the loss of what it needed.
 */
Facts steps_read_facts(const TaskCall *call);

/* True if actions that had failed have just become fit to try again. */
bool steps_lift_bars(const TaskCall *call);

typedef enum {
    STEP_RUNS,
    STEP_DONE,
    STEP_IDLED, /* it succeeded at once and changed no fact, so to go straight on could be to go round for ever */
    STEP_FAILED,
} StepOutcome;

/* Halts any other that is running. Success moves `expected` on, and failure bars the action. */
StepOutcome steps_run(const TaskCall *call, uint32_t action);

/* "first, second, third", cut short to fit. */
void steps_describe(const Task *planner, const uint8_t *steps, uint32_t count, char *text, size_t capacity);

/* The plan, which is at `step`; the facts as it has them there; and the actions that have failed lately. */
void steps_explain(const TaskCall *call, const uint8_t *steps, uint32_t count, uint32_t step, Listener *listener);
