/* What scenarios cannot see of combat: rewinding, what is announced and the current action. */
#include "tests/unit/arena.h"

static Scene *create_chase(uint32_t tick_rate, const char *wind_up)
{
    char world[512];
    snprintf(world, sizeof world,
             "settings: {tick_rate: %u}\n"
             "weapons: {spear: {damage: 1, range: 5, wind_up: %s}}\n"
             "archetypes:\n"
             "  player: {health: 9, weapon: spear}\n"
             "  runner: {health: 9, brain: tree.xml, speed: {run: 4}, acceleration: 1000}\n"
             "spawns:\n"
             "  - {archetype: runner, at: [6, 0, 5], radius: 0}\n"
             "  - {archetype: player, at: [4, 0, 5], radius: 0, yaw: 90}\n",
             tick_rate, wind_up);
    Scene *scene = stage_field(40, world, TREE("<GoTo goal='35;0;5' gait='run'/>"));
    stage_join(scene);
    return scene;
}

/* Steps until the runner is this far from the player, and returns the last tick at which it was not. */
static Tick run_past(Scene *scene, float distance_m)
{
    Vec3 player = stage_position(scene, scene->sim->players.avatar[0].slot);
    while (stage_distance(scene, 0, player) <= distance_m)
        scene_run(scene, 1);
    return world_tick(scene->sim->world) - 1;
}

TEST(a_blow_is_judged_where_the_player_saw_the_target_up_to_250_ms_ago)
{
    static const uint32_t RATES[] = {10, 20, 30, 60, 240};
    for (size_t i = 0; i < COUNT_OF(RATES); i++) {
        for (uint32_t lag = 1; lag <= RATES[i] / 4 + 1; lag += lag < RATES[i] / 4 - 2 ? RATES[i] / 20 : 1) {
            Scene *scene = create_chase(RATES[i], "0s");
            Tick seen = run_past(scene, 5.0f);
            scene_run(scene, lag - 1);
            Deed attack = {DEED_ATTACK, arena_id(scene, 0)};
            const Tick too_late[] = {0, seen + 1, seen + 1000, UINT64_MAX};
            for (size_t j = 0; j < COUNT_OF(too_late); j++) {
                attack.seen = too_late[j];
                EXPECT(arena_try(scene, attack) == REFUSED_TOO_FAR, "%u Hz, lag %u, case %zu", RATES[i], lag, j);
            }
            attack.seen = seen;
            EXPECT(arena_try(scene, attack) == (lag * 4 <= RATES[i] ? REFUSED_NOT : REFUSED_TOO_FAR), "%u Hz, lag %u",
                   RATES[i], lag);
            scene_destroy(scene);
        }
    }
}

TEST(the_lag_still_applies_when_the_blow_lands)
{
    /* The runner goes 0.4 m during the wind-up, and 0.8 m during the lag. */
    for (int is_near = 0; is_near < 2; is_near++) {
        Scene *scene = create_chase(60, "100ms");
        Tick seen = run_past(scene, is_near ? 4.4f : 4.8f);
        scene_run(scene, 12);
        ck_assert_int_eq(arena_do(scene, (Deed){DEED_ATTACK, arena_id(scene, 0), .seen = seen}),
                         is_near ? ACTION_HIT : ACTION_MISSED);
        scene_destroy(scene);
    }
}

TEST(a_sword_does_not_reach_the_floor_above_even_with_nothing_in_between)
{
    Scene *scene = stage_field(20,
                               "weapons: {pike: {damage: 1, range: 5}, bow: {damage: 1, ranged: true, range: 5}}\n"
                               "archetypes:\n"
                               "  player: {weapon: pike, carries: {bow: 1}}\n"
                               "  gargoyle: {health: 9, stationary: true}\n"
                               "spawns:\n"
                               "  - {archetype: gargoyle, at: [7, 3, 5], radius: 0}\n"
                               "  - {archetype: player, at: [5, 0, 5], radius: 0, yaw: 90}\n",
                               NULL);
    stage_join(scene);
    ck_assert_int_eq(arena_try(scene, (Deed){DEED_ATTACK, arena_id(scene, 0)}), REFUSED_TOO_FAR);
    ck_assert_int_eq(arena_do(scene, (Deed){DEED_ATTACK, arena_id(scene, 0), .item = arena_item(scene, "bow")}),
                     ACTION_HIT);
    scene_destroy(scene);
}

static const char DUEL[] = "weapons:\n"
                           "  axe: {damage: 6, noise: 12, wind_up: 200ms, recovery: 300ms, cooldown: 0s}\n"
                           "  bow: {damage: 1, ranged: true, arc: 90}\n"
                           "obstacles: {wall: {at: [5, 0, 10], size: [6, 3, 1]}}\n"
                           "archetypes:\n"
                           "  player: {weapon: axe, carries: {bow: 1}, throw: {noise: 7}}\n"
                           "  dummy: {health: 10}\n"
                           "spawns:\n"
                           "  - {archetype: dummy, at: [6.2, 0, 5.8], radius: 0}\n"
                           "  - {archetype: dummy, at: [6.9, 0, 5], radius: 0}\n"
                           "  - {archetype: player, at: [5, 0, 5], radius: 0, yaw: 90}\n";

/* The world's own phases, so that nothing empties the list of happenings. */
static const Happenings *watch(Scene *scene, Deed deed, uint32_t ticks)
{
    World *world = scene->sim->world;
    world->happenings.count = 0;
    ck_assert_int_eq(arena_try(scene, deed), REFUSED_NOT);
    for (uint32_t i = 0; i < ticks; i++) {
        world_begin_tick(world, NULL);
        world_resolve(world);
        world_finish_tick(world);
    }
    return &world->happenings;
}

TEST(a_blow_is_a_noise_and_a_hit_and_then_perhaps_a_death_but_a_takedown_is_only_a_death)
{
    Scene *scene = stage_field(20, DUEL, NULL);
    EntityId player = arena_id(scene, stage_join(scene));
    const Happenings *seen = watch(scene, (Deed){DEED_ATTACK, arena_id(scene, 1)}, 20);
    ck_assert_uint_eq(seen->count, 2);
    ck_assert(seen->items[0].kind == HAPPENED_NOISE && seen->items[0].amount == 12.0f);
    ck_assert(seen->items[1].kind == HAPPENED_HIT && seen->items[1].amount == 6.0f && seen->items[1].subject.slot == 1);

    seen = watch(scene, (Deed){DEED_ATTACK, arena_id(scene, 1)}, 20);
    ck_assert_uint_eq(seen->count, 3);
    ck_assert(seen->items[2].kind == HAPPENED_DEATH && entity_id_equal(seen->items[2].actor, player));

    seen = watch(scene, (Deed){DEED_TAKEDOWN, arena_id(scene, 0)}, 40);
    ck_assert_uint_eq(seen->count, 1);
    ck_assert(seen->items[0].kind == HAPPENED_DEATH && seen->items[0].subject.slot == 0);
    scene_destroy(scene);
}

TEST(with_no_target_a_blow_finds_the_nearest_and_a_shot_the_one_straight_ahead)
{
    Scene *scene = stage_field(20, DUEL, NULL);
    stage_join(scene);
    arena_do(scene, (Deed){DEED_ATTACK});
    arena_do(scene, (Deed){DEED_ATTACK, .item = arena_item(scene, "bow")});
    ck_assert(arena_health(scene, 0) == 4.0f && arena_health(scene, 1) == 9.0f);
    scene_destroy(scene);
}

TEST(a_stone_makes_its_noise_where_it_lands_and_falls_from_a_wall_in_its_way)
{
    static const Vec3 AIMS_AND_LANDINGS[][2] = {
        {{17, 0, 5}, {17, 0, 5}},
        {{17, 6, 5}, {17, 0, 5}},
        {{6, 0, 17}, {5.4f, 0, 9.4f}},
    };
    for (size_t i = 0; i < COUNT_OF(AIMS_AND_LANDINGS); i++) {
        Scene *scene = stage_field(20, DUEL, NULL);
        stage_join(scene);
        const Happenings *seen = watch(scene, (Deed){DEED_THROW, .point = AIMS_AND_LANDINGS[i][0]}, 12);
        ck_assert(seen->count == 1 && seen->items[0].kind == HAPPENED_THROW);
        Happening thrown = seen->items[0];
        EXPECT(vec3_distance(thrown.position, AIMS_AND_LANDINGS[i][1]) < 0.2f, "case %zu lands at %g;%g;%g", i,
               thrown.position.x, thrown.position.y, thrown.position.z);

        /* It lands whatever the thrower has gone on to do. */
        seen = watch(scene, (Deed){DEED_DODGE}, 60);
        ck_assert(seen->count == 1 && seen->items[0].kind == HAPPENED_NOISE && seen->items[0].amount == 7.0f);
        ck_assert(entity_id_is_nobody(seen->items[0].actor) &&
                  vec3_distance(seen->items[0].position, thrown.position) == 0.0f);
        scene_destroy(scene);
    }
}

TEST(the_current_action_has_its_start_its_length_its_repeats_and_its_outcome)
{
    Scene *scene = stage_field(20, DUEL, NULL);
    uint32_t slot = stage_join(scene);
    const Actions *actions = &scene->sim->world->combat.actions;
    arena_face(scene, -90.0f);
    for (uint16_t repeats = 0; repeats < 3; repeats++) {
        Tick began = world_tick(scene->sim->world);
        ck_assert_int_eq(arena_do(scene, (Deed){DEED_ATTACK}), ACTION_MISSED);
        ck_assert(actions->name[slot] == DEED_ATTACK && actions->began[slot] == began);
        ck_assert(actions->duration_ticks[slot] == 15 && actions->repeats[slot] == repeats);
    }
    arena_do(scene, (Deed){DEED_DROP});
    ck_assert(actions->name[slot] == DEED_DROP && actions->repeats[slot] == 0 && actions->outcome[slot] == ACTION_DONE);
    scene_destroy(scene);
}

TEST(halting_one_action_does_not_cut_short_the_one_that_took_its_place)
{
    Scene *scene =
        stage_field(20, "archetypes: {mime: {brain: tree.xml}}\nspawns: [{archetype: mime}]",
                    TREE("<Parallel>"
                         "<Delay delay_msec='1000'><Play cue='second' duration='9s'/></Delay><ForceSuccess>"
                         "<Timeout msec='1000'><Play cue='first' duration='9s'/></Timeout></ForceSuccess></Parallel>"));
    scene_run(scene, 60);
    const World *world = scene->sim->world;
    ck_assert_str_eq(scene->content->actions.items[world->combat.actions.name[0]], "second");
    ck_assert(actions_is_running(&world->combat.actions, 0));

    /* And it sleeps through what is left. */
    uint64_t thoughts = ai_stats(scene->sim->ai).thoughts;
    scene_run(scene, 200);
    ck_assert_uint_eq(ai_stats(scene->sim->ai).thoughts, thoughts);
    scene_destroy(scene);
}

TEST(a_dead_player_has_a_new_id_and_is_never_published_without_an_avatar)
{
    Scene *scene =
        stage_field(20, "settings: {max_players: 1}\narchetypes: {player: {health: 5, body_lasts: 1s}}", NULL);
    EntityId first = arena_id(scene, stage_join(scene));
    health_damage(scene->sim->world, first, NOBODY, 5.0f);
    for (int tick = 0; tick <= 30; tick++) {
        ck_assert(entity_id_equal(scene->sim->players.avatar[0], first));
        scene_run(scene, 1);
        ck_assert(entities_exists(&scene->sim->world->entities, scene->sim->players.avatar[0]));
    }
    EntityId second = scene->sim->players.avatar[0];
    ck_assert(!entity_id_equal(second, first) && arena_health(scene, second.slot) == 5.0f);

    health_kill(scene->sim->world, second, NOBODY);
    stage_leave(scene);
    scene_run(scene, 60);
    ck_assert_uint_eq(world_population(scene->sim->world, ENTITY_PLAYER), 0);
    scene_destroy(scene);
}

TEST(on_full_ground_a_drop_takes_the_place_of_the_oldest_and_a_dropped_gun_stays_empty)
{
    Scene *scene = stage_field(20,
                               "settings: {max_dropped_items: 2}\n"
                               "items: {coin: {}}\nweapons: {gun: {damage: 1, magazine: 1}}\n"
                               "archetypes: {player: {weapon: gun, carries: {coin: 9}}}",
                               NULL);
    uint32_t slot = stage_join(scene);
    arena_do(scene, (Deed){DEED_ATTACK});
    arena_do(scene, (Deed){DEED_DROP, .item = arena_item(scene, "coin"), .number = 4});
    arena_do(scene, (Deed){DEED_DROP});
    arena_do(scene, (Deed){DEED_DROP, .item = arena_item(scene, "coin"), .number = 2});
    ck_assert_uint_eq(scene->sim->world->combat.items_lost, 1);
    arena_do(scene, (Deed){DEED_PICK_UP});
    arena_do(scene, (Deed){DEED_PICK_UP});
    ck_assert_uint_eq(arena_carried(scene, slot, "coin"), 5);
    ck_assert_int_eq(arena_try(scene, (Deed){DEED_ATTACK}), REFUSED_NO_AMMO);
    scene_destroy(scene);
}

TEST(a_world_with_no_health_keeps_no_history_and_has_nothing_due)
{
    Scene *scene =
        stage_field(20, "archetypes: {a: {brain: tree.xml}}\nspawns: [{archetype: a, count: 9}]", TREE("<Wander/>"));
    stage_join(scene);
    scene_run(scene, 30);
    const Combat *combat = &scene->sim->world->combat;
    ck_assert(combat->history.table.rows == 0 && *combat->clock.next_due == TICK_NEVER);
    scene_destroy(scene);
}
