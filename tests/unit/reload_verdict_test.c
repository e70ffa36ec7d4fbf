/* What a reload says about new files, before anything is swapped. */
#include "tests/unit/edit.h"

#define GATE "gate: {at: [10, 0, 3], size: [0.2, 2.5, 2]}"
#define HATCH "hatch: {at: [10, 0, 13], size: [0.2, 2.5, 2]}"
#define DOORS "doors: {" GATE ", " HATCH "}\n"
#define RATS "archetypes: {rat: {brain: tree.xml}}\nspawns: [{archetype: rat, count: 3}]\n"
#define NAP TREE("<Sleep msec='1000'/>")

TEST(each_change_that_needs_a_restart_is_named)
{
    static const char *const CASES[][2] = {
        {DOORS RATS "settings: {tick_rate: 60, seed: 2, path_budget: 500}",
         "the setting tick_rate changed from 30 to 60; the setting seed changed from 1 to 2; "},
        {DOORS RATS "settings: {listen: '127.0.0.1:1'}",
         "the setting listen changed from 127.0.0.1:7777 to 127.0.0.1:1; "},
        {DOORS RATS "level: {agent_radius: 0.3}", "the level's agent_radius changed from 0.4 to 0.3; "},
        {DOORS RATS "level: {sizes: {ogre: {radius: 1}}}", "the level's sizes changed; "},
        {RATS "doors: {" GATE "}", "the door 'hatch' was removed; "},
        {RATS "doors: {" HATCH ", " GATE "}", "the order of the doors changed; "},
        {RATS "doors: {" GATE ", hatch: {at: [10, 0, 14], size: [0.2, 2.5, 2], state: open}}",
         "the door 'hatch' changed its at; "},
        {DOORS RATS "links: {hop: {from: [2, 0, 2], to: [8, 0, 8]}}", "the link 'hop' was added; "},
        {DOORS "areas: {bog: {at: [5, 0, 5], size: [2, 1, 2]}}\narchetypes: {rat: {costs: {bog: 2}}}",
         "the area 'bog' was added; "},
    };
    Scene *scene = stage_field(20, DOORS RATS, NAP);
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Reload *reload = edit_prepare(scene, NULL, CASES[i][0], NAP);
        ck_assert_str_eq(edit_join(&reload->changes.need_restart), CASES[i][1]);
        ck_assert_int_eq(reload->verdict, RELOAD_NEEDS_RESTART);
        ck_assert_uint_eq(reload->diagnostics.error_count, 0);
        reload_destroy(reload);
    }
    scene_destroy(scene);
}

TEST(a_changed_level_needs_a_restart_after_other_reloads_too)
{
    Scene *scene = stage_field(20, RATS, NAP);
    char *larger = scene_field(21);
    for (int round = 0; round < 3; round++) {
        Reload *reload = edit_prepare(scene, larger, RATS, NAP);
        ck_assert_str_eq(edit_join(&reload->changes.need_restart), "the level's file level.map changed; ");
        reload_destroy(reload);
        edit_apply(scene, RATS, NAP);
    }
    free(larger);
    scene_destroy(scene);
}

TEST(mistakes_of_either_round_refuse_it_with_their_place)
{
    static const char *const CASES[][3] = {
        {RATS, TREE("\n<Slep msec='1'/>"), "tree.xml:2:1: "},
        {RATS, NULL, "world.yaml:1:27: cannot read tree.xml"},
        {RATS, TREE("\n<GoTo goal='nowhere_much'/>"), "tree.xml:2:"},
        {"archetypes: {rat: }\nspawns: [{archetype: rat, at: [90, 0, 90]}]", NULL, "world.yaml:2:31: nobody can stand"},
    };
    Scene *scene = stage_field(20, RATS, NAP);
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Reload *reload = edit_prepare(scene, NULL, CASES[i][0], CASES[i][1]);
        ck_assert_int_eq(reload->verdict, RELOAD_HAS_ERRORS);
        EXPECT_CONTAINS(reload->diagnostics.lines.items[0], CASES[i][2]);
        reload_destroy(reload);
    }
    scene_destroy(scene);
}

TEST(what_changed_is_listed)
{
    Scene *scene = stage_field(20,
                               "markers: {well: [5, 0, 5], post: [6, 0, 6]}\nblackboard: {a: bool, b: bool, c: bool}\n"
                               "archetypes: {rat: {brain: tree.xml}, pup: {extends: rat}, cat: }\n"
                               "spawns: [{archetype: rat, count: 3, at: well}, {archetype: cat}]",
                               NAP);
    Reload *reload = edit_prepare(scene, NULL,
                                  "settings: {path_budget: 500}\nmarkers: {well: [7, 0, 5]}\n"
                                  "blackboard: {b: integer, c: {type: bool, initial: true}, d: text}\n"
                                  "archetypes: {rat: {brain: tree.xml, speed: {run: 2}}, pup: {extends: rat, brain: ~},"
                                  " owl: }\n"
                                  "spawns: [{archetype: owl, name: roost}, {archetype: rat, count: 5, at: well}]",
                                  NAP);
    ck_assert_int_eq(reload->verdict, RELOAD_FITS);
    ck_assert_str_eq(edit_join(&reload->changes.live),
                     "the file world.yaml changed; the setting path_budget changed from 100000 to 500; "
                     "the marker 'well' changed its at; the marker 'post' was removed; "
                     "the key 'a' was removed; the key 'b' changed its type or scope, and lost its values; "
                     "the key 'c' changed its first value; the key 'd' was added; "
                     "the archetype 'rat' changed its speed; "
                     "the archetype 'pup' changed its brain; the archetype 'pup' changed its speed; "
                     "the archetype 'cat' was removed; the archetype 'owl' was added; "
                     "the spawn of cat was removed; the spawn 'roost' was added; "
                     "the spawn of rat at well changed its count from 3 to 5; "
                     "the spawn of rat at well changed its at; ");
    reload_destroy(reload);
    scene_destroy(scene);
}

TEST(a_place_of_the_level_comes_back_when_the_world_no_longer_replaces_it)
{
    Level baked = {0};
    LevelDef def = {0};
    places_add(&baked.places, PLACE_MARKER, &(Place){"well", .volume.base.x = 1.0f});
    places_add(&def.places, PLACE_MARKER, &(Place){"well", .volume.base.x = 2.0f});
    ck_assert(level_merge_places(&def, &baked, &(Diagnostics){0}));
    ck_assert_float_eq(baked.places.of[PLACE_MARKER].items[0].volume.base.x, 2.0f);

    Level shared;
    places_release(&def.places);
    ck_assert(level_share(&def, &baked, &shared, &(Diagnostics){0}));
    ck_assert_float_eq(shared.places.of[PLACE_MARKER].items[0].volume.base.x, 1.0f);
    level_release(&shared);
    level_release(&baked);
}
