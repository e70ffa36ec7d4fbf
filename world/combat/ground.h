/* Items on the ground. */
#pragma once

#include "world/combat/rules.h"

typedef struct World World;

#define GROUND_NONE UINT32_MAX

/* Lays one of the content's pickups out as it is at the start. */
void ground_stock(World *world, uint32_t pickup);

/* Brings back the pickups whose time has come. */
void ground_restock(World *world);

/* When a pickup comes back; TICK_NEVER if it is there, or does not. */
Tick ground_returns_at(const World *world, uint32_t pickup);

/* Up to `count` of what an entity carries, at its feet. With no room on the ground, the oldest drop is lost. */
void ground_drop(World *world, uint32_t slot, uint16_t item, uint32_t count);

/* The row of the nearest of an item, or with 0 of any, within a range; or GROUND_NONE. Walls do not count. */
uint32_t ground_nearest(const World *world, Vec3 from, uint16_t item, float range_m);

/* The same, among those that an entity can reach and has room for. */
uint32_t ground_in_reach(const World *world, uint32_t slot, uint16_t item);
