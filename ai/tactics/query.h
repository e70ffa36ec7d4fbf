/* A position query as content defines it: where to look for a spot, and what makes one good. Shared and immutable. */
#pragma once

#include "ai/decide/curve.h"
#include "ai/target.h"

enum { MAX_CANDIDATES_OF_QUERY = 256, MAX_SPOT_TESTS = 12 };

typedef enum {
    SUBJECT_SELF,
    SUBJECT_TARGET, /* a point, a marker, or the nearest few of an archetype */
    SUBJECT_EXPRESSION,
    SUBJECT_THREATS,
    SUBJECT_RESERVED, /* the spots that others hold; only for a distance */
    SUBJECT_FACING,   /* only as what an angle is measured against */
} QuerySubjectKind;

/* Whom or where a part of a query is about. */
typedef struct {
    QuerySubjectKind kind;
    Target target;
    const Script *script;
} QuerySubject;

/* The cheapest first, which is the order in which they are tried. */
typedef enum {
    TEST_DISTANCE,
    TEST_ANGLE,
    TEST_INFLUENCE,
    TEST_EXPRESSION,
    TEST_SEES,
    TEST_HIDDEN_FROM,
    TEST_CAN_SHOOT,
    TEST_PATH_LENGTH,
    TEST_EXPOSURE,
    SPOT_TEST_KIND_COUNT,
} SpotTestKind;

typedef struct {
    Curve curve; /* first, so that the fields of a consideration describe it */
    float min, max;
    float weight; /* its share of the score; 0 if it only filters */
    SpotTestKind kind;
    QuerySubject subject; /* of an expression, only its script */
    QuerySubject versus;
    const char *layer_name;
    uint32_t layer;
    const char *name;
    Location at;
} SpotTest;

typedef enum { GENERATOR_GRID, GENERATOR_RING, GENERATOR_NAVMESH, GENERATOR_COVER, GENERATOR_MARKERS } Generator;
typedef enum { COVER_HEIGHT_ANY, COVER_HEIGHT_LOW, COVER_HEIGHT_HIGH } CoverHeight;

/* The markers that have a name, or whose names begin with it. */
typedef struct {
    const uint16_t *numbers;
    uint32_t count;
} MarkerSet;

typedef struct SpotQuery {
    const char *name;
    Generator generator;
    QuerySubject around;
    float radius_m, inner_radius_m;
    float step_m;
    uint32_t count;
    CoverHeight height;
    QuerySubject against;
    const MarkerSet *marker_sets;
    uint32_t marker_set_count;

    float spacing_m;
    bool crouches;
    bool is_to_stand; /* if not, a candidate need be neither free nor in reach */

    const SpotTest *tests; /* in the order in which they are tried; their weights add up to 1, or are all 0 */
    uint32_t test_count;
} SpotQuery;

/* Plain arithmetic, which is done for every candidate as it is made. Such tests come before all others. */
static inline bool spot_test_is_arithmetic(const SpotTest *test)
{
    return test->kind <= TEST_ANGLE && test->subject.kind != SUBJECT_RESERVED;
}

/* How many places a grid or a ring lays out. Above the limit, it may not be exact. */
uint32_t query_pattern_size(const SpotQuery *query);
