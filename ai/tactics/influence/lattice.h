/*
 * A* over a lattice that is laid on the navmesh as it goes. A node is one polygon's part of one square.
 *
 * The search for ordinary routes steps from portal to portal, and in open ground those are a tile apart: too far to
 * skirt a threat. It also relies on reading nothing that changes, so that it can be run again after a load. This one
 * reads layers, which change under it, so all that it has found is state, and it simply goes on.
 */
#pragma once

#include "ai/tactics/influence/ground_cost.h"

enum { LATTICE_MAX_NODES = 4096, LATTICE_MAX_OPEN = 2 * LATTICE_MAX_NODES, MAX_WAYPOINTS = 16 };

typedef struct {
    PolyId poly;
    uint32_t square;
    uint32_t parent; /* the start is its own */
    uint32_t is_expanded;
} NodeTag;

typedef struct {
    Vec3 position;
    float cost_per_m;
    float cost_m; /* from the start */
} NodeCost;

typedef struct {
    Table table;
    NodeTag *tag;
    NodeCost *cost;
} LatticeNodes;

/* One row. */
typedef struct {
    Table table;
    float *spacing_m;
    float *estimate_weight;
    uint32_t *patience;    /* in nodes */
    uint32_t *greedier_at; /* the count of nodes at which the weight next doubles */
    Vec3 *goal;
    PolyId *goal_poly;
    uint32_t *open_count;
    uint64_t (*open)[LATTICE_MAX_OPEN];
    uint16_t (*index)[2 * LATTICE_MAX_NODES]; /* a hash table of nodes: a row plus 1, or 0 */
} LatticeHead;

typedef struct {
    LatticeNodes nodes;
    LatticeHead head;
} Lattice;

void lattice_init(Lattice *lattice);
void lattice_release(Lattice *lattice);

/* A power of two, so that searches ask about the same cells. */
float lattice_spacing_m(Vec3 start, Vec3 goal);

/* The mesh must not change until the search ends. Each degree of haste, up to 2, takes about a quarter of the nodes. */
void lattice_begin(Lattice *lattice, const GroundCost *ground, NavPoint start, NavPoint goal, uint32_t haste);

/* Where the latest search began. */
static inline Vec3 lattice_start(const Lattice *lattice)
{
    return lattice->nodes.cost[0].position;
}

typedef enum { LATTICE_RUNNING, LATTICE_FOUND, LATTICE_FAILED } LatticeStatus;

/* The corners of a route, without its ends. */
typedef struct {
    Vec3 points[MAX_WAYPOINTS];
    uint32_t count;
    bool is_partial; /* there were more */
    float length_m;  /* as far as they go, and on to the goal */
} Waypoints;

/*
 * Expands one node. When the nodes run out it begins again with wider squares, and fails once those are too wide to be
 * of use, or if there is no way. *found is filled in with LATTICE_FOUND.
 */
LatticeStatus lattice_step(Lattice *lattice, const GroundCost *ground, Waypoints *found);
