/*
 * The gate between an outside mind and an NPC. A language model or a learned policy changes nothing itself: it proposes
 * one of the archetype's `intents`, and if that passes, it is put on the NPC's blackboard for its own brain to act on.
 *
 * The key `intent` gets its name, and `intent_NAME` each argument; those of the archetype's other arguments go blank.
 * The events `intent` and `intent_NAME` are raised, so that the same intent twice is noticed.
 */
#pragma once

#include "ai/character.h"
#include "server/sim/sim.h"

/*
 * A bool is the integer 0 or 1. An integer may be given as a whole real, and a number as an integer. A choice and a
 * place are text, and text is UTF-8. Its key is given it as one plain line.
 */
typedef struct {
    const char *name;
    Value value;
} IntentArgument;

typedef enum {
    INTENT_ALLOWED,
    INTENT_NO_NPC,         /* it is gone, dead, or a player */
    INTENT_FORBIDDEN,      /* it is not among the archetype's */
    INTENT_BAD_ARGUMENT,   /* missing, repeated, unknown, of the wrong type or out of range */
    INTENT_UNKNOWN_ENTITY, /* the NPC does not know of them; see ai/beliefs.h */
} IntentVerdict;

/* NULL unless it is a living NPC whose archetype has intents or a persona. Any id is safe. */
const Character *intent_character(const Sim *sim, EntityId npc);

/* Changes nothing. Any values are safe, but no name may be NULL. */
IntentVerdict intent_judge(const Sim *sim, EntityId npc, const char *name, const IntentArgument *arguments,
                           uint32_t count, Problem *problem);

/* Judges it, and then gives it, or else changes nothing. While inputs are applied; the NPC thinks in that tick. */
bool intent_give(Sim *sim, EntityId npc, const char *name, const IntentArgument *arguments, uint32_t count,
                 Problem *problem);
