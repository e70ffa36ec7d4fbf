#include "tests/unit/yard.h"

#include "world/crowd/planner.h"

static EntityId send_across(World *world, const NavSampler *sampler, Random *random)
{
    EntityId id = world_spawn(world, ENTITY_NPC, 0, nav_sampler_draw(sampler, world->meshes[0], random), 0.0f);
    Vec3 goal = nav_sampler_draw(sampler, world->meshes[0], random).position;
    yard_send(world, id, goal.x, goal.y, goal.z, 0.5f);
    return id;
}

TEST(a_rush_of_requests_keeps_to_the_budget_and_all_are_served_in_turn)
{
    enum { COUNT = 400, BUDGET = 400 };
    World *world = yard_create_with_budget(scene_town(128), BUDGET);
    NavSampler sampler;
    nav_sampler_init(&sampler, world->meshes[0], world->meshes[0]->largest_island);
    Random random = {1};
    for (int i = 0; i < COUNT; i++)
        send_across(world, &sampler, &random);

    /* Those who ask later must wait for those who asked first, whatever their slots. */
    scene_step_world(world, NULL);
    yard_send(world, entities_id(&world->entities, 0), 1, 0, 1, 0.5f);
    while (planner_stats(world->planner).waiting > 0) {
        scene_step_world(world, NULL);
        EXPECT(planner_stats(world->planner).steps_last_tick <= BUDGET, "the budget was overspent");
        EXPECT(world->movers.wants_route[0] || !world->movers.wants_route[COUNT - 4], "slot 0 jumped the queue");
        EXPECT(world_tick(world) < 1000, "the queue does not drain");
    }
    ck_assert_uint_gt(planner_stats(world->planner).longest_wait_ticks, 10);
    for (int i = 0; i < COUNT; i++)
        EXPECT(world->movers.drive[i] == DRIVE_ROUTE || world->movers.status[i] == MOVE_ARRIVED, "%d has no route", i);
    nav_sampler_release(&sampler);
    yard_destroy(world);
}

TEST(an_agent_that_changes_its_mind_every_tick_holds_nobody_up)
{
    World *world = yard_create_with_budget(scene_town(128), 4);
    EntityId fickle = yard_spawn(world, 1, 0, 1);
    for (int i = 0; i < 3; i++)
        yard_spawn(world, 1, 0, 10 + 2 * (float)i);
    EntityId patient = yard_spawn(world, 1, 0, 20);
    yard_send(world, patient, 1, 0, 60, 0.5f);
    for (int tick = 0; tick < 300; tick++) {
        yard_send(world, fickle, 127, 0, 127, 0.5f);
        scene_step_world(world, NULL);
    }
    ck_assert_int_eq(world->movers.drive[patient.slot], DRIVE_ROUTE);
    yard_destroy(world);
}

/* A passage that snakes to and fro, with a sealed room in the last corner. */
static char *snake(void)
{
    enum { WIDTH = 10, TURNS = 140, HEIGHT = 3 * TURNS + 4 };
    char rows[HEIGHT * (WIDTH + 1) + 1] = "";
    for (size_t row = 0; row < HEIGHT; row++) {
        const char *wall = row == 3 * TURNS - 1 ? "@@@@@@@@@@" : row % 2 ? "..@@@@@@@@" : "@@@@@@@@..";
        snprintf(&rows[row * (WIDTH + 1)], WIDTH + 2, "%s\n", row % 3 == 2 && row < 3 * TURNS ? wall : "..........");
    }
    return scene_map(rows);
}

TEST(a_route_many_times_the_corridors_size_is_walked_to_its_end_without_a_pause)
{
    World *world = yard_create(snake());
    EntityId walker = yard_spawn(world, 1, 0, 1);
    yard_send(world, walker, 5, 0, 418, 0.5f);
    uint32_t polygons = 0;
    for (uint32_t tick = 0; world->movers.status[walker.slot] == MOVE_RUNNING; tick++) {
        PolyId before = world->entities.poly[walker.slot];
        scene_step_world(world, NULL);
        polygons += world->entities.poly[walker.slot] != before;
        EXPECT(tick < 5 || vec2_length(world->entities.velocity[walker.slot]) > 0.3f, "it paused at tick %u", tick);
    }
    ck_assert_int_eq(world->movers.status[walker.slot], MOVE_ARRIVED);
    ck_assert_float_eq_tol(world->entities.position[walker.slot].z, 418.0f, 0.5f);
    ck_assert_uint_gt(polygons, 256);

    yard_send(world, walker, 5, 0, 422, 0.5f);
    ck_assert_int_eq(world->movers.status[walker.slot], MOVE_UNREACHABLE);
    yard_destroy(world);
}
