/* Tells the operator of run-time errors in brains. A whole crowd may meet one on every turn, so repeats are held back.
 */
#pragma once

#include "server/sim/sim.h"

enum { FAULT_PLACES = 16, FAULT_PLACE_BYTES = 256, FAULT_QUIET_S = 60 };

typedef struct {
    char where[FAULT_PLACE_BYTES];
    Tick quiet_until;
} QuietPlace;

/* All zero is empty. It keeps nothing of the content, which a reload may replace. */
typedef struct {
    QuietPlace faults[FAULT_PLACES];
    QuietPlace prints[FAULT_PLACES]; /* of scripts */
} FaultLog;

/* After each tick. It logs at most FAULT_PLACES errors in FAULT_QUIET_S, and one for each place in a file. */
void fault_log_update(FaultLog *log, Sim *sim);
