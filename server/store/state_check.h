/*
 * Whether values that were loaded from a file can be so.
 *
 * It covers all that sim_transplant reads, so a simulation that passes is safe to transplant, whoever made the file.
 * It does not cover the rest: tasks' memory, routes, queues and the like, whose values must agree across tables. So a
 * state is loaded exactly only from a file that is trusted.
 */
#pragma once

#include "server/sim/sim.h"

/* After state_load or state_salvage. The problem names the first column that is wrong. */
bool state_check(const Sim *sim, Problem *problem);
