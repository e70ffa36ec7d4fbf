#include "tests/unit/stage.h"

#define ONE_NPC "archetypes: {npc: {brain: tree.xml}}\nspawns: [{archetype: npc, at: [5, 0, 5]}]\n"

static float distance_to(const Scene *scene, float x, float z)
{
    return vec3_distance(scene->sim->published.position[0], (Vec3){x, 0.0f, z});
}

TEST(a_tree_walks_its_agent_from_place_to_place_and_names_its_state)
{
    Scene *scene = stage_field(40, ONE_NPC,
                               TREE("<Sequence name='errand'><GoTo goal='14;0;5' gait='run'/>"
                                    "<Sleep name='rest' msec='2000'/><GoTo goal='14;0;30'/></Sequence>"));
    ck_assert_str_eq(stage_state(scene, 0), "idle");
    scene_run(scene, 30);
    ck_assert_str_eq(stage_state(scene, 0), "errand");
    scene_run(scene, 75);
    ck_assert_str_eq(stage_state(scene, 0), "rest");
    ck_assert_float_lt(distance_to(scene, 14, 5), 0.5f);
    scene_run(scene, 120);
    ck_assert_float_eq_tol(scene->sim->world->entities.velocity[0].z, 1.5f, 0.01f);
    scene_destroy(scene);
}

TEST(an_agent_that_is_walking_or_waiting_does_not_think)
{
    Scene *scene = stage_field(40, ONE_NPC, TREE("<Sequence><GoTo goal='20;0;5'/><Sleep msec='60000'/></Sequence>"));
    scene_run(scene, 900);
    ck_assert_str_eq(stage_state(scene, 0), "Sleep");
    ck_assert_uint_eq(ai_stats(scene->sim->ai).thoughts, 2);
    scene_destroy(scene);
}

TEST(brains_that_keep_checking_do_so_at_their_rate_and_not_all_at_once)
{
    Scene *scene = stage_field(
        40, "archetypes: {npc: {brain: tree.xml, think_rate: 5}}\nspawns: [{archetype: npc, count: 60}]",
        TREE("<ReactiveSequence><ScriptCondition code='time >= 0'/><Sleep msec='60000'/></ReactiveSequence>"));
    for (uint64_t tick = 1; tick <= 30; tick++) {
        scene_run(scene, 1);
        ck_assert_uint_eq(ai_stats(scene->sim->ai).thoughts, 10 * tick);
    }
    scene_destroy(scene);
}

TEST(a_halted_move_stops_its_agent)
{
    Scene *scene = stage_field(40, ONE_NPC,
                               TREE("<Fallback><Timeout msec='2000'><GoTo goal='35;0;5'/></Timeout>"
                                    "<Sleep msec='60000'/></Fallback>"));
    scene_run(scene, 150);
    ck_assert_int_eq(scene->sim->world->movers.status[0], MOVE_CANCELLED);
    ck_assert_float_lt(distance_to(scene, 8, 5), 0.2f);
    scene_destroy(scene);
}

TEST(halting_an_old_move_leaves_the_new_one_alone)
{
    Scene *scene =
        stage_field(40, ONE_NPC, TREE("<ReactiveSequence><AlwaysSuccess/><GoTo goal='5;0;15'/></ReactiveSequence>"));
    scene_run(scene, 10);
    World *world = scene->sim->world;
    Command stop = {
        .kind = COMMAND_STOP, .actor = entities_id(&world->entities, 0), .ticket = world->movers.ticket[0] - 1};
    world_apply(world, &stop);
    ck_assert_int_eq(world->movers.status[0], MOVE_RUNNING);
    stop.ticket++;
    world_apply(world, &stop);
    ck_assert_int_eq(world->movers.status[0], MOVE_CANCELLED);
    scene_destroy(scene);
}

TEST(a_goal_off_the_level_fails_at_once_and_the_brain_can_react)
{
    Scene *scene =
        stage_field(40, ONE_NPC, TREE("<Fallback><GoTo goal='500;0;5'/><Sleep name='sulk' msec='9000'/></Fallback>"));
    scene_run(scene, 2);
    ck_assert_str_eq(stage_state(scene, 0), "sulk");
    ck_assert_int_eq(scene->sim->ai->brains.last_move_end[0], MOVE_UNREACHABLE);
    scene_destroy(scene);
}

TEST(random_waits_spread_between_their_limits)
{
    Scene *scene = stage_field(40, "archetypes: {npc: {brain: tree.xml}}\nspawns: [{archetype: npc, count: 200}]",
                               TREE("<Sequence><Wait min='1s' max='3000ms'/><Sleep msec='60000'/></Sequence>"));
    uint32_t done[3] = {0};
    for (int second = 0; second < 3; second++) {
        scene_run(scene, second == 2 ? 33 : 30);
        for (uint32_t slot = 0; slot < 200; slot++)
            done[second] += strcmp(stage_state(scene, slot), "Sleep") == 0;
    }
    EXPECT(done[0] == 0 && done[1] > 70 && done[1] < 130 && done[2] == 200, "%u, %u, %u", done[0], done[1], done[2]);
    scene_destroy(scene);
}

TEST(a_wait_with_one_time_in_yaml_is_exactly_that_long)
{
    Scene *scene = stage_field(40,
                               "machines: {m: {states: {early: {do: {Wait: 2s}, to: late}, late: {}}}}\n"
                               "archetypes: {npc: {brain: m}}\nspawns: [{archetype: npc, count: 50}]",
                               NULL);
    scene_run(scene, 59);
    for (uint32_t slot = 0; slot < 50; slot++)
        ck_assert_str_eq(stage_state(scene, slot), "early");
    scene_run(scene, 6);
    for (uint32_t slot = 0; slot < 50; slot++)
        ck_assert_str_eq(stage_state(scene, slot), "late");
    scene_destroy(scene);
}

TEST(when_the_command_queue_fills_thinking_is_put_off_and_nothing_is_lost)
{
#define START_AND_HALT "<ForceSuccess><Timeout msec='1'><GoTo goal='1;0;1'/></Timeout></ForceSuccess>"
    Scene *scene =
        stage_field(40, "archetypes: {npc: {brain: tree.xml, think_rate: 30}}\nspawns: [{archetype: npc, count: 256}]",
                    TREE("<Sequence>" START_AND_HALT "<GoTo name='last' goal='20;0;20'/></Sequence>"));
    scene_run(scene, 5);
    ck_assert_uint_eq(ai_stats(scene->sim->ai).commands_refused, 0);
    ck_assert_uint_gt(ai_stats(scene->sim->ai).thoughts_deferred, 0);
    for (uint32_t slot = 0; slot < 256; slot++)
        EXPECT(scene->sim->world->movers.goal[slot].x == 20.0f, "slot %u lost its command", slot);
    scene_destroy(scene);
}

TEST(spawns_scatter_round_their_place_on_its_floor)
{
    Scene *scene = scene_create(SCENE_TWO_FLOORS,
                                "archetypes: {npc: }\n"
                                "spawns: [{archetype: npc, count: 50, at: [8, 3, 8], radius: 4},"
                                " {archetype: player, at: [15, 0, 15]}]",
                                NULL);
    const Published *published = &scene->sim->published;
    float farthest_m = 0.0f;
    for (uint32_t slot = 0; slot < 50; slot++) {
        ck_assert_float_eq_tol(published->position[slot].y, 3.0f, 0.01f);
        farthest_m = max_f32(farthest_m, vec3_distance(published->position[slot], (Vec3){8, 3, 8}));
    }
    ck_assert_float_eq_tol(farthest_m, 3.8f, 0.21f);

    sim_step(scene->sim, (Inputs){&(Input){.kind = INPUT_JOIN, .player = 3}, 1}, NULL);
    ck_assert_float_lt(vec3_distance(published->position[published->players[3].avatar.slot], (Vec3){15, 0, 15}), 0.1f);
    scene_destroy(scene);
}

TEST(retrying_a_goal_that_cannot_be_reached_keeps_to_the_think_rate)
{
    Scene *scene = stage_field(
        40, ONE_NPC, TREE("<RetryUntilSuccessful num_attempts='-1'><GoTo goal='99;0;5'/></RetryUntilSuccessful>"));
    scene_run(scene, 90);
    ck_assert_uint_eq(ai_stats(scene->sim->ai).thoughts, 30);
    scene_destroy(scene);
}
