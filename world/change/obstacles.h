/*
 * Boxes and cylinders that come and go.
 *
 * One blocks sight, and is shown to clients, from the moment that it is there. The navmesh follows: all the changes
 * that are waiting form a batch, whose tiles are baked a few each tick and then put in together. So the navmesh is
 * always that of some whole set of obstacles, which is all that needs saving.
 */
#pragma once

#include "world/core/id.h"
#include "world/core/parallel.h"
#include "world/core/table.h"
#include "world/volume.h"

#define MAX_OBSTACLE_WIDTH_M 200.0f

typedef struct World World;

typedef enum {
    OBSTACLE_ADDED,
    OBSTACLE_BAD_SHAPE,     /* not finite, of no size, or wider than MAX_OBSTACLE_WIDTH_M */
    OBSTACLE_OUTSIDE_LEVEL, /* it touches no tile */
    OBSTACLE_NO_ROOM,       /* there are max_obstacles already */
    OBSTACLE_NO_TRIANGLES,  /* the level came as a navmesh alone, which cannot be baked again */
    OBSTACLE_RESULT_COUNT,
} ObstacleResult;

extern const char *const OBSTACLE_RESULT_NAMES[OBSTACLE_RESULT_COUNT];

/* The level's named obstacles come first, by number. A later row is free when all three flags are clear. */
typedef struct {
    Table table;
    uint32_t *generation;
    Volume *volume;
    uint8_t *is_present;
    uint8_t *is_in_batch; /* present when the batch began */
    uint8_t *is_in_mesh;
    Tick *goes_at; /* 0 if it stays */
} ObstacleTable;

typedef struct {
    ObstacleTable state;
    struct Rebuild *rebuild;                 /* NULL in a world that can have no obstacles */
    uint64_t results[OBSTACLE_RESULT_COUNT]; /* how often each came about */
} Obstacles;

/* Also bakes in the named obstacles that are there from the start. */
void obstacles_init(World *world);
void obstacles_release(Obstacles *obstacles);

/* After the world's max_obstacles has risen. The world's meshes may become copies of what they were. */
void obstacles_make_room(World *world);

/* `lasts_s` of 0 is for ever. `id` may be NULL. */
ObstacleResult obstacles_add(World *world, const Volume *volume, float lasts_s, EntityId *id);

/* Does nothing if it has gone already. */
void obstacles_remove(World *world, EntityId id);
void obstacles_set_named(World *world, uint16_t number, bool is_present);

void obstacles_step(World *world, Executor *executor);

/* Whether the navmesh has caught up with every change. */
bool obstacles_are_settled(const Obstacles *obstacles);
