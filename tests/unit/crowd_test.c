#include "tests/unit/yard.h"

#include "server/sim/avatars.h"
#include "tests/support/measure.h"
#include "world/core/angle.h"

#define CORRIDOR_WALL "@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@\n"
#define CORRIDOR_FLOOR "@......................................@\n"

static float distance_between(const World *world, EntityId a, EntityId b)
{
    return vec3_distance(world->entities.position[a.slot], world->entities.position[b.slot]);
}

static void steer(World *world, EntityId id, Vec2 direction)
{
    world_apply(world, &(Command){.kind = COMMAND_STEER, .actor = id, .gait = GAIT_RUN, .steer = {direction, 1.0f}});
}

static void run_for(World *world, uint32_t ticks)
{
    for (uint32_t i = 0; i < ticks; i++)
        scene_step_world(world, NULL);
}

TEST(an_agent_walks_at_its_speed_faces_its_way_and_stops_at_its_goal)
{
    World *world = yard_create(scene_field(40));
    EntityId walker = yard_spawn(world, 5, 0, 20);
    yard_send(world, walker, 35, 0, 20, 0.2f);
    ck_assert_float_eq_tol(yard_finish_moves(world, 30), 30.0f / YARD_WALK_M_S, 0.3f);
    ck_assert_int_eq(world->movers.status[walker.slot], MOVE_ARRIVED);

    run_for(world, 30);
    ck_assert_float_eq_tol(world->entities.position[walker.slot].x, 35.0f, 0.2f);
    ck_assert_float_eq(vec2_length(world->entities.velocity[walker.slot]), 0.0f);
    ck_assert_float_eq_tol(world->entities.yaw[walker.slot], PI / 2.0f, 0.01f);
    yard_destroy(world);
}

TEST(two_agents_exactly_head_on_pass_without_touching)
{
    World *world = yard_create(scene_field(30));
    EntityId a = yard_spawn(world, 5, 0, 15);
    EntityId b = yard_spawn(world, 25, 0, 15);
    yard_send(world, a, 25, 0, 15, 0.3f);
    yard_send(world, b, 5, 0, 15, 0.3f);
    for (int tick = 0; tick < 15 * YARD_TICK_RATE; tick++) {
        scene_step_world(world, NULL);
        EXPECT(distance_between(world, a, b) >= 2.0f * YARD_RADIUS_M, "they touch at tick %d", tick);
    }
    ck_assert_uint_eq(yard_count(world, MOVE_ARRIVED), 2);
    yard_destroy(world);
}

TEST(a_ring_of_agents_swaps_sides_within_its_limits_of_acceleration_and_turning)
{
    enum { COUNT = 24 };
    World *world = yard_create(scene_field(40));
    for (int i = 0; i < COUNT; i++) {
        Vec2 out = vec2_scale(yaw_direction(2.0f * PI * (float)i / COUNT), 10.0f);
        yard_send(world, yard_spawn(world, 20 + out.x, 0, 20 + out.z), 20 - out.x, 0, 20 - out.z, 0.5f);
    }
    for (int tick = 0; tick < 40 * YARD_TICK_RATE; tick++) {
        Vec2 velocities[COUNT];
        float yaws[COUNT];
        memcpy(velocities, world->entities.velocity, sizeof velocities);
        memcpy(yaws, world->entities.yaw, sizeof yaws);
        scene_step_world(world, NULL);
        for (int i = 0; i < COUNT; i++) {
            Vec2 velocity = world->entities.velocity[i];
            EXPECT(vec2_distance(velocity, velocities[i]) <= YARD_ACCELERATION / YARD_TICK_RATE + 0.002f, "a jerk");
            EXPECT(vec2_length(velocity) <= YARD_WALK_M_S + 0.001f, "too fast");
            EXPECT(fabsf(angle_wrap(world->entities.yaw[i] - yaws[i])) <= 2.0f * PI / YARD_TICK_RATE + 0.001f,
                   "a spin");
        }
        EXPECT(tick > 8 * YARD_TICK_RATE || measure_overlaps(world->entities.position, COUNT, YARD_RADIUS_M) == 0,
               "an overlap before anyone has lost patience, at tick %d", tick);
    }
    ck_assert_uint_eq(yard_count(world, MOVE_ARRIVED), COUNT);
    yard_destroy(world);
}

TEST(twenty_pass_twenty_in_a_corridor)
{
    World *world = yard_create(scene_map(CORRIDOR_WALL CORRIDOR_FLOOR CORRIDOR_FLOOR CORRIDOR_FLOOR CORRIDOR_WALL));
    for (int row = 0; row < 10; row++) {
        for (int file = 0; file < 2; file++) {
            float x = 2.0f + (float)row;
            float z = 1.9f + 1.2f * (float)file;
            yard_send(world, yard_spawn(world, x, 0, z), 27 + x, 0, z, 2.0f);
            yard_send(world, yard_spawn(world, 40 - x, 0, z), 13 - x, 0, z, 2.0f);
        }
    }
    yard_finish_moves(world, 60);
    ck_assert_uint_eq(yard_count(world, MOVE_ARRIVED), 40);
    yard_destroy(world);
}

TEST(an_idle_agent_in_a_doorway_gives_way)
{
    World *world = yard_create(scene_map(".....@.....\n.....@.....\n...........\n.....@.....\n.....@.....\n"));
    yard_spawn(world, 5.5f, 0, 2.5f);
    yard_send(world, yard_spawn(world, 1, 0, 2.5f), 10, 0, 2.5f, 0.5f);
    yard_finish_moves(world, 15);
    ck_assert_uint_eq(yard_count(world, MOVE_ARRIVED), 1);
    yard_destroy(world);
}

TEST(fifty_sent_to_one_point_gather_there)
{
    World *world = yard_create(scene_field(40));
    Random random = {5};
    for (int i = 0; i < 50; i++)
        yard_send(world, yard_spawn(world, random_between(&random, 1, 39), 0, random_between(&random, 1, 39)), 20, 0,
                  20, 0.5f);
    yard_finish_moves(world, 90);
    for (int i = 0; i < 50; i++)
        ck_assert_float_lt(vec3_distance(world->entities.position[i], (Vec3){20, 0, 20}), 7.0f);
    yard_destroy(world);
}

TEST(an_agent_that_a_player_blocks_for_good_ends_stuck)
{
    World *world = yard_create(scene_map("....@@@@....\n....@@@@....\n............\n....@@@@....\n....@@@@....\n"));
    EntityId player = yard_spawn(world, 6, 0, 2.5f);
    Vec3 stood = world->entities.position[player.slot];
    steer(world, player, (Vec2){0});
    yard_send(world, yard_spawn(world, 1, 0, 2.5f), 11, 0, 2.5f, 0.5f);
    yard_finish_moves(world, 30);
    ck_assert_uint_eq(yard_count(world, MOVE_STUCK), 1);
    ck_assert_float_eq(vec3_distance(world->entities.position[player.slot], stood), 0.0f);
    yard_destroy(world);
}

TEST(agents_on_one_spot_part)
{
    World *world = yard_create(scene_field(20));
    for (int i = 0; i < 6; i++)
        yard_spawn(world, 10, 0, 10);
    run_for(world, 3 * YARD_TICK_RATE);
    ck_assert_uint_eq(measure_overlaps(world->entities.position, 6, YARD_RADIUS_M), 0);
    yard_destroy(world);
}

TEST(agents_on_different_floors_ignore_each_other_and_arrive_only_by_the_ramp)
{
    World *world = yard_create(strdup(SCENE_TWO_FLOORS));
    EntityId below = yard_spawn(world, 10, 0, 10);
    EntityId above = yard_spawn(world, 10, 3, 10);
    run_for(world, 10);
    ck_assert_float_eq_tol(distance_between(world, below, above), 3.0f, 0.001f);

    world_despawn(world, above);
    yard_send(world, below, 10, 3, 10, 0.5f);
    ck_assert_float_gt(yard_finish_moves(world, 40), 25.0f);
    ck_assert_int_eq(world->movers.status[below.slot], MOVE_ARRIVED);
    ck_assert_float_eq_tol(world->entities.position[below.slot].y, 3.0f, 0.01f);
    yard_destroy(world);
}

static void run_avatar_for(World *world, EntityId avatar, int ticks)
{
    for (int tick = 0; tick < ticks; tick++) {
        avatar_step(world, avatar);
        run_for(world, 1);
    }
}

TEST(a_steered_entity_gains_nothing_from_a_long_or_broken_direction_and_stops_at_walls)
{
    World *world = yard_create(scene_field(20));
    EntityId player = yard_spawn(world, 2, 0, 10);
    steer(world, player, (Vec2){1e6f, 0.0f});
    run_avatar_for(world, player, 30);
    ck_assert_float_eq_tol(world->entities.velocity[player.slot].x, YARD_RUN_M_S, 0.001f);
    ck_assert_float_eq(world->entities.yaw[player.slot], 1.0f);

    steer(world, player, (Vec2){NAN, INFINITY});
    run_avatar_for(world, player, 150);
    ck_assert_float_eq_tol(world->entities.position[player.slot].x, 19.4f, 0.01f);
    ck_assert_float_lt(vec2_length(world->entities.velocity[player.slot]), 0.01f);
    yard_destroy(world);
}

TEST(a_reused_slot_is_not_its_old_entity)
{
    World *world = yard_create(scene_field(20));
    EntityId first = yard_spawn(world, 2, 0, 2);
    yard_send(world, first, 18, 0, 18, 0.5f);
    run_for(world, 5);
    world_despawn(world, first);
    EntityId second = yard_spawn(world, 5, 0, 5);
    ck_assert_uint_eq(second.slot, first.slot);
    ck_assert(!entities_exists(&world->entities, first));

    yard_send(world, first, 18, 0, 18, 0.5f);
    world_despawn(world, first);
    run_for(world, 5);
    ck_assert(entities_exists(&world->entities, second));
    ck_assert_float_eq(world->entities.position[second.slot].x, 5.0f);
    yard_destroy(world);
}
