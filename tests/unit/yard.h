/* A world with no brains, for tests that give the commands themselves. */
#pragma once

#include "tests/unit/test.h"

enum { YARD_TICK_RATE = 30 };
#define YARD_RADIUS_M 0.4f
#define YARD_WALK_M_S 1.5f
#define YARD_RUN_M_S 4.0f
#define YARD_ACCELERATION 8.0f

/* These take the level's text and free it. */
World *yard_create(char *level);
World *yard_create_with_budget(char *level, uint32_t path_budget);
void yard_destroy(World *world);

EntityId yard_spawn(World *world, float x, float y, float z);
void yard_send(World *world, EntityId id, float x, float y, float z, float arrive_m);

/* Steps until nobody's move is running, and returns how long that took. Fails the test at the limit. */
float yard_finish_moves(World *world, float limit_s);
uint32_t yard_count(const World *world, MoveStatus status);
