/* Publishes what an entity has beyond its motion and state: its look, keys, link, health, target, action and weapon. */
#pragma once

#include "server/sim/published.h"

enum { DETAILS_OF_LOOK = 1, DETAILS_OF_BODY = 2, DETAILS_OF_BOARD = 4, DETAILS_ALL = 7 };

/* False if only those with senses can have keys of their own: the meters of the rest stay empty. */
bool details_has_keys_for_all(const ReplicatedKeys *keys);

/*
 * Writes only those slots' rows, whose identities must be up to date, and clears their TRACE_UNPUBLISHED. It reads
 * an entity's details only while they may be changing, and once more when they have come to rest.
 */
void details_publish(Published *published, const World *world, const Ai *ai, Chunk slots);
