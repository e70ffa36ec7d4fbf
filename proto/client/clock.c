#include "proto/client/clock.h"

#define MOST_SLEW 0.05            /* of real time */
#define MOST_BRAKING 0.5          /* the same, while it is ahead of every snapshot that comes */
#define BRAKING_S 0.2             /* in which it means to lose that lead */
#define JUMP_BEYOND_S 0.5         /* further off than this, slewing would take too long */
#define MOST_EXTRAPOLATION_S 0.25 /* past the next snapshot's time; then the picture freezes */
#define LOSS_WEIGHT 0.02
#define LOSS_FOR_FULL_DELAY 0.02

enum { SAMPLES_TO_SETTLE = 8, MOST_MISSED = 32, OUTLIERS = 3, LATEST_SAMPLES = 8 };

/* The lateness of all but the latest few, so that one stall does not hold the delay up. */
static void measure_offsets(NpcdClock *clock)
{
    size_t count = clock->sample_count < NPCD_CLOCK_SAMPLES ? (size_t)clock->sample_count : NPCD_CLOCK_SAMPLES;
    double best = clock->offsets[0];
    double worst[OUTLIERS + 1];
    for (size_t rank = 0; rank <= OUTLIERS; rank++)
        worst[rank] = (double)INFINITY;
    for (size_t i = 0; i < count; i++) {
        double offset = clock->offsets[i];
        best = offset > best ? offset : best;
        if (offset >= worst[OUTLIERS])
            continue;
        size_t rank = OUTLIERS;
        for (; rank > 0 && offset < worst[rank - 1]; rank--)
            worst[rank] = worst[rank - 1];
        worst[rank] = offset;
    }
    clock->best_offset = best;
    clock->jitter_s = best - worst[count * OUTLIERS / NPCD_CLOCK_SAMPLES];
}

/* When the server loses time or the route lengthens, the best of all the samples is out of date. */
static double best_of_latest(const NpcdClock *clock)
{
    double best = -HUGE_VAL;
    for (uint64_t age = 1; age <= LATEST_SAMPLES && age <= clock->sample_count; age++)
        best = fmax(best, clock->offsets[(clock->sample_count - age) % NPCD_CLOCK_SAMPLES]);
    return best;
}

void npcd_clock_observe(NpcdClock *clock, double now_s, uint64_t tick, uint64_t missed)
{
    for (uint64_t i = 0; i < missed && i < MOST_MISSED; i++)
        clock->loss += LOSS_WEIGHT * (1.0 - clock->loss);
    clock->loss -= LOSS_WEIGHT * clock->loss;

    clock->newest_s = (double)tick * clock->tick_s;
    double offset = clock->newest_s - now_s;
    clock->offsets[clock->sample_count++ % NPCD_CLOCK_SAMPLES] = offset;
    measure_offsets(clock);

    double for_loss_s = clock->max_delay_s * fmin(clock->loss / LOSS_FOR_FULL_DELAY, 1.0);
    double delay_s = fmin(clock->send_interval_s + clock->jitter_s + for_loss_s, clock->max_delay_s);
    clock->latest_offset = best_of_latest(clock);
    clock->wanted_offset =
        fmin(clock->best_offset - delay_s, clock->latest_offset - fmin(clock->send_interval_s, delay_s));
    if (clock->sample_count <= SAMPLES_TO_SETTLE || fabs(clock->wanted_offset - clock->shown_offset) > JUMP_BEYOND_S)
        clock->shown_offset = clock->wanted_offset;

    /* Snapshots that queued up, or a server that has fallen behind the clock, must not leave the picture stale. */
    clock->shown_offset = fmax(clock->shown_offset, offset - clock->max_delay_s);
    npcd_clock_advance(clock, now_s, 0.0);
}

void npcd_clock_advance(NpcdClock *clock, double now_s, double elapsed_s)
{
    if (clock->sample_count == 0)
        return;
    double lead_s = fmax(clock->shown_offset - clock->latest_offset, 0.0);
    double braking = fmin(MOST_SLEW + lead_s / BRAKING_S, MOST_BRAKING);
    clock->shown_offset +=
        fmax(-braking * elapsed_s, fmin(clock->wanted_offset - clock->shown_offset, MOST_SLEW * elapsed_s));
    double latest_s = clock->newest_s + clock->send_interval_s + MOST_EXTRAPOLATION_S;
    clock->shown_s = fmin(fmax(clock->shown_s, now_s + clock->shown_offset), latest_s);
}
