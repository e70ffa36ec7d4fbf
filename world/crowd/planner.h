/*
 * The path scheduler. It finds a route for every mover that wants one, within a budget of search steps a tick.
 *
 * Requests wait in a fixed number of lanes, first come first served. Each lane has its share of the budget and one
 * search, which may run over several ticks. Lanes run in parallel; there are as many with one thread as with twenty,
 * so routes arrive on the same tick either way. An entity waits in at most one place, so the queue cannot fill.
 *
 * A search begins again if a door or an obstacle changes under it. In a world that never keeps still a long one would
 * never end, so after a few restarts it is run to its end at once, and its lane pays the steps back from later ticks.
 */
#pragma once

#include "world/world.h"

typedef struct Planner Planner;

typedef struct {
    uint32_t waiting;
    uint32_t steps_last_tick;
    uint64_t searches;
    uint64_t total_wait_ticks;
    uint64_t longest_wait_ticks;
} PlannerStats;

Planner *planner_create(const World *world);
void planner_destroy(Planner *planner);
void planner_list_tables(Planner *planner, TableSet *tables);

/* After the world's capacity has risen, or its meshes have become copies. planner_restore must follow. */
void planner_make_room(World *world);

/* Rebuilds the half-done searches that the tables describe. */
void planner_restore(World *world);

/* Makes any half-done search for this archetype begin again, because its mesh or its rules have changed. */
void planner_restart_searches(World *world, uint32_t archetype);

void planner_step(World *world, Executor *executor);
PlannerStats planner_stats(const Planner *planner);
