/* What a task asks of its squad, or of a pool of tokens. Those that have a ticket end with claim_give_back. */
#pragma once

#include "world/core/id.h"
#include "world/core/vec.h"

typedef enum {
    SQUAD_ASK_FOR_TOKEN,
    SQUAD_SET_FOCUS,
    SQUAD_FALL_IN,       /* again with the same ticket, it changes the shape */
    SQUAD_END_FORMATION, /* the leader's task has finished, and so does everyone's */
    SQUAD_BEGIN_SEARCH,  /* or join the one that is under way */
    SQUAD_SEARCH_ON,     /* the place that it was given has been checked */
} SquadRequestKind;

typedef struct {
    Vec3 centre;
    float radius_m, spacing_m;
    float memory_s;
    Tick news_at; /* when the searcher last perceived what it is looking for; 0 if never */
} SearchOrder;

typedef struct {
    SquadRequestKind kind;
    union {
        struct {
            uint32_t pool;
            EntityId target;
        } token;
        struct {
            EntityId target;
            Tick until;
        } focus;
        struct {
            uint32_t shape;
            float spacing_m;
        } formation;
        uint32_t status; /* a TaskStatus */
        SearchOrder search;
    };
} SquadRequest;
