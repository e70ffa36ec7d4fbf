/* What `npcd bots` prints on standard output. */
#pragma once

#include "server/host/swarm.h"

#include <jansson.h>

typedef struct {
    const char *key; /* in JSON */
    const char *title;
    const char *unit;
} MeasureName;

extern const MeasureName MEASURE_NAMES[MEASURE_COUNT];

json_t *bots_describe(const SwarmDef *def, const SwarmReport *report);
void bots_print(const SwarmDef *def, const SwarmReport *report);
