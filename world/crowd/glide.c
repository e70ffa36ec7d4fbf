#include "world/crowd/glide.h"

#include "world/core/angle.h"
#include "world/crowd/crowd.h"
#include "world/crowd/follow.h"

/* A leg ends this far inside its polygon, so that rounding cannot carry it out. */
#define EDGE_MARGIN_M 0.01f

/* On ground that is not level, a leg is straight in height too, and so is kept short. */
#define LONGEST_SLOPING_LEG_M 1.0f

/* How many steps fit before the line comes near an edge. */
static float steps_within(const NavMesh *mesh, PolyId id, Vec2 from, Vec2 step)
{
    const NavPoly *poly = nav_poly(mesh, id);
    const NavEdge *edges = nav_edge(mesh, poly->first_edge);
    float steps = poly->triangle_count > 0 ? LONGEST_SLOPING_LEG_M / vec2_length(step) : UINT8_MAX;
    for (uint32_t i = 0; i < poly->edge_count; i++) {
        Vec2 along = vec3_ground(vec3_sub(edges[i].b, edges[i].a));
        float inside = vec2_cross(along, vec2_sub(from, vec3_ground(edges[i].a)));
        float nearing = -vec2_cross(along, step);
        if (nearing > 0.0f)
            steps = min_f32(steps, (inside - EDGE_MARGIN_M * vec2_length(along)) / nearing);
    }
    return steps;
}

static void plan_leg(World *world, uint32_t slot)
{
    Movers *movers = &world->movers;
    const NavMesh *mesh = world_mesh(world, slot);
    NavPoint here = entities_place(&world->entities, slot);
    Vec2 step = vec2_scale(world->entities.velocity[slot], world->tick_s);
    float steps = min_f32(follow_straight_m(world, slot) / vec2_length(step),
                          steps_within(mesh, here.poly, vec3_ground(here.position), step));
    uint8_t ticks = (uint8_t)clamp_f32(steps, 0.0f, UINT8_MAX);
    if (ticks == 0)
        return;

    Vec2 end = vec2_add(vec3_ground(here.position), vec2_scale(step, ticks));
    movers->leg_ticks[slot] = ticks;
    movers->leg_yaw[slot] = yaw_of(step);
    movers->leg_rise_m[slot] = (nav_height(mesh, here.poly, end) - here.position.y) / (float)ticks;
}

void glide_begin_leg(World *world, uint32_t slot)
{
    Vec2 velocity = follow_preferred_velocity(world, slot);
    if (world->movers.link[slot] != 0)
        return;
    world->entities.velocity[slot] = velocity;
    if (vec2_length_sq(velocity) == 0.0f)
        return;

    bool is_unhindered = crowd_advance(world, slot, velocity, (Vec2){0});
    bool is_at_full_speed = vec2_length(velocity) >= 0.999f * world->movers.speed_m_s[slot];
    if (is_unhindered && is_at_full_speed && world->movers.drive[slot] == DRIVE_ROUTE &&
        !world->movers.corridor[slot].has_strayed)
        plan_leg(world, slot);
}

static void finish_turning(World *world, uint32_t slot)
{
    float *yaw = &world->entities.yaw[slot];
    float wanted = world->movers.leg_yaw[slot];
    float max_turn = world_body(world, slot)->turn_rate_degrees_s * RADIANS_PER_DEGREE * world->tick_s;
    *yaw = fabsf(angle_wrap(wanted - *yaw)) <= max_turn ? wanted : yaw_turn_towards(*yaw, wanted, max_turn);
}

/* The columns are held in locals, since a write through a byte pointer could otherwise change any of them. */
void glide_along_legs(World *world, Chunk slots)
{
    uint8_t *leg_ticks = world->movers.leg_ticks, *last_glide = world->movers.last_glide;
    const uint8_t *grip = world->combat.actions.grip;
    const float *rise_m = world->movers.leg_rise_m, *leg_yaw = world->movers.leg_yaw, *yaw = world->entities.yaw;
    const Vec2 *velocity = world->entities.velocity;
    Vec3 *position = world->entities.position;
    float tick_s = world->tick_s;
    for (uint32_t slot = slots.begin; slot < slots.end; slot++) {
        last_glide[slot] = leg_ticks[slot] > 0 && grip[slot] == GRIP_NONE ? GLIDE_STRAIGHT : GLIDE_NONE;
        if (last_glide[slot] == GLIDE_NONE)
            continue;
        leg_ticks[slot]--;
        position[slot] = vec3_add(position[slot], vec3_at_height(vec2_scale(velocity[slot], tick_s), rise_m[slot]));
        if (yaw[slot] != leg_yaw[slot]) {
            finish_turning(world, slot);
            last_glide[slot] = GLIDE_TURNING;
        }
    }
}
