/* Carries what agents know and are doing over to brains that were loaded afresh. Between ticks. */
#pragma once

#include "ai/ai.h"

#define SQUAD_GONE UINT32_MAX

/* Whether an agent can go on under the second from wherever it is in the first. If not, halt it before carrying. */
bool brain_runs_on(const BrainDef *before, const BrainDef *after);

/* Whether it remembers a route by number, and its way along it. If the routes have changed, halt it too. */
bool ai_is_on_a_route(const Ai *ai, const World *world, uint32_t slot);

/* Of two declared keys with one name. */
bool key_keeps_value(const Key *before, const Key *after);

/* For each old number, the new one. */
typedef struct {
    const uint16_t *archetypes; /* read only for those that an entity has */
    const uint32_t *squads;     /* or SQUAD_GONE */
} Renumbering;

/*
 * Fills a new Ai from the old, which is left to be destroyed. The world's entities must still have their old
 * archetypes' numbers, and the new Ai must have room for all of them.
 *
 * A declared key that has been written keeps its value, on every board; any other takes its new first value. An agent
 * whose brain runs on keeps all the rest too. Any other has the new brain's first memory, and thinks at the next tick.
 * Between definitions that are alike, the new tables equal the old.
 */
void ai_carry_over(Ai *to, Ai *from, const World *world, const Renumbering *numbers);

/* One row of that, once its keys have been carried. Either definition may be NULL. */
void senses_carry_over(Ai *to, const Ai *from, const World *world, uint32_t slot, const SensesDef *before,
                       const SensesDef *after);

/*
 * Only the declared keys, and not those that the senses write, into brains that have just been attached. Everyone in
 * the world must have had the same slot in the old one.
 */
void ai_carry_keys(Ai *to, const Ai *from, const World *world, const uint32_t *squads);

/* Puts an agent in a squad, and wakes it if that is another. */
void ai_change_squad(Ai *ai, const World *world, EntityId id, uint32_t squad);
