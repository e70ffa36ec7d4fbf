/*
 * Hierarchical task networks, planned forwards and in order, as SHOP does.
 *
 * A compound task becomes the steps of the first of its methods that works out. The effects of each action are applied
 * to the facts as the plan grows, and a dead end goes back to the latest choice. The brain succeeds when its plan has
 * run, and fails when it has none.
 */
#pragma once

#include "ai/plan/steps.h"

enum { MAX_COMPOUNDS = 192, MAX_METHODS = 255, MAX_CHOICES = 32, MAX_HTN_WORK = 4096 };

/* An action's number, or MAX_PLAN_ACTIONS more than a compound's. */
typedef uint8_t HtnStep;

typedef struct {
    const char *name;
    Location at;
    FactRule needs;
    const HtnStep *steps;
    uint32_t step_count;
} Method;

typedef struct {
    const char *name;
    const Method *methods; /* best first */
    uint32_t method_count;
} Compound;

/* The ports of an HTN_TASK. */
typedef struct {
    Repertoire repertoire;
    uint32_t max_depth;
    const Compound *compounds; /* the first is the root */
    uint32_t compound_count;
} HtnDef;

/* It has no padding, and what is past its counts is zero. */
typedef struct {
    uint8_t steps[MAX_PLAN_STEPS];
    uint8_t choices[MAX_CHOICES]; /* each method that was used, in order; the plan with the earlier one is the better */
    uint16_t length, choice_count;
    uint32_t is_found;
} HtnPlan;

extern const TaskType HTN_TASK;

/* Without the actions in `barred`. False, with no plan, if it had to give up for the amount of work. */
bool htn_decompose(const HtnDef *def, Facts facts, uint64_t barred, HtnPlan *plan);
