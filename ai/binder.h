/*
 * How a task turns the names in its ports into numbers. Places can come from the level's file, so this happens once
 * the level has loaded, and never in a tick.
 */
#pragma once

#include "world/places.h"

/* A kind of name is a PlaceKind or this. */
enum { NAME_OF_ARCHETYPE = PLACE_KIND_COUNT, NAME_KIND_COUNT };

typedef struct {
    uint32_t kind;
    uint16_t number;
} Named;

typedef struct Binder {
    const Places *places;

    /*
     * `kinds` has a bit set for each kind of name that would do. False, having told the user, if the name is of none
     * of them or of more than one.
     */
    bool (*find)(const struct Binder *binder, const char *name, uint32_t kinds, Named *found);

    /* Warns the user if nobody of any size could stand at a point. */
    void (*expect_ground)(const struct Binder *binder, Vec3 point);
} Binder;

/* PLACE_NONE, having told the user, if there is none. */
static inline uint16_t binder_find_place(const Binder *binder, PlaceKind kind, const char *name)
{
    Named found;
    return binder->find(binder, name, 1u << kind, &found) ? found.number : PLACE_NONE;
}
