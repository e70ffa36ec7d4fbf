#include "tests/unit/stage.h"

#include "world/core/angle.h"
#include "world/crowd/planner.h"

#define NPC "archetypes: {npc: {brain: tree.xml}, post: }\n"
#define NPC_AND_PLAYER(npc, player) NPC "spawns: [{archetype: npc, at: " npc "}, {archetype: player, at: " player "}]\n"

/* A room whose only way out is at the far end of its south wall, and a cell with none. */
static const char ROOMS[] = "@@@@@@@@@@@@..............@@@@@@\n"
                            "@..........@..............@....@\n"
                            "@..........@..............@....@\n"
                            "@..........@..............@....@\n"
                            "@..........@..............@....@\n"
                            "@..@@@@@@@@@..............@@@@@@\n"
                            "................................\n"
                            "................................\n"
                            "................................\n"
                            "................................\n";

/* Floors at heights 0 and 3, both 40 m by 20 m, and a ramp beyond z = 20. */
static const char WIDE_FLOORS[] = "v 0 0 0\nv 0 0 20\nv 40 0 20\nv 40 0 0\nf -4 -3 -2 -1\n"
                                  "v 0 3 0\nv 0 3 20\nv 40 3 20\nv 40 3 0\nf -4 -3 -2 -1\n"
                                  "v 0 0 20\nv 0 0 24\nv 4 0 24\nv 4 0 20\nf -4 -3 -2 -1\n"
                                  "v 4 0 21\nv 4 0 24\nv 16 3 24\nv 16 3 21\nf -4 -3 -2 -1\n"
                                  "v 16 3 20\nv 16 3 24\nv 20 3 24\nv 20 3 20\nf -4 -3 -2 -1\n";

/* A hall 76 m by 20 m. A balcony 3 m up runs along it to x = 60, where stairs 4 m wide go down to x = 68. */
static const char BALCONY[] = "v 0 0 0\nv 0 0 20\nv 76 0 20\nv 76 0 0\nf -4 -3 -2 -1\n"
                              "v 0 3 0\nv 0 3 8\nv 60 3 8\nv 60 3 0\nf -4 -3 -2 -1\n"
                              "v 60 3 0\nv 60 3 4\nv 68 0 4\nv 68 0 0\nf -4 -3 -2 -1\n";

TEST(an_npc_goes_to_a_marker_and_wanders_round_one)
{
    Scene *scene = stage_field(40, NPC "markers: {well: [30, 0, 30]}\nspawns: [{archetype: npc, at: [5, 0, 5]}]",
                               TREE("<Sequence><GoTo goal='well' gait='run'/><Repeat num_cycles='-1'>"
                                    "<Wander around='well' min_distance='2' max_distance='4'/></Repeat></Sequence>"));
    stage_await(scene, "Wander", 10.0f);
    ck_assert_float_lt(stage_distance(scene, 0, (Vec3){30, 0, 30}), 0.5f);
    float farthest_m = 0.0f;
    for (int tick = 0; tick < 3000; tick++) {
        scene_run(scene, 1);
        farthest_m = max_f32(farthest_m, stage_distance(scene, 0, (Vec3){30, 0, 30}));
    }
    ck_assert_float_eq_tol(farthest_m, 3.6f, 0.6f);
    scene_destroy(scene);
}

TEST(a_tree_can_tell_why_a_move_ended)
{
    static const struct {
        const char *tree, *reason;
    } CASES[] = {
        {ONCE("<GoTo goal='15;0;8'/>"), "arrived"},
        {ONCE("<GoTo goal='29;0;3'/>"), "unreachable"},
        {ONCE("<Wander around='500;0;3'/>"), "unreachable"},
        {ONCE("<Follow target='post'/>"), "unreachable"},
        {ONCE("<GoTo goal='player_spot' arrive='0.1'/>"), "stuck"},
        {ONCE("<Timeout msec='500'><GoTo goal='2;0;2'/></Timeout>"), "cancelled"},
        {ONCE("<Follow target='post' range='3'/>"), "cancelled"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Scene *scene = stage_map(ROOMS,
                                 NPC "markers: {player_spot: [20, 0, 3]}\n"
                                     "spawns: [{archetype: npc, at: [20, 0, 8]}, {archetype: post, at: [29, 0, 3]},"
                                     " {archetype: player, at: player_spot}]",
                                 CASES[i].tree);
        stage_join(scene);
        stage_await(scene, CASES[i].reason, 40.0f);
        scene_destroy(scene);
    }
}

TEST(a_follower_catches_a_moving_target_with_few_searches)
{
    Scene *scene =
        stage_field(60, NPC_AND_PLAYER("[5, 0, 5]", "[30, 0, 5]"), ONCE("<Follow target='player' gait='run'/>"));
    uint32_t player = stage_join(scene);
    stage_steer(scene, 0, 1);
    stage_await(scene, "arrived", 8.0f);
    ck_assert_float_lt(stage_distance(scene, 0, stage_position(scene, player)), 1.6f);
    ck_assert_uint_lt(planner_stats(scene->sim->world->planner).searches, 15);
    scene_destroy(scene);
}

TEST(one_who_keeps_following_matches_the_pace_and_stops_when_the_target_does)
{
    Scene *scene = stage_field(60, NPC_AND_PLAYER("[5, 0, 5]", "[12, 0, 5]"),
                               ONCE("<Follow target='player' gait='run' arrive='2' keep_following='true'/>"));
    uint32_t player = stage_join(scene);
    stage_steer(scene, 1, 0);
    scene_run(scene, 150);
    for (int tick = 0; tick < 300; tick++) {
        scene_run(scene, 1);
        EXPECT(fabsf(stage_speed(scene, 0) - 1.5f) < 0.2f, "its speed is %g", stage_speed(scene, 0));
    }
    stage_steer(scene, 0, 0);
    scene_run(scene, 90);
    ck_assert_float_eq(stage_speed(scene, 0), 0.0f);
    ck_assert_float_eq_tol(stage_distance(scene, 0, stage_position(scene, player)), 2.0f, 0.3f);
    ck_assert_str_eq(stage_state(scene, 0), "Follow");
    scene_destroy(scene);
}

TEST(a_follower_does_not_take_a_newcomer_in_the_same_slot_for_its_target)
{
    Scene *scene = stage_field(40, NPC_AND_PLAYER("[5, 0, 5]", "[30, 0, 5]"), ONCE("<Follow target='player'/>"));
    uint32_t slot = stage_join(scene);
    scene_run(scene, 30);
    ck_assert_str_eq(stage_state(scene, 0), "Follow");
    ck_assert_uint_eq(stage_join(scene), slot);
    stage_await(scene, "cancelled", 0.2f);
    scene_run(scene, 30);
    ck_assert_float_eq(stage_speed(scene, 0), 0.0f);
    scene_destroy(scene);
}

TEST(a_target_behind_a_wall_is_not_reached_until_the_wall_is_rounded)
{
    Scene *scene =
        stage_map(ROOMS, NPC_AND_PLAYER("[9, 0, 4]", "[9, 0, 7]"), ONCE("<Follow target='player' arrive='4'/>"));
    stage_join(scene);
    stage_await(scene, "arrived", 15.0f);
    ck_assert_float_gt(stage_position(scene, 0).z, 6.0f);
    scene_destroy(scene);
}

TEST(thirty_chasers_on_a_balcony_all_take_the_distant_stairs_to_a_target_that_never_stops)
{
    enum { CHASERS = 30 };
    Scene *scene = scene_create(BALCONY,
                                "archetypes: {npc: {brain: tree.xml, think_rate: 30}}\n"
                                "spawns: [{archetype: npc, count: 30, at: [8, 3, 4], radius: 4},"
                                " {archetype: player, at: [8, 0, 10]}]",
                                TREE("<Follow target='player' gait='run' keep_following='true'/>"));

    /* Alone, and by the tightest line: to the head of the stairs, down them, and in to 6 m from the target. */
    const Vec3 head = {60, 3, 3.6f}, foot = {66, 0, 4}, target = {8, 0, 10};
    float limit_s[CHASERS];
    for (uint32_t i = 0; i < CHASERS; i++) {
        float ideal_m = stage_distance(scene, i, head) + vec3_distance(head, foot) + vec3_distance(foot, target) - 6.0f;
        limit_s[i] = 1.5f * ideal_m / 4.5f;
    }

    uint32_t player = stage_join(scene);
    bool has_come[CHASERS] = {0};
    for (uint32_t tick = 1, count = 0; count < CHASERS; tick++) {
        Vec2 circling = yaw_direction((float)tick / 30.0f);
        stage_steer(scene, circling.x, circling.z);
        for (uint32_t i = 0; i < CHASERS; i++) {
            if (has_come[i])
                continue;
            EXPECT((float)tick / 30.0f <= limit_s[i], "chaser %u is not there after %g s", i, limit_s[i]);
            has_come[i] =
                stage_position(scene, i).y < 0.5f && stage_distance(scene, i, stage_position(scene, player)) < 6.0f;
            count += has_come[i];
        }
    }
    scene_destroy(scene);
}

TEST(on_two_floors_across_a_tile_seam_spawns_and_goals_keep_to_their_own)
{
    Scene *scene = scene_create(WIDE_FLOORS,
                                NPC "spawns: [{archetype: npc, at: [25.6, 1.2, 3]},"
                                    " {archetype: post, count: 40, at: [25.6, 1.9, 17], radius: 12}]",
                                ONCE("<GoTo goal='25.7;1.8;3' arrive='4' gait='run'/>"));
    const NavMesh *mesh = scene->sim->world->meshes[0];
    ck_assert_ptr_ne(nav_tile_of(mesh, scene_point(mesh, 24, 3, 3).poly),
                     nav_tile_of(mesh, scene_point(mesh, 27, 3, 3).poly));
    ck_assert_float_eq_tol(stage_position(scene, 0).y, 0.0f, 0.1f);
    for (uint32_t slot = 1; slot <= 40; slot++) {
        Vec3 at = stage_position(scene, slot);
        EXPECT(at.y > 2.9f || at.z > 21.0f, "slot %u is at height %g, and not on the ramp", slot, at.y);
    }

    /* The goal is overhead, and within the arrival radius from the start. */
    ck_assert_float_gt(stage_await(scene, "arrived", 25.0f), 10.0f);
    ck_assert_float_eq_tol(stage_position(scene, 0).y, 3.0f, 0.1f);
    scene_destroy(scene);
}

TEST(a_target_overhead_is_as_far_as_its_height_and_is_reached_only_on_its_floor)
{
    static const char WORLD[] = NPC_AND_PLAYER("[25.2, 0, 3]", "[26, 3, 3]");
    Scene *scene = scene_create(WIDE_FLOORS, WORLD, ONCE("<Follow target='player' range='2.5'/>"));
    stage_join(scene);
    stage_await(scene, "cancelled", 0.2f);
    scene_destroy(scene);

    scene = scene_create(WIDE_FLOORS, WORLD, ONCE("<Follow target='player' range='3.5' arrive='4' gait='run'/>"));
    stage_join(scene);
    ck_assert_float_gt(stage_await(scene, "arrived", 25.0f), 10.0f);
    ck_assert_float_eq_tol(stage_position(scene, 0).y, 3.0f, 0.1f);
    scene_destroy(scene);
}

TEST(in_the_open_an_npc_flees_straight_away_until_it_is_far_enough_from_its_pursuer)
{
    Scene *scene = stage_field(60, NPC_AND_PLAYER("[12, 0, 30]", "[10, 0, 30]"),
                               ONCE("<FleeFrom target='player' distance='20'/>"));
    uint32_t player = stage_join(scene);
    stage_steer(scene, 1, 0);
    stage_await(scene, "arrived", 7.5f);
    ck_assert_float_eq_tol(stage_distance(scene, 0, stage_position(scene, player)), 20.25f, 0.3f);
    ck_assert_float_eq_tol(stage_position(scene, 0).z, 30.0f, 1.5f);
    scene_destroy(scene);
}

TEST(an_npc_flees_out_of_a_room_by_its_door_and_gives_up_in_a_cell)
{
    Scene *scene = stage_map(ROOMS, NPC "spawns: [{archetype: npc, at: [9, 0, 2]}]",
                             ONCE("<FleeFrom target='7;0;2' distance='12'/>"));
    stage_await(scene, "arrived", 15.0f);
    ck_assert_float_ge(stage_distance(scene, 0, (Vec3){7, 0, 2}), 12.0f);
    scene_destroy(scene);

    scene = stage_map(ROOMS, NPC "spawns: [{archetype: npc, at: [28, 0, 2]}]", ONCE("<FleeFrom target='27.5;0;1.5'/>"));
    stage_await(scene, "unreachable", 5.0f);
    ck_assert_float_gt(stage_distance(scene, 0, (Vec3){27.5f, 0, 1.5f}), 2.0f);
    scene_destroy(scene);
}

TEST(an_escape_that_takes_over_is_not_stopped_by_the_halt_of_the_old_move)
{
    Scene *scene = stage_field(40, NPC_AND_PLAYER("[5, 0, 20]", "[20, 0, 20]"),
                               TREE("<ReactiveFallback><Sequence><IsNear target='player' range='5'/>"
                                    "<FleeFrom target='player' distance='10'/><Sleep msec='99000'/></Sequence>"
                                    "<GoTo goal='35;0;20'/></ReactiveFallback>"));
    uint32_t player = stage_join(scene);
    stage_await(scene, "FleeFrom", 10.0f);
    ck_assert_float_eq_tol(stage_distance(scene, 0, stage_position(scene, player)), 4.9f, 0.15f);
    stage_await(scene, "Sleep", 3.0f);
    ck_assert_float_ge(stage_distance(scene, 0, stage_position(scene, player)), 10.0f);
    scene_destroy(scene);
}

TEST(an_npc_turns_on_the_spot_at_its_turn_rate_and_a_halt_ends_the_turn)
{
    static const char WORLD[] = "archetypes: {npc: {brain: tree.xml, turn_rate: 45}}\n"
                                "markers: {post: {at: [5, 0, 5], yaw: 0}, east: [15, 0, 5]}\n"
                                "spawns: [{archetype: npc, at: post}]";
    Scene *scene = stage_field(20, WORLD, ONCE("<Face target='east' max_angle='1'/>"));
    ck_assert_float_eq_tol(stage_await(scene, "arrived", 3.0f), 2.05f, 0.15f);
    ck_assert_float_eq_tol(scene->sim->world->entities.yaw[0], PI / 2.0f, 0.02f);
    ck_assert_float_lt(stage_distance(scene, 0, (Vec3){5, 0, 5}), 0.1f);
    scene_destroy(scene);

    scene = stage_field(20, WORLD, ONCE("<Timeout msec='1000'><Face target='east'/></Timeout>"));
    scene_run(scene, 120);
    ck_assert_str_eq(stage_state(scene, 0), "cancelled");
    ck_assert_float_eq_tol(scene->sim->world->entities.yaw[0], PI / 4.0f, 0.06f);
    scene_destroy(scene);
}

/* The level has more regions than are looked over from the wanderer's end. */
TEST(on_a_large_level_a_wanderer_picks_no_goal_in_a_corner_that_is_locked_to_it)
{
    Scene *scene = stage_field(300,
                               NPC "doors: {fence: {at: [10, 0, 10], size: [32, 3, 1], yaw: 45, state: locked}}\n"
                                   "spawns: [{archetype: npc, at: [16, 0, 16]}]\n",
                               TREE("<Wander around='12;0;12' max_distance='12' gait='run'/>"));
    for (uint32_t tick = 0; tick < 60 * 30; tick++) {
        scene_run(scene, 1);
        ck_assert_int_ne(scene->sim->ai->brains.last_move_end[0], MOVE_UNREACHABLE);
    }
    ck_assert_int_eq(scene->sim->ai->brains.last_move_end[0], MOVE_ARRIVED);
    scene_destroy(scene);
}
