#include "server/sim/fixtures.h"

#include <stdio.h>

_Static_assert(NPCD_DOOR_OPEN == (int)DOOR_OPEN && NPCD_DOOR_CLOSED == (int)DOOR_CLOSED &&
                   NPCD_DOOR_LOCKED == (int)DOOR_LOCKED,
               "the wire numbers doors' states as the world does");

void fixtures_init(PublishedFixtures fixtures[NPCD_FIXTURE_KINDS], const World *world)
{
    const uint32_t capacities[] = {world->doors.state.table.capacity, world->obstacles.state.table.capacity};
    for (NpcdFixtureKind kind = 0; kind < NPCD_FIXTURE_KINDS; kind++) {
        assert(capacities[kind] <= NPCD_MAX_FIXTURES);
        fixtures[kind] = (PublishedFixtures){
            .capacity = capacities[kind],
            .items = memory_alloc(capacities[kind], sizeof(NpcdFixture)),
            .changed = memory_alloc(capacities[kind], sizeof(Tick)),
        };
    }
}

/* Doors are baked in, so only obstacles can become more. */
void fixtures_make_room(PublishedFixtures fixtures[NPCD_FIXTURE_KINDS], const World *world)
{
    PublishedFixtures *obstacles = &fixtures[NPCD_OBSTACLES];
    uint32_t capacity = world->obstacles.state.table.capacity;
    assert(capacity <= NPCD_MAX_FIXTURES);
    obstacles->items = memory_extend(obstacles->items, obstacles->capacity, capacity, sizeof(NpcdFixture));
    obstacles->changed = memory_extend(obstacles->changed, obstacles->capacity, capacity, sizeof(Tick));
    obstacles->capacity = capacity;
}

void fixtures_release(PublishedFixtures fixtures[NPCD_FIXTURE_KINDS])
{
    for (NpcdFixtureKind kind = 0; kind < NPCD_FIXTURE_KINDS; kind++) {
        free(fixtures[kind].items);
        free(fixtures[kind].changed);
    }
}

static bool has_shape(const NpcdFixture *fixture, const Volume *volume)
{
    Vec3 base = {fixture->base[0], fixture->base[1], fixture->base[2]};
    Vec3 size = {fixture->size[0], fixture->size[1], fixture->size[2]};
    return vec3_distance_sq(base, volume->base) == 0.0f && vec3_distance_sq(size, volume->size) == 0.0f &&
           fixture->yaw == volume->yaw && fixture->radius == volume->radius_m;
}

static void publish(PublishedFixtures *fixtures, uint32_t number, const char *name, const Volume *volume,
                    uint32_t state, Tick now)
{
    NpcdFixture *fixture = &fixtures->items[number];
    if (number < fixtures->count && fixture->state == state && has_shape(fixture, volume))
        return;
    *fixture = (NpcdFixture){
        .state = state,
        .base = {volume->base.x, volume->base.y, volume->base.z},
        .size = {volume->size.x, volume->size.y, volume->size.z},
        .yaw = volume->yaw,
        .radius = volume->radius_m,
    };
    snprintf(fixture->name, sizeof fixture->name, "%s", name);
    fixtures->count = max_u32(fixtures->count, number + 1);
    fixtures->changed[number] = now;
    fixtures->latest_change = now;
}

void fixtures_update(PublishedFixtures fixtures[NPCD_FIXTURE_KINDS], const World *world)
{
    const Places *places = &world->def.level->places;
    for (uint16_t door = 0; door < places->of[PLACE_DOOR].count; door++) {
        const Place *place = &places->of[PLACE_DOOR].items[door];
        publish(&fixtures[NPCD_DOORS], door, place->name, &place->volume, doors_state(&world->doors, door),
                world_tick(world));
    }
    const ObstacleTable *obstacles = &world->obstacles.state;
    for (uint32_t row = 0; row < obstacles->table.rows; row++) {
        const char *name = row < places->of[PLACE_OBSTACLE].count ? places->of[PLACE_OBSTACLE].items[row].name : "";
        publish(&fixtures[NPCD_OBSTACLES], row, name, &obstacles->volume[row], obstacles->is_present[row],
                world_tick(world));
    }
}
