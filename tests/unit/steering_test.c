#include "tests/unit/stage.h"

#include "ai/steering.h"

enum { HERD = 12 };

#define STEERS(steering) "archetypes: {npc: {steering: " steering "}, post: }\n"
#define ONE_AT(at) "spawns: [{archetype: npc, at: " at "}]\n"

static Mind mind_of(Scene *scene, uint32_t slot)
{
    world_begin_tick(scene->sim->world, NULL);
    return (Mind){.world = scene->sim->world, .self = entities_id(&scene->sim->world->entities, slot)};
}

static Vec2 wanted_velocity(Scene *scene)
{
    Mind mind = mind_of(scene, 0);
    return steering_velocity(scene->content->brains.items[1].steering, &mind);
}

static void expect_velocity(const char *world, float x, float z)
{
    Scene *scene = stage_field(40, world, NULL);
    Vec2 velocity = wanted_velocity(scene);
    EXPECT(vec2_distance(velocity, (Vec2){x, z}) < 0.06f, "%s gives %g, %g", world, velocity.x, velocity.z);
    scene_destroy(scene);
}

static Vec3 middle_of_herd(const Scene *scene)
{
    Vec3 sum = {0};
    for (uint32_t slot = 0; slot < HERD; slot++)
        sum = vec3_add(sum, stage_position(scene, slot));
    return vec3_scale(sum, 1.0f / HERD);
}

static float spread_of_herd(const Scene *scene)
{
    float farthest_m = 0.0f;
    for (uint32_t slot = 0; slot < HERD; slot++)
        farthest_m = max_f32(farthest_m, stage_distance(scene, slot, middle_of_herd(scene)));
    return farthest_m;
}

TEST(the_nearest_are_those_that_a_check_of_everyone_finds)
{
    Scene *scene =
        scene_create(SCENE_TWO_FLOORS,
                     "archetypes: {a: , b: }\nspawns: [{archetype: a, count: 60}, {archetype: b, count: 9}]", NULL);
    for (uint32_t self = 0; self < 69; self++) {
        Mind mind = mind_of(scene, self);
        BeliefQuery query = {(uint16_t)(1 + self % 2), 2.0f + (float)self / 3.0f, self % 3 == 0};
        Belief found[MAX_BELIEFS_FOUND];
        uint32_t count = beliefs_nearest(&mind, query, found, MAX_BELIEFS_FOUND);

        float last_m = -1.0f;
        for (uint32_t i = 0; i < MAX_BELIEFS_FOUND && i <= count; i++) {
            uint32_t next = UINT32_MAX;
            float next_m = query.range_m;
            for (uint32_t slot = 0; slot < 69; slot++) {
                float distance_m = stage_distance(scene, slot, mind_position(&mind));
                bool is_off_floor = fabsf(stage_position(scene, slot).y - mind_position(&mind).y) > 1.5f;
                if (slot != self && mind.world->entities.archetype[slot] == query.archetype && distance_m > last_m &&
                    distance_m <= next_m && !(query.is_own_floor_only && is_off_floor)) {
                    next = slot;
                    next_m = distance_m;
                }
            }
            EXPECT(next == (i < count ? found[i].id.slot : UINT32_MAX), "slot %u, place %u", self, i);
            last_m = next_m;
        }
    }
    scene_destroy(scene);
}

TEST(of_two_who_are_as_near_the_lower_slot_comes_first)
{
    Scene *scene = stage_field(40, "archetypes: {a: }\nspawns: [{archetype: a, count: 3}]", NULL);
    memcpy(scene->sim->world->entities.position, (Vec3[]){{20, 0, 20}, {20, 0, 30}, {20, 0, 10}}, 3 * sizeof(Vec3));
    Mind mind = mind_of(scene, 0);
    Belief found;
    ck_assert_uint_eq(beliefs_nearest(&mind, (BeliefQuery){1, 30.0f}, &found, 1), 1);
    ck_assert_uint_eq(found.id.slot, 1);
    scene_destroy(scene);
}

TEST(weights_mix_urges_and_priority_lets_the_first_shut_out_the_rest)
{
#define EAST_AND_NORTH(blend, weight)                                                                      \
    STEERS("{blend: " blend ", behaviours: [{seek: [35, 0, 5], weight: " weight "}, {seek: [5, 0, 35]}]}") \
    ONE_AT("[5, 0, 5]")
    expect_velocity(EAST_AND_NORTH("weight", "1"), 1.06f, 1.06f);
    expect_velocity(EAST_AND_NORTH("weight", "3"), 1.42f, 0.47f);
    expect_velocity(EAST_AND_NORTH("priority", "1"), 1.5f, 0.0f);
    expect_velocity(EAST_AND_NORTH("priority", "0.25"), 0.375f, 1.125f);
    expect_velocity(STEERS("[{flee: [15, 0, 20], range: 8, gait: run}]") ONE_AT("[20, 0, 20]"), 4.5f, 0.0f);
    expect_velocity(STEERS("[{flee: [15, 0, 20], range: 4}]") ONE_AT("[20, 0, 20]"), 0.0f, 0.0f);
}

TEST(an_archetype_with_no_tree_arrives_gently_and_comes_to_rest)
{
    Scene *scene = stage_field(
        40, STEERS("[{arrive: trough, within: 2, gait: run}]") ONE_AT("[5, 0, 5]") "markers: {trough: [30, 0, 5]}",
        NULL);
    scene_run(scene, 60);
    ck_assert_str_eq(stage_state(scene, 0), "Steer");
    ck_assert_float_eq_tol(stage_speed(scene, 0), 4.5f, 0.01f);
    scene_run(scene, 300);
    ck_assert_float_eq(stage_speed(scene, 0), 0.0f);
    ck_assert_float_eq_tol(stage_position(scene, 0).x, 27.9f, 0.15f);
    scene_destroy(scene);
}

static uint32_t ticks_to_catch(const char *world)
{
    Scene *scene = stage_field(80, world, NULL);
    uint32_t player = stage_join(scene);
    stage_steer(scene, 1, 0);
    uint32_t ticks = 0;
    for (; stage_distance(scene, 0, stage_position(scene, player)) > 2.0f && ticks < 1200; ticks++)
        scene_run(scene, 1);
    scene_destroy(scene);
    return ticks;
}

TEST(a_pursuer_cuts_off_a_target_that_a_seeker_trails)
{
#define HUNTS(how)                                                             \
    "archetypes: {npc: {speed: {walk: 1.8}, steering: [{" how ": player}]}}\n" \
    "spawns: [{archetype: npc, at: [10, 0, 17]}, {archetype: player, at: [5, 0, 5]}]"
    ck_assert_uint_lt(ticks_to_catch(HUNTS("pursue")), ticks_to_catch(HUNTS("seek")) * 4 / 5);
}

TEST(neighbours_are_of_the_same_archetype_and_on_the_same_floor)
{
#define WITH(other)            \
    STEERS("[{cohesion: 10}]") \
    "spawns: [{archetype: npc, at: [5, 0, 5]}, {" other "}]"
    static const struct {
        const char *world;
        float x;
    } CASES[] = {
        {WITH("archetype: npc, at: [10, 0, 5]"), 0.75f},
        {WITH("archetype: npc, at: [10, 3, 5]"), 0.0f},
        {WITH("archetype: npc, at: [16, 0, 5]"), 0.0f},
        {WITH("archetype: post, at: [10, 0, 5]"), 0.0f},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Scene *scene = scene_create(SCENE_TWO_FLOORS, CASES[i].world, NULL);
        ck_assert_float_eq_tol(wanted_velocity(scene).x, CASES[i].x, 0.03f);
        scene_destroy(scene);
    }
}

TEST(alignment_takes_on_the_mean_velocity_of_the_neighbours)
{
    Scene *scene = stage_field(
        40, STEERS("[{alignment: 8}]") "spawns: [{archetype: npc, count: 3, at: [20, 0, 20], radius: 3}]", NULL);
    scene->sim->world->entities.velocity[1] = (Vec2){1.0f, 0.0f};
    scene->sim->world->entities.velocity[2] = (Vec2){1.0f, 1.0f};
    ck_assert_float_lt(vec2_distance(wanted_velocity(scene), (Vec2){1.0f, 0.5f}), 0.01f);
    scene_destroy(scene);
}

TEST(a_herd_gathers_with_room_between_its_members_and_again_after_a_player_has_driven_it)
{
    Scene *scene = stage_field(80,
                               STEERS("{blend: priority, behaviours: [{flee: player, range: 8, gait: run},"
                                      " {separation: 2.5, weight: 2}, {cohesion: 20, weight: 2},"
                                      " {alignment: 5, weight: 0.5}]}") "spawns: [{archetype: npc, count: 12,"
                                                                        " at: [35, 0, 40], radius: 12},"
                                                                        " {archetype: player, at: [10, 0, 40]}]",
                               NULL);
    ck_assert_float_gt(spread_of_herd(scene), 9.0f);
    scene_run(scene, 600);
    ck_assert_float_lt(spread_of_herd(scene), 4.5f);
    for (uint32_t a = 0; a < HERD; a++) {
        for (uint32_t b = 0; b < a; b++)
            ck_assert_float_gt(stage_distance(scene, a, stage_position(scene, b)), 1.5f);
    }

    Vec3 before = middle_of_herd(scene);
    uint32_t player = stage_join(scene);
    for (int tick = 0; tick < 750; tick++) {
        Vec2 towards = vec3_ground(vec3_sub(middle_of_herd(scene), stage_position(scene, player)));
        stage_steer(scene, towards.x, towards.z);
        for (uint32_t slot = 0; slot < HERD; slot++)
            EXPECT(stage_distance(scene, slot, stage_position(scene, player)) > 5.0f, "%u let the player near", slot);
    }
    ck_assert_float_gt(vec3_distance(middle_of_herd(scene), before), 10.0f);
    stage_leave(scene);
    scene_run(scene, 300);
    ck_assert_float_lt(spread_of_herd(scene), 4.5f);
    scene_destroy(scene);
}

TEST(a_tree_can_steer_for_a_time_and_its_halt_stops_the_agent)
{
    Scene *scene =
        stage_field(40, "archetypes: {npc: {brain: tree.xml, steering: [{seek: [35, 0, 5]}]}}\n" ONE_AT("[5, 0, 5]"),
                    ONCE("<Timeout msec='2000'><Steer/></Timeout>"));
    scene_run(scene, 150);
    ck_assert_str_eq(stage_state(scene, 0), "cancelled");
    ck_assert_float_eq_tol(stage_position(scene, 0).x, 8.0f, 0.2f);
    scene_destroy(scene);
}
