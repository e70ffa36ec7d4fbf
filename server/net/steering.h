/*
 * One player's steering, from its arrival to its tick. Private to net/.
 *
 * A client makes an input for each tick, and the server applies them in order, one in a tick, which is what lets the
 * client predict the result. When none has come the last is held, and stands in for the next. If that turns out to be
 * the same, it has been applied already, and nothing is amiss. If not it is applied late, so jitter builds up a few
 * that wait, and is then absorbed by them. Those that prove to be spare are skipped, so they cost no latency for long.
 */
#pragma once

#include "proto/codec.h"

/* An avatar whose player has gone quiet stops, rather than walking on until the connection times out. */
#define INPUT_LASTS_S 0.5f

enum { STEERING_ROOM = 32 };

/* All zero is empty. */
typedef struct {
    NpcdSteering items[STEERING_ROOM]; /* by sequence */
    uint64_t newest, applied;
    NpcdSteering held;
    uint32_t ticks_held;       /* since the last was applied, for want of another */
    uint32_t ticks_with_spare; /* in a row */
} SteeringQueue;

bool steering_is_well_formed(const Npcd__Input *input);

/* Its sequence must be above the newest. */
void steering_receive(SteeringQueue *queue, const Npcd__Input *input);

/* Once a tick. NULL if there is nothing new. */
const NpcdSteering *steering_take(SteeringQueue *queue, uint32_t tick_rate);
