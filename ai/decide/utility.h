/*
 * Utility: every option is scored, and the best is run.
 *
 * It gives its option's success. An option that fails is passed over for a while and the next best is tried, so it
 * fails only when none has a score. It remembers its choice from one run to the next, so that neither a short task nor
 * a root that starts again lets it flit.
 */
#pragma once

#include "ai/decide/curve.h"
#include "ai/task.h"

enum { MAX_TOP_OPTIONS = 8 };

typedef struct {
    const Script *input;
    Curve curve;
} Consideration;

typedef struct {
    float weight;
    float min_time_s;
    const Consideration *considerations;
    uint32_t consideration_count;

    /* If it is scored for each of several entities: the key that holds each in turn, and then the chosen one. */
    const Key *each;
    bool is_for_contacts; /* or else for those of an archetype, within a range */
    uint16_t archetype;
    float range_m;
} UtilityOption;

/* The ports of a UTILITY_TASK, and of a UtilityFallback. */
typedef struct {
    float commitment; /* the share of its score that the current option gains */
    float min_time_s;
    float retry_s;
    uint32_t top; /* it draws among this many of the best */

    /* One of these, with an item or a statement for each child. */
    const UtilityOption *options;
    const Script *scores;
} UtilityDef;

extern const TaskType UTILITY_TASK;

/* A UtilityFallback's ports are these and its scores. */
extern const Fields UTILITY_TUNING;

/* What an option scores now, for whoever is in its `each` key, and without commitment. An error scores 0. */
double utility_score(const UtilityOption *option, Mind *mind);
