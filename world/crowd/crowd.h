/* One tick of motion for every entity: follow the route, avoid the others, and slide over the navmesh. */
#pragma once

#include "world/world.h"

/* Scratch memory. Nothing in it outlasts a step. */
typedef struct Crowd Crowd;

/* How near two agents must be to notice each other. The grid's cells must be wider. */
float crowd_range_m(const WorldDef *def);

Crowd *crowd_create(const WorldDef *def, const Grid *grid);
void crowd_destroy(Crowd *crowd);
void crowd_step(World *world, Executor *executor);
