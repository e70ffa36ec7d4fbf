/* Where NPCs appear, in which squads, and when they come back. */
#include "tests/unit/stage.h"

#include "server/store/level_file.h"

#define RATS "archetypes: {rat: }\n"

static uint32_t npc_count(const Scene *scene)
{
    return world_population(scene->sim->world, ENTITY_NPC);
}

/* Takes one tick. */
static void remove_entity(Scene *scene, EntityId id)
{
    sim_step(scene->sim, (Inputs){&(Input){.kind = INPUT_REMOVE, .entity = id}, 1}, NULL);
}

static EntityId holder(const Scene *scene, uint32_t seat)
{
    return scene->sim->spawner.seats.holder[seat];
}

TEST(npcs_are_spread_evenly_over_the_floor_of_a_volume)
{
    static const char *const SHAPES[] = {"size: [16, 1, 6], yaw: 30", "radius: 7, height: 1"};
    enum { COUNT = 2000 };
    for (size_t i = 0; i < COUNT_OF(SHAPES); i++) {
        char world[256];
        snprintf(world, sizeof world,
                 RATS "triggers: {pen: {at: [20, 0, 20], %s}}\nspawns: [{archetype: rat, count: %d, at: pen}]",
                 SHAPES[i], COUNT);
        Scene *scene = stage_field(40, world, NULL);
        Volume whole = volume_grown(&scene->level.places.of[PLACE_TRIGGER].items[0].volume, 0.01f);
        Volume middle = {whole.base, {whole.size.x / 2, 1, whole.size.z / 2}, whole.yaw, whole.radius_m / 2};
        int in_middle = 0;
        int in_east = 0;
        for (uint32_t slot = 0; slot < COUNT; slot++) {
            Vec3 knee = vec3_add(stage_position(scene, slot), (Vec3){0.0f, 0.5f, 0.0f});
            EXPECT(volume_contains(&whole, knee), "%u is outside, at %g, %g", slot, knee.x, knee.z);
            in_middle += volume_contains(&middle, knee);
            in_east += knee.x > 20.0f;
        }
        ck_assert_int_lt(abs(in_middle - COUNT / 4), 70);
        ck_assert_int_lt(abs(in_east - COUNT / 2), 80);
        scene_destroy(scene);
    }
}

TEST(a_volume_takes_the_storeys_that_it_spans_and_no_others)
{
    Scene *scene = scene_create(SCENE_TWO_FLOORS,
                                RATS "areas: {loft: {at: [10, 3, 10], size: [6, 2, 6]}}\n"
                                     "triggers: {house: {at: [10, 0, 10], size: [6, 5, 6]}}\n"
                                     "spawns: [{archetype: rat, count: 200, at: loft},\n"
                                     "         {archetype: rat, count: 200, at: house}]",
                                NULL);
    int upstairs[2] = {0};
    for (uint32_t slot = 0; slot < 400; slot++)
        upstairs[slot / 200] += stage_position(scene, slot).y > 2.5f;
    ck_assert_int_eq(upstairs[0], 200);
    ck_assert_int_lt(abs(upstairs[1] - 100), 25);
    scene_destroy(scene);
}

TEST(an_npc_comes_back_after_its_time_as_someone_new_until_the_limit)
{
    Scene *scene = stage_field(20,
                               RATS "spawns: [{archetype: rat, count: 2, respawn: 2s, max_respawns: 2},\n"
                                    "         {archetype: rat}]",
                               NULL);
    remove_entity(scene, holder(scene, 2));
    uint64_t allocations = test_allocations();
    for (int life = 0; life < 2; life++) {
        EntityId gone = holder(scene, 0);
        remove_entity(scene, gone);
        scene_run(scene, 59);
        EXPECT(npc_count(scene) == 1, "it came back early");
        scene_run(scene, 1);
        EXPECT(npc_count(scene) == 2, "it came back late");
        remove_entity(scene, gone);
        EXPECT(npc_count(scene) == 2, "the old id still names someone");
    }
    remove_entity(scene, holder(scene, 0));
    remove_entity(scene, holder(scene, 1));
    scene_run(scene, 600);
    ck_assert_uint_eq(test_allocations(), allocations);
    ck_assert_uint_eq(npc_count(scene), 1);
    ck_assert_uint_eq(*scene->sim->spawner.watch.next_due, TICK_NEVER);
    scene_destroy(scene);
}

TEST(a_player_cannot_be_removed_as_an_npc_is)
{
    Scene *scene = stage_field(20, RATS, NULL);
    stage_join(scene);
    remove_entity(scene, scene->sim->players.avatar[0]);
    ck_assert_uint_eq(world_population(scene->sim->world, ENTITY_PLAYER), 1);
    scene_destroy(scene);
}

TEST(spawns_that_name_a_squad_share_it_and_the_rest_have_their_own)
{
    Scene *scene = stage_field(20,
                               RATS "spawns: [{archetype: rat, squad: pack}, {archetype: rat, name: pack},\n"
                                    "         {archetype: rat}, {archetype: rat, squad: pack}]",
                               NULL);
    static const uint32_t EXPECTED[] = {1, 2, 3, 1};
    for (size_t i = 0; i < COUNT_OF(EXPECTED); i++)
        ck_assert_uint_eq(scene->content->npc_spawns.items[i].squad, EXPECTED[i]);
    ck_assert_uint_eq(scene->content->squads.count, 4);
    scene_destroy(scene);
}

TEST(a_mistaken_spawn_is_told_how_to_mend_it)
{
    static const char *const CASES[][2] = {
        {"{archetype: rat, name: a}, {archetype: rat, name: a}", "another spawn is called 'a'"},
        {"{archetype: rat, max_respawns: 2}", "add one, as in 'respawn: 30s'"},
        {"{archetype: rat, respawn: soon}", "respawn must be a time"},
        {"{archetype: player, respawn: 2s}", "players appear as they join"},
        {"{archetype: player, squad: a}", "players are in no squad"},
        {"{archetype: rat, at: sky}", "there is no floor for 'rat' in 'sky'"},
        {"{archetype: rat, at: pen, radius: 2}", "remove the radius"},
        {"{archetype: rat, at: pem}", "did you mean 'pen'?"},
        {"{archetype: gun, at: [5, 30, 5], count: 2}", "warning: all 2 will stand on one spot"},
        {"{archetype: gun, at: [5, 30, 5], radius: 2}", "nobody can stand here"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        char world[512];
        snprintf(world, sizeof world,
                 "archetypes: {rat: , gun: {stationary: true}}\nspawns: [%s]\n"
                 "triggers: {pen: {at: [5, 0, 5], size: [4, 1, 4]}, sky: {at: [5, 9, 5], size: [4, 1, 4]}}",
                 CASES[i][0]);
        Bundle bundle = {0};
        bundle_add(&bundle, "w.yaml", bytes_of(world));
        bundle_add(&bundle, "a.obj", bytes_of(SCENE_TWO_FLOORS));
        Diagnostics told = {0};
        Level level = {0};
        Content *content = content_load(&(ContentRequest){"w.yaml", "a.obj"}, &bundle, &told);
        if (content && level_load(&content->level, &bundle, NULL, NULL, &level, &told) &&
            content_bind(content, &level, &told))
            placement_check(content, &level, &told);
        EXPECT(told.lines.count == 1, "%u things were said in place of: %s", told.lines.count, CASES[i][1]);
        EXPECT_CONTAINS(told.lines.items[0], CASES[i][1]);

        diagnostics_release(&told);
        level_release(&level);
        content_destroy(content);
        bundle_release(&bundle);
    }
}
