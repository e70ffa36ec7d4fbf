#include "tests/unit/stage.h"

#include "ai/spline.h"

#define GUARD(at) "archetypes: {npc: {brain: tree.xml, think_rate: 0.5}}\nspawns: [{archetype: npc, at: " at "}]\n"
#define SQUARE "routes: {beat: {points: [[10, 0, 10], [30, 0, 10], [30, 0, 30], [10, 0, 30]], loop: true}}\n"

/* Steps until the NPC has come within a distance of each point, in order. */
static void expect_visits(Scene *scene, const Vec3 *points, size_t count, float within_m, uint32_t limit_ticks)
{
    for (size_t next = 0; next < count; limit_ticks--) {
        Vec3 at = stage_position(scene, 0);
        EXPECT(limit_ticks > 0, "it never came to point %zu, and is '%s' at [%.1f, %.1f, %.1f]", next,
               stage_state(scene, 0), at.x, at.y, at.z);
        scene_run(scene, 1);
        next += stage_distance(scene, 0, points[next]) < within_m;
    }
}

TEST(a_spline_meets_its_points_and_does_not_overshoot_a_short_leg_between_long_ones)
{
    const Vec3 points[] = {{0, 0, -20}, {0, 0, 0}, {1, 0, 0}, {21, 0, -20}};
    ck_assert_float_lt(vec3_distance(spline_at(points, 0.0f), points[1]), 1e-5f);
    ck_assert_float_lt(vec3_distance(spline_at(points, 1.0f), points[2]), 1e-5f);
    for (int i = 0; i < 20; i++)
        ck_assert_float_gt(spline_at(points, (float)(i + 1) / 20).x, spline_at(points, (float)i / 20).x);

    const Vec3 repeated[] = {{1, 2, 3}, {1, 2, 3}, {1, 2, 3}, {5, 2, 3}};
    ck_assert_float_lt(vec3_distance(spline_at(repeated, 0.5f), repeated[0]), 0.01f);
}

TEST(a_patrol_keeps_to_the_curve_at_a_steady_pace_however_slowly_it_thinks)
{
    static const struct {
        const char *tree;
        float speed_m_s;
    } CASES[] = {{ONCE("<Patrol route='beat'/>"), 1.5f}, {ONCE("<Patrol route='beat' gait='run'/>"), 4.5f}};

    /* Between the corners of a square, the spline bulges by an eighth of the side. */
    static const Vec3 ROUND[] = {{20, 0, 7.5f},  {30, 0, 10}, {32.5f, 0, 20}, {30, 0, 30},
                                 {20, 0, 32.5f}, {10, 0, 30}, {7.5f, 0, 20},  {10, 0, 10}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Scene *scene = stage_field(40, GUARD("[10, 0, 10]") SQUARE, CASES[i].tree);
        expect_visits(scene, ROUND, COUNT_OF(ROUND), 0.2f * CASES[i].speed_m_s, 2000);
        for (int tick = 0; tick < 2000; tick++) {
            scene_run(scene, 1);
            EXPECT(stage_speed(scene, 0) > 0.9f * CASES[i].speed_m_s, "it slowed to %g", stage_speed(scene, 0));
        }
        scene_destroy(scene);
    }
}

TEST(a_patrol_joins_at_the_nearest_point_and_succeeds_there_after_its_laps)
{
    Scene *scene = stage_field(40, GUARD("[35, 0, 35]") SQUARE, ONCE("<Patrol route='beat' laps='2' gait='run'/>"));
    expect_visits(scene, (Vec3[]){{10, 0, 30}}, 1, 1.0f, 240);
    ck_assert_float_eq_tol(stage_await(scene, "arrived", 60.0f), 1.75f * 84.0f / 4.5f, 1.5f);
    ck_assert_float_le(stage_distance(scene, 0, (Vec3){30, 0, 30}), 0.5f);
    scene_destroy(scene);
}

TEST(a_route_that_is_no_loop_is_walked_there_and_back_with_its_waits)
{
    Scene *scene = stage_field(40,
                               GUARD("[5, 0, 5]") "routes: {beat: {points: [[5, 0, 5], {at: [15, 0, 9], wait: 3s},"
                                                  " [25, 0, 5]], loop: false}}",
                               ONCE("<Patrol route='beat'/>"));
    static const Vec3 ENDS[] = {{25, 0, 5}, {5, 0, 5}, {25, 0, 5}};
    for (size_t i = 0; i < COUNT_OF(ENDS); i++) {
        expect_visits(scene, &(Vec3){15, 0, 9}, 1, 0.55f, 300);
        uint32_t ticks = 0;
        for (; stage_distance(scene, 0, (Vec3){15, 0, 9}) < 0.55f && ticks < 300; ticks++)
            scene_run(scene, 1);
        EXPECT(ticks > 90 && ticks < 125, "it stayed for %u ticks", ticks);
        expect_visits(scene, &ENDS[i], 1, 0.55f, 300);
    }
    scene_destroy(scene);
}

TEST(a_patrol_finds_its_own_way_where_a_wall_or_a_floor_cuts_the_curve)
{
    Scene *scene = stage_map("....................\n"
                             "....................\n"
                             "....................\n"
                             "......@@@@@@@@......\n"
                             "......@......@......\n"
                             "......@......@......\n"
                             "......@......@......\n"
                             "......@@@@@@@@......\n"
                             "......@@@@@@@@......\n",
                             GUARD("[2, 0, 5]") "routes: {beat: {points: [[2, 0, 5], [18, 0, 5]]}}",
                             ONCE("<Patrol route='beat' laps='1'/>"));
    expect_visits(scene, &(Vec3){18, 0, 5}, 1, 0.6f, 600);
    stage_await(scene, "arrived", 20.0f);
    scene_destroy(scene);

    scene = scene_create(SCENE_TWO_FLOORS,
                         GUARD("[5, 0, 5]") "routes: {beat: {points: [[5, 0, 5], [6, 3, 5], [15, 3, 5]], loop: true}}",
                         ONCE("<Patrol route='beat' laps='1' gait='run'/>"));
    expect_visits(scene, (Vec3[]){{6, 3, 5}, {15, 3, 5}}, 2, 2.5f, 900);
    stage_await(scene, "arrived", 30.0f);
    scene_destroy(scene);
}

TEST(a_patrol_opens_a_door_on_its_route_and_takes_a_link)
{
    Scene *scene = stage_map(
        "........@.......@.......\n"
        "................@.......\n"
        "................@.......\n"
        "........@.......@.......\n",
        GUARD("[2, 0, 2]") "routes: {beat: {points: [[2, 0, 2], [12, 0, 2], [22, 0, 2]], loop: false}}\n"
                           "doors: {gate: {at: [8.5, 0, 2], size: [1, 3, 2], state: closed, closes_after: 1s}}\n"
                           "links: {vault: {kind: jump, from: [15, 0, 2], to: [18, 0, 2]}}",
        ONCE("<Patrol route='beat' laps='1'/>"));
    expect_visits(scene, &(Vec3){22, 0, 2}, 1, 0.6f, 600);
    stage_await(scene, "arrived", 20.0f);
    scene_destroy(scene);
}

TEST(a_patrol_passes_someone_who_stands_on_its_route_and_fails_at_a_point_off_the_level)
{
    Scene *scene = stage_field(40,
                               "archetypes: {npc: {brain: tree.xml}}\n" SQUARE
                               "spawns: [{archetype: npc, at: [10, 0, 10]}, {archetype: player, at: [30, 0, 10]}]",
                               ONCE("<Patrol route='beat' laps='1'/>"));
    stage_join(scene);
    stage_await(scene, "arrived", 62.0f);
    scene_destroy(scene);

    scene = stage_field(20, GUARD("[5, 0, 5]") "routes: {beat: {points: [[5, 0, 5], [50, 0, 5]]}}",
                        ONCE("<Patrol route='beat'/>"));
    stage_await(scene, "unreachable", 15.0f);
    scene_destroy(scene);
}
