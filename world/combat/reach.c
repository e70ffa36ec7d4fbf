#include "world/combat/reach.h"

#include "world/core/angle.h"
#include "world/world.h"

/* Half a storey. */
#define MELEE_RISE_M 1.5f

/* A thing is looked for this far off whatever it rests on or is part of. */
#define CLEARANCE_M 0.1f

float reach_turn_to(const World *world, uint32_t slot, Vec3 point)
{
    Vec2 towards = vec3_ground(vec3_sub(point, world->entities.position[slot]));
    return vec2_length_sq(towards) > 0.0f ? fabsf(angle_wrap(yaw_of(towards) - world->entities.yaw[slot])) : 0.0f;
}

static bool reach_is_in_range(const World *world, uint32_t slot, Sweep sweep, Vec3 feet)
{
    Vec3 here = world->entities.position[slot];
    return vec3_distance_sq(here, feet) <= square(sweep.range_m) &&
           (sweep.is_ranged || fabsf(feet.y - here.y) <= MELEE_RISE_M);
}

Refusal reach_body(const World *world, uint32_t slot, Sweep sweep, Vec3 feet, float eye_height_m)
{
    if (!reach_is_in_range(world, slot, sweep, feet))
        return REFUSED_TOO_FAR;
    if (sweep.arc_degrees < 360.0f && reach_turn_to(world, slot, feet) > 0.5f * sweep.arc_degrees * RADIANS_PER_DEGREE)
        return REFUSED_NOT_FACING;
    Vec3 eyes = {feet.x, feet.y + eye_height_m, feet.z};
    return world_sight_is_clear(world, world_eyes(world, slot), eyes) ? REFUSED_NOT : REFUSED_NO_SIGHT;
}

bool reach_sees_thing(const World *world, uint32_t slot, Vec3 point)
{
    point.y += CLEARANCE_M;
    return world_sight_is_clear(world, world_eyes(world, slot), point);
}

Refusal reach_thing(const World *world, uint32_t slot, Vec3 point)
{
    Vec3 here = world->entities.position[slot];
    float rise_m = point.y - here.y;
    if (vec2_distance(vec3_ground(here), vec3_ground(point)) > world_fighter(world, slot)->reach_m ||
        rise_m < -REACH_STOOP_M || rise_m > world_body(world, slot)->eye_height_m + REACH_STRETCH_M)
        return REFUSED_TOO_FAR;
    return reach_sees_thing(world, slot, point) ? REFUSED_NOT : REFUSED_NO_SIGHT;
}

Refusal reach_door(const World *world, uint32_t slot, uint16_t door)
{
    Volume volume = volume_grown(&world->def.level->places.of[PLACE_DOOR].items[door].volume, CLEARANCE_M);
    Vec2 here = vec3_ground(world->entities.position[slot]);
    Vec2 corners[4];
    volume_corners(&volume, corners);
    Vec2 nearest = corners[0];
    for (uint32_t i = 0; i < 4; i++) {
        Vec2 point = segment_nearest(corners[i], corners[(i + 1) % 4], here);
        if (vec2_distance_sq(point, here) < vec2_distance_sq(nearest, here))
            nearest = point;
    }
    return reach_thing(world, slot, vec3_at_height(nearest, volume.base.y + min_f32(0.5f * volume.size.y, 1.0f)));
}
