/* One tick of motion for every entity: follow the route, avoid the others, and slide over the navmesh. Only those at
 * full detail avoid, or are avoided. */
#pragma once

#include "world/world.h"

/* Scratch memory. Nothing in it outlasts a step. */
typedef struct Crowd Crowd;

/* Its cells are wider than the range at which two agents notice each other. */
void crowd_init_grid(Grid *grid, const WorldDef *def);

Crowd *crowd_create(const WorldDef *def, const Grid *grid);
void crowd_destroy(Crowd *crowd);

/* How far apart two agents can be, centre to centre, and still avoid each other. */
float crowd_notice_m(const Crowd *crowd);

/* In the coming step, an NPC makes way for no player until they touch. */
void crowd_mark_unwary(Crowd *crowd, uint32_t slot);

/* It leaves those who are steered directly where they are, unless they are in the grip of an action. */
void crowd_step(World *world, Executor *executor);

/* One tick at a velocity, and a push besides. False if a wall or a shut door took some of the velocity away. */
bool crowd_advance(World *world, uint32_t slot, Vec2 velocity, Vec2 push);

/* For those who are steered: moves one as near to a point as walls and shut doors allow. */
void crowd_slide(World *world, uint32_t slot, Vec2 target);
