/* Advice for a name that is not known: the one that was probably meant, or else those that there are. */
#pragma once

#include "world/core/base.h"

/* Start with {.unknown = name}, and offer every name that would have been right. */
typedef struct {
    const char *unknown;
    uint32_t best_distance;
    char best[80];
    char listed[400];
    char advice[440];
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *name);

/* "did you mean 'speed'?" or "use one of: radius, speed". It lives in *suggestion. */
const char *suggestion_advice(Suggestion *suggestion);
