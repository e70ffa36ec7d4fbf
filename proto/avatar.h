/* One tick of a player's own movement. The server moves every avatar with this, so a client can predict its own. */
#pragma once

#include "proto/protocol.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    float speed_m_s[NPCD_GAIT_COUNT];
    float acceleration_m_s2;
    float radius_m; /* how far from a wall its middle stays; only a collision callback needs it */
} NpcdBody;

typedef struct {
    float position[3]; /* of its feet */
    float velocity_x, velocity_z;
} NpcdPose;

/* Changes `to`, which has the height of `from`, to where a body that slides along walls and over the ground ends up. */
typedef void (*NpcdCollide)(void *context, const float from[3], float to[3]);

/* It reads and changes nothing but its arguments. With no `collide` the ground is flat and open. */
void npcd_avatar_step(NpcdPose *pose, const NpcdBody *body, const NpcdInput *input, float tick_s, NpcdCollide collide,
                      void *context);

#ifdef __cplusplus
}
#endif
