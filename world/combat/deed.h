/*
 * Deeds: what a player or a brain may ask its body to do, besides moving. A deed is intent. It never names a hit or an
 * amount, and the world checks all of it. One that is accepted becomes the entity's current action; see actions.h.
 */
#pragma once

#include "world/core/id.h"
#include "world/core/vec.h"

/* Beside each are the members of Deed that it reads. */
typedef enum {
    DEED_NONE,
    DEED_ATTACK,   /* `item`, or 0 for the weapon in hand, at `target`; with nobody, at whoever is in front */
    DEED_TAKEDOWN, /* `target` */
    DEED_AIM,      /* as an attack */
    DEED_RELOAD,   /* `item`, or 0 for the weapon in hand */
    DEED_DODGE,    /* `point` is a direction; with no length it is backwards */
    DEED_THROW,    /* a distraction, at `point` */
    DEED_PICK_UP,  /* the nearest `item` in reach, or with 0 the nearest of any kind */
    DEED_DROP,     /* `item`, or 0 for the weapon in hand; `number` of them, or with 0 all */
    DEED_USE_ITEM, /* `item`, which it carries. A weapon is taken in hand. */
    DEED_USE,      /* the usable `number` */
    DEED_USE_DOOR, /* opens or closes the door `number` */

    /* Players cannot ask for the rest. */
    DEED_STUNNED,
    DEED_DEAD,
    DEED_PLAY,   /* the cue whose number among the actions' names is `number`, for `seconds`; only for brains */
    DEED_REMOTE, /* asks the game's server for the cue `number`, with `target`, `point` and `amount`; see remote.h */
    DEED_KIND_COUNT,
} DeedKind;

typedef struct {
    DeedKind kind;
    EntityId target;
    Vec3 point;
    uint16_t item; /* one of the content's, plus 1 */
    uint16_t number;
    float seconds;
    Tick seen; /* of a player: the tick of the world that was on their screen. 0 is the present. */
    float amount;
} Deed;

typedef enum {
    REFUSED_NOT,
    REFUSED_MALFORMED, /* a number that is not finite, or that names nothing */
    REFUSED_DEAD,
    REFUSED_BUSY, /* with another action, stunned, or crossing a link */
    REFUSED_TOO_SOON,
    REFUSED_UNABLE, /* it lacks the weapon, the item, the key or the room, or there is nothing to do */
    REFUSED_NO_AMMO,
    REFUSED_NO_TARGET, /* gone, dead, an ally, or beyond hurting */
    REFUSED_TOO_FAR,
    REFUSED_NOT_FACING,
    REFUSED_NO_SIGHT,
    REFUSED_ON_GUARD,
    REFUSAL_COUNT,
} Refusal;

/* As users and clients see them, each ending with NULL. */
extern const char *const DEED_NAMES[];
extern const char *const REFUSAL_NAMES[];
