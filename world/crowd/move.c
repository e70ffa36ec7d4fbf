#include "world/crowd/move.h"

#include "world/core/angle.h"

void move_begin(World *world, const Command *command)
{
    Movers *movers = &world->movers;
    uint32_t slot = command->actor.slot;
    movers->status[slot] = MOVE_RUNNING;
    movers->drive[slot] = DRIVE_REST;
    movers->wants_route[slot] = true;
    movers->ticket[slot] = command->ticket;
    movers->speed_m_s[slot] = world_body(world, slot)->speed_m_s[command->gait];
    movers->arrive_m[slot] = command->move.arrive_m;
    movers->goal[slot] = command->move.goal.position;
    movers->goal_poly[slot] = command->move.goal.poly;

    const NavMesh *mesh = world->def.mesh;
    PolyId goal = command->move.goal.poly;
    if (goal == NAV_NONE || nav_poly(mesh, goal)->island != nav_poly(mesh, world->entities.poly[slot])->island)
        move_end(world, slot, MOVE_UNREACHABLE);
}

void move_cancel(World *world, const Command *command)
{
    uint32_t slot = command->actor.slot;
    if (world->movers.status[slot] == MOVE_RUNNING && world->movers.ticket[slot] == command->ticket)
        move_end(world, slot, MOVE_CANCELLED);
}

void move_steer(World *world, const Command *command)
{
    Movers *movers = &world->movers;
    uint32_t slot = command->actor.slot;
    if (!isfinite(vec2_length_sq(command->steer.direction)) || !isfinite(command->steer.yaw))
        return;
    if (movers->status[slot] == MOVE_RUNNING)
        move_end(world, slot, MOVE_CANCELLED);

    movers->drive[slot] = DRIVE_DIRECT;
    movers->speed_m_s[slot] = world_body(world, slot)->speed_m_s[command->gait];
    movers->steered_velocity[slot] = vec2_scale(vec2_limit(command->steer.direction, 1.0f), movers->speed_m_s[slot]);
    world->entities.yaw[slot] = angle_wrap(command->steer.yaw);
}

void move_take_route(World *world, uint32_t slot, const Corridor *corridor)
{
    Movers *movers = &world->movers;
    movers->corridor[slot] = *corridor;
    movers->drive[slot] = DRIVE_ROUTE;
    movers->wants_route[slot] = false;
    movers->outlook[slot].good_within_sq = 0.0f;
    movers->fewest_portals_left[slot] = UINT32_MAX;
    movers->checks_without_progress[slot] = 0;
}

void move_end(World *world, uint32_t slot, MoveStatus reason)
{
    world->movers.status[slot] = (uint8_t)reason;
    world->movers.drive[slot] = DRIVE_REST;
    world->movers.wants_route[slot] = false;

    /* Brains have run for this tick already, so it is the next one that must wake them. */
    world->entities.stirred_until[slot] = world_tick(world) + 2;
}
