/* Which entity plays each part of a scenario. Private to server/scenario/. */
#pragma once

#include "server/scenario/failure.h"
#include "server/sim/sim.h"

/* A seat of a spawn, or a player. One who respawns or joins again is the same member, with a new id. */
typedef struct {
    EntityId id;        /* of its latest entity, which may be gone; nobody before the first */
    uint32_t player;    /* its number, if it is one */
    Tick first_turn_by; /* until then its brain may not have run */
    const Journal *journal;
    Journal last_journal; /* of one who is gone */
} Member;

typedef ARRAY_OF(Member *) Members;

typedef struct {
    const Scenario *scenario;
    Sim *sim;
    Member *members; /* the NPCs in the order of their seats, the scripted players, and then others of a recording */
    uint32_t count;
    Members *groups; /* by group */
} Roster;

void roster_init(Roster *roster, const Scenario *scenario, Sim *sim);
void roster_release(Roster *roster);

/* Call it whenever someone may have come or gone. */
void roster_refresh(Roster *roster);

Member *roster_player(const Roster *roster, uint32_t player);

/* NULL if it was never a member's id, or has been replaced. */
const Member *roster_find(const Roster *roster, EntityId id);

/* The first who is in the world, or NULL. The world's own keys are read and written through them. */
const Member *roster_anyone(const Roster *roster);

bool roster_is_present(const Roster *roster, const Member *member);

/* False for an NPC that has only just appeared, whose brain has yet to choose anything. */
bool roster_has_had_turn(const Roster *roster, const Member *member);

/* "guard", or "sheep 3" for one of several. */
void roster_name(const Roster *roster, const Member *member, char name[MAX_MEMBER_NAME_BYTES]);
