/*
 * How long a chooser leaves out something that has failed.
 *
 * Trying it again halts whatever was being done instead. With a fixed wait, a choice that always fails would keep a
 * slower one from ever finishing, so the wait doubles with each failure that soon follows another.
 */
#pragma once

#include "ai/decide/timer.h"

enum { MAX_DOUBLINGS = 4 };

/* All zero has run out. */
typedef struct {
    Timer timer;
    uint64_t doublings; /* of the next wait */
} Backoff;

/* A wait of 0 lasts until the agent's next regular turn, as at full detail. */
static inline void backoff_begin(Backoff *backoff, Mind *mind, float wait_s)
{
    if (mind->now > backoff->timer.deadline + world_ticks_in(mind->world, (double)wait_s * (1 << MAX_DOUBLINGS)))
        backoff->doublings = 0;
    Tick until = mind_deadline(mind, (double)wait_s * (1 << backoff->doublings));
    backoff->timer.deadline = until > mind->now ? until : mind_full_detail_turn(mind);
    backoff->doublings += backoff->doublings < MAX_DOUBLINGS;
    mind_wake_at(mind, backoff->timer.deadline);
}

/* The wait that is under way goes on, but the next is of the plain length. */
static inline void backoff_forgive(Backoff *backoff)
{
    backoff->doublings = 0;
}
