/* A dodge: a short dash, which walls stop and during which nothing hits. */
#include "world/combat/plan.h"
#include "world/core/angle.h"

#define SHORTEST_DIRECTION 1e-3f

static Refusal plan_dodge(const Attempt *attempt, Plan *plan)
{
    World *world = attempt->world;
    uint32_t slot = attempt->slot;
    const Fighter *fighter = world_fighter(world, slot);
    Tick *ready_at = &world->combat.fighters.dodge_ready_at[slot];
    if (fighter->dodge_m == 0.0f || world_body(world, slot)->is_stationary)
        return REFUSED_UNABLE;
    if (*ready_at > world_tick(world))
        return REFUSED_TOO_SOON;

    Vec2 direction = vec3_ground(attempt->deed->point);
    if (vec2_length(direction) < SHORTEST_DIRECTION)
        direction = yaw_direction(world->entities.yaw[slot] + PI);
    plan->wind_up_ticks = ticks_in(world, fighter->dodge_s);
    plan->grip = GRIP_DASH;
    float speed_m_s = fighter->dodge_m / ((float)plan->wind_up_ticks * world->tick_s);
    plan->point = vec3_at_height(vec2_with_length(direction, speed_m_s), 0.0f);
    *ready_at = world_tick(world) + ticks_in(world, fighter->dodge_cooldown_s);
    return REFUSED_NOT;
}

const DeedRule DODGE_RULE = {plan_dodge};
