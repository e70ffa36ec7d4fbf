/* What a verb's function is given. Private to server/scenario/. */
#pragma once

#include "server/scenario/run.h"
#include "server/scenario/verbs.h"
#include "world/nav/search.h"

/* A scripted player, and how far through its script it is. */
typedef struct {
    uint32_t number;
    uint32_t line;
    Tick began; /* when that line did */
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
