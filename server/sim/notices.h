/* Publishes what is not about any one entity: the tick's events, each player's avatar, and the world's keys. */
#pragma once

#include "server/sim/published.h"

void notices_publish(Published *published, const World *world, const Ai *ai, const EntityId *avatars,
                     uint32_t player_count);
