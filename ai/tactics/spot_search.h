/*
 * One query being answered. It can stop after any test and go on in a later tick.
 *
 * A candidate's loss is what its tests have taken from a perfect score, so it can only grow. The candidate with the
 * least is always the one to be tested next, and the first that has passed all its tests has won. That is the answer
 * that running every test on every candidate would give, but rays and routes are spent only on those that might win.
 *
 * Subjects stay where they were believed to be as the search began. No polygon is kept, as tiles may be baked again.
 */
#pragma once

#include "ai/tactics/spots.h"
#include "ai/tactics/subjects.h"

/* What counts against the budget. A ray, a step of a path or influence search, and a test of one candidate are 1 each.
 */
enum { WORK_TO_BEGIN = 20, WORK_TO_LOCATE = 2, WORK_TO_BEGIN_A_ROUTE = 8 };

typedef enum { CANDIDATE_OPEN, CANDIDATE_RESERVED, CANDIDATE_UNREACHABLE, CANDIDATE_FAILED } CandidateFate;

typedef struct {
    CoverPoint point;
    float loss;
    uint8_t fate;
    uint8_t tests_passed; /* so if it has failed, this is the test that it failed */
    uint16_t is_vetted;   /* it is not reserved, and is on the agent's island */
} Candidate;

/* Plain state, with no padding. */
typedef struct {
    uint64_t open[MAX_CANDIDATES_OF_QUERY]; /* a heap */
    Candidate candidates[MAX_CANDIDATES_OF_QUERY];
    Sightings subjects[MAX_SPOT_TESTS];
    uint32_t open_count, candidate_count;
    Vec3 start;
    uint32_t has_centre;
    uint32_t has_teleporters; /* so a route may be shorter than the straight line */
    uint32_t winner;
} SpotSearch;

/* All zero is idle. */
typedef struct QueryDesk {
    SpotSearch search;
    uint32_t slot;   /* whose search is half done, or who is first in the next tick */
    uint32_t ticket; /* of that search, or 0 */
    uint64_t debt;   /* the work that earlier ticks did beyond their budget */
} QueryDesk;

/* What a search works with in one tick. */
typedef struct {
    const SpotQuery *query;
    SpotSearch *search;
    Mind *mind;
    const Spots *spots;
    uint64_t work;  /* done so far */
    float arrive_m; /* how near to its spot the agent must be able to come */
} Inquiry;

typedef enum { QUERY_RUNNING, QUERY_FOUND, QUERY_NOT_FOUND, QUERY_FAULT } QueryStatus;

QueryStatus spot_search_begin(Inquiry *inquiry);

/* Goes on until the work has reached the limit. It passes that by at most one test. */
QueryStatus spot_search_continue(Inquiry *inquiry, uint64_t work_limit);

/* Why the winner won, or why there was none. */
void spot_search_explain(const SpotSearch *search, const SpotQuery *query, QueryStatus status, char *text,
                         size_t capacity);

/* Its parts. This fills in the candidates' points; where there are too many, with those nearest to the centre. */
void spot_generate(Inquiry *inquiry, Vec3 centre, const Sightings *against);

/* What a test measures at a point. NAN if there is nothing to measure, as with no route. False after a fault. */
bool spot_measure(Inquiry *inquiry, uint32_t test, const CoverPoint *point, float *value);

/* Whether the agent could walk there, through the doors that it can pass, and would find room to stand. */
bool spot_is_reachable(Inquiry *inquiry, Vec3 position);

/*
 * Where the agent could stand to hit someone with the weapon in its hand: at the spot, or else where it peeks from.
 * False if there is no such place. It adds its rays to *work.
 */
bool spot_find_firing_place(const Mind *mind, const CoverPoint *spot, const Sighting *target, Vec3 *place,
                            uint64_t *work);
