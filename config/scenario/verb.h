/*
 * The things that a scenario can make happen: the steps done to the world, and what a scripted player does.
 *
 * A verb is one row of a table in server/scenario, which is all that reading, checking, the docs and playing need.
 */
#pragma once

#include "world/core/field.h"

typedef enum {
    TAKES_NOTHING,
    TAKES_TIME,     /* Act.seconds */
    TAKES_EVENT,    /* Act.name and Act.number */
    TAKES_TARGET,   /* Act.group, or else Act.point */
    TAKES_NPCS,     /* Act.group */
    TAKES_CLAIM,    /* Act.claim */
    TAKES_KEYS,     /* Act.assignments */
    TAKES_DOOR,     /* Act.number */
    TAKES_OBSTACLE, /* Act.number */
    TAKES_LIGHT,    /* Act.number */
    TAKES_ITEM,     /* Act.number */
    TAKES_THING,    /* Act.name_kind and Act.number: a usable, a door or an item */
    TAKES_ANYONE,   /* Act.group */
    TAKES_AMOUNT,   /* Act.amount */
    TAKES_NAME,     /* Act.name */
    ARGUMENT_COUNT,
} Argument;

/* As the manual puts it. */
extern const char *const ARGUMENT_NAMES[ARGUMENT_COUNT];

/* What a player's verb has to do with being in the world. */
typedef enum { PRESENCE_NEEDED, PRESENCE_ANY, PRESENCE_BEGINS, PRESENCE_ENDS } Presence;

typedef enum { ACT_RUNNING, ACT_DONE, ACT_FAILED } ActStatus;

struct ActCall;

typedef struct {
    const char *name;
    Argument takes;
    const char *help;
    ActStatus (*perform)(const struct ActCall *call); /* before each tick, for as long as it is running */
    Fields options;
    size_t options_bytes;
    Presence presence;
    bool needs_who;     /* of a step */
    bool has_arguments; /* the key `arguments`, a mapping, is Act.arguments */
} Verb;

typedef struct {
    const Verb *items;
    uint32_t count;
} Verbs;

typedef struct {
    const Verbs *steps;
    const Verbs *players;
} Vocabulary;
