#include "proto/avatar.h"

#include <string.h>

/* Less than this is rounding, and not a wall. */
#define LEAST_BLOCK_M 1e-4f

static float length_of(float x, float z)
{
    return sqrtf(x * x + z * z);
}

static void accelerate(NpcdPose *pose, const NpcdBody *body, const NpcdInput *input, float tick_s)
{
    float push = length_of(input->move_x, input->move_z);
    float speed_m_s = body->speed_m_s[input->gait < NPCD_GAIT_COUNT ? input->gait : NPCD_WALK];
    float scale = push > 1.0f ? speed_m_s / push : speed_m_s;
    float wanted_x = input->move_x * scale, wanted_z = input->move_z * scale;

    float change = length_of(wanted_x - pose->velocity_x, wanted_z - pose->velocity_z);
    float most = body->acceleration_m_s2 * tick_s;
    if (change <= most) {
        pose->velocity_x = wanted_x;
        pose->velocity_z = wanted_z;
    } else {
        pose->velocity_x += (wanted_x - pose->velocity_x) * (most / change);
        pose->velocity_z += (wanted_z - pose->velocity_z) * (most / change);
    }
}

/* A wall takes away the part of the velocity that points into it. */
static void lose_velocity(NpcdPose *pose, float blocked_x, float blocked_z)
{
    float blocked = length_of(blocked_x, blocked_z);
    if (!(blocked > LEAST_BLOCK_M))
        return;
    float into_wall = (pose->velocity_x * blocked_x + pose->velocity_z * blocked_z) / blocked;
    if (into_wall > 0.0f) {
        pose->velocity_x -= blocked_x / blocked * into_wall;
        pose->velocity_z -= blocked_z / blocked * into_wall;
    }
}

void npcd_avatar_step(NpcdPose *pose, const NpcdBody *body, const NpcdInput *input, float tick_s, NpcdCollide collide,
                      void *context)
{
    accelerate(pose, body, input, tick_s);
    if (pose->velocity_x == 0.0f && pose->velocity_z == 0.0f)
        return;

    float aim_x = pose->position[0] + pose->velocity_x * tick_s;
    float aim_z = pose->position[2] + pose->velocity_z * tick_s;
    float to[3] = {aim_x, pose->position[1], aim_z};
    if (collide)
        collide(context, pose->position, to);
    memcpy(pose->position, to, sizeof to);
    lose_velocity(pose, aim_x - to[0], aim_z - to[2]);
}
