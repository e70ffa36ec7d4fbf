/* A client that sends impossible input gains nothing. All of it goes in through the simulation's inputs. */
#include "tests/unit/arena.h"

#include "world/core/angle.h"

/* The player stands at x = 4.5, facing +X. The wall is from x = 5 to 6, with a way round it at low z. */
static const char ROWS[] = "....................\n"
                           "....................\n"
                           "....................\n"
                           ".....#..............\n"
                           ".....#..............\n"
                           ".....#..............\n"
                           ".....#..............\n"
                           ".....#..............\n";

enum { BEHIND_WALL, AT_BACK, FAR_OFF, FRIEND, POST, IN_FRONT };

static const char WORLD[] =
    "items: {coin: {}, potion: {heals: 5}}\n"
    "weapons:\n"
    "  knife: {damage: 1, range: 3, wind_up: 100ms, recovery: 100ms, cooldown: 1s}\n"
    "  cannon: {damage: 999}\n"
    "pickups: {hidden: {at: [6.2, 0, 5], item: coin}, distant: {at: [15, 0, 5], item: coin}}\n"
    "usables: {hidden: {at: [6.2, 1, 5], gives: coin}, distant: {at: [15, 1, 5], gives: coin}}\n"
    "doors: {vault: {at: [3, 0, 7], size: [2, 3, 0.5], state: locked}, far: {at: [15, 0, 2], size: [1, 3, 2]}}\n"
    "archetypes:\n"
    "  player: {health: 100, weapon: knife, reach: 3, takedown: {range: 3}}\n"
    "  dummy: {health: 1000, stationary: true}\n"
    "  friend: {extends: dummy, faction: player}\n"
    "  post: {stationary: true}\n"
    "spawns:\n"
    "  - {archetype: dummy, at: [6.6, 0, 5], radius: 0}\n"
    "  - {archetype: dummy, at: [2.5, 0, 5], radius: 0}\n"
    "  - {archetype: dummy, at: [15, 0, 5], radius: 0}\n"
    "  - {archetype: friend, at: [4.9, 0, 6], radius: 0}\n"
    "  - {archetype: post, at: [4.9, 0, 4], radius: 0}\n"
    "  - {archetype: dummy, at: [4.95, 0, 5.1], radius: 0}\n"
    "  - {archetype: player, at: [4.2, 0, 5], radius: 0, yaw: 90}\n";

static Scene *create(void)
{
    Scene *scene = stage_map(ROWS, WORLD, NULL);
    stage_join(scene);
    return scene;
}

TEST(each_impossible_deed_is_counted_by_its_reason_and_changes_no_state)
{
    Scene *scene = create();
    EntityId in_front = arena_id(scene, IN_FRONT);
    const struct {
        Deed deed;
        Refusal reason;
    } cases[] = {
        {{DEED_ATTACK, arena_id(scene, BEHIND_WALL)}, REFUSED_NO_SIGHT},
        {{DEED_TAKEDOWN, arena_id(scene, BEHIND_WALL)}, REFUSED_NO_SIGHT},
        {{DEED_ATTACK, arena_id(scene, AT_BACK)}, REFUSED_NOT_FACING},
        {{DEED_TAKEDOWN, arena_id(scene, AT_BACK)}, REFUSED_NOT_FACING},
        {{DEED_ATTACK, arena_id(scene, FAR_OFF)}, REFUSED_TOO_FAR},
        {{DEED_TAKEDOWN, arena_id(scene, FAR_OFF)}, REFUSED_TOO_FAR},
        {{DEED_ATTACK, arena_id(scene, FRIEND)}, REFUSED_NO_TARGET},
        {{DEED_ATTACK, arena_id(scene, POST)}, REFUSED_NO_TARGET},
        {{DEED_ATTACK, scene->sim->players.avatar[0]}, REFUSED_NO_TARGET},
        {{DEED_ATTACK, {in_front.slot, in_front.generation + 1}}, REFUSED_NO_TARGET},
        {{DEED_TAKEDOWN, {UINT32_MAX, 1}}, REFUSED_NO_TARGET},
        {{DEED_TAKEDOWN}, REFUSED_NO_TARGET},
        {{DEED_ATTACK, in_front, .item = arena_item(scene, "cannon")}, REFUSED_UNABLE},
        {{DEED_ATTACK, in_front, .item = arena_item(scene, "coin")}, REFUSED_UNABLE},
        {{DEED_ATTACK, in_front, .item = 5}, REFUSED_MALFORMED},
        {{DEED_USE_ITEM, .item = arena_item(scene, "potion")}, REFUSED_UNABLE},
        {{DEED_USE_ITEM}, REFUSED_UNABLE},
        {{DEED_DROP, .item = arena_item(scene, "coin")}, REFUSED_UNABLE},
        {{DEED_RELOAD}, REFUSED_UNABLE},
        {{DEED_PICK_UP}, REFUSED_NO_TARGET},
        {{DEED_USE, .number = 0}, REFUSED_NO_SIGHT},
        {{DEED_USE, .number = 1}, REFUSED_TOO_FAR},
        {{DEED_USE, .number = 2}, REFUSED_MALFORMED},
        {{DEED_USE_DOOR, .number = 0}, REFUSED_UNABLE},
        {{DEED_USE_DOOR, .number = 1}, REFUSED_TOO_FAR},
        {{DEED_USE_DOOR, .number = 2}, REFUSED_MALFORMED},
        {{DEED_THROW, .point = {500, 0, 5}}, REFUSED_TOO_FAR},
        {{DEED_THROW, .point = {0, 0, 5}}, REFUSED_NOT_FACING},
        {{DEED_THROW, .point = {NAN, 0, 5}}, REFUSED_MALFORMED},
        {{DEED_DODGE, .point = {INFINITY, 0, 0}}, REFUSED_MALFORMED},
        {{DEED_DODGE, .point = {3e38f, 0, 3e38f}}, REFUSED_MALFORMED},
        {{DEED_NONE}, REFUSED_MALFORMED},
        {{DEED_DEAD, in_front}, REFUSED_MALFORMED},
        {{DEED_PLAY, .number = DEED_PLAY}, REFUSED_MALFORMED},
        {{(DeedKind)1000}, REFUSED_MALFORMED},
    };
    uint64_t hash = sim_hash(scene->sim);
    const uint64_t *refusals = scene->sim->world->combat.refusals;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint64_t before = refusals[cases[i].reason];
        sim_apply(scene->sim, &(Input){INPUT_DEED, .deed = cases[i].deed});
        EXPECT(refusals[cases[i].reason] == before + 1, "case %zu was not refused as %s", i,
               REFUSAL_NAMES[cases[i].reason]);
        EXPECT(sim_hash(scene->sim) == hash, "case %zu changed the state", i);
    }
    ck_assert_int_eq(arena_do(scene, (Deed){DEED_ATTACK, in_front}), ACTION_HIT);
    scene_destroy(scene);
}

TEST(a_steer_that_is_not_finite_or_has_no_such_gait_changes_no_state)
{
    static const Input STEERS[] = {
        {INPUT_STEER, .direction = {NAN, 0}}, {INPUT_STEER, .direction = {0, INFINITY}}, {INPUT_STEER, .yaw = NAN},
        {INPUT_STEER, .yaw = 1e30f},          {INPUT_STEER, .gait = GAIT_COUNT},
    };
    Scene *scene = create();
    uint64_t hash = sim_hash(scene->sim);
    for (size_t i = 0; i < COUNT_OF(STEERS); i++)
        sim_apply(scene->sim, &STEERS[i]);
    ck_assert_uint_eq(sim_hash(scene->sim), hash);
    ck_assert_uint_eq(scene->sim->world->combat.refusals[REFUSED_MALFORMED], COUNT_OF(STEERS));
    scene_destroy(scene);
}

static void repeat_input(Scene *scene, Input input, uint32_t ticks)
{
    const Input inputs[] = {input, input, input, input, input};
    for (uint32_t tick = 0; tick < ticks; tick++)
        sim_step(scene->sim, (Inputs){inputs, COUNT_OF(inputs)}, NULL);
}

TEST(five_attacks_in_every_tick_hit_once_in_each_cooldown)
{
    Scene *scene = create();
    repeat_input(scene, (Input){INPUT_DEED, .deed = {DEED_ATTACK, arena_id(scene, IN_FRONT)}}, 300);
    ck_assert_float_eq(arena_health(scene, IN_FRONT), 990.0f);
    const uint64_t *refusals = scene->sim->world->combat.refusals;
    ck_assert_uint_eq(refusals[REFUSED_BUSY] + refusals[REFUSED_TOO_SOON], 5 * 300 - 10);
    scene_destroy(scene);
}

TEST(a_blind_swing_does_not_go_through_a_wall)
{
    Scene *scene = create();
    sim_apply(scene->sim, &(Input){INPUT_REMOVE, .entity = arena_id(scene, IN_FRONT)});
    ck_assert_int_eq(arena_do(scene, (Deed){DEED_ATTACK}), ACTION_MISSED);
    scene_destroy(scene);
}

TEST(neither_a_long_steer_nor_a_long_dodge_goes_faster_or_through_a_wall)
{
    Scene *scene = stage_field(60, "spawns: [{archetype: player, at: [5, 0, 5], radius: 0}]", NULL);
    uint32_t slot = stage_join(scene);
    repeat_input(scene, (Input){INPUT_DEED, .deed = {DEED_DODGE, .point = {1e5f, 0, 0}}}, 4 * 30);

    /* Two dodges, after each of which it slows from a walk. */
    float x = stage_position(scene, slot).x;
    ck_assert_float_eq_tol(x, 5.0f + 2 * 3.1f, 0.1f);
    repeat_input(scene, (Input){INPUT_STEER, .direction = {1e9f, 0}, .gait = GAIT_CROUCH}, 5 * 30);
    ck_assert_float_eq_tol(stage_position(scene, slot).x, x + 5 * 1.0f, 0.1f);
    scene_destroy(scene);

    scene = create();
    slot = scene->sim->players.avatar[0].slot;
    repeat_input(scene, (Input){INPUT_DEED, .deed = {DEED_DODGE, .point = {1, 0, 0}}}, 10 * 30);
    ck_assert_float_lt(stage_position(scene, slot).x, 5.0f);
    scene_destroy(scene);
}

TEST(a_sprinter_who_crouches_whenever_a_guard_looks_is_still_heard)
{
    Scene *scene = stage_field(60,
                               "factions: {watch: {enemies: player}}\n"
                               "archetypes: {guard: {faction: watch, sight: {range: 0}}}\n"
                               "spawns:\n"
                               "  - {archetype: guard, at: [30, 0, 10], radius: 0}\n"
                               "  - {archetype: player, at: [5, 0, 5], radius: 0}\n",
                               NULL);
    uint32_t slot = stage_join(scene);
    const Perceptions *perceptions = &scene->sim->ai->perceptions;
    while (stage_position(scene, slot).x < 30.0f) {
        Gait gait = perceptions->next_look[0] == world_tick(scene->sim->world) ? GAIT_CROUCH : GAIT_RUN;
        repeat_input(scene, (Input){INPUT_STEER, .direction = {1, 0}, .gait = gait}, 1);
    }
    ck_assert_float_gt(stage_speed(scene, slot), 3.0f);
    ck_assert(perceptions->perception[0].has_stimulus);
    scene_destroy(scene);
}

TEST(the_stunned_and_the_dead_can_neither_move_nor_act)
{
    Scene *scene = create();
    World *world = scene->sim->world;
    EntityId avatar = scene->sim->players.avatar[0];
    Vec3 at = stage_position(scene, avatar.slot);
    health_stun(world, avatar, 2.0f);
    repeat_input(scene, (Input){INPUT_STEER, .direction = {0, -1}, .yaw = PI / 2, .gait = GAIT_RUN}, 30);
    ck_assert_int_eq(arena_try(scene, (Deed){DEED_DODGE}), REFUSED_BUSY);
    health_kill(world, avatar, NOBODY);
    repeat_input(scene, (Input){INPUT_STEER, .direction = {0, -1}, .gait = GAIT_RUN}, 90);
    ck_assert_int_eq(arena_try(scene, (Deed){DEED_ATTACK}), REFUSED_DEAD);
    ck_assert_float_eq(stage_distance(scene, avatar.slot, at), 0.0f);
    ck_assert_int_eq(sim_try_deed(scene->sim, 1, &(Deed){DEED_ATTACK}), REFUSED_DEAD);
    scene_destroy(scene);
}

static float wild_number(Random *random)
{
    static const float NUMBERS[] = {0, 1, -1, 5, 1e-30f, 1e5f, 3e38f, INFINITY, NAN};
    return NUMBERS[random_below(random, COUNT_OF(NUMBERS))] * random_between(random, -1.0f, 1.0f);
}

TEST(random_inputs_leave_the_player_on_the_ground_with_no_more_than_there_was)
{
    Scene *scene = create();
    uint32_t slot = scene->sim->players.avatar[0].slot;
    Random random = {77};
    for (uint32_t tick = 0; tick < 20000; tick++) {
        Input inputs[] = {
            {INPUT_STEER,
             0,
             {wild_number(&random), wild_number(&random)},
             wild_number(&random),
             random_below(&random, 4)},
            {INPUT_DEED, .deed = {random_below(&random, DEED_KIND_COUNT + 1),
                                  {random_below(&random, 9), random_below(&random, 3)},
                                  {wild_number(&random), wild_number(&random), wild_number(&random)},
                                  (uint16_t)random_below(&random, 6),
                                  (uint16_t)random_below(&random, 4),
                                  wild_number(&random),
                                  random_u64(&random) >> random_below(&random, 64)}},
        };
        sim_step(scene->sim, (Inputs){inputs, COUNT_OF(inputs)}, NULL);
        Vec3 at = stage_position(scene, slot);
        EXPECT(vec3_is_finite(at) && !(at.x > 5 && at.x < 6 && at.z > 3), "in the wall at tick %u", tick);
        EXPECT(arena_carried(scene, slot, "knife") <= 1 && arena_carried(scene, slot, "cannon") == 0, "tick %u", tick);
    }
    ck_assert_float_eq(arena_health(scene, FRIEND), 1000.0f);
    scene_destroy(scene);
}
