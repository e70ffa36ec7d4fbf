/*
 * Where to draw one entity. Private to the client library.
 *
 * A track keeps the last few motion keys, since the moment shown is a little before the newest. Each key puts right the
 * few centimetres by which the last had drifted, and that is spread over the time before it. A key that comes too late
 * for that leaves an offset, which fades. So the drawn path is unbroken, but for a teleport.
 */
#pragma once

#include "proto/protocol.h"

enum { NPCD_TRACK_KEYS = 6 };

/* A time of the server's. */
typedef struct {
    uint32_t tick; /* its low 32 bits */
    float fraction;
    float tick_s;
} NpcdMoment;

/* An angle on its way to another. */
typedef struct {
    float from, to;
    NpcdMoment began;
} NpcdTurn;

typedef struct {
    NpcdMotion keys[NPCD_TRACK_KEYS]; /* newest first */
    uint32_t key_count;
    float offset[3];
    NpcdMoment offset_at;
    NpcdTurn yaw, head;
} NpcdTrack;

/* From a tick to a moment; below 0 if the tick is the later. */
static inline float npcd_seconds_after(const NpcdMoment *moment, uint32_t tick)
{
    return ((float)(int32_t)(moment->tick - tick) + moment->fraction) * moment->tick_s;
}

/* `shown` is the moment that was on the screen when the news came. */
void npcd_track_begin(NpcdTrack *track, const NpcdEntity *entity, const NpcdMoment *shown);
void npcd_track_update(NpcdTrack *track, const NpcdEntity *entity, const NpcdMoment *shown);

void npcd_track_sample(const NpcdTrack *track, const NpcdMoment *moment, float position[3], float velocity[3]);

/* In radians, from 0 up to a whole turn. */
float npcd_turn_sample(const NpcdTurn *turn, const NpcdMoment *moment);
