/* What ground costs to someone who avoids a layer. */
#pragma once

#include "ai/tactics/influence/map.h"

typedef struct {
    MapReader reader; /* its notes also count the steps that are taken here */
    uint32_t layer;
    float cost; /* of a metre where the layer is 1, besides the ground's own */
    const NavMesh *mesh;
    SearchRules rules;
} GroundCost;

/* The cost of a metre at a place on its mesh. It is at least 1. */
float ground_cost_at(const GroundCost *ground, NavPoint place);

typedef struct {
    bool is_clear; /* it can be walked. If not, the costs are of the part that can. */
    float cost_m;
    float layer_cost_m; /* the part of that which is the layer's */
} LineCost;

/* Of a straight line, sampled about every `spacing_m`. */
LineCost ground_cost_along(const GroundCost *ground, NavPoint from, NavPoint to, float spacing_m);

static inline void ground_cost_count(const GroundCost *ground, uint32_t steps)
{
    ground->reader.notes->counts.steps += steps;
}
