/*
 * What rules want done to the world. A rule may run in the middle of a blow's landing, so it only queues these, and the
 * simulation carries them out when it next safely can, in the same tick. So rules never run inside one another, and one
 * that fails has done nothing.
 */
#pragma once

#include "ai/blackboard.h"
#include "world/core/memory.h"

/* Beside each are the members of RuleEffect that it reads. */
typedef enum {
    EFFECT_DAMAGE,      /* `subject`, `actor`, `amount` */
    EFFECT_HEAL,        /* `subject`, `amount` */
    EFFECT_STUN,        /* `subject`, for `amount` seconds */
    EFFECT_KILL,        /* `subject`, `actor` */
    EFFECT_GIVE,        /* `subject`, `amount` of the item `number` */
    EFFECT_TAKE,        /* the same */
    EFFECT_SET_DOOR,    /* `number`, `state` */
    EFFECT_SET_LIGHT,   /* `number`, `state` */
    EFFECT_SPAWN,       /* the archetype `number`, `point` */
    EFFECT_SET_SPAWNED, /* `key` and `value`, of whom the last EFFECT_SPAWN made; its text is in `text` */
    EFFECT_REMOVE,      /* `subject` */
    EFFECT_SAY,         /* `actor`, the line `number` */
    EFFECT_NOISE,       /* `actor`, `point`, `amount` metres */
    EFFECT_RAISE,       /* the event `number`, to the Scope `state` of `subject` */
    EFFECT_EMIT,        /* `label`, `actor`, `subject`, `point`, `amount`, `text` */
} RuleEffectKind;

enum { MAX_EFFECTS = 16384, MAX_RULE_DEPTH = 8, MAX_LABEL_BYTES = 63 };

typedef struct {
    RuleEffectKind kind;
    uint32_t depth; /* 1 unless another effect set off the rule that queued it */
    EntityId actor, subject;
    Vec3 point;
    float amount;
    uint16_t number, state;
    const Key *key;
    Value value;
    char label[MAX_LABEL_BYTES + 1];
    TextBuffer text;
} RuleEffect;

/* Not state, as it is empty when a tick ends. */
typedef struct {
    ARRAY_OF(RuleEffect) queue;
    uint32_t depth;           /* of the one that is being carried out, or 0 */
    uint32_t happenings_seen; /* of this tick's, by the rules */
} RuleEffects;
