/* What one agent's routes may cross, and at what cost. */
#pragma once

#include "world/nav/mesh.h"

typedef struct {
    float weight;                  /* above 1, searches take fewer steps and routes may cost that many times more */
    const float *extra_area_costs; /* by area type: the cost of a metre, less 1. NULL if all ground costs the same. */
    const uint8_t *barred_doors;   /* by door. NULL if it can pass them all. */
} SearchRules;

/* The cost of a metre. It is never below 1, or the search's estimates would be too high. */
static inline float rules_cost(const SearchRules *rules, const NavPoly *poly)
{
    return rules->extra_area_costs && poly->area != PLACE_NONE ? 1.0f + rules->extra_area_costs[poly->area] : 1.0f;
}
