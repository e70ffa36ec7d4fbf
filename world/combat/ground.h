/* Items on the ground. */
#pragma once

#include "world/combat/rules.h"

typedef struct World World;

#define GROUND_NONE UINT32_MAX
#define GROUND_KNOWS_ALL INFINITY /* as a range of sight */

/* Lays one of the content's pickups out as it is at the start. */
void ground_stock(World *world, uint32_t pickup);

/* Brings back the pickups whose time has come. */
void ground_restock(World *world);

/* When a pickup comes back; TICK_NEVER if it is there, or does not. */
Tick ground_returns_at(const World *world, uint32_t pickup);

/* Up to `count` of what an entity carries, at its feet. With no room on the ground, the oldest drop is lost. */
void ground_drop(World *world, uint32_t slot, uint16_t item, uint32_t count);

/* The row of the nearest of an item, or with 0 of any, within a range of an entity; or GROUND_NONE. It knows of those
 * in view within `sight_m`, one that it is going to, and pickups that are known to all. */
uint32_t ground_nearest(const World *world, uint32_t slot, uint16_t item, float range_m, float sight_m);
