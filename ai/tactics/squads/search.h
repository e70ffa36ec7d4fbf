/*
 * A squad's search of an area: a set of places, each of which is given to one searcher, once.
 *
 * A squad has one at a time. It outlasts the tasks that take part, so one who is interrupted and comes back does not
 * start again from the middle. News of the quarry begins another, less the places that have been checked since then.
 */
#pragma once

#include "ai/outbox.h"
#include "world/world.h"

enum { MAX_SEARCH_PLACES = 64 };

/* Of one squad. Like a Searcher, it has no padding, as it is hashed whole. */
typedef struct {
    Tick begun_at;
    Tick stale_at;   /* from then on it is forgotten, unless someone is still at it */
    uint64_t open;   /* a bit for each place that is still to be given out */
    uint64_t taken;  /* and for each that someone is on their way to, or checking */
    uint32_t number; /* counts the squad's searches, from 1 */
    float memory_s;
    Vec3 centre;
    float radius_m;
    Vec3 places[MAX_SEARCH_PLACES];
    Tick checked_at[MAX_SEARCH_PLACES]; /* 0 until it has been */
} SquadSearch;

/* Of one agent. */
typedef struct {
    uint32_t ticket; /* 0 unless it is searching */
    uint32_t search; /* the number of the one that its place is of; 0 if there was no place left for it */
    uint32_t place;
} Searcher;

struct Squads;

/* A SQUAD_BEGIN_SEARCH or a SQUAD_SEARCH_ON. */
void squad_search_apply(struct Squads *squads, const World *world, const Request *request);

/* The searcher's place, which has not been checked, can be given to another. */
void squad_search_give_back(SquadSearch *search, Searcher *searcher);
