/*
 * Where GOAP's plans are made: one search at a time for the whole world, and a cache of the answers.
 *
 * A search needs far more memory than an agent has, and a crowd mostly asks the same few questions. So an agent looks
 * in the cache as it thinks, and if its plan is not there, it waits for the desk, which works as the tick ends.
 */
#pragma once

#include "ai/plan/search.h"
#include "ai/task.h"

enum { PLANS_CACHED = 1024 };

typedef struct {
    uint64_t key; /* of its problem; 0 in a free place */
    Plan plan;
} CachedPlan;

/* All zero is empty. It is plain state, with no padding. */
typedef struct PlanDesk {
    uint64_t next_slot;     /* the first agent to be served in the next tick */
    uint64_t searching_for; /* the key of the search that is half done, or 0 */
    CachedPlan cache[PLANS_CACHED];
    PlanSearch search;
} PlanDesk;

typedef struct {
    uint64_t searches, nodes;
} PlanStats;

/* NULL if it is not there. */
const Plan *desk_look_up(const PlanDesk *desk, const PlanProblem *problem);

/* Goes on with the search that is half done, if there is one. False if the budget runs out first. */
bool desk_finish_search(PlanDesk *desk, uint32_t *budget, PlanStats *stats);

/*
 * Gives a plan to each task of an agent's that is waiting for one. False if the budget runs out first, leaving a search
 * half done. With no budget, it gives only those that are in the cache.
 */
bool desk_serve(PlanDesk *desk, const Task *root, Mind *mind, uint32_t *budget, PlanStats *stats);
