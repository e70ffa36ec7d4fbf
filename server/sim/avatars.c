#include "server/sim/avatars.h"

#include "world/crowd/crowd.h"

typedef struct {
    World *world;
    uint32_t slot;
} Mover;

NpcdBody avatar_body(const World *world, uint32_t slot)
{
    const Body *body = world_body(world, slot);
    NpcdBody described = {.acceleration_m_s2 = body->acceleration_m_s2,
                          .radius_m = world->def.level->sizes[body->size].agent.radius_m};
    for (Gait gait = 0; gait < GAIT_COUNT && !body->is_stationary; gait++)
        described.speed_m_s[gait] = world_speed_m_s(world, slot, gait);
    return described;
}

bool avatar_is_held(const World *world, uint32_t slot)
{
    return world->combat.actions.grip[slot] != GRIP_NONE || world->movers.link[slot] != 0;
}

static void collide(void *context, const float from[3], float to[3])
{
    (void)from;
    const Mover *mover = context;
    crowd_slide(mover->world, mover->slot, (Vec2){to[0], to[2]});
    Vec3 reached = mover->world->entities.position[mover->slot];
    to[0] = reached.x;
    to[1] = reached.y;
    to[2] = reached.z;
}

void avatar_step(World *world, EntityId id)
{
    Entities *entities = &world->entities;
    uint32_t slot = id.slot;
    if (!entities_exists(entities, id) || world->movers.drive[slot] != DRIVE_DIRECT || avatar_is_held(world, slot))
        return;

    NpcdBody body = avatar_body(world, slot);
    float speed_m_s = world->movers.speed_m_s[slot];
    Vec2 push = speed_m_s > 0.0f ? vec2_scale(world->movers.steered_velocity[slot], 1.0f / speed_m_s) : (Vec2){0};
    Vec3 position = entities->position[slot];
    NpcdPose pose = {{position.x, position.y, position.z}, entities->velocity[slot].x, entities->velocity[slot].z};
    npcd_avatar_step(&pose, &body, &(NpcdInput){push.x, push.z, .gait = world->poses.gait[slot]}, world->tick_s,
                     collide, &(Mover){world, slot});
    entities->velocity[slot] = (Vec2){pose.velocity_x, pose.velocity_z};
}
