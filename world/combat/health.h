/* Health, damage, stun and death. */
#pragma once

#include "world/core/id.h"

typedef struct World World;

/* 0 for the dead, and for one that cannot be hurt. */
float health_of(const World *world, uint32_t slot);

/* Whether one could hurt the other: it is alive, has health, and is not an ally unless there is friendly fire. */
bool health_can_harm(const World *world, uint32_t slot, EntityId victim);

/* The rest do nothing to one who is dead or gone, or has no health. `by` may be nobody. */

/* HAPPENED_HIT, and HAPPENED_DEATH if no health is left. False if there was no hit, as when a rule cancels it. While
 * the game has combat, neither changes health. */
bool health_damage(World *world, EntityId victim, EntityId by, float amount);
void health_heal(World *world, EntityId id, float amount);

/* With no hit. At 0 it dies. */
void health_set(World *world, EntityId id, float health, EntityId by);

/* Cuts its action short, and holds it still. It does not shorten a stun that has longer to go. */
void health_stun(World *world, EntityId id, float seconds);

/* HAPPENED_DEATH alone, with no hit and no noise. Its body stays until a later tick. */
void health_kill(World *world, EntityId victim, EntityId by);
