/* The names that content uses for things in its level. */
#include "tests/unit/stage.h"

#include "server/store/level_file.h"
#include "world/core/angle.h"

#define PLACES                                               \
    "markers: {well: [5, 0, 5], dog: [6, 0, 6]}\n"           \
    "routes: {ramparts: {points: [[2, 0, 2], [9, 0, 9]]}}\n" \
    "areas: {bog: {type: mud, at: [14, 0, 14], size: [2, 1, 2]}}\n"
#define WITH_BRAIN "archetypes: {npc: {brain: t.xml}, dog: }\n"

/* The first thing that is said of a world which loads, once its level has too. */
static void expect_told(const char *world, const char *tree, bool is_accepted, const char *message)
{
    char text[1024];
    snprintf(text, sizeof text, "%s\n" PLACES, world);
    Bundle bundle = {0};
    bundle_add(&bundle, "w.yaml", bytes_of(text));
    bundle_add(&bundle, "t.xml", bytes_of(tree ? tree : ""));
    bundle_add(&bundle, "a.obj", bytes_of(SCENE_TWO_FLOORS));

    Diagnostics diagnostics = {0};
    Content *content = content_load(&(ContentRequest){"w.yaml", "a.obj"}, &bundle, &diagnostics);
    EXPECT(content, "%s", diagnostics.lines.items[0]);
    Level level = {0};
    ck_assert(level_load(&content->level, &bundle, NULL, NULL, &level, &diagnostics));
    ck_assert_int_eq(content_bind(content, &level, &diagnostics), is_accepted);
    EXPECT(diagnostics.lines.count == 1, "%u things were said in place of: %s", diagnostics.lines.count, message);
    EXPECT_CONTAINS(diagnostics.lines.items[0], message);

    diagnostics_release(&diagnostics);
    level_release(&level);
    content_destroy(content);
    bundle_release(&bundle);
}

TEST(a_name_that_the_level_lacks_is_refused_with_its_place_and_a_suggestion)
{
    static const struct {
        const char *world, *tree, *message;
    } CASES[] = {
        {"archetypes: {a: {size: huge}}", NULL, "w.yaml:1:24: the level has no size 'huge'; use one of: default"},
        {"archetypes: {a: {costs: {mdu: 2}}}", NULL, "w.yaml:1:26: no area has the type 'mdu'; did you mean 'mud'?"},
        {"spawns: [{archetype: player, at: wel}]", NULL,
         "w.yaml:1:34: there is no marker, spawn_point, area or trigger 'wel'; did you mean 'well'?"},
        {"archetypes: {a: {steering: [{flee: plyer}]}}", NULL,
         "w.yaml:1:36: there is no marker or archetype 'plyer'; did you mean 'player'?"},
        {WITH_BRAIN, TREE("\n <GoTo goal='wlel'/>"), "t.xml:2:2: there is no marker 'wlel'; did you mean 'well'?"},
        {WITH_BRAIN, TREE("<GoTo goal='npc'/>"), "there is no marker 'npc'"},
        {WITH_BRAIN, TREE("<Patrol route='rampart'/>"), "there is no route 'rampart'; did you mean 'ramparts'?"},
        {WITH_BRAIN, TREE("<SetDoor door='gate' state='open'/>"), "there is no door 'gate'; add one"},
        {WITH_BRAIN, TREE("<SetObstacle obstacle='cart' present='true'/>"), "there is no obstacle 'cart'"},
        {WITH_BRAIN, TREE("<Follow target='dog'/>"), "'dog' could mean the marker or the archetype; rename one"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        expect_told(CASES[i].world, CASES[i].tree, false, CASES[i].message);
}

TEST(a_body_that_is_wider_than_its_size_draws_a_warning)
{
    expect_told("archetypes: {a: {radius: 0.6}}", NULL, true, "this is wider than the size 'default'");
    expect_told("level: {sizes: {large: {radius: 0.8, height: 2}}}\n"
                "archetypes: {a: {size: large, radius: 0.6}, b: {size: large, radius: 0.9}}",
                NULL, true, "this is wider than the size 'large', whose radius is 0.8");
}

TEST(an_archetype_takes_its_radius_from_its_size_and_is_spawned_on_that_navmesh)
{
    Scene *scene = stage_field(20,
                               "level: {agent_radius: 0.3, sizes: {large: {radius: 1.5, height: 3}}}\n" PLACES
                               "archetypes: {ogre: {size: large, faction: wild, opens_doors: false, costs: {mud: 4}}}\n"
                               "spawns: [{archetype: ogre, count: 20}, {archetype: ogre, at: [0.5, 0, 10]}]",
                               NULL);
    const Body *ogre = &scene->content->bodies.items[1];
    ck_assert_float_eq(scene->content->bodies.items[PLAYER_ARCHETYPE].radius_m, 0.3f);
    ck_assert_float_eq(ogre->radius_m, 1.5f);
    ck_assert_float_eq(ogre->extra_area_costs[places_find_area_type(&scene->level.places, "mud")], 3.0f);
    ck_assert_str_eq(ogre->faction, "wild");
    ck_assert(!ogre->opens_doors);
    for (uint32_t slot = 0; slot <= 20; slot++) {
        Vec3 at = stage_position(scene, slot);
        EXPECT(max_f32(fabsf(at.x - 10), fabsf(at.z - 10)) < 8.6f, "slot %u is at %g, %g", slot, at.x, at.z);
    }
    scene_destroy(scene);
}

TEST(a_spawn_point_gives_its_radius_and_its_yaw)
{
    Scene *scene = stage_field(40,
                               "spawn_points: {gate: {at: [20, 0, 20], yaw: 90, radius: 6}}\narchetypes: {npc: }\n"
                               "spawns: [{archetype: npc, count: 40, at: gate},"
                               " {archetype: npc, count: 40, at: gate, radius: 2}]",
                               NULL);
    float farthest_m[2] = {0};
    for (uint32_t slot = 0; slot < 80; slot++) {
        farthest_m[slot / 40] = max_f32(farthest_m[slot / 40], stage_distance(scene, slot, (Vec3){20, 0, 20}));
        ck_assert_float_eq_tol(scene->sim->world->entities.yaw[slot], PI / 2.0f, 1e-4f);
    }
    ck_assert_float_eq_tol(farthest_m[0], 5.7f, 0.31f);
    ck_assert_float_eq_tol(farthest_m[1], 1.9f, 0.11f);
    scene_destroy(scene);
}
