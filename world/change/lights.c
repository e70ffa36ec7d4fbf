#include "world/change/lights.h"

#include "world/world.h"

static const Column COLUMNS[] = {COLUMN(Lights, is_on, SCALAR_U8)};
static const TableSchema SCHEMA = TABLE_SCHEMA(Lights, "lights", COLUMNS);

static const Place *light_place(const World *world, uint32_t light)
{
    return &world->def.level->places.of[PLACE_LIGHT].items[light];
}

void lights_init(World *world)
{
    uint32_t count = world->def.level->places.of[PLACE_LIGHT].count;
    table_init(&world->lights.table, &SCHEMA, count, 0);
    table_reset(&world->lights.table, count);
    for (uint32_t light = 0; light < count; light++)
        world->lights.is_on[light] = light_place(world, light)->light.is_on;
}

void lights_carry_over(World *world, const Lights *old, const Places *before)
{
    for (uint32_t light = 0; light < world->lights.table.rows; light++) {
        const Place *place = light_place(world, light);
        uint16_t number = places_find(before, PLACE_LIGHT, place->name);
        if (number != PLACE_NONE && before->of[PLACE_LIGHT].items[number].light.is_on == place->light.is_on)
            world->lights.is_on[light] = old->is_on[number];
    }
}

void lights_redefine(World *world, const Places *before)
{
    Lights old = world->lights;
    lights_init(world);
    lights_carry_over(world, &old, before);
    table_release(&old.table);
}

void lights_set(World *world, uint16_t light, bool is_on)
{
    if (light < world->lights.table.rows)
        world->lights.is_on[light] = is_on;
}

float lights_brightness(const World *world, Vec3 point)
{
    float brightness = 1.0f - world->def.darkness;
    for (uint32_t light = 0; light < world->lights.table.rows && brightness < 1.0f; light++) {
        const Place *place = light_place(world, light);
        float distance_sq = vec3_distance_sq(place->volume.base, point);
        if (world->lights.is_on[light] && distance_sq < square(place->volume.radius_m) &&
            world_sight_is_clear(world, place->volume.base, point))
            brightness += place->light.intensity * (1.0f - sqrtf(distance_sq) / place->volume.radius_m);
    }
    return min_f32(brightness, 1.0f);
}
