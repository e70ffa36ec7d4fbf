/* A venue is a set of spots that are alike and can be reserved: the beds of a town, or the seats of a tavern. */
#pragma once

#include "world/core/vec.h"

typedef struct {
    const char *marker; /* NULL if it was written as a point */
    Vec3 position;
    float yaw; /* of a marker */
} Spot;

typedef struct {
    const char *name;
    const Spot *spots; /* none until the content is bound to its level */
    uint32_t spot_count;
    uint32_t capacity; /* of each spot */
    float radius_m;    /* over which those who share a spot spread out */
    bool is_owned;     /* an agent keeps the spot that it is first given, for as long as it lives */
    bool is_offsite;
} Venue;

typedef struct {
    const Venue *items;
    uint32_t count;
} Venues;
