/*
 * Each entity's one current action. It stays there, with its outcome, until the next begins.
 *
 * An action begins, takes effect after its wind-up, and ends after its recovery. Being stunned and being dead are
 * actions too, so that clients animate them in the same way.
 */
#pragma once

#include "world/combat/deed.h"
#include "world/core/table.h"

typedef struct World World;

/* A blow's is known when it lands, which may be before its action ends. */
typedef enum {
    ACTION_PENDING,
    ACTION_DONE,
    ACTION_HIT,
    ACTION_MISSED,
    ACTION_FAILED,      /* when its time came, it could no longer be done */
    ACTION_INTERRUPTED, /* before it took effect */
} ActionOutcome;

/* As users see them, ending with NULL. */
extern const char *const ACTION_OUTCOME_NAMES[];

/* How an action takes over the body's movement. */
typedef enum { GRIP_NONE, GRIP_STILL, GRIP_DASH, GRIP_FALLEN } Grip;

/* By slot. */
typedef struct {
    Table table;

    /* What clients are told. */
    uint16_t *name; /* among the content's actions: a DeedKind below DEED_PLAY, or else a cue. 0 before the first. */
    Tick *began;
    uint32_t *duration_ticks; /* as planned, even if it was cut short */
    uint16_t *repeats;        /* how many of the same name came straight before it; wraps */
    uint8_t *outcome;
    EntityId *target; /* of one who is dead, the killer */
    uint16_t *item;   /* that it is done with, plus 1 */

    Tick *due; /* of its effect while that is pending, and then of its end; plus 1, and 0 once it is over */
    uint32_t *ticket;
    uint8_t *grip;
    uint8_t *lag_ticks; /* how far behind the present its player was seeing */
    uint8_t *is_aimed;
    uint16_t *number;
    Vec3 *point; /* what a throw is aimed at, or the velocity of a dodge */
} Actions;

static inline bool actions_is_running(const Actions *actions, uint32_t slot)
{
    return actions->due[slot] != 0;
}

static inline DeedKind actions_kind(const Actions *actions, uint32_t slot)
{
    return actions->name[slot] < DEED_PLAY ? (DeedKind)actions->name[slot] : DEED_PLAY;
}

static inline bool actions_is_doing(const Actions *actions, uint32_t slot, DeedKind kind)
{
    return actions_is_running(actions, slot) && actions_kind(actions, slot) == kind;
}

/* The tick in which it ends, if nothing cuts it short. */
static inline Tick actions_end_tick(const Actions *actions, uint32_t slot)
{
    return actions->began[slot] + actions->duration_ticks[slot];
}
