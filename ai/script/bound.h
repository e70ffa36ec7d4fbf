/*
 * Bounds: the commonest test of all, one of the agent's own keys against a number, reduced to two comparisons.
 *
 * Formulas use them, and so do gates. Most of the branches that a tree tries in a turn are sequences that fail at their
 * first condition. If that is only bounds joined by &&, it becomes the branch's gate, and the branch is not started.
 */
#pragma once

#include "ai/script/script.h"
#include "world/core/memory.h"

#include <string.h>

typedef struct {
    uint32_t offset; /* of the entry */
    bool inside;     /* what it gives for a number from low to high; it gives the opposite for any other */
    double low, high;
} Bound;

typedef struct Gate {
    uint32_t count;
    Bound bounds[];
} Gate;

/* False if the expression is not of that form. Its key must have its place. */
bool bound_from(const Expression *expression, Bound *bound);

/* In the arena, or NULL if the script is not of that form. */
const Gate *gate_from(const Script *script, Arena *arena);

/* False if the entry holds no number. */
static inline bool entry_number(const uint8_t *memory, uint32_t offset, double *number)
{
    const Entry *entry = (const Entry *)(memory + offset);
    int64_t integer;
    if (entry->type == VALUE_INTEGER) {
        memcpy(&integer, entry->value, sizeof integer);
        *number = (double)integer;
        return true;
    }
    memcpy(number, entry->value, sizeof *number);
    return entry->type == VALUE_REAL;
}

static inline bool bound_holds(const Bound *bound, double number)
{
    return number >= bound->low && number <= bound->high ? bound->inside : !bound->inside;
}

/* Whether its script is sure to be false. It is not if a key holds no number, as that may be an error to report. */
static inline bool gate_is_shut(const Gate *gate, const uint8_t *memory)
{
    const Bound *bound = gate->bounds;
    bool is_open = true;
    for (uint32_t left = gate->count;; bound++) {
        double number;
        if (!entry_number(memory, bound->offset, &number))
            return false;
        is_open &= bound_holds(bound, number);
        if (--left == 0)
            return !is_open;
    }
}
