/* What content says about the layers of influence. Shared and immutable. */
#pragma once

#include "world/core/location.h"
#include "world/core/vec.h"

enum { MAX_LAYERS = 32 };

typedef enum { SPREAD_PATH, SPREAD_SIGHT } Spread;
typedef enum { DECAY_LINEAR, DECAY_QUADRATIC, DECAY_NONE } Decay;
typedef enum { COMBINE_SUM, COMBINE_STRONGEST } Combine;

/* A source that is not an entity. */
typedef struct {
    bool is_item; /* then each pile of it on the ground is one */
    uint16_t item;
    Vec3 position;
    float weight;
} LayerThing;

typedef struct {
    const char *name;
    Location at;

    /* A derived layer has only these. Its expression reads the values of earlier layers from Mind.guests. */
    const struct Script *expression;
    uint32_t inputs; /* a bit for each layer that it needs, directly or not */

    bool has_allies, has_enemies;
    bool has_named;            /* any other source; unlike the rest, this is known before names are bound */
    const bool *has_archetype; /* by archetype */
    const float *weights;      /* by archetype */
    const LayerThing *things;
    uint32_t thing_count;

    float strength;
    float range_m;
    Spread spread;
    Decay decay;
    Combine combine;
    float cone_degrees;
    float height_m; /* above the ground, of what a source must see */
    float fade_s;   /* 0 is never */
    float cell_m;
} Layer;

typedef struct {
    const Layer *items;
    uint32_t count;
} Layers;

typedef struct {
    Layers layers;
    float rate_hz;
    uint32_t budget; /* steps in each tick for cells, and as many again for detours */
} InfluenceDef;
