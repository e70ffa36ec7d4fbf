#include "world/combat/health.h"

#include "world/world.h"

static float wounds_now(const World *world, uint32_t slot)
{
    const Fighters *fighters = &world->combat.fighters;
    if (world_tick(world) <= fighters->mends_from[slot])
        return fighters->wounds[slot];
    float elapsed_s = (float)(world_tick(world) - fighters->mends_from[slot]) / (float)world->def.tick_rate;
    return max_f32(fighters->wounds[slot] - world_fighter(world, slot)->regeneration_per_s * elapsed_s, 0.0f);
}

float health_of(const World *world, uint32_t slot)
{
    return world->entities.is_dead[slot] ? 0.0f : world_fighter(world, slot)->max_health - wounds_now(world, slot);
}
