/* Where an agent believes the subjects of a query to be. */
#pragma once

#include "ai/tactics/query.h"

enum { MAX_SIGHTINGS = 4 };

typedef struct {
    Vec3 feet;
    float eye_height_m; /* when they stand; for a mere place, the agent's own */
} Sighting;

/* The nearest to the agent first. It is plain state, with no padding. */
typedef struct {
    Sighting items[MAX_SIGHTINGS];
    uint32_t count;
    Vec2 direction; /* for an angle: from the first of them, towards what it is measured against; or zero */
} Sightings;

static inline Vec3 sighting_eyes(const Sighting *sighting)
{
    return vec3_add(sighting->feet, (Vec3){0.0f, sighting->eye_height_m, 0.0f});
}

Sighting sighting_of(const Mind *mind, const Belief *belief);

/* All zero, until the first part of a query that is about threats has found them for the rest. */
typedef struct {
    bool is_found;
    Sightings sightings;
    EntityId nearest;
} Threats;

/*
 * `versus` is NULL but for an angle. False after a fault. The threats are the contacts of an agent with senses, and for
 * one with none, the nearest of its faction's enemies.
 */
bool sightings_find(const QuerySubject *subject, const QuerySubject *versus, Mind *mind, Threats *threats,
                    Sightings *out);
