/* Who is on whose side. Both enmity and alliance are mutual, and a faction is allied to itself. */
#pragma once

#include "world/core/base.h"

enum { MAX_FACTIONS = 64 };

/* Each has a bit for each faction. All zero belongs to none, and is neutral to everyone. */
typedef struct {
    uint64_t member_of, hostile_to, allied_to;
} Allegiance;

typedef struct {
    const char *name;
    Allegiance allegiance;
} Faction;

/* Each is at the number of its bit. */
typedef struct {
    const Faction *items;
    uint32_t count;
} Factions;

static inline bool are_enemies(const Allegiance *one, const Allegiance *other)
{
    return (one->hostile_to & other->member_of) != 0;
}

static inline bool are_allies(const Allegiance *one, const Allegiance *other)
{
    return (one->allied_to & other->member_of) != 0;
}
