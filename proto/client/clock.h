/*
 * Which moment of the server's to show. Private to the client library.
 *
 * The quickest recent snapshot tells the server's time as it looks from here. What is shown is that, less a delay which
 * covers the gap between snapshots, how late the others have been, and the resending of what is lost. When the right
 * moment changes, the one shown runs a little fast or slow until it is there, so nothing jumps and time never goes
 * back. It slows more if it has got ahead of the snapshots, as it is then showing guesses.
 */
#pragma once

#include "proto/protocol.h"

enum { NPCD_CLOCK_SAMPLES = 64 };

/* Set the first three members; the rest start as zero. Times are in seconds. */
typedef struct {
    double tick_s, send_interval_s, max_delay_s;

    double offsets[NPCD_CLOCK_SAMPLES]; /* for each recent snapshot: its time, less ours when it came */
    uint64_t sample_count;
    double loss;          /* a running mean, from 0 to 1 */
    double newest_s;      /* the server's time in the newest snapshot */
    double best_offset;   /* the greatest of the offsets */
    double latest_offset; /* and of the last few */
    double wanted_offset, shown_offset;
    double jitter_s;
    double shown_s; /* the server's time that is shown now */
} NpcdClock;

/* `missed` is how many snapshots before this one never came. */
void npcd_clock_observe(NpcdClock *clock, double now_s, uint64_t tick, uint64_t missed);
void npcd_clock_advance(NpcdClock *clock, double now_s, double elapsed_s);
