/* What planners reason about: up to 64 facts, each true or false, as the bits of a word. */
#pragma once

#include "world/core/base.h"

enum { MAX_FACTS = 64, MAX_PLAN_ACTIONS = 64, MAX_PLAN_STEPS = 32 };

typedef uint64_t Facts;

/* Some facts, and a value for each. */
typedef struct {
    Facts mask, values;
} FactRule;

static inline bool rule_holds(FactRule rule, Facts facts)
{
    return (facts & rule.mask) == rule.values;
}

static inline Facts rule_apply(FactRule rule, Facts facts)
{
    return (facts & ~rule.mask) | rule.values;
}

static inline uint64_t bit_at(uint32_t index)
{
    return (uint64_t)1 << index;
}
