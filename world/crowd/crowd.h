/* One tick of motion for every entity: follow the route, avoid the others, and slide over the navmesh. */
#pragma once

#include "world/world.h"

/* Scratch memory. Nothing in it outlasts a step. */
typedef struct Crowd Crowd;

/* Its cells are wider than the range at which two agents notice each other. */
void crowd_init_grid(Grid *grid, const WorldDef *def);

Crowd *crowd_create(const WorldDef *def, const Grid *grid);
void crowd_destroy(Crowd *crowd);
void crowd_step(World *world, Executor *executor);
