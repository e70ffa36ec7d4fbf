#include "server/sim/fixtures.h"

#include "world/combat/use.h"

#include <stdio.h>
#include <string.h>

_Static_assert(NPCD_DOOR_OPEN == (int)DOOR_OPEN && NPCD_DOOR_CLOSED == (int)DOOR_CLOSED &&
                   NPCD_DOOR_LOCKED == (int)DOOR_LOCKED,
               "the wire numbers doors' states as the world does");

/* A fixture as the world has it. */
typedef struct {
    const char *name;
    uint32_t state;
    uint32_t item;
    Volume volume;
    float intensity;
} Sighting;

static const Place *place_of(const World *world, PlaceKind kind, uint32_t number)
{
    const Places *places = &world->def.level->places;
    return number < places->of[kind].count ? &places->of[kind].items[number] : NULL;
}

static Sighting see_door(const World *world, uint32_t number)
{
    const Place *door = place_of(world, PLACE_DOOR, number);
    return (Sighting){door->name, doors_state(&world->doors, (uint16_t)number), .volume = door->volume};
}

static Sighting see_obstacle(const World *world, uint32_t number)
{
    const Place *place = place_of(world, PLACE_OBSTACLE, number);
    const ObstacleTable *obstacles = &world->obstacles.state;
    return (Sighting){place ? place->name : "", obstacles->is_present[number], .volume = obstacles->volume[number]};
}

static Sighting see_light(const World *world, uint32_t number)
{
    const Place *light = place_of(world, PLACE_LIGHT, number);
    return (Sighting){light->name, world->lights.is_on[number], .volume = light->volume,
                      .intensity = light->light.intensity};
}

static Sighting see_ground_item(const World *world, uint32_t number)
{
    const CombatRules *rules = &world->def.combat;
    const Stack *stack = &world->combat.ground.stack[number];
    const char *name = number < rules->pickup_count ? rules->pickups[number].name : NULL;
    return (Sighting){name ? name : "", stack->item != 0 ? stack->count : 0, stack->item,
                      .volume.base = world->combat.ground.position[number]};
}

static Sighting see_usable(const World *world, uint32_t number)
{
    const Usable *usable = &world->def.combat.usables[number];
    return (Sighting){usable->name, usable_is_ready(world, (uint16_t)number), usable->needs,
                      .volume.base = usable->position};
}

static const struct {
    size_t table; /* its offset in World; it has a row for each */
    Sighting (*see)(const World *world, uint32_t number);
} KINDS[NPCD_FIXTURE_KINDS] = {
    [NPCD_DOORS] = {offsetof(World, doors.state.table), see_door},
    [NPCD_OBSTACLES] = {offsetof(World, obstacles.state.table), see_obstacle},
    [NPCD_LIGHTS] = {offsetof(World, lights.table), see_light},
    [NPCD_GROUND_ITEMS] = {offsetof(World, combat.ground.table), see_ground_item},
    [NPCD_USABLES] = {offsetof(World, combat.usables.table), see_usable},
};

static const Table *table_of(const World *world, NpcdFixtureKind kind)
{
    return (const Table *)((const char *)world + KINDS[kind].table);
}

void fixtures_make_room(PublishedFixtures fixtures[NPCD_FIXTURE_KINDS], const World *world)
{
    for (NpcdFixtureKind kind = 0; kind < NPCD_FIXTURE_KINDS; kind++) {
        PublishedFixtures *these = &fixtures[kind];
        uint32_t capacity = max_u32(table_of(world, kind)->capacity, these->capacity);
        assert(capacity <= NPCD_MAX_FIXTURES);
        these->items = memory_extend(these->items, these->capacity, capacity, sizeof(NpcdFixture));
        these->changed = memory_extend(these->changed, these->capacity, capacity, sizeof(Tick));
        these->capacity = capacity;
        these->is_redefined = true;
    }
}

void fixtures_release(PublishedFixtures fixtures[NPCD_FIXTURE_KINDS])
{
    for (NpcdFixtureKind kind = 0; kind < NPCD_FIXTURE_KINDS; kind++) {
        free(fixtures[kind].items);
        free(fixtures[kind].changed);
    }
}

static bool is_as_seen(const NpcdFixture *fixture, const Sighting *seen, bool compares_names)
{
    const Volume *volume = &seen->volume;
    Vec3 base = {fixture->base[0], fixture->base[1], fixture->base[2]};
    Vec3 size = {fixture->size[0], fixture->size[1], fixture->size[2]};
    return fixture->state == seen->state && fixture->item == seen->item && fixture->intensity == seen->intensity &&
           vec3_distance_sq(base, volume->base) == 0.0f && vec3_distance_sq(size, volume->size) == 0.0f &&
           fixture->yaw == volume->yaw && fixture->radius == volume->radius_m &&
           (!compares_names || strncmp(fixture->name, seen->name, sizeof fixture->name - 1) == 0);
}

static void describe(NpcdFixture *fixture, const Sighting *seen)
{
    const Volume *volume = &seen->volume;
    *fixture = (NpcdFixture){
        .state = seen->state,
        .item = seen->item,
        .base = {volume->base.x, volume->base.y, volume->base.z},
        .size = {volume->size.x, volume->size.y, volume->size.z},
        .yaw = volume->yaw,
        .radius = volume->radius_m,
        .intensity = seen->intensity,
    };
    snprintf(fixture->name, sizeof fixture->name, "%s", seen->name);
}

void fixtures_update(PublishedFixtures fixtures[NPCD_FIXTURE_KINDS], const World *world, const Dictionary *item_names)
{
    for (NpcdFixtureKind kind = 0; kind < NPCD_FIXTURE_KINDS; kind++) {
        PublishedFixtures *these = &fixtures[kind];
        uint32_t count = table_of(world, kind)->rows;
        for (uint32_t number = 0; number < count; number++) {
            Sighting seen = KINDS[kind].see(world, number);
            seen.item = dictionary_optional_number(item_names, seen.item);
            if (number < these->count && is_as_seen(&these->items[number], &seen, these->is_redefined))
                continue;
            describe(&these->items[number], &seen);
            these->changed[number] = world_tick(world);
            these->latest_change = world_tick(world);
        }
        if (count != these->count)
            these->latest_change = world_tick(world);
        these->count = count;
        these->is_redefined = false;
    }
}
