/*
 * Formations: who has which place round a squad's leader, and where that place is now.
 *
 * The squad hands out the places and keeps the leader's trail, serially. Each follower works out where its own place is
 * as it thinks, and notes how far off it is, for the leader to read on the next tick.
 */
#pragma once

#include "ai/outbox.h"
#include "ai/tactics/squads/trail.h"

typedef enum { SHAPE_LINE, SHAPE_WEDGE, SHAPE_COLUMN, SHAPE_CIRCLE } Shape;

/* A follower who is no further than this from its place is in it. */
#define IN_PLACE_M 0.6f

/* Of one squad. Like a Follower, it has no padding, as it is hashed whole. */
typedef struct {
    uint32_t shape;
    float spacing_m;
    uint32_t is_active; /* some member is in it */
    uint32_t is_stale;  /* the places must be handed out again */
    uint32_t follower_count;
    EntityId trail_of;
    float worst_lag_m, worst_error_m; /* among the followers */
    Trail trail;
} Formation;

/* Of one agent. */
typedef struct {
    uint32_t ticket; /* 0 unless it is in the formation */
    uint32_t rank;   /* its place, from 1; 0 for the leader, and until it is given one */
    uint32_t status; /* TASK_RUNNING, or how the leader's task ended */
    float lag_m;     /* how far it has to catch up, which is 0 for one who is ahead of its place */
    float error_m;   /* how far it is from its place */
} Follower;

typedef struct {
    Vec3 position;
    Vec3 anchor; /* the point of the trail that it is abreast of */
    Vec2 heading;
    Vec2 facing; /* when at rest */
} FormationPlace;

/* For a rank from 1, in a formation that has a trail. It may be off the navmesh where the trail has not been. */
FormationPlace formation_place(const Formation *formation, const World *world, uint32_t rank);

struct Ai;

/* A SQUAD_FALL_IN or a SQUAD_END_FORMATION. */
void formation_apply(struct Ai *ai, const World *world, const Request *request);

/* Once a tick, for a squad whose formation is active. */
void formation_step(struct Ai *ai, const World *world, uint32_t squad);
