#include "proto/protocol.h"

#include <math.h>

#define RADIANS_PER_STEP (6.2831853f / NPCD_FACING_STEPS)

uint32_t npcd_facing_from_yaw(float yaw)
{
    if (!(fabsf(yaw) < 1e6f))
        return 0;
    return (uint32_t)(int32_t)floorf(yaw / RADIANS_PER_STEP + 0.5f) % NPCD_FACING_STEPS;
}

float npcd_yaw_from_facing(uint32_t facing)
{
    return (float)(facing % NPCD_FACING_STEPS) * RADIANS_PER_STEP;
}
