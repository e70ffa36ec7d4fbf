/* Moves the avatars that players steer, with the step that their clients use to predict them. */
#pragma once

#include "proto/avatar.h"
#include "world/world.h"

NpcdBody avatar_body(const World *world, uint32_t slot);

/* Whether something other than its player decides how it moves just now. */
bool avatar_is_held(const World *world, uint32_t slot);

/* One tick of one avatar, which may be gone. The crowd's step passes over those that this moves. */
void avatar_step(World *world, EntityId id);
