/*
 * What an archetype lets a mind outside the simulation ask of it: the intents that a language model or a learned policy
 * may give, and the persona that a language model plays. server/sim/intents.h is the gate.
 */
#pragma once

#include "ai/blackboard.h"

enum { MAX_INTENTS = 32, MAX_INTENT_ARGUMENTS = 8, MAX_ARGUMENT_CHOICES = 64 };

typedef enum {
    INTENT_BOOL,
    INTENT_INTEGER,
    INTENT_NUMBER,
    INTENT_TEXT,
    INTENT_CHOICE, /* one of `choices`, which the key holds as text */
    INTENT_ENTITY,
    INTENT_POSITION,
    INTENT_PLACE, /* one of `choices`, whose position the key holds */
} IntentType;

/* As users write them, ending with NULL. */
extern const char *const INTENT_TYPE_NAMES[];

typedef struct {
    const char *name;
    const char *description; /* may be NULL */
    IntentType type;
    float min, max;
    float within_m; /* of the NPC, for a position */
    const char *const *choices;
    uint32_t choice_count;
    Vec3 *places; /* beside `choices`, for a place */
    const Key *key;
} IntentParameter;

typedef struct {
    const char *name;
    const char *description; /* may be NULL */
    IntentParameter *parameters;
    uint32_t parameter_count;
    uint16_t event; /* MAX_EVENTS or more, here and below, if no brain names it */
} IntentDef;

typedef struct {
    const char *prompt;
    float range_m;
    uint32_t max_line_length; /* in characters */
    const char *const *fallback_lines;
    uint32_t fallback_line_count; /* at least 1 */
    const char *fallback_intent;  /* one with no parameters, or NULL */
    const char *const *refused_words;
    uint32_t refused_word_count;
    const Key *const *known_keys; /* whose values the model is told */
    uint32_t known_key_count;

    const Key *speaker_key;
    uint16_t spoken_to_event;
} Persona;

typedef struct Character {
    IntentDef *intents;
    uint32_t intent_count;
    const Key *intent_key; /* NULL if it has no intents */
    uint16_t intent_event;
    const Persona *persona; /* may be NULL */
} Character;

/* NULL if it has none of that name, or is NULL. */
const IntentDef *character_find_intent(const Character *character, const char *name);

/* What the key of such a parameter holds while it is not in use. */
Value intent_type_blank(IntentType type);
