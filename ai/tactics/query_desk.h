/*
 * Answers position queries as the tick ends, one at a time and within a budget. Private to ai/.
 *
 * Agents are served in turn, one query each, from where the last tick left off. So one that asks again and again
 * cannot hold up another for more than one round.
 */
#pragma once

#include "ai/ai.h"

/* It also frees the spots that their holders have walked away from. */
void query_desk_serve(Ai *ai, const World *world);
