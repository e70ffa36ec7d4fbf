/*
 * The way that a leader has come, and how much room there was on either side of it.
 *
 * A formation is laid out along the trail, and not in the leader's own frame. So it bends round a corner instead of
 * swinging through the wall, and each row narrows as it comes to the place where the leader found it narrow. The
 * leader also looks a little way ahead, so that the rows have time to fall into file.
 */
#pragma once

#include "world/world.h"

enum { TRAIL_LENGTH = 32, TRAIL_FORESIGHT = 10 };

typedef enum { SIDE_LEFT, SIDE_RIGHT, SIDE_COUNT } Side;

typedef struct {
    Vec3 position;
    float room_m[SIDE_COUNT];
} Footprint;

/* It has no padding, as it is hashed whole. */
typedef struct {
    uint32_t count;
    float step_m;                   /* between footprints */
    float reach_m;                  /* how far to either side the room is measured */
    Vec2 heading;                   /* of length 1 */
    Footprint prints[TRAIL_LENGTH]; /* the newest first */

    /* The width of the way at each step beyond the newest footprint, as far as the leader is bound to go straight. */
    uint32_t foreseen_count;
    float foreseen_m[TRAIL_FORESIGHT];
} Trail;

/* Starts where the leader stands, with a straight line behind it. It is to serve a formation of this size. */
void trail_begin(Trail *trail, const World *world, uint32_t leader, Vec2 heading, float depth_m, float reach_m);

/* Once a tick. False if the leader has turned back or leapt, and then it must begin again, with its new heading. */
bool trail_extend(Trail *trail, const World *world, uint32_t leader);

typedef struct {
    Vec3 position;
    Vec2 heading;
    float room_m[SIDE_COUNT]; /* it narrows well before a gap, and widens gradually after one */
} TrailPoint;

/* So far behind the leader, who is at `head`. Before the head and past the end, the trail runs straight on. */
TrailPoint trail_at(const Trail *trail, Vec3 head, float back_m);

/* A part of the trail, by distances behind the leader. */
typedef struct {
    float from_m, to_m;
    float lead_in_m, lead_out_m; /* how far before it and behind it a gap still counts for something; above 0 */
} Stretch;

/* How tight a stretch is for one who needs `width_m`: 0 if there is that much, and 1 if there is half of it or less. */
float trail_tightness(const Trail *trail, Vec3 head, Stretch stretch, float width_m);
