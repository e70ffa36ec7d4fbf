#include "proto/protocol.h"

float npcd_yaw_from_facing(uint32_t facing)
{
    return (float)(facing % NPCD_FACING_STEPS) * NPCD_RADIANS_PER_STEP;
}
