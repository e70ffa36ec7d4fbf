/* What a reload does to what agents have perceived. */
#include "tests/unit/edit.h"

#include "ai/probe.h"

#define WORLD(senses)                                                                                               \
    "factions: {watch: {enemies: rats}}\n"                                                                          \
    "lights: {lamp: {at: [10, 3, 10]}}\n"                                                                           \
    "archetypes: {rat: {faction: rats}, other: {sight: {}}, guard: {faction: watch, stationary: true" senses "}}\n" \
    "spawns: [{archetype: guard, at: [10, 0, 10], yaw: 0}, {archetype: rat, at: [10, 0, 14]}]\n"

#define ONE_METER WORLD(", meters: {worry: {fill: 10, levels: {worried: 5}}}")

static double number_in(const Scene *scene, const char *name)
{
    EntityId guard = entities_id(&scene->sim->world->entities, 0);
    return value_number(probe_read(scene->sim->ai, guard, schema_find(&scene->content->ai.schema, name)));
}

TEST(the_same_content_leaves_every_perception_as_it_was)
{
    Scene *reloaded = stage_field(20, ONE_METER, NULL);
    Scene *untouched = stage_field(20, ONE_METER, NULL);
    for (int round = 0; round < 5; round++) {
        scene_run(reloaded, 20);
        scene_run(untouched, 20);
        edit_apply(reloaded, ONE_METER, NULL);
        ck_assert(sim_hash(reloaded->sim) == sim_hash(untouched->sim));
    }
    scene_destroy(reloaded);
    scene_destroy(untouched);
}

TEST(meters_and_levels_keep_their_values_by_name)
{
    Scene *scene = stage_field(20, ONE_METER, NULL);
    scene_run(scene, 60);
    edit_apply(
        scene,
        WORLD(", meters: {new: {fill: 0, levels: {odd: 50}}, worry: {fill: 0, levels: {worried: {at: 90, until: 0}}}}"),
        NULL);
    scene_run(scene, 30);
    ck_assert_double_eq_tol(number_in(scene, "worry"), 20, 1.1);
    ck_assert(number_in(scene, "worried") == 1 && number_in(scene, "new") == 0 && number_in(scene, "odd") == 0);
    scene_destroy(scene);
}

TEST(an_npc_that_loses_its_senses_loses_its_target_and_one_that_gains_them_starts_to_look)
{
    Scene *scene = stage_field(20, ONE_METER, NULL);
    scene_run(scene, 30);
    ck_assert(ai_sees_target(scene->sim->ai, 0));
    edit_apply(scene, WORLD(""), NULL);
    scene_run(scene, 30);
    ck_assert(entity_id_is_nobody(ai_target(scene->sim->ai, 0)) && !ai_sees_target(scene->sim->ai, 0));
    edit_apply(scene, ONE_METER, NULL);
    scene_run(scene, 30);
    ck_assert_double_eq_tol(number_in(scene, "worry"), 10, 1.1);
    scene_destroy(scene);
}

TEST(a_light_that_was_put_out_stays_out)
{
    Scene *scene = stage_field(20, ONE_METER, NULL);
    lights_set(scene->sim->world, 0, false);
    edit_apply(scene, WORLD(""), NULL);
    ck_assert(!scene->sim->world->lights.is_on[0]);
    scene_destroy(scene);
}
