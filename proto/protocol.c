#include "proto/protocol.h"

float npcd_yaw_from_facing(uint32_t facing)
{
    return (float)(facing % NPCD_FACING_STEPS) * NPCD_RADIANS_PER_STEP;
}

static int32_t nearest_whole(float value)
{
    return (int32_t)floorf(value + 0.5f);
}

void npcd_steering_from_input(const NpcdInput *input, NpcdSteering *steering)
{
    *steering = (NpcdSteering){
        .facing = (int32_t)npcd_facing_from_yaw(input->yaw),
        .gait = input->gait < NPCD_GAIT_COUNT ? (int32_t)input->gait : NPCD_WALK,
    };
    float length = sqrtf(input->move_x * input->move_x + input->move_z * input->move_z);
    if (isfinite(length)) {
        float scale = NPCD_FULL_MOVE / (length > 1.0f ? length : 1.0f);
        steering->move_x = nearest_whole(input->move_x * scale);
        steering->move_z = nearest_whole(input->move_z * scale);
    }
}

void npcd_input_from_steering(const NpcdSteering *steering, NpcdInput *input)
{
    *input = (NpcdInput){
        .move_x = (float)steering->move_x / NPCD_FULL_MOVE,
        .move_z = (float)steering->move_z / NPCD_FULL_MOVE,
        .yaw = npcd_yaw_from_facing((uint32_t)steering->facing),
        .gait = (uint32_t)steering->gait,
    };
}
