#include "world/crowd/traverse.h"

#include "world/core/angle.h"

#define JUMP_RISE_PER_M 0.2f

/* The share of a climb that is spent stepping on or off at the top. */
#define LADDER_TOP 0.15f

void traverse_begin(World *world, uint32_t slot, EdgeId link)
{
    const NavMesh *mesh = world_mesh(world, slot);
    const NavEdge *edge = nav_edge(mesh, link);
    Movers *movers = &world->movers;
    movers->link[slot] = (uint16_t)((link - mesh->first_link_id) / 2 + 1);
    movers->link_from[slot] = world->entities.position[slot];
    movers->link_to[slot] = edge->b;
    movers->link_ticks[slot] = 0;
    movers->checks_without_progress[slot] = 0;
    movers->outlook[slot].good_within_sq = 0.0f;
    world->entities.poly[slot] = edge->neighbour;

    Corridor *corridor = &movers->corridor[slot];
    while (corridor->first < corridor->end && corridor->portals[corridor->first++] != link)
        continue;
}

static Vec3 place_along(LinkKind kind, Vec3 from, Vec3 to, float t)
{
    float across = t;
    float up = t;
    float lift_m = 0.0f;
    if (kind == LINK_JUMP) {
        lift_m = 4.0f * t * (1.0f - t) * JUMP_RISE_PER_M * vec3_distance(from, to);
    } else if (kind == LINK_DROP) {
        up = t * t;
    } else if (kind == LINK_LADDER && to.y > from.y) {
        across = max_f32(t - (1.0f - LADDER_TOP), 0.0f) / LADDER_TOP;
        up = min_f32(t / (1.0f - LADDER_TOP), 1.0f);
    } else if (kind == LINK_LADDER) {
        across = min_f32(t / LADDER_TOP, 1.0f);
        up = max_f32(t - LADDER_TOP, 0.0f) / (1.0f - LADDER_TOP);
    } else if (kind == LINK_TELEPORT) {
        return from;
    }
    return vec3_at_height(vec2_lerp(vec3_ground(from), vec3_ground(to), across),
                          from.y + (to.y - from.y) * up + lift_m);
}

void traverse_step(World *world, uint32_t slot)
{
    Movers *movers = &world->movers;
    Entities *entities = &world->entities;
    const Place *link = world_link_of(world, slot);
    Tick duration = world_ticks_in(world, (double)place_link_seconds(link));
    if (++movers->link_ticks[slot] >= duration) {
        entities->position[slot] = movers->link_to[slot];
        entities->velocity[slot] = vec2_limit(entities->velocity[slot], movers->speed_m_s[slot]);
        movers->link[slot] = 0;
        return;
    }

    Vec3 from = movers->link_from[slot];
    Vec3 to = movers->link_to[slot];
    Vec3 next = place_along(link->link.kind, from, to, (float)movers->link_ticks[slot] / (float)duration);
    entities->velocity[slot] = vec2_scale(vec3_ground(vec3_sub(next, entities->position[slot])), 1.0f / world->tick_s);
    entities->position[slot] = next;

    /* A ladder is faced whichever way it is climbed. */
    if (link->link.kind != LINK_TELEPORT && link->link.kind != LINK_LIFT) {
        bool is_backwards = link->link.kind == LINK_LADDER && to.y < from.y;
        float wanted = yaw_of(vec3_ground(is_backwards ? vec3_sub(from, to) : vec3_sub(to, from)));
        float max_turn = world_body(world, slot)->turn_rate_degrees_s * RADIANS_PER_DEGREE * world->tick_s;
        entities->yaw[slot] = yaw_turn_towards(entities->yaw[slot], wanted, max_turn);
    }
}
