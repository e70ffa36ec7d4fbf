/*
 * How many bytes one client may be sent: a budget that backs off when its link is congested. Private to net/.
 *
 * Twice a second it judges the snapshots that were acknowledged. A link is congested if even the quickest round trip
 * was well over the best of late, which means a queue; or if a third were lost, which chance seldom does. Then the
 * budget falls below what was arriving, and otherwise it grows back. Loss alone is no sign, as wireless links lose
 * packets at any rate.
 *
 * Each kind of traffic has a share of the budget, so that a flood of one cannot shut out another. Above all, snapshots
 * must go on: only their acknowledgements make the budget grow again. What one kind leaves goes to the others.
 */
#pragma once

#include "world/core/base.h"

enum { PACE_HISTORY = 256, LEAST_KBIT = 24 };

/* Changes are all that is reliable but events. */
typedef enum { TRAFFIC_SNAPSHOTS, TRAFFIC_EVENTS, TRAFFIC_CHANGES, TRAFFIC_KINDS } Traffic;

typedef struct {
    uint32_t tick_rate;
    float bytes_s;                     /* the budget */
    float credit_bytes[TRAFFIC_KINDS]; /* below 0 after a packet that overran */

    /* By sequence. */
    Tick sent_at[PACE_HISTORY];
    float bytes_with[PACE_HISTORY]; /* its own, and those of the reliable packets up to the next */
    uint64_t newest_sent, newest_ack;

    /* Since it last judged. */
    uint32_t ticks;
    float arrived_bytes;
    float least_trip_ticks;

    float arrived, lost; /* halved at each judgement */
    float trip_ticks;    /* the least, in the last period that had any */
    float best_trips[2]; /* of this span and the one before */
    float careful_below; /* the budget grows slowly until it is well past where it last backed off */
    uint32_t judgements;
} Pace;

void pace_init(Pace *pace, uint32_t tick_rate, float most_kbit);

/* Gives each kind the credit that it starts with. */
void pace_grant(Pace *pace, float burst_bytes);

/* Once a tick. `burst_bytes` is the most credit that snapshots may save up. */
void pace_tick(Pace *pace, float most_kbit, float burst_bytes);

/* What a kind earns in a second. Those that are reliable may save up as much. */
float pace_share_bytes(const Pace *pace, Traffic traffic);

void pace_charge(Pace *pace, Traffic traffic, size_t bytes);
void pace_note_sent(Pace *pace, uint64_t sequence, Tick now);

/* Of the snapshots that an acknowledgement is the first to tell of. */
typedef struct {
    uint32_t arrived, lost;
} Fates;

Fates pace_note_ack(Pace *pace, uint64_t sequence, uint32_t earlier_bits, Tick now);

/* From 0 to 1, lately. */
float pace_loss(const Pace *pace);
