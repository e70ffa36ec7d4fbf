#include "world/change/outside.h"

#include "world/change/repair.h"
#include "world/core/angle.h"
#include "world/crowd/planner.h"
#include "world/nav/locate.h"

#include <string.h>

#define ON_THE_GROUND_M 0.3f

bool outside_set_faction(World *world, uint32_t slot, const char *name)
{
    Factions factions = world->def.factions;
    uint8_t faction = 0;
    for (uint32_t i = 0; i < factions.count; i++) {
        if (strcmp(factions.items[i].name, name) == 0)
            faction = (uint8_t)(i + 1);
    }
    if (faction == 0 && name[0])
        return false;
    *world->globals.turncoats -= world->entities.faction[slot] != 0;
    *world->globals.turncoats += faction != 0;
    world->entities.faction[slot] = faction;
    return true;
}

void outside_set_speed(World *world, uint32_t slot, float factor)
{
    Movers *movers = &world->movers;
    Gait gait = world->poses.gait[slot];
    float before_m_s = world_speed_m_s(world, slot, gait);
    movers->haste[slot] = factor - 1.0f;
    movers->leg_ticks[slot] = 0;
    if (before_m_s == 0.0f || world->entities.is_mirrored[slot])
        return;

    float after_m_s = world_speed_m_s(world, slot, gait);
    movers->speed_m_s[slot] = movers->speed_m_s[slot] / before_m_s * after_m_s;
    movers->steered_velocity[slot] = vec2_scale(movers->steered_velocity[slot], after_m_s / before_m_s);
}

void outside_teleport(World *world, uint32_t slot, Vec3 point, float yaw)
{
    Entities *entities = &world->entities;
    Movers *movers = &world->movers;
    entities->position[slot] = point;
    entities->velocity[slot] = (Vec2){0};
    entities->yaw[slot] = angle_wrap(yaw);
    movers->is_turning[slot] = false;
    movers->link[slot] = 0;
    movers->link_ahead[slot] = 0;
    movers->door_ahead[slot] = 0;
    movers->outlook[slot] = (Outlook){0};
    repair_footing(world, slot);
    planner_restart_searches(world, entities->archetype[slot]);
    if (world_fighter(world, slot)->max_health > 0.0f)
        history_begin(world, slot);
}

void outside_mirror(World *world, uint32_t slot, const MirroredPose *pose)
{
    Entities *entities = &world->entities;
    const NavMesh *mesh = world_mesh(world, slot);
    bool is_on_same_polygon =
        vec3_distance_sq(nav_nearest_on_poly(mesh, entities->poly[slot], vec3_ground(pose->position)).position,
                         pose->position) < square(ON_THE_GROUND_M);
    entities->is_mirrored[slot] = true;
    entities->position[slot] = pose->position;
    entities->velocity[slot] = pose->velocity;
    entities->yaw[slot] = angle_wrap(pose->yaw);
    world->poses.gait[slot] = (uint8_t)pose->gait;
    world->movers.drive[slot] = DRIVE_DIRECT;
    world->movers.steered_velocity[slot] = pose->velocity;

    /* While it is far from any ground, it keeps the last polygon that it was near. */
    NavPoint place;
    if (!is_on_same_polygon && nav_locate(mesh, pose->position, NAV_SNAP_REACH, &place))
        entities->poly[slot] = place.poly;
}
