/* Which factions can see something that their members keep no contact for: an item, or someone who is neutral. */
#pragma once

#include "world/world.h"

struct Ai;

enum { NO_FACTION = MAX_FACTIONS };

/* Those with no faction count as one. */
typedef struct {
    uint64_t factions, factionless;
} Witnesses;

#define KNOWN_TO_ALL ((Witnesses){UINT64_MAX, true})

static inline uint32_t faction_number(const Allegiance *allegiance)
{
    return allegiance->member_of ? (uint32_t)__builtin_ctzll(allegiance->member_of) : NO_FACTION;
}

static inline bool witnesses_include(Witnesses witnesses, uint32_t faction)
{
    return faction == NO_FACTION ? witnesses.factionless != 0 : (witnesses.factions >> faction & 1) != 0;
}

/*
 * By the rule of ai/beliefs.h: a member with senses is within its range of sight with nothing in between, whichever way
 * it faces. If `whose` is not NULL, its allies and enemies are left out. Adds the work to *steps.
 */
Witnesses witnesses_of(const struct Ai *ai, const World *world, Vec3 point, const Allegiance *whose, uint64_t *steps);
