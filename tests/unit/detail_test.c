#include "server/host/overload.h"
#include "tests/unit/edit.h"
#include "tests/unit/stage.h"
#include "world/change/outside.h"
#include "world/core/angle.h"
#include "world/nav/locate.h"

enum { REVIEW_TICKS = 6, POST = 0 };

#define POST_AT(detail) \
    "{archetypes: {post: {detail: " detail "}}, spawns: [{archetype: post, at: [4, 0, 4], radius: 0}]}"

static Detail detail_of(const Scene *scene, uint32_t slot)
{
    return scene->sim->world->entities.detail[slot];
}

/* Puts the player so far east of x = 4, and waits for everyone's review. */
static void stand(Scene *scene, uint32_t player, float metres, float yaw_degrees)
{
    outside_teleport(scene->sim->world, player, (Vec3){4.0f + metres, 0.0f, 4.0f}, yaw_degrees * RADIANS_PER_DEGREE);
    scene_run(scene, REVIEW_TICKS);
}

TEST(detail_follows_the_nearest_player_and_is_left_further_out_than_it_is_entered)
{
    static const struct {
        float metres;
        Detail detail;
    } WALK[] = {{90, DETAIL_FAR},  {61, DETAIL_FAR},  {59, DETAIL_REDUCED}, {68, DETAIL_REDUCED}, {26, DETAIL_REDUCED},
                {24, DETAIL_FULL}, {28, DETAIL_FULL}, {29, DETAIL_REDUCED}, {70, DETAIL_FAR},     {5, DETAIL_FULL}};
    Scene *scene = stage_field(100, POST_AT("{}"), NULL);
    uint32_t player = stage_join(scene);
    for (size_t i = 0; i < COUNT_OF(WALK); i++) {
        stand(scene, player, WALK[i].metres, 0.0f);
        EXPECT(detail_of(scene, POST) == WALK[i].detail, "at %g m it is %s", (double)WALK[i].metres,
               DETAIL_NAMES[detail_of(scene, POST)]);
    }
    stage_leave(scene);
    scene_run(scene, REVIEW_TICKS);
    ck_assert_int_eq(detail_of(scene, POST), DETAIL_FAR);
    scene_destroy(scene);
}

TEST(being_on_screen_keeps_full_detail_further_out_and_lasts_through_a_small_turn)
{
    static const struct {
        float yaw_degrees;
        bool is_on_screen;
    } TURNS[] = {{90, false}, {-25, false}, {-35, true}, {-25, true}, {-15, false}};
    Scene *scene = stage_field(100, POST_AT("{on_screen_within: 45}"), NULL);
    uint32_t player = stage_join(scene);
    stand(scene, player, 90.0f, -90.0f);
    ck_assert(!scene->sim->world->entities.is_on_screen[POST]);
    for (size_t i = 0; i < COUNT_OF(TURNS); i++) {
        stand(scene, player, 40.0f, TURNS[i].yaw_degrees);
        ck_assert_int_eq(scene->sim->world->entities.is_on_screen[POST], TURNS[i].is_on_screen);
        ck_assert_int_eq(detail_of(scene, POST), TURNS[i].is_on_screen ? DETAIL_FULL : DETAIL_REDUCED);
    }
    scene_destroy(scene);
}

TEST(load_takes_far_detail_first_and_then_near_and_gives_both_back)
{
    static const struct {
        LoadStep load;
        Detail at_20_m, at_45_m;
    } STEPS[] = {{LOAD_NORMAL, DETAIL_FULL, DETAIL_REDUCED},
                 {LOAD_LESS_FAR_DETAIL, DETAIL_FULL, DETAIL_FAR},
                 {LOAD_LESS_DETAIL, DETAIL_REDUCED, DETAIL_FAR},
                 {LOAD_NORMAL, DETAIL_FULL, DETAIL_REDUCED}};
    Scene *scene =
        stage_field(100,
                    "{archetypes: {post: {detail: {}}}, spawns: [{archetype: post, at: [24, 0, 4], radius: 0},"
                    " {archetype: post, at: [49, 0, 4], radius: 0}]}",
                    NULL);
    uint32_t player = stage_join(scene);
    for (size_t i = 0; i < COUNT_OF(STEPS); i++) {
        sim_apply(scene->sim, &(Input){INPUT_LOAD, .load = STEPS[i].load});
        stand(scene, player, 0.0f, 0.0f);
        ck_assert_int_eq(detail_of(scene, 0), STEPS[i].at_20_m);
        ck_assert_int_eq(detail_of(scene, 1), STEPS[i].at_45_m);
    }
    scene_destroy(scene);
}

static uint64_t thoughts_in_a_minute(const char *detail, float player_m)
{
    char world[256];
    snprintf(world, sizeof world,
             "{archetypes: {post: {brain: tree.xml, think_rate: 6, detail: %s}}, spawns: [{archetype: post, at: [4, 0, "
             "4]}]}",
             detail);
    Scene *scene = stage_field(100, world, TREE("<AlwaysFailure/>"));
    stand(scene, stage_join(scene), player_m, 0.0f);
    scene_run(scene, 30);
    uint64_t before = ai_stats(scene->sim->ai).thoughts;
    scene_run(scene, 60 * 30);
    uint64_t thoughts = ai_stats(scene->sim->ai).thoughts - before;
    scene_destroy(scene);
    return thoughts;
}

TEST(each_level_thinks_at_its_rate)
{
    ck_assert_uint_eq(thoughts_in_a_minute("{}", 10.0f), 360);
    ck_assert_uint_eq(thoughts_in_a_minute("{}", 45.0f), 120);
    ck_assert_uint_eq(thoughts_in_a_minute("{}", 90.0f), 30);
    ck_assert_uint_eq(thoughts_in_a_minute("{far_rate: 0}", 90.0f), 0);
}

/* Returns how long its walk through a town took. */
static float cross_town(const char *detail)
{
    char world[256];
    snprintf(world, sizeof world,
             "{archetypes: {walker: {brain: tree.xml%s}}, spawns: [{archetype: walker, at: [1, 0, 1]}]}", detail);
    char *town = scene_town(128);
    Scene *scene = scene_create(town, world, ONCE("<GoTo goal='112;0;96'/>"));
    float seconds = stage_await(scene, "arrived", 200.0f);
    ck_assert_float_lt(stage_distance(scene, 0, (Vec3){112, 0, 96}), 0.55f);
    scene_destroy(scene);
    free(town);
    return seconds;
}

TEST(one_who_is_far_arrives_when_it_would_have_at_full_detail)
{
    float full_s = cross_town("");
    ck_assert_float_eq_tol(cross_town(", detail: {far_rate: 0}"), full_s, 0.02f * full_s);
}

static void expect_on_its_polygon(const World *world, uint32_t slot)
{
    NavPoint place = entities_place(&world->entities, slot);
    Vec3 on_mesh = nav_nearest_on_poly(world_mesh(world, slot), place.poly, vec3_ground(place.position)).position;
    EXPECT(vec2_distance(vec3_ground(on_mesh), vec3_ground(place.position)) < 0.005f &&
               fabsf(on_mesh.y - place.position.y) < 0.15f,
           "tick %d: slot %u is off its polygon", (int)world_tick(world), slot);
}

static void expect_drawn_where_it_is(const Sim *sim, uint32_t slot)
{
    const NpcdMotion *key = &sim->published.entities[slot].motion;
    float drawn[3];
    npcd_motion_position(key, (float)((uint32_t)sim->published.tick - key->tick) * sim->world->tick_s, drawn);
    EXPECT(vec3_distance((Vec3){drawn[0], drawn[1], drawn[2]}, sim->world->entities.position[slot]) < 0.06f,
           "tick %d: slot %u is drawn elsewhere", (int)sim->published.tick, slot);
    uint32_t facing = npcd_facing_from_yaw(sim->world->entities.yaw[slot]);
    EXPECT(npcd_steps_between(facing, sim->published.entities[slot].facing) < 4, "tick %d: slot %u faces elsewhere",
           (int)sim->published.tick, slot);
}

/* A player leaps about, so that everyone's level keeps changing. */
static void expect_nothing_to_jump(const char *level, float side_m)
{
    enum { WALKERS = 60, TICKS = 1800 };
    Scene *scene =
        scene_create(level,
                     "{archetypes: {walker: {brain: tree.xml, detail: {full_within: 6, reduced_within: 12}}},"
                     " spawns: [{archetype: walker, count: 60}]}",
                     TREE("<Wander max_distance='40'/>"));
    World *world = scene->sim->world;
    uint32_t player = stage_join(scene);
    uint32_t changes = 0, mid_leg = 0;
    Random random = {5};
    for (int tick = 0; tick < TICKS; tick++) {
        Vec3 before[WALKERS];
        uint8_t details[WALKERS];
        memcpy(before, world->entities.position, sizeof before);
        memcpy(details, world->entities.detail, sizeof details);
        if (tick % 45 == 0)
            outside_teleport(world, player,
                             (Vec3){random_between(&random, 0, side_m), 0, random_between(&random, 0, side_m)}, 0);
        scene_run(scene, 1);
        for (uint32_t slot = 0; slot < WALKERS; slot++) {
            float step_m = vec2_distance(vec3_ground(before[slot]), vec3_ground(world->entities.position[slot]));
            EXPECT(step_m < 0.2f, "tick %d: slot %u jumped %g m", tick, slot, (double)step_m);
            expect_on_its_polygon(world, slot);
            expect_drawn_where_it_is(scene->sim, slot);
            changes += details[slot] != world->entities.detail[slot];
            mid_leg += world->movers.last_glide[slot] != GLIDE_NONE;
        }
    }
    ck_assert_uint_gt(changes, 200);
    ck_assert_uint_gt(mid_leg, WALKERS * TICKS / 3);
    scene_destroy(scene);
}

TEST(nobody_jumps_leaves_the_mesh_or_is_drawn_elsewhere_as_detail_changes)
{
    char *town = scene_town(64);
    expect_nothing_to_jump(town, 64.0f);
    expect_nothing_to_jump(SCENE_TWO_FLOORS, 20.0f);
    free(town);
}

TEST(a_reload_that_takes_the_levels_away_brings_everyone_back)
{
    Scene *scene = stage_field(16, POST_AT("{}"), NULL);
    scene_run(scene, REVIEW_TICKS);
    ck_assert_int_eq(detail_of(scene, POST), DETAIL_FAR);
    edit_apply(scene, "{archetypes: {post: {}}, spawns: [{archetype: post, at: [4, 0, 4], radius: 0}]}", NULL);
    scene_run(scene, REVIEW_TICKS);
    ck_assert_int_eq(detail_of(scene, POST), DETAIL_FULL);
    scene_destroy(scene);
}

#define SLEEPER_WITH(rate)                                                                     \
    "{archetypes: {post: {brain: tree.xml, sight: {range: 5}, detail: {far_rate: " rate "}}}," \
    " spawns: [{archetype: post, at: [4, 0, 4]}]}"

TEST(a_reload_that_gives_sleepers_a_rate_has_them_think_and_look_again)
{
    Scene *scene = stage_field(16, SLEEPER_WITH("0"), TREE("<AlwaysFailure/>"));
    scene_run(scene, 60);
    edit_apply(scene, SLEEPER_WITH("1"), TREE("<AlwaysFailure/>"));
    uint64_t thoughts = ai_stats(scene->sim->ai).thoughts, looks = scene->sim->ai->sense_stats.looks;
    scene_run(scene, 10 * 30);
    ck_assert_uint_ge(ai_stats(scene->sim->ai).thoughts - thoughts, 10);
    ck_assert_uint_ge(scene->sim->ai->sense_stats.looks - looks, 10);
    scene_destroy(scene);
}

TEST(when_there_is_not_room_for_all_to_think_each_still_has_its_turn)
{
    enum { COUNT = 256 };
    Scene *scene = stage_field(40,
                               "{blackboard: {turns: integer}, spawns: [{archetype: crier, count: 256}],"
                               " archetypes: {crier: {brain: tree.xml, think_rate: 30}}}",
                               TREE("<Sequence><Script code='turns += 1'/><Say line='a'/><Say line='b'/><Say line='c'/>"
                                    "<Say line='d'/><Say line='e'/><Say line='f'/></Sequence>"));
    scene_run(scene, 100);
    const Ai *ai = scene->sim->ai;
    ck_assert_uint_gt(ai_stats(ai).thoughts_deferred, 100 * COUNT / 2);
    int64_t fair_share = (int64_t)(ai_stats(ai).thoughts / COUNT);
    for (uint32_t slot = 0; slot < COUNT; slot++) {
        int64_t turns = entry_value(board_read(ai_memory(ai, slot), schema_find(&ai->def.schema, "turns"))).integer;
        EXPECT(turns == fair_share || turns == fair_share + 1, "slot %u had %d turns", slot, (int)turns);
    }
    scene_destroy(scene);
}

/* Returns how many seconds passed before the step changed, up to a limit. */
static int seconds_until_change(Overload *overload, double share)
{
    LoadStep was = overload->step;
    int ticks = 0;
    for (; overload->step == was && ticks < 100 * 30; ticks++)
        overload_note_tick(overload, share, 30);
    return ticks / 30;
}

TEST(a_host_gives_up_one_thing_after_another_and_takes_each_back)
{
    static const int PATIENCE_S[] = {1, 1, 2, 5, 100};
    Overload overload = {0};
    ck_assert_int_eq(seconds_until_change(&overload, 0.85), 100);
    for (size_t i = 0; i < COUNT_OF(PATIENCE_S); i++)
        ck_assert_int_eq(seconds_until_change(&overload, 1.0), PATIENCE_S[i]);
    ck_assert_int_eq(overload.step, LOAD_NO_JOINS);
    ck_assert_int_eq(seconds_until_change(&overload, 0.75), 100);
    while (overload.step != LOAD_NORMAL)
        ck_assert_int_eq(seconds_until_change(&overload, 0.3), 3);
}

TEST(one_stall_is_not_load_at_any_tick_rate)
{
    for (uint32_t tick_rate = 10; tick_rate <= 240; tick_rate++) {
        Overload overload = {0};
        overload_note_tick(&overload, 2.0 * tick_rate, tick_rate);
        for (uint32_t tick = 0; tick < tick_rate; tick++)
            overload_note_tick(&overload, 0.5, tick_rate);
        EXPECT(overload.step == LOAD_NORMAL, "at %u Hz", tick_rate);
    }
}

TEST(one_stall_is_not_load_and_a_host_at_the_edge_swings_ever_more_slowly)
{
    Overload overload = {0};
    overload_note_tick(&overload, 60.0, 30);
    ck_assert_int_eq(seconds_until_change(&overload, 0.5), 100);

    overload = (Overload){0};
    for (int wait_s = 3; wait_s <= 48; wait_s *= 2) {
        ck_assert_int_eq(seconds_until_change(&overload, 1.0), 1);
        ck_assert_int_eq(seconds_until_change(&overload, 0.5), wait_s);
    }
    ck_assert_int_eq(seconds_until_change(&overload, 0.5), 100);
    ck_assert_int_eq(seconds_until_change(&overload, 1.0), 1);
    ck_assert_int_eq(seconds_until_change(&overload, 0.5), 3);
}
