/* What content says about an archetype's senses. Shared and immutable. */
#pragma once

#include "ai/blackboard.h"

#define METER_FULL 100.0f

enum { MAX_METERS = 4, MAX_LEVELS = 16 /* among all of an archetype's meters */ };

typedef struct {
    float range_m, lose_range_m; /* to notice someone, and to keep them in sight */
    float clear_range_m;         /* up to here, distance takes nothing away */
    float far_strength;          /* at range_m */
    float cone_degrees;
    float clear_cone_degrees; /* the middle of the cone, in which the angle takes nothing away */
    float edge_strength;
    float near_m;          /* all round, whatever the cone and the light */
    float crouch_strength; /* of someone who is crouching */
    float night_vision;    /* the least brightness that it sees anything in */
} SightDef;

typedef struct {
    float acuity;        /* multiplies a noise's radius */
    float through_walls; /* multiplies it again */
} HearingDef;

/* What can put an agent on its guard without its seeing anyone. */
typedef enum { CUE_NOISE, CUE_BODY, CUE_CALL, CUE_DAMAGE, CUE_KIND_COUNT } CueKind;

typedef struct {
    const Key *key;
    float fill_per_s, drain_per_s;
    float at_least[CUE_KIND_COUNT]; /* what each cue raises it to */

    /* It rises only while these hold. Each is a bit set, and concerns only meters that come before it. */
    uint8_t after_meters; /* being full */
    uint16_t after_levels;
} MeterDef;

/* A name for a part of a meter's range. It is reached at `at`, and held until the meter is at or below `until`. */
typedef struct {
    const Key *key;
    uint32_t meter;
    float at, until;
} LevelOfMeter;

typedef struct SensesDef {
    SightDef sight;
    HearingDef hearing;
    float rate_hz;
    float reaction_s;
    float memory_s;
    float threat_decay_per_s;
    float switch_margin;
    float leash_m;                  /* 0 is none */
    const struct Script *off_guard; /* a query; may be NULL */

    MeterDef meters[MAX_METERS];
    LevelOfMeter levels[MAX_LEVELS];
    uint32_t meter_count, level_count;
} SensesDef;

/* The keys through which senses tell a brain what they have found, besides those of meters and levels. */
typedef enum {
    SENSED_TARGET,
    SENSED_SEES_TARGET,
    SENSED_LAST_KNOWN,
    SENSED_STIMULUS,
    SENSED_LEASHED,
    SENSED_KEY_COUNT,
} SensedKey;

/* The event for each cue, as content names it. A call may carry another. */
extern const char *const CUE_EVENT_NAMES[CUE_KIND_COUNT];

/* What all archetypes' senses have in common. */
typedef struct {
    const Key *keys[SENSED_KEY_COUNT]; /* NULL if no archetype has senses */
    uint16_t events[CUE_KIND_COUNT];   /* an EventId; or MAX_EVENTS or more, if no brain names it */
    uint32_t ray_budget;
} SensingDef;
