/* Starting from the newest checkpoint that can be used. */
#pragma once

#include "server/host/state_dir.h"
#include "server/sim/edition.h"
#include "server/sim/sim.h"

/* All zero if there was no checkpoint. */
typedef struct {
    Sim *sim;
    Bytes roll; /* for net_load_roll; the caller's to free() */
} Resumed;

/*
 * The edition must pass sim_check. It logs what it passes over, and what came of the one that it used. False, with
 * every file left as it was, if all are damaged, or the newest that is not known to be damaged cannot be used.
 */
bool resume_from(const StateDir *dir, const Edition *edition, Executor *executor, Resumed *resumed, Problem *problem);
