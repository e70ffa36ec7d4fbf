/* Tells the operator how a reload went. */
#pragma once

#include "server/host/http.h"
#include "server/host/reloader.h"
#include "server/sim/sim.h"

typedef struct {
    const PreparedReload *prepared;
    Tick tick; /* how many were complete */

    /* If it was applied. */
    SwapCounts npcs;
    uint64_t swap_ns;
} ReloadOutcome;

void reload_log(const ReloadOutcome *outcome);

/* The answer to POST /v1/reload. */
HttpResponse reload_describe(const ReloadOutcome *outcome);
