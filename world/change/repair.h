/* Puts entities and their routes right after the ground has changed under them. Private to world/. */
#pragma once

#include "world/world.h"

/* Puts it on the nearest free place of its navmesh. One that is on a link will land there. */
void repair_footing(World *world, uint32_t slot);

/* After a door has shut, or has come to bar someone. */
void repair_after_door(World *world, uint16_t door);

/* After tiles of one size's navmesh were replaced. */
void repair_after_tiles(World *world, uint32_t size, const uint8_t *fates);
