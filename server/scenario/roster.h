/* Which entity plays each part of a scenario. Private to server/scenario/. */
#pragma once

#include "server/scenario/failure.h"
#include "server/sim/sim.h"

typedef enum {
    MEMBER_OF_SEAT,
    MEMBER_OF_PLAYER,
    MEMBER_EXTRA,    /* spawned by a script, an edit or the game; once it has gone, the next of its archetype */
    MEMBER_RECORDED, /* any other who is named in a recording's cast; nobody follows it */
} MemberKind;

/* A part. One who respawns or joins again is the same member, with a new id. */
typedef struct {
    MemberKind kind;
    uint32_t number;    /* of its seat or its player; for an extra, of its archetype */
    EntityId id;        /* of its latest entity, which may be gone; nobody before the first */
    Tick first_turn_by; /* until then its brain may not have run */
    const Journal *journal;
    Journal last_journal; /* of one who is gone */
} Member;

typedef ARRAY_OF(Member *) Members;

typedef struct {
    const Scenario *scenario;
    Sim *sim;
    Arena arena;
    Members all;           /* the NPCs in the order of their seats, the scripted players, and then the rest */
    Members *groups;       /* by group; an archetype's grows with its extras */
    EntityId *extras_seen; /* by row of the spawner's */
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
