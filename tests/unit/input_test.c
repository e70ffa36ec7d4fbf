/* Players' deeds over the wire, and clients that ask for the impossible. */
#include "tests/unit/edit.h"
#include "tests/unit/wire.h"

#include "proto/codec.h"
#include "world/combat/health.h"

enum { MTU = 1372 };

/* The player faces +Z. A dummy stands in front, a second far off, and a third behind a screen. */
#define RANGE_WITH(items)                                                                                           \
    "items: {" items "bolt: {}, coin: {max_count: 999}}\n"                                                          \
    "weapons: {sword: {damage: 10, range: 3, arc: 360}, bow: {damage: 5, ranged: true, ammo: bolt, magazine: 2}}\n" \
    "obstacles: {screen: {at: [11.2, 0, 10], size: [0.3, 3, 19]}}\n"                                                \
    "lights: {lamp: {at: [1, 2, 3], range: 7}}\n"                                                                   \
    "pickups: {quiver: {at: [10, 0, 9.5], item: bolt, count: 4}}\n"                                                 \
    "usables: {switch: {at: [9.5, 1, 10], light: lamp, cooldown: 2s}}\n"                                            \
    "archetypes:\n  dummy: {health: 1000, stationary: true}\n"                                                      \
    "  player: {health: 100, weapon: sword, carries: {bow: 1, bolt: 3, coin: 900}}\n"                               \
    "spawns: [{archetype: dummy, at: [10, 0, 11.5]}, {archetype: dummy, at: [10, 0, 19]},\n"                        \
    "  {archetype: dummy, at: [12, 0, 10]}, {archetype: player, at: [10, 0, 10], radius: 0, yaw: 0}]\n"

enum { NEAR, FAR, HIDDEN };

static Wire *open_range(void)
{
    Wire *wire = wire_create(scene_field(20), RANGE_WITH(""), 1);
    wire_join(wire, 0, MTU);
    wire_run(wire, 5);
    return wire;
}

static NpcdStack carried(const NpcdSession *session, const char *name)
{
    uint32_t count;
    const NpcdStack *stacks = npcd_session_inventory(session, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(npcd_session_item_name(session, stacks[i].item), name) == 0)
            return stacks[i];
    }
    return (NpcdStack){0};
}

/* Gives it time to end, and returns the action that it became. */
static const char *perform(Wire *wire, NpcdDeed deed)
{
    NpcdSession *session = wire->clients[0].session;
    EXPECT(npcd_session_do(session, &deed), "the deed was not taken");
    wire_run(wire, 70);
    return npcd_session_name(session, NPCD_ACTION_NAMES, npcd_session_avatar(session)->action.name);
}

static const char *refusal_of(Wire *wire, NpcdDeed deed)
{
    NpcdSession *session = wire->clients[0].session;
    EXPECT(npcd_session_do(session, &deed), "the deed was not taken");
    NpcdEvent event = wire_await(wire, 0, NPCD_REFUSAL, 3);
    return npcd_session_name(session, NPCD_REFUSAL_NAMES, event.name);
}

static float damage_to(const Wire *wire, uint32_t slot)
{
    return 1000.0f - health_of(wire->scene->sim->world, slot);
}

static Vec3 avatar_position(const Wire *wire)
{
    const Sim *sim = wire->scene->sim;
    return sim->world->entities.position[sim->players.avatar[0].slot];
}

static void send_input(Wire *wire, Npcd__Input *input)
{
    input->sequence++;
    Npcd__ClientMessage message = NPCD__CLIENT_MESSAGE__INIT;
    message.body_case = NPCD__CLIENT_MESSAGE__BODY_INPUT;
    message.input = input;
    uint8_t packet[NPCD_MAX_CLIENT_MESSAGE_BYTES];
    net_receive(wire->net, 0, (Bytes){packet, npcd_pack(&message.base, packet, sizeof packet)});
}

/* For a client that no longer uses the library. */
static Npcd__Input take_over(Wire *wire)
{
    Npcd__Input input = NPCD__INPUT__INIT;
    input.sequence = 1000;
    wire->clients[0].is_mute = true;
    return input;
}

TEST(a_player_shoots_reloads_and_picks_up_and_is_told_what_they_have)
{
    Wire *wire = open_range();
    NpcdSession *session = wire->clients[0].session;
    NpcdStack bow = carried(session, "bow");
    ck_assert(bow.loaded == 2 && bow.magazine == 2 && bow.range == 20.0f);

    ck_assert_str_eq(perform(wire, (NpcdDeed){NPCD_AIM, {FAR, 1}, .item = bow.item}), "aim");
    ck_assert_str_eq(perform(wire, (NpcdDeed){NPCD_ATTACK, {FAR, 1}}), "attack");
    ck_assert(damage_to(wire, FAR) == 5.0f && carried(session, "bow").loaded == 1);
    ck_assert_uint_eq(npcd_session_avatar(session)->wielded, bow.item);

    uint32_t bolts = carried(session, "bolt").count;
    ck_assert_str_eq(perform(wire, (NpcdDeed){NPCD_RELOAD}), "reload");
    ck_assert(carried(session, "bow").loaded == 2 && carried(session, "bolt").count == bolts - 1);

    uint32_t count;
    const NpcdFixture *ground = npcd_session_fixtures(session, NPCD_GROUND_ITEMS, &count);
    ck_assert(count == 1 && ground->state == 4 && ground->item == carried(session, "bolt").item);
    ck_assert_str_eq(perform(wire, (NpcdDeed){NPCD_PICK_UP}), "pick_up");
    ck_assert_uint_eq(carried(session, "bolt").count, bolts + 3);
    ck_assert_uint_eq(npcd_session_fixtures(session, NPCD_GROUND_ITEMS, &count)->state, 0);
    wire_expect_clean(session);
    wire_destroy(wire);
}

TEST(a_player_uses_throws_takes_down_and_dodges)
{
    Wire *wire = open_range();
    NpcdSession *session = wire->clients[0].session;
    uint32_t count;
    npcd_session_do(session, &(NpcdDeed){NPCD_USE, .number = 0});
    wire_run(wire, 30);
    ck_assert_uint_eq(npcd_session_fixtures(session, NPCD_LIGHTS, &count)->state, 0);
    ck_assert_uint_eq(npcd_session_fixtures(session, NPCD_USABLES, &count)->state, 0);
    ck_assert_str_eq(refusal_of(wire, (NpcdDeed){NPCD_USE, .number = 0}), "too_soon");
    wire_run(wire, 60);
    ck_assert_uint_eq(npcd_session_fixtures(session, NPCD_USABLES, &count)->state, 1);

    npcd_session_do(session, &(NpcdDeed){NPCD_THROW, .point = {4.0f, 0.0f, 16.0f}});
    ck_assert_float_eq_tol(wire_await(wire, 0, NPCD_THROWN, 60).position[0], 4.0f, 0.2f);
    ck_assert_float_eq_tol(wire_await(wire, 0, NPCD_NOISE, 90).position[2], 16.0f, 0.2f);
    wire_run(wire, 30);

    ck_assert_str_eq(perform(wire, (NpcdDeed){NPCD_TAKEDOWN, {NEAR, 1}}), "takedown");
    ck_assert(npcd_entity_is_dead(npcd_session_find(session, NEAR, 1)));
    ck_assert_str_eq(perform(wire, (NpcdDeed){NPCD_DODGE, .point = {-1.0f, 0.0f, 0.0f}}), "dodge");
    ck_assert_float_lt(avatar_position(wire).x, 7.5f);
    wire_destroy(wire);
}

TEST(an_item_that_a_client_names_is_the_same_item_after_a_reload_has_numbered_them_afresh)
{
    Wire *wire = open_range();
    NpcdSession *session = wire->clients[0].session;
    npcd_session_do(session, &(NpcdDeed){NPCD_DROP_ITEM, .item = carried(session, "coin").item, .number = 7});
    edit_apply(wire->scene, RANGE_WITH("apple: {}, "), NULL);
    net_reload(wire->net, wire->scene->content);
    wire_run(wire, 60);

    uint32_t count;
    const NpcdFixture *ground = npcd_session_fixtures(session, NPCD_GROUND_ITEMS, &count);
    ck_assert(carried(session, "coin").count == 893 && count == 2 && ground[1].state == 7);
    ck_assert_str_eq(npcd_session_item_name(session, ground[1].item), "coin");
    wire_destroy(wire);
}

TEST(each_deed_arrives_once_and_in_order_despite_loss_duplication_and_reordering)
{
    enum { DEEDS = 300 };
    Wire *wire = open_range();
    NpcdSession *session = wire->clients[0].session;
    wire->loss = 0.3f;
    wire->duplication = 0.3f;
    wire->max_delay_ticks = 6;

    /* The server refuses each of these, and says which kind it was. */
    static const NpcdDeedKind KINDS[] = {NPCD_ATTACK, NPCD_AIM, NPCD_RELOAD, NPCD_DROP_ITEM, NPCD_USE_ITEM};
    uint32_t asked = 0;
    uint32_t answered = 0;
    uint32_t turned_away = 0;
    for (int tick = 0; tick < 1500; tick++) {
        bool is_taken = asked < DEEDS && npcd_session_do(session, &(NpcdDeed){KINDS[asked % 5], .item = 99});
        turned_away += asked < DEEDS && !is_taken;
        asked += is_taken;
        wire_run(wire, 1);
        for (NpcdEvent event; npcd_session_next_event(session, &event); answered++)
            EXPECT(event.amount == (float)KINDS[answered % 5], "deed %u came out of turn", answered);
    }
    ck_assert(asked == DEEDS && answered == DEEDS && turned_away > 0);
    ck_assert_uint_eq(net_stats(wire->net).deeds, DEEDS);
    ck_assert_uint_eq(net_stats(wire->net).bad_messages, 0);
    wire_destroy(wire);
}

TEST(the_largest_deeds_all_fit_one_input)
{
    Wire *wire = open_range();
    NpcdDeed deed = {UINT32_MAX, {UINT32_MAX, UINT32_MAX}, {1.0f, 1.0f, 1.0f}, UINT32_MAX, UINT32_MAX, UINT64_MAX};
    wire->clients[0].input = (NpcdInput){-1.0f, -1.0f, -1.0f, NPCD_RUN};
    while (npcd_session_do(wire->clients[0].session, &deed))
        continue;
    wire_run(wire, 20);
    ck_assert_uint_eq(wire->scene->sim->world->combat.refusals[REFUSED_MALFORMED], NPCD_MAX_WAITING_DEEDS);
    wire_destroy(wire);
}

TEST(a_flood_of_attacks_lands_no_more_than_the_cooldown_allows_and_costs_one_deed_a_tick)
{
    Wire *wire = open_range();
    Npcd__Deed attack = NPCD__DEED__INIT;
    attack.kind = NPCD_ATTACK;
    attack.target_generation = 1;
    Npcd__Deed *attacks[NPCD_MAX_WAITING_DEEDS];
    for (size_t i = 0; i < COUNT_OF(attacks); i++)
        attacks[i] = &attack;
    Npcd__Input input = take_over(wire);
    input.deeds = attacks;
    input.n_deeds = COUNT_OF(attacks);

    for (uint64_t tick = 0; tick < 150; tick++) {
        for (uint64_t i = 0; i < 15; i++) {
            input.first_deed = 1 + tick + i;
            attack.seen_tick = tick * i;
            send_input(wire, &input);
        }
        wire_run(wire, 1);
    }
    ck_assert(net_stats(wire->net).deeds > 100 && net_stats(wire->net).deeds <= 150);
    ck_assert(damage_to(wire, NEAR) == 50.0f);
    wire_destroy(wire);
}

TEST(deeds_that_are_impossible_are_refused_by_name_and_change_nothing)
{
    static const struct {
        NpcdDeed deed;
        const char *reason;
    } CASES[] = {
        {{NPCD_ATTACK, {FAR, 1}}, "too_far"},
        {{NPCD_ATTACK, {HIDDEN, 1}}, "no_sight"},
        {{NPCD_ATTACK, {NEAR, 2}}, "no_target"},
        {{NPCD_ATTACK, {UINT32_MAX, 1}}, "no_target"},
        {{NPCD_TAKEDOWN, {FAR, 1}}, "too_far"},
        {{NPCD_TAKEDOWN, {UINT32_MAX, 1}}, "no_target"},
        {{NPCD_ATTACK, {NEAR, 1}, .item = 65536}, "malformed"},
        {{NPCD_THROW, .point = {NAN, 0.0f, 0.0f}}, "malformed"},
        {{NPCD_DODGE, .point = {0.0f, 0.0f, INFINITY}}, "malformed"},
        {{NPCD_USE, .number = 65536}, "malformed"},
        {{NPCD_USE_DOOR}, "malformed"},
        {{0}, "malformed"},
        {{DEED_STUNNED, {NEAR, 1}}, "malformed"},
        {{DEED_PLAY}, "malformed"},
    };
    Wire *wire = open_range();
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const char *reason = refusal_of(wire, CASES[i].deed);
        EXPECT(strcmp(reason, CASES[i].reason) == 0, "case %zu was refused as %s", i, reason);
    }
    wire_run(wire, 60);
    ck_assert(damage_to(wire, NEAR) + damage_to(wire, FAR) + damage_to(wire, HIDDEN) == 0.0f);
    ck_assert_uint_eq(npcd_session_avatar(wire->clients[0].session)->action.name, 0);
    ck_assert_float_lt(vec3_distance(avatar_position(wire), (Vec3){10.0f, 0.0f, 10.0f}), 0.1f);
    wire_destroy(wire);
}

TEST(nobody_else_hears_of_a_refusal)
{
    Wire *wire = open_range();
    NpcdSession *other = wire_join(wire, 1, MTU);
    wire_run(wire, 1);
    ck_assert_str_eq(refusal_of(wire, (NpcdDeed){0}), "malformed");
    ck_assert(!npcd_session_next_event(other, &(NpcdEvent){0}));
    wire_destroy(wire);
}

TEST(no_push_and_no_dodge_gets_a_player_through_a_wall)
{
    Wire *wire = wire_create(scene_map("......@......\n......@......\n......@......\n......@......\n"),
                             "spawns: [{archetype: player, at: [3, 0, 2], radius: 0}]", 1);
    wire_join(wire, 0, MTU);
    wire_run(wire, 1);
    Npcd__Deed dodge = NPCD__DEED__INIT;
    dodge.kind = NPCD_DODGE;
    dodge.x = 9e5f;
    Npcd__Input input = take_over(wire);
    input.move_x = INT32_MAX;
    input.gait = NPCD_RUN;
    input.deeds = &(Npcd__Deed *){&dodge};
    input.n_deeds = 1;
    for (int tick = 0; tick < 300; tick++) {
        input.first_deed++;
        send_input(wire, &input);
        wire_run(wire, 1);
        EXPECT(avatar_position(wire).x < 6.0f, "through at tick %d", tick);
    }
    ck_assert_float_gt(avatar_position(wire).x, 5.0f);
    ck_assert_uint_ge(npcd_session_avatar(wire->clients[0].session)->action.repeats, 3);
    wire_destroy(wire);
}

TEST(a_crouch_is_slow_however_hard_it_is_pushed_and_a_gait_that_is_none_is_dropped)
{
    Wire *wire = open_range();
    Npcd__Input input = take_over(wire);
    input.move_x = INT32_MIN;
    input.gait = NPCD_GAIT_COUNT;
    send_input(wire, &input);
    wire_run(wire, 10);
    ck_assert_uint_eq(net_stats(wire->net).bad_messages, 1);

    input.gait = NPCD_CROUCH;
    for (int tick = 0; tick < 90; tick++) {
        send_input(wire, &input);
        wire_run(wire, 1);
    }
    ck_assert_float_eq_tol(avatar_position(wire).x, 7.05f, 0.1f);
    wire_destroy(wire);
}

/* A runner passes a player, who strikes `late_ticks` after it left their reach, and says that they saw it within. */
static bool strikes_runner(uint32_t late_ticks, bool names_the_tick)
{
    Wire *wire = wire_create(scene_field(40),
                             "weapons: {sword: {damage: 10, range: 2, arc: 360, wind_up: 0s}}\n"
                             "machines: {runner: {states: {run: {do: {GoTo: {goal: '38;0;11.5', gait: run}}}}}}\n"
                             "archetypes: {runner: {health: 1000, brain: runner}, player: {weapon: sword}}\n"
                             "spawns: [{archetype: runner, at: [2, 0, 11.5], radius: 0},"
                             " {archetype: player, at: [10, 0, 10], radius: 0}]",
                             1);
    NpcdSession *session = wire_join(wire, 0, MTU);
    const Vec3 *runner = &wire->scene->sim->world->entities.position[0];
    for (int tick = 0; tick < 300 && runner->x < 11.0f; tick++)
        wire_run(wire, 1);
    uint64_t seen_tick = npcd_session_tick(session);
    wire_run(wire, late_ticks);
    npcd_session_do(session, &(NpcdDeed){NPCD_ATTACK, {0, 1}, .seen_tick = names_the_tick ? seen_tick : 0});
    wire_run(wire, 5);
    bool was_struck = damage_to(wire, 0) > 0.0f;
    wire_destroy(wire);
    return was_struck;
}

TEST(a_blow_is_judged_by_the_tick_that_the_player_saw_but_not_one_long_ago)
{
    ck_assert(strikes_runner(6, true));
    ck_assert(!strikes_runner(6, false));
    ck_assert(!strikes_runner(12, true));
}
