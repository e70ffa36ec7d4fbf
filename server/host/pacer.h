/*
 * When each tick is due, and how the last ones went. Time is an argument, in nanoseconds on a monotonic clock.
 *
 * Deadlines are counted from a fixed origin, so neither rounding nor lateness adds up to drift. After a stall, ticks
 * run back to back until they have caught up; but only so many, and the rest of the lost time is written off.
 */
#pragma once

#include "world/core/base.h"

enum { PACER_MAX_CATCH_UP_TICKS = 5, PACER_WINDOW_TICKS = 300, PACER_BUCKETS = 16 };

/* Rising. The last is UINT64_MAX. */
extern const uint64_t PACER_BUCKET_LIMITS_NS[PACER_BUCKETS];

/* Of the work in every tick so far. */
typedef struct {
    uint64_t counts[PACER_BUCKETS]; /* a tick is in the first whose limit it is not over */
    uint64_t total_ns;
} TickTimes;

typedef struct {
    uint32_t tick_rate;
    uint64_t ticks_per_1000_s;
    uint64_t origin_ns;
    uint64_t next; /* periods from the origin to the next tick */

    uint64_t ticks;
    uint64_t late_ticks;    /* finished after the next was due */
    uint64_t skipped_ticks; /* written off */
    float recent_ms[PACER_WINDOW_TICKS];
    TickTimes times;
} Pacer;

/* The first tick is due at once. */
void pacer_init(Pacer *pacer, uint32_t tick_rate, uint64_t now_ns);

/* Ticks come this many times as often as the rate says, from one that is due at once. */
void pacer_set_speed(Pacer *pacer, float speed, uint64_t now_ns);

/* In place of a tick, while the world is paused. It counts as nothing. */
void pacer_pass(Pacer *pacer, uint64_t now_ns);

uint64_t pacer_deadline_ns(const Pacer *pacer);

/* Call after each tick, with the work that it took. */
void pacer_finish_tick(Pacer *pacer, uint64_t now_ns, uint64_t work_ns);

/* Of the work in the last PACER_WINDOW_TICKS ticks, by nearest rank; 0 if there were none. */
float pacer_percentile_ms(const Pacer *pacer, uint32_t percent);
