/* Archetypes that extend others, and those that are stationary. */
#include "tests/unit/stage.h"

#include "world/core/angle.h"

#define BOG "areas: {mud: {at: [5, 0, 5], size: [2, 1, 2]}, ice: {at: [9, 0, 9], size: [2, 1, 2]}}\n"

static const Body *body_of(const Scene *scene, const char *archetype)
{
    return &scene->content->bodies.items[names_find(&scene->content->archetypes, archetype)];
}

static bool has_brain(const Scene *scene, const char *archetype)
{
    return scene->content->brains.items[names_find(&scene->content->archetypes, archetype)].program != NULL;
}

TEST(an_archetype_inherits_through_a_chain_in_any_order_and_mappings_merge)
{
    Scene *scene =
        stage_field(20,
                    BOG "archetypes:\n"
                        "  sniper: {extends: archer, costs: {mud: ~}, brain: ~, turn_rate: ~}\n"
                        "  archer: {extends: guard, speed: {run: 5}, costs: {ice: 3}}\n"
                        "  guard: {speed: {walk: 2, run: 3}, costs: {mud: 4}, turn_rate: 9, brain: tree.xml}\n"
                        "  double: {extends: player}\n",
                    TREE("<Wander/>"));
    const Body *archer = body_of(scene, "archer");
    ck_assert(archer->speed_m_s[GAIT_WALK] == 2.0f && archer->speed_m_s[GAIT_RUN] == 5.0f);
    ck_assert(archer->extra_area_costs[0] == 3.0f && archer->extra_area_costs[1] == 2.0f);
    ck_assert(has_brain(scene, "archer"));

    const Body *sniper = body_of(scene, "sniper");
    ck_assert(sniper->speed_m_s[GAIT_WALK] == 2.0f && sniper->turn_rate_degrees_s == 360.0f);
    ck_assert(sniper->extra_area_costs[0] == 0.0f && sniper->extra_area_costs[1] == 2.0f);
    ck_assert(!has_brain(scene, "sniper"));
    ck_assert(body_of(scene, "guard")->speed_m_s[GAIT_RUN] == 3.0f);
    scene_destroy(scene);
}

TEST(each_mistake_in_a_family_is_reported_once_at_its_own_line)
{
    static const char *const CASES[][2] = {
        {"  a: {extends: gaurd}\n  guard:\n  b: {extends: a}\n",
         "w.yaml:2:16: there is no archetype 'gaurd' to extend; did you mean 'guard'?"},
        {"  a: {extends: b}\n  b: {extends: c}\n  c: {extends: a}\n  d: {extends: b}\n",
         "w.yaml:4:16: this goes round in a circle: c extends a extends b extends c; remove one"},
        {"  a: {extends: a}\n", "w.yaml:2:16: this goes round in a circle: a extends a;"},
        {"  a: {extends: [b, c]}\n", "w.yaml:2:16: extends must be a single value"},
        {"  a: {extend: b}\n", "did you mean 'extends'?"},
        {"  b: {extends: a, speed: {run: 2}}\n  a: {speed: {walk: fast}}\n  c: {extends: b}\n", "w.yaml:3:21: speed"},
        {"  a: {sped: 1}\n  b: {extends: a}\n", "w.yaml:2:7: an archetype has no key 'sped'"},
        {"  a: {brain: lost.xml}\n  b: {extends: a}\n", "w.yaml:2:14: cannot read lost.xml"},
        {"  a: 7\n  b: {extends: a}\n", "w.yaml:2:6: an archetype must be a mapping"},
        {"  a: {steering: [{cohesion: 3}]}\n  b: {extends: a, stationary: true}\n", "add 'steering: ~'"},
        {"  player: {stationary: true}\n", "players cannot be stationary"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        char world[256];
        snprintf(world, sizeof world, "archetypes:\n%s", CASES[i][0]);
        Bundle bundle = {0};
        bundle_add(&bundle, "w.yaml", bytes_of(world));
        Diagnostics diagnostics = {0};
        ck_assert_ptr_null(content_load(&(ContentRequest){"w.yaml", "a.obj"}, &bundle, &diagnostics));
        EXPECT_CONTAINS(diagnostics.lines.items[0], CASES[i][1]);
        EXPECT(diagnostics.lines.count == 1, "it also said: %s", diagnostics.lines.items[1]);
        diagnostics_release(&diagnostics);
        bundle_release(&bundle);
    }
}

TEST(a_turret_on_a_tower_stays_exactly_there_and_its_moves_fail_at_once)
{
    static const char *const TREES[] = {
        ONCE("<GoTo goal='15;0;15'/>"),
        ONCE("<Wander min_distance='3'/>"),
        ONCE("<Follow target='3;0;3'/>"),
        ONCE("<Patrol route='beat'/>"),
        ONCE("<FleeFrom target='9;6;9' distance='8'/>"),
    };
    for (size_t i = 0; i < COUNT_OF(TREES); i++) {
        Scene *scene = stage_field(20,
                                   "routes: {beat: {points: [[2, 0, 2], [9, 0, 9]]}}\n"
                                   "archetypes: {turret: {stationary: true, brain: tree.xml}}\n"
                                   "spawns: [{archetype: turret, at: [10, 6.5, 10]}]",
                                   TREES[i]);
        stage_await(scene, "unreachable", 0.5f);
        ck_assert(stage_distance(scene, 0, (Vec3){10.0f, 6.5f, 10.0f}) == 0.0f);
        scene_destroy(scene);
    }
}

TEST(a_turret_turns_to_face_its_target)
{
    Scene *scene = stage_field(20,
                               "archetypes: {turret: {stationary: true, brain: tree.xml}}\n"
                               "spawns: [{archetype: turret, at: [-3, 4, 10], yaw: -90}]",
                               ONCE("<Face target='15;0;10'/>"));
    ck_assert_float_eq_tol(scene->sim->world->entities.yaw[0], -PI / 2.0f, 0.001f);
    stage_await(scene, "arrived", 2.0f);
    ck_assert_float_eq_tol(scene->sim->world->entities.yaw[0], PI / 2.0f, 0.1f);
    scene_destroy(scene);
}

TEST(a_crowd_parts_round_a_turret_and_neither_it_nor_an_obstacle_shifts_it)
{
    enum { WALKERS = 12 };
    const Vec3 post = {15.0f, 0.0f, 15.0f};
    Scene *scene = stage_field(30,
                               "obstacles: {crate: {at: [15, 0, 15], size: [2, 2, 2], present: false}}\n"
                               "archetypes: {turret: {stationary: true, radius: 1}, walker: {brain: tree.xml}}\n"
                               "spawns: [{archetype: turret, at: [15, 0, 15]},\n"
                               "         {archetype: walker, count: 12, at: [5, 0, 15], radius: 2}]",
                               ONCE("<GoTo goal='26;0;15' arrive='3'/>"));
    for (int tick = 0; tick < 900; tick++) {
        scene_run(scene, 1);
        for (uint32_t slot = 1; slot <= WALKERS; slot++)
            EXPECT(stage_distance(scene, slot, post) > 1.2f, "%u walked into it on tick %d", slot, tick);
    }
    for (uint32_t slot = 1; slot <= WALKERS; slot++)
        ck_assert_str_eq(stage_state(scene, slot), "arrived");

    obstacles_set_named(scene->sim->world, 0, true);
    scene_run(scene, 30);
    ck_assert(obstacles_are_settled(&scene->sim->world->obstacles));
    ck_assert(stage_distance(scene, 0, post) == 0.0f);
    scene_destroy(scene);
}
