#include "world/crowd/move.h"

#include "world/core/angle.h"

/* A mover whose goal keeps changing gets a fresh start at proving that it is not stuck, once it has come this far. */
#define FRESH_START_M 1.0f

static void measure_afresh(World *world, uint32_t slot)
{
    world->movers.measured_from[slot] = world->entities.position[slot];
    world->movers.fewest_portals_left[slot] = UINT32_MAX;
    world->movers.checks_without_progress[slot] = 0;
}

static void take_ticket(World *world, const Command *command)
{
    Movers *movers = &world->movers;
    uint32_t slot = command->actor.slot;
    bool is_same_move = movers->status[slot] == MOVE_RUNNING && movers->ticket[slot] == command->ticket;
    if (!is_same_move || movers->drive[slot] != DRIVE_ROUTE) {
        movers->drive[slot] = DRIVE_REST;
        measure_afresh(world, slot);
    }
    if (!is_same_move || command->kind != COMMAND_MOVE) {
        movers->has_via[slot] = false;
        movers->held_until[slot] = 0;
    }
    movers->status[slot] = MOVE_RUNNING;
    movers->ticket[slot] = command->ticket;
    movers->speed_m_s[slot] = world_speed_m_s(world, slot, command->gait);
    movers->is_turning[slot] = false;
    movers->leg_ticks[slot] = 0;
    world->poses.gait[slot] = (uint8_t)command->gait;
}

static bool cannot_move(const World *world, uint32_t slot)
{
    return world_body(world, slot)->is_stationary || !world->entities.is_on_site[slot];
}

void move_begin(World *world, const Command *command)
{
    Movers *movers = &world->movers;
    uint32_t slot = command->actor.slot;
    take_ticket(world, command);
    movers->wants_route[slot] = true;
    movers->arrive_m[slot] = command->move.arrive_m;
    movers->goal[slot] = command->move.goal.position;
    movers->goal_poly[slot] = command->move.goal.poly;

    const NavMesh *mesh = world_mesh(world, slot);
    PolyId goal = command->move.goal.poly;
    if (goal == NAV_NONE || cannot_move(world, slot) ||
        nav_island(mesh, goal) != nav_island(mesh, world->entities.poly[slot]))
        move_end(world, slot, MOVE_UNREACHABLE);
}

void move_cancel(World *world, const Command *command)
{
    uint32_t slot = command->actor.slot;
    if (world->movers.status[slot] == MOVE_RUNNING && world->movers.ticket[slot] == command->ticket)
        move_end(world, slot, MOVE_CANCELLED);
}

void move_drift(World *world, const Command *command)
{
    Movers *movers = &world->movers;
    uint32_t slot = command->actor.slot;
    if (!isfinite(vec2_length_sq(command->steer.direction)))
        return;
    take_ticket(world, command);
    if (cannot_move(world, slot)) {
        move_end(world, slot, MOVE_UNREACHABLE);
        return;
    }
    movers->drive[slot] = DRIVE_DRIFT;
    movers->wants_route[slot] = false;
    movers->steered_velocity[slot] = vec2_scale(vec2_limit(command->steer.direction, 1.0f), movers->speed_m_s[slot]);
}

void move_set_pace(World *world, const Command *command)
{
    uint32_t slot = command->actor.slot;
    world->movers.leg_ticks[slot] = 0;
    if (world->movers.status[slot] == MOVE_RUNNING && command->pace > 0.0f && command->pace <= 1.0f)
        world->movers.speed_m_s[slot] = command->pace * world_speed_m_s(world, slot, world->poses.gait[slot]);
}

void move_face(World *world, const Command *command)
{
    if (!isfinite(command->steer.yaw))
        return;
    world->movers.is_turning[command->actor.slot] = true;
    world->movers.wanted_yaw[command->actor.slot] = angle_wrap(command->steer.yaw);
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
    world->poses.gait[slot] = (uint8_t)command->gait;
    movers->speed_m_s[slot] = world_speed_m_s(world, slot, command->gait);
    movers->steered_velocity[slot] = vec2_scale(vec2_limit(command->steer.direction, 1.0f), movers->speed_m_s[slot]);
    world->entities.yaw[slot] = angle_wrap(command->steer.yaw);
}

void world_go_via(World *world, uint32_t slot, const NavPoint *via)
{
    Movers *movers = &world->movers;
    if (movers->status[slot] != MOVE_RUNNING || movers->drive[slot] == DRIVE_DRIFT)
        return;
    movers->wants_route[slot] |= via || movers->has_via[slot];
    movers->has_via[slot] = via != NULL;
    if (via) {
        movers->via[slot] = via->position;
        movers->via_poly[slot] = via->poly;
    }
}

void world_hold_route(World *world, uint32_t slot)
{
    world->movers.held_until[slot] = world_tick(world) + 2;
}

void move_take_route(World *world, uint32_t slot, const Corridor *corridor, Vec3 end)
{
    Movers *movers = &world->movers;
    movers->corridor[slot] = *corridor;
    movers->drive[slot] = DRIVE_ROUTE;
    movers->route_end[slot] = end;
    movers->wants_route[slot] = vec3_distance_sq(end, movers_aim(movers, slot).position) > 0.0f;
    movers_look_afresh(&world->movers, slot);
    if (vec3_distance_sq(world->entities.position[slot], movers->measured_from[slot]) > square(FRESH_START_M))
        measure_afresh(world, slot);
}

void move_end(World *world, uint32_t slot, MoveStatus reason)
{
    world->movers.status[slot] = (uint8_t)reason;
    world->movers.drive[slot] = DRIVE_REST;
    world->movers.wants_route[slot] = false;
    world->movers.has_via[slot] = false;
    world->movers.leg_ticks[slot] = 0;

    /* Brains have run for this tick already, so it is the next one that must wake them. */
    world->entities.stirred_until[slot] = world_tick(world) + 2;
}
