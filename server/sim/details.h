/* Publishes what an entity has beyond its motion and state: its look, keys, link, health, target, action and weapon. */
#pragma once

#include "server/sim/published.h"

/* Whether an archetype's entities can have keys, health or a target. */
bool details_suit_archetype(const Published *published, const Content *content, uint16_t archetype);

/* Writes only those slots' rows, whose identities must be up to date. Most of a plain crowd costs one test. */
void details_publish(Published *published, const World *world, const Ai *ai, Chunk slots);
