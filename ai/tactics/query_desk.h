/*
 * Answers position queries as the tick ends, one at a time and within a budget. Private to ai/.
 *
 * Agents are served in turn, one query each, from where the last tick left off. So one that asks again and again
 * cannot hold up another for more than one round.
 */
#pragma once

#include "ai/ai.h"
#include "ai/tactics/spot_search.h"

/* It also frees the spots that their holders have walked away from. */
void query_desk_serve(Ai *ai, const World *world);

/* One agent's latest answer, for people to see. It is not state. */
typedef struct QueryTrace {
    EntityId id;
    const SpotQuery *query; /* NULL until it has had one */
    Tick tick;
    bool is_found;
    SpotSearch search;
} QueryTrace;

/* From now on this agent's are kept in ai->query_trace, in place of any other's. */
void query_desk_trace(Ai *ai, EntityId id);
