/*
 * How a task turns the names in its ports into numbers. Places can come from the level's file, so this happens once
 * the level has loaded. Only a name that comes from the blackboard is looked up in a tick.
 */
#pragma once

#include "ai/program.h"
#include "world/combat/rules.h"
#include "world/places.h"

/* A kind of name is a PlaceKind or one of these. */
enum {
    NAME_OF_ARCHETYPE = PLACE_KIND_COUNT,
    NAME_OF_ITEM,
    NAME_OF_WEAPON, /* numbered among the weapons alone */
    NAME_OF_USABLE,
    NAME_OF_ACTION,
    NAME_OF_LINE,
    NAME_OF_ROLE,
    NAME_OF_TOKEN,
    NAME_OF_VENUE,
    NAME_OF_LAYER,
    NAME_KIND_COUNT,
};

typedef struct {
    uint32_t kind;
    uint16_t number;
} Named;

typedef struct Binder {
    const Places *places;
    NameList archetypes;

    /*
     * `kinds` has a bit set for each kind of name that would do. False, having told the user, if the name is of none
     * of them or of more than one.
     */
    bool (*find)(const struct Binder *binder, const char *name, uint32_t kinds, Named *found);

    /* Warns the user if nobody of any size could stand at a point. */
    void (*expect_ground)(const struct Binder *binder, Vec3 point);

    const CombatRules *combat;
    Venues venues;
    Layers layers;

    /* Warns the user if nobody could get a hand to a point. NULL while the world runs. */
    void (*expect_in_reach)(const struct Binder *binder, Vec3 point);
    const SquadRules *squad_rules;
} Binder;

/* NULL past the last one. */
const char *binder_name_at(const Binder *binder, uint32_t kind, uint32_t number);

/* How many things of those kinds have the name. *found is the first. It tells the user nothing. */
uint32_t binder_look_up(const Binder *binder, const char *name, uint32_t kinds, Named *found);

/* PLACE_NONE, having told the user, if there is none. Also for a NULL name, which is that of a live port. */
static inline uint16_t binder_find_place(const Binder *binder, PlaceKind kind, const char *name)
{
    Named found;
    return name && binder->find(binder, name, 1u << kind, &found) ? found.number : PLACE_NONE;
}
