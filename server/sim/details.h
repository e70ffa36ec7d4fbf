/* Publishes what an entity has beyond its place and state: its look, keys, health, target, action and weapon. */
#pragma once

#include "server/sim/published.h"

/* Whether an archetype's entities can have keys, health or a target. */
bool details_suit_archetype(const Published *published, const Content *content, uint16_t archetype);

/* False for most of a plain crowd, which then costs nothing more. */
static inline bool details_may_differ(const Published *published, const World *world, uint32_t slot)
{
    return published->has_details[slot] || published->archetype_has_details[world->entities.archetype[slot]] ||
           world->poses.head_turn[slot] != 0.0f || world->combat.actions.name[slot] != 0 ||
           world->combat.fighters.wielded[slot] != 0;
}

/* Writes only that slot's row. */
void details_publish(Published *published, const World *world, const Ai *ai, uint32_t slot);
