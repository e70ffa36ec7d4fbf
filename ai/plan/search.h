/*
 * A* from some facts to a goal, over actions. It can be stopped after any number of nodes and taken up again.
 *
 * A search holds a copy of its problem and no pointers, so one that is half done is plain state, and outlives a reload.
 * The estimate is the dearest of the cheapest ways to make each wanted fact so. That never falls by more than an action
 * costs, so the first plan found is the cheapest, and no node is opened twice.
 */
#pragma once

#include "ai/plan/facts.h"

enum { MAX_SEARCH_NODES = 4096 };

/* None of these has padding, as they are hashed whole. */
typedef struct {
    FactRule needs, gives;
    float cost;
    uint32_t number; /* what a plan calls it */
} PlanMove;

typedef struct {
    Facts start;
    FactRule goal;
    uint64_t move_count;
    PlanMove moves[MAX_PLAN_ACTIONS];
} PlanProblem;

typedef enum { PLAN_PENDING, PLAN_FOUND, PLAN_IMPOSSIBLE, PLAN_TOO_HARD } PlanOutcome;

typedef struct {
    float cost;       /* of the whole way */
    uint16_t outcome; /* a PlanOutcome */
    uint16_t length;
    uint8_t steps[MAX_PLAN_STEPS]; /* the first of them, if there are more */
} Plan;

typedef struct {
    Facts facts;
    float cost, estimate;
    uint16_t parent, move;
    uint16_t heap_index; /* plus 1; 0 once it has been opened */
    uint16_t depth;
} PlanNode;

typedef struct {
    PlanProblem problem;
    float cheapest[MAX_FACTS]; /* of giving each fact of the goal its value */
    uint32_t node_count, heap_count;
    PlanNode nodes[MAX_SEARCH_NODES];
    uint16_t heap[MAX_SEARCH_NODES];
    uint16_t buckets[2 * MAX_SEARCH_NODES]; /* nodes by their facts, plus 1 */
} PlanSearch;

/* Never 0. Problems with the same key are taken to be the same. */
uint64_t plan_problem_key(const PlanProblem *problem);

void plan_search_begin(PlanSearch *search, const PlanProblem *problem);

/* Takes one from the budget for each node that it opens. The outcome is PLAN_PENDING if that runs out. */
Plan plan_search_continue(PlanSearch *search, uint32_t *budget);
