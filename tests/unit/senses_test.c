/* What scenarios cannot show of the senses: their budget, what they cost, and what they keep from a brain. */
#include "tests/unit/dry_run.h"

#include "ai/probe.h"
#include "tests/unit/stage.h"

#define SIDES "factions: {watch: {enemies: player}}\n"
#define FOR_EVER "<Sleep msec='999s'/>"

static uint32_t count_who_see(const Scene *scene, uint32_t npcs)
{
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < npcs; slot++)
        count += ai_sees_target(scene->sim->ai, slot);
    return count;
}

#define CROWD(budget)                                                            \
    SIDES "settings: {sense_budget: " budget "}\n"                               \
          "archetypes: {npc: {faction: watch, sight: {range: 99, cone: 360}}}\n" \
          "spawns: [{archetype: npc, count: 600}, {archetype: player, at: [30, 0, 30]}]"

TEST(looks_are_spread_evenly_over_the_ticks)
{
    Scene *scene = stage_field(60, CROWD("20000"), NULL);
    for (uint64_t tick = 1; tick <= 30; tick++) {
        scene_run(scene, 1);
        ck_assert_uint_eq(scene->sim->ai->sense_stats.looks, 200 * tick);
    }
    ck_assert_uint_eq(scene->sim->ai->sense_stats.rays, 0);
    ck_assert_uint_eq(scene->sim->ai->sense_stats.looks_deferred, 0);
    scene_destroy(scene);
}

TEST(when_the_budget_is_short_it_holds_and_everyone_still_gets_a_look)
{
    Scene *scene = stage_field(60, CROWD("60"), NULL);
    const SenseStats *stats = &scene->sim->ai->sense_stats;
    stage_join(scene);
    for (int tick = 0; tick < 32; tick++) {
        uint64_t rays_before = stats->rays;
        scene_run(scene, 1);
        ck_assert_uint_le(stats->rays - rays_before, 60);
    }
    ck_assert_uint_eq(count_who_see(scene, 600), 600);
    ck_assert_uint_gt(stats->looks_deferred, 0);
    scene_destroy(scene);
}

TEST(a_brain_that_waits_for_its_senses_sleeps_until_they_have_news)
{
    Scene *scene = stage_field(
        40,
        SIDES "archetypes: {npc: {faction: watch, brain: tree.xml, think_rate: 0.1, sight: {}}}\n"
              "spawns: [{archetype: npc, at: [20, 0, 10], yaw: 0}, {archetype: player, at: [20, 0, 20]}]",
        TREE("<Fallback><Observe if='sees_target'><Sleep name='stare' msec='999s'/></Observe>" FOR_EVER "</Fallback>"));
    scene_run(scene, 300);
    stage_join(scene);
    ck_assert_float_le(stage_await(scene, "stare", 1), 0.1f);
    scene_run(scene, 300);
    ck_assert_uint_eq(ai_stats(scene->sim->ai).thoughts, 2);
    scene_destroy(scene);
}

TEST(enemies_behind_a_wall_do_not_hide_a_farther_one_in_the_open)
{
    Scene *scene = stage_map("....................\n"
                             "....................\n"
                             "....................\n"
                             "@@@@@@@@@@@@@@......\n"
                             "....................\n"
                             "....................\n",
                             "factions: {watch: {enemies: rats}}\n"
                             "archetypes: {npc: {faction: watch, sight: {cone: 360}}, rat: {faction: rats}}\n"
                             "spawns: [{archetype: npc, at: [3, 0, 5]}, {archetype: rat, at: [18, 0, 5]},\n"
                             "         {archetype: rat, count: 8, at: [4, 0, 1], radius: 1.4}]",
                             NULL);
    scene_run(scene, 30);
    ck_assert_uint_eq(ai_target(scene->sim->ai, 0).slot, 1);
    ck_assert(ai_sees_target(scene->sim->ai, 0));
    scene_destroy(scene);
}

static const char CORNER[] = "........................\n"
                             "........................\n"
                             "@@@@@@@@@@@@@@@@@@@@@...\n"
                             "@@@@@@@@@@@@@@@@@@@@@...\n"
                             "........................\n"
                             "........................\n"
                             "...@@@@@@@@@@@@@@@@@@...\n"
                             "...@@@@@@@@@@@@@@@@@@...\n"
                             "...@@@@@@@@@@@@@@@@@@...\n"
                             "........................\n"
                             "........................\n";

static const char SEARCHER[] =
    SIDES "machines:\n"
          "  searcher:\n"
          "    states:\n"
          "      watch: {to: [{chase: sees_target}]}\n"
          "      chase: {do: {Follow: {target: {target}, arrive: 0.5}}, to: search}\n"
          "      search: {do: [{Scan: {duration: 3s, arc: 20}}, Forget], to: gave_up}\n"
          "      gave_up: {}\n"
          "archetypes: {npc: {faction: watch, brain: searcher, sight: {range: 30}},\n"
          "             player: {speed: {walk: 5}, footsteps: {walk: 0}}}\n"
          "spawns: [{archetype: npc, at: [1, 0, 1], yaw: 90}, {archetype: player, at: [22.5, 0, 1]}]";

static void walk_for(Scene *scene, float x, float z, uint32_t ticks)
{
    stage_steer(scene, x, z);
    scene_run(scene, ticks);
}

TEST(it_searches_where_it_last_saw_the_player_and_acts_the_same_wherever_they_went)
{
    Scene *scenes[2];
    for (int way = 0; way < 2; way++) {
        scenes[way] = stage_map(CORNER, SEARCHER, NULL);
        stage_join(scenes[way]);
        walk_for(scenes[way], 0, 0, 10);
        walk_for(scenes[way], 0, 1, way == 0 ? 22 : 52);
        walk_for(scenes[way], -1, 0, way == 0 ? 120 : 90);
        walk_for(scenes[way], 0, 0, 0);
    }
    ck_assert_float_gt(stage_distance(scenes[0], 1, stage_position(scenes[1], 1)), 4.0f);

    for (int tick = 0; tick < 600; tick++) {
        ck_assert_float_eq(stage_distance(scenes[0], 0, stage_position(scenes[1], 0)), 0.0f);
        ck_assert_str_eq(stage_state(scenes[0], 0), stage_state(scenes[1], 0));
        scene_run(scenes[0], 1);
        scene_run(scenes[1], 1);
    }
    ck_assert_str_eq(stage_state(scenes[0], 0), "gave_up");
    ck_assert_float_lt(stage_distance(scenes[0], 0, (Vec3){22.5f, 0, 2}), 1.5f);
    scene_destroy(scenes[0]);
    scene_destroy(scenes[1]);
}

TEST(bad_senses_are_refused_with_a_remedy)
{
    static const char *const CASES[][3] = {
        {"sight: {rnge: 3}", "<Stub/>", "sight has no key 'rnge'; did you mean 'range'?"},
        {"sight: {range: 30, lose_range: 20}", "<Stub/>", "lose_range is less than the range of 30"},
        {"sight: {cone: 90, clear_cone: 100}", "<Stub/>", "clear_cone is wider than the cone of 90"},
        {"meters: {target: {}}", "<Stub/>", "the senses use the name 'target' for something else"},
        {"meters: {a: {levels: {a: 3}}}", "<Stub/>", "the senses use the name 'a' for something else"},
        {"meters: {a: {after: b}, b: {}}", "<Stub/>", "no earlier meter or level is called 'b'"},
        {"meters: {a: {levels: {l: 101}}}", "<Stub/>", "the level 'l' must be a number from 0.01 to 100"},
        {"meters: {a: {levels: {l: {at: 10, until: 20}}}}", "<Stub/>", "`until` is above `at`"},
        {"meters: {a: {}, b: {}, c: {}, d: {}, e: {}}", "<Stub/>", "an archetype may have 4 meters"},
        {"awareness: {off_guard: \"in_state('Stob')\"}", "<Stub/>", "did you mean 'Stub'?"},
        {"sight: {}", SCRIPT("target = nobody"), "only the senses write 'target'"},
        {"sight: {}, blackboard: {leashed: true}", "<Stub/>", "only the senses write 'leashed'"},
        {"}, b: {sight: {}", CONDITION("sees_target"), "the brain of 'a' reads 'sees_target', which will never change"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        char world[256], tree[256];
        snprintf(world, sizeof world, "level: l.map\narchetypes: {a: {brain: t.xml, %s}}", CASES[i][0]);
        snprintf(tree, sizeof tree, TREE("%s"), CASES[i][1]);
        Bundle bundle = {0};
        Diagnostics diagnostics = {0};
        bundle_add(&bundle, "w.yaml", bytes_of(world));
        bundle_add(&bundle, "t.xml", bytes_of(tree));
        content_destroy(content_load(&(ContentRequest){"w.yaml"}, &bundle, &diagnostics));
        EXPECT(diagnostics.lines.count > 0, "%s was accepted", CASES[i][0]);
        EXPECT_CONTAINS(diagnostics.lines.items[0], CASES[i][2]);
        diagnostics_release(&diagnostics);
        bundle_release(&bundle);
    }
    expect_complaint("factions: {player: {enemies: wotch}, watch: {}}", "<Stub/>", "did you mean 'watch'?");
    expect_complaint("factions: {player: {enemies: watch}, watch: {allies: player}}", "<Stub/>",
                     "both enemies and allies");
}
