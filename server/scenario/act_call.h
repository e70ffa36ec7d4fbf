/* What a verb's function is given. Private to server/scenario/. */
#pragma once

#include "server/scenario/run.h"
#include "server/scenario/verbs.h"
#include "world/nav/search.h"

/* A scripted player, and how far through its script it is. */
typedef struct {
    uint32_t number;
    uint32_t line;
    Tick began;           /* when that line did */
    uint32_t deeds_begun; /* by that line */
    Search *search;

    /* For telling when it is stuck. */
    Vec3 stood_at;
    Tick stood_since;
} Performer;

typedef struct ActCall {
    Run *run;
    const Act *act;
    uint32_t group;       /* whom a step is for, or NO_GROUP */
    Performer *performer; /* NULL for a step */
} ActCall;

/* Puts a scripted player in the world, at its own place. */
void player_join(Run *run, uint32_t number);

/* Where the act's target is, and who if it is not a point. Of a group, the nearest in the world; false if none is. */
bool player_find_target(const ActCall *call, bool must_be_alive, Vec3 *point, EntityId *id);

/* It stands still, and stays crouched if it was. */
void player_turn_to(const ActCall *call, Vec3 point);

/* Fails the run, and gives ACT_FAILED. */
ActStatus player_give_up(const ActCall *call, const char *reason);
