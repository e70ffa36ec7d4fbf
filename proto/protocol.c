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

static uint64_t mix(uint64_t hash, uint32_t value)
{
    hash = (hash ^ value) * 0x9E3779B97F4A7C15u;
    return hash ^ (hash >> 32);
}

uint64_t npcd_entity_hash(const NpcdEntity *entity)
{
    uint64_t hash = 1;
    hash = mix(hash, entity->slot);
    hash = mix(hash, entity->generation);
    hash = mix(hash, entity->archetype);
    for (int i = 0; i < 3; i++)
        hash = mix(hash, (uint32_t)entity->motion.position_cm[i]);
    for (int i = 0; i < 3; i++)
        hash = mix(hash, (uint32_t)entity->motion.velocity_cm_s[i]);
    hash = mix(hash, (uint32_t)entity->motion.tick);
    hash = mix(hash, entity->facing);
    hash = mix(hash, entity->state);
    return mix(hash, entity->link);
}
