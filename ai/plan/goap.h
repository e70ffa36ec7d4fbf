/*
 * Goal-oriented action planning, after Orkin's "Three States and a Plan".
 *
 * It pursues the most pressing goal that is not met and has a plan. It succeeds when that goal is met, and fails when
 * there is none. It plans again only when the goal changes, a step fails, or a fact that bears on the goal is not as
 * the plan expects. The running action goes on while it waits for a plan, and is not disturbed if the new one starts
 * with it.
 */
#pragma once

#include "ai/plan/search.h"
#include "ai/plan/steps.h"

enum { MAX_GOALS = 64 };

typedef struct {
    const char *name;
    Location at;
    FactRule wants;
    const Script *when, *priority; /* each may be NULL */

    /* Set by goap_find_relevant: all that could be part of a plan for it. */
    Facts relevant_facts;
    uint64_t relevant_actions;
} Goal;

/* The ports of a GOAP_TASK. */
typedef struct {
    Repertoire repertoire;
    const Goal *goals;
    uint32_t goal_count;
} GoapDef;

extern const TaskType GOAP_TASK;

/* Works back from a goal through the actions that give what it wants, and what those need. */
void goap_find_relevant(Goal *goal, const Repertoire *repertoire, uint32_t action_count);

/* For the desk. False unless the running task is waiting for a plan. An answer asks for a turn. */
bool goap_question(const Task *task, const Mind *mind, PlanProblem *problem);
void goap_answer(const Task *task, Mind *mind, const Plan *plan);
