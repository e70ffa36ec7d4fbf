/* What is done to an entity from outside, and that it could not ask for itself. Between ticks; the entity exists. */
#pragma once

#include "world/world.h"

/* Slower than this, a move would be taken to be stuck. */
#define LEAST_SPEED_FACTOR 0.05f
#define MOST_SPEED_FACTOR 10.0f

/* An empty name gives it back its archetype's. False if the world has no such faction. */
bool outside_set_faction(World *world, uint32_t slot, const char *name);

/* Of its archetype's speeds. A move that is under way goes on at the new speed. */
void outside_set_speed(World *world, uint32_t slot, float factor);

/* To the nearest ground, unless it stands free. A move that is under way goes on from there. */
void outside_teleport(World *world, uint32_t slot, Vec3 point, float yaw);

typedef struct {
    Vec3 position; /* it may be off the navmesh */
    Vec2 velocity;
    float yaw;
    Gait gait;
} MirroredPose;

/* Makes a player mirrored, if it was not, and puts it exactly so. The crowd goes round it, and never moves it. */
void outside_mirror(World *world, uint32_t slot, const MirroredPose *pose);
