/* What each entity carries. Here, as everywhere in combat, an item is its number plus 1. */
#pragma once

#include "world/combat/rules.h"

typedef struct World World;

/* Gives it what its archetype starts with, in place of all that it had. */
void inventory_equip(World *world, uint32_t slot);

/* All zero if it has none. */
Stack inventory_stack(const World *world, uint32_t slot, uint16_t item);

/* How many more of them it could carry. */
uint32_t inventory_room(const World *world, uint32_t slot, uint16_t item);

/* Returns how many there was room for. A weapon goes into an empty hand. */
uint32_t inventory_add(World *world, uint32_t slot, Stack stack);

/* Returns what it gave up, which may be fewer. If that was the weapon in hand, it takes up another. */
Stack inventory_remove(World *world, uint32_t slot, uint16_t item, uint32_t count);

/* `item` if that is a weapon and it carries it, or with 0 the weapon in hand; or else 0. */
uint16_t inventory_weapon(const World *world, uint32_t slot, uint16_t item);

/* How often it could attack with a weapon that it carries, before reloading. UINT32_MAX if there is no end. */
uint32_t inventory_rounds(const World *world, uint32_t slot, uint16_t weapon);
void inventory_spend_round(World *world, uint32_t slot, uint16_t weapon);

/* How many rounds a reload would put in, and the reload. */
uint32_t inventory_rounds_to_load(const World *world, uint32_t slot, uint16_t weapon);
void inventory_load(World *world, uint32_t slot, uint16_t weapon);
