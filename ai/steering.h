/*
 * Steering behaviours, after Reynolds' "Steering Behaviors for Autonomous Characters".
 *
 * Each gives an urge: a direction, with a strength from 0 to 1 of its gait's speed. Blending makes one velocity of
 * them. No route is searched for, and the world's avoidance keeps the agent off walls and other bodies.
 */
#pragma once

#include "ai/target.h"

typedef enum {
    STEER_SEEK,
    STEER_FLEE,
    STEER_ARRIVE,
    STEER_PURSUE,
    STEER_SEPARATION, /* from here on they concern neighbours of the agent's own archetype, and have only a range */
    STEER_ALIGNMENT,
    STEER_COHESION,
    STEER_KIND_COUNT,
} SteerKind;

typedef enum {
    BLEND_WEIGHT,   /* the weighted urges are added up */
    BLEND_PRIORITY, /* they are added in order until their strengths come to 1, and the rest are dropped */
} Blend;

typedef struct {
    SteerKind kind;
    Target target;
    float weight;
    Gait gait;
    float within_m; /* where STEER_ARRIVE comes to rest */
} Behaviour;

typedef struct Steering {
    Blend blend;
    const Behaviour *behaviours;
    uint32_t count;
} Steering;

/* No faster than the fastest gait among the behaviours that have an urge. */
Vec2 steering_velocity(const Steering *steering, const Mind *mind);
