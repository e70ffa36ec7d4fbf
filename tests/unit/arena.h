/* For tests of combat: players who send inputs by hand, and ways to name what is in the content. */
#pragma once

#include "tests/unit/stage.h"
#include "world/combat/health.h"
#include "world/combat/inventory.h"

/* These are done between ticks, by player 0. */
void arena_face(Scene *scene, float yaw_degrees);
Refusal arena_try(Scene *scene, Deed deed);

/* Fails the test if the deed is refused. Steps until its action has ended, and gives the outcome. */
ActionOutcome arena_do(Scene *scene, Deed deed);

EntityId arena_id(const Scene *scene, uint32_t slot);
float arena_health(const Scene *scene, uint32_t slot);

/* Plus 1. */
uint16_t arena_item(const Scene *scene, const char *name);
uint32_t arena_carried(const Scene *scene, uint32_t slot, const char *name);
