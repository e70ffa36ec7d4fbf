/* A whole simulation from a world file, whose brainless NPCs the test orders about itself. Slots follow the spawns. */
#pragma once

#include "tests/unit/stage.h"
#include "tests/unit/yard.h"

/* Takes the level's text and frees it. */
Scene *drill_create(char *level, const char *world);

/* At a walk, to the nearest place on the entity's own navmesh. */
void drill_send(Scene *scene, uint32_t slot, float x, float y, float z);

/* Steps until the entity's move ends, and returns why it did. Fails the test at the limit. */
MoveStatus drill_finish_move(Scene *scene, uint32_t slot, float limit_s);

/* Steps until the navmesh has caught up with the obstacles, and returns how many ticks that took. */
uint32_t drill_settle(Scene *scene);

/* Under the entity's own rules; -1 if there is no route. */
float drill_route_m(const Scene *scene, uint32_t slot, Vec3 from, Vec3 to);
