/* Whether a run of `npcd bots` has passed. */
#pragma once

#include "server/host/swarm.h"
#include "world/core/field.h"

#include <jansson.h>

typedef struct {
    float percentile;
    float limits[MEASURE_COUNT]; /* at that percentile, with times in seconds; 0 is none */
    uint32_t max_failures;       /* bots that may be turned away or dropped */
} Thresholds;

extern const Fields THRESHOLD_FIELDS;

/* Those of the limits that were set. */
json_t *thresholds_describe(const Thresholds *thresholds, const SwarmReport *report);

/* Logs all that went wrong, and whether the bots may be to blame. `server` is its address as the user wrote it. */
bool bots_judge(const SwarmDef *def, const Thresholds *thresholds, const SwarmReport *report, const char *server);
