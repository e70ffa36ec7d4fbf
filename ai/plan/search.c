#include "ai/plan/search.h"

#include "world/core/random.h"

#include <math.h>
#include <string.h>

static uint64_t mix(uint64_t hash, uint64_t word)
{
    return random_u64(&(Random){hash ^ word});
}

uint64_t plan_problem_key(const PlanProblem *problem)
{
    size_t bytes = offsetof(PlanProblem, moves) + problem->move_count * sizeof(PlanMove);
    uint64_t key = 0;
    for (size_t offset = 0; offset < bytes; offset += sizeof key) {
        uint64_t word;
        memcpy(&word, (const uint8_t *)problem + offset, sizeof word);
        key = mix(key, word);
    }
    return key ? key : 1;
}

static float estimate_from(const PlanSearch *search, Facts facts)
{
    FactRule goal = search->problem.goal;
    float most = 0.0f;
    for (Facts wrong = (facts ^ goal.values) & goal.mask; wrong; wrong &= wrong - 1)
        most = max_f32(most, search->cheapest[__builtin_ctzll(wrong)]);
    return most;
}

/* In a tie the one that is nearer the goal goes first, and then the older, which came of an earlier action. */
static bool goes_before(const PlanSearch *search, uint16_t a, uint16_t b)
{
    const PlanNode *one = &search->nodes[a], *other = &search->nodes[b];
    if (one->cost + one->estimate != other->cost + other->estimate)
        return one->cost + one->estimate < other->cost + other->estimate;
    return one->estimate != other->estimate ? one->estimate < other->estimate : a < b;
}

static void heap_put(PlanSearch *search, uint32_t index, uint16_t node)
{
    search->heap[index] = node;
    search->nodes[node].heap_index = (uint16_t)(index + 1);
}

static void heap_raise(PlanSearch *search, uint32_t index, uint16_t node)
{
    for (; index > 0 && goes_before(search, node, search->heap[(index - 1) / 2]); index = (index - 1) / 2)
        heap_put(search, index, search->heap[(index - 1) / 2]);
    heap_put(search, index, node);
}

static uint16_t heap_take(PlanSearch *search)
{
    uint16_t first = search->heap[0];
    uint16_t last = search->heap[--search->heap_count];
    uint32_t index = 0;
    for (uint32_t child = 1; child < search->heap_count; child = 2 * index + 1) {
        child += child + 1 < search->heap_count && goes_before(search, search->heap[child + 1], search->heap[child]);
        if (!goes_before(search, search->heap[child], last))
            break;
        heap_put(search, index, search->heap[child]);
        index = child;
    }
    heap_put(search, index, last);
    search->nodes[first].heap_index = 0;
    return first;
}

/* False if there is no room for it. */
static bool reach(PlanSearch *search, PlanNode node)
{
    size_t bucket = mix(0, node.facts) % COUNT_OF(search->buckets);
    while (search->buckets[bucket] && search->nodes[search->buckets[bucket] - 1].facts != node.facts)
        bucket = (bucket + 1) % COUNT_OF(search->buckets);

    node.estimate = estimate_from(search, node.facts);
    if (search->buckets[bucket]) {
        uint16_t known = (uint16_t)(search->buckets[bucket] - 1);
        uint32_t heap_index = search->nodes[known].heap_index;
        if (heap_index > 0 && node.cost < search->nodes[known].cost) {
            search->nodes[known] = node;
            heap_raise(search, heap_index - 1, known);
        }
        return true;
    }

    if (node.estimate == INFINITY)
        return true;
    if (search->node_count == MAX_SEARCH_NODES)
        return false;
    search->nodes[search->node_count++] = node;
    search->buckets[bucket] = (uint16_t)search->node_count;
    heap_raise(search, search->heap_count++, (uint16_t)(search->node_count - 1));
    return true;
}

void plan_search_begin(PlanSearch *search, const PlanProblem *problem)
{
    memcpy(&search->problem, problem, offsetof(PlanProblem, moves) + problem->move_count * sizeof(PlanMove));
    for (uint32_t fact = 0; fact < MAX_FACTS; fact++)
        search->cheapest[fact] = INFINITY;
    for (const PlanMove *move = problem->moves; move < problem->moves + problem->move_count; move++) {
        Facts helps = move->gives.mask & problem->goal.mask & ~(move->gives.values ^ problem->goal.values);
        for (; helps; helps &= helps - 1) {
            float *cheapest = &search->cheapest[__builtin_ctzll(helps)];
            *cheapest = min_f32(*cheapest, move->cost);
        }
    }

    search->node_count = 0;
    search->heap_count = 0;
    memset(search->buckets, 0, sizeof search->buckets);
    reach(search, (PlanNode){problem->start});
}

static Plan trace_back(const PlanSearch *search, const PlanNode *node)
{
    Plan plan = {node->cost, PLAN_FOUND, (uint16_t)min_u32(node->depth, MAX_PLAN_STEPS)};
    for (; node->depth > 0; node = &search->nodes[node->parent]) {
        if (node->depth <= MAX_PLAN_STEPS)
            plan.steps[node->depth - 1] = (uint8_t)search->problem.moves[node->move].number;
    }
    return plan;
}

Plan plan_search_continue(PlanSearch *search, uint32_t *budget)
{
    const PlanProblem *problem = &search->problem;
    while (search->heap_count > 0) {
        if (*budget == 0)
            return (Plan){.outcome = PLAN_PENDING};
        --*budget;
        uint16_t opened = heap_take(search);
        const PlanNode *node = &search->nodes[opened];
        if (rule_holds(problem->goal, node->facts))
            return trace_back(search, node);

        for (uint16_t i = 0; i < (uint16_t)problem->move_count; i++) {
            const PlanMove *move = &problem->moves[i];
            PlanNode next = {rule_apply(move->gives, node->facts), node->cost + move->cost, .parent = opened, .move = i,
                             .depth = (uint16_t)(node->depth + 1)};
            if (rule_holds(move->needs, node->facts) && !reach(search, next))
                return (Plan){.outcome = PLAN_TOO_HARD};
        }
    }
    return (Plan){.outcome = PLAN_IMPOSSIBLE};
}
