#include "world/crowd/intent.h"

#include "world/crowd/follow.h"

#define BLOCKED_BELOW 0.5f /* of the preferred speed */
#define RILES_IN_S 8.0f
#define CALMS_IN_S 12.0f
#define PRESSES_FROM 0.6f   /* impatience */
#define MOST_BEARING 0.8f   /* the tangent of the angle */
#define MOST_PRESSING 0.15f /* how far its course is taken to be the preferred velocity */
#define IDLE_GIVES_WAY 8.0f /* times as much as one who is going somewhere */

/* Avoidance takes the fallen to be on a floor of their own. */
#define FLOOR_OF_THE_FALLEN_M (-1e9f)

static float update_impatience(World *world, uint32_t slot, Vec2 preferred)
{
    float *impatience = &world->movers.impatience[slot];
    bool is_blocked = vec2_dot(world->entities.velocity[slot], preferred) < BLOCKED_BELOW * vec2_length_sq(preferred);
    float per_s = is_blocked ? 1.0f / RILES_IN_S : -1.0f / CALMS_IN_S;
    *impatience = clamp_f32(*impatience + per_s * world->tick_s, 0.0f, 1.0f);
    return *impatience;
}

static void act_on_impatience(float impatience, AvoidDisc *disc, AvoidIntent *intent)
{
    float pressing = max_f32(impatience - PRESSES_FROM, 0.0f) / (1.0f - PRESSES_FROM);
    if (pressing > 0.0f) {
        disc->course = vec2_lerp(disc->course, intent->preferred, MOST_PRESSING * pressing);
        disc->urge = vec2_with_length(intent->preferred, pressing);
    }
    float bearing = MOST_BEARING * min_f32(impatience / PRESSES_FROM, 1.0f) * (1.0f - pressing);
    intent->preferred = vec2_sub(intent->preferred, vec2_scale(vec2_left(intent->preferred), bearing));
}

void intent_choose(World *world, uint32_t slot, AvoidDisc *disc, AvoidIntent *intent)
{
    const Body *body = world_body(world, slot);
    Grip grip = world->combat.actions.grip[slot];
    bool is_held = body->is_stationary || grip != GRIP_NONE;
    Vec2 preferred = is_held ? (Vec2){0} : follow_preferred_velocity(world, slot);
    Vec3 position = world->entities.position[slot];
    Vec2 velocity = world->entities.velocity[slot];
    Drive drive = world->movers.drive[slot];

    *disc = (AvoidDisc){.position = vec3_ground(position), .course = velocity, .radius_m = body->radius_m};
    *intent = (AvoidIntent){
        .preferred = preferred,
        .velocity = velocity,
        .max_speed_m_s = drive == DRIVE_REST ? world_speed_m_s(world, slot, GAIT_WALK) : world->movers.speed_m_s[slot],
        .acceleration_m_s2 = body->acceleration_m_s2,
        .y = grip == GRIP_FALLEN ? FLOOR_OF_THE_FALLEN_M : position.y,
    };
    if (drive == DRIVE_DIRECT)
        disc->gives_way = AVOID_PLAYER;
    if (drive == DRIVE_DIRECT || world->movers.link[slot] != 0 || is_held)
        return;

    disc->gives_way = drive == DRIVE_REST ? IDLE_GIVES_WAY : 1.0f;
    float impatience = update_impatience(world, slot, preferred);
    if (impatience > 0.0f)
        act_on_impatience(impatience, disc, intent);
}
