/*
 * Decides how much a server that cannot keep up gives up, a step at a time, and takes each step back by itself.
 *
 * It judges a second of ticks at once, by the share of that time that they took. A step is taken back only after a
 * longer calm, which doubles whenever the load then returns, so that a server at the edge does not swing to and fro.
 */
#pragma once

#include "world/detail.h"

/* All zero is at LOAD_NORMAL. */
typedef struct {
    LoadStep step;
    uint64_t times_taken[LOAD_STEP_COUNT]; /* going up */

    uint32_t ticks;       /* of this second */
    double busy, periods; /* their shares, summed; and how long they lasted */
    uint32_t long_seconds, calm_seconds;
    uint32_t doublings;      /* of the calm that is needed */
    uint32_t easing_seconds; /* left in which a step up counts as the load's return */
} Overload;

/* After each tick, with its work as a share of its period. */
void overload_note_tick(Overload *overload, double share, uint32_t tick_rate);
