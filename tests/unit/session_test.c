#include "tests/unit/wire.h"

#include "proto/codec.h"

enum { MTU = 1372 };

static Wire *empty_field(void)
{
    return wire_create(scene_field(60), "settings: {max_players: 2}\nspawns: [{archetype: player, at: [30, 0, 30]}]",
                       1);
}

static float avatar_x(const NpcdSession *session)
{
    float position[3];
    npcd_session_position(session, npcd_session_avatar(session), 0.0f, position);
    return position[0];
}

static void send_message(Wire *wire, uint32_t peer, Npcd__ClientMessage__BodyCase kind, void *body)
{
    Npcd__ClientMessage message = NPCD__CLIENT_MESSAGE__INIT;
    message.body_case = kind;
    message.hello = body;
    uint8_t packet[NPCD_MAX_CLIENT_MESSAGE_BYTES];
    net_receive(wire->net, peer, (Bytes){packet, npcd_pack(&message.base, packet, sizeof packet)});
}

static NpcdSession *connect_silently(Wire *wire, uint32_t peer)
{
    wire->clients[peer] = (WireClient){npcd_session_create(NULL), .is_mute = true};
    net_connect(wire->net, peer, MTU, 0);
    return wire->clients[peer].session;
}

TEST(the_server_moves_an_avatar_from_input_and_stops_it_when_input_stops)
{
    Wire *wire = empty_field();
    NpcdSession *session = wire_join(wire, 0, MTU);
    ck_assert_int_eq(npcd_session_status(session), NPCD_CONNECTING);
    wire->clients[0].input = (NpcdInput){.move_x = 1.0f, .yaw = -1.5708f};
    wire_run(wire, 61);
    ck_assert_float_eq_tol(avatar_x(session), 32.9f, 0.15f);
    ck_assert_uint_eq(npcd_session_avatar(session)->facing, 192);

    wire->clients[0].is_mute = true;
    wire_run(wire, 90);
    ck_assert_float_eq_tol(avatar_x(session), 33.75f, 0.15f);
    wire_destroy(wire);
}

TEST(a_flood_of_huge_inputs_gains_no_speed)
{
    Wire *wire = empty_field();
    NpcdSession *session = wire_join(wire, 0, MTU);
    wire->clients[0].is_mute = true;
    Npcd__Input input = NPCD__INPUT__INIT;
    input.move_x = INT32_MAX;
    for (int tick = 0; tick < 61; tick++) {
        for (int i = 0; i < 19; i++) {
            input.sequence++;
            send_message(wire, 0, NPCD__CLIENT_MESSAGE__BODY_INPUT, &input);
        }
        wire_run(wire, 1);
    }
    ck_assert_float_eq_tol(avatar_x(session), 32.9f, 0.15f);
    wire_destroy(wire);
}

TEST(a_full_server_says_so_and_takes_the_next_once_someone_leaves)
{
    Wire *wire = empty_field();
    wire_join(wire, 0, MTU);
    wire_join(wire, 1, MTU);
    NpcdSession *third = wire_join(wire, 2, MTU);
    ck_assert_str_eq(npcd_session_close_reason(third), "the server is full");
    ck_assert(wire->clients[2].was_closed);

    wire_run(wire, 2);
    wire_leave(wire, 0);
    wire_run(wire, 1);
    ck_assert_uint_eq(wire->scene->sim->published.player_count, 1);
    NpcdSession *fourth = wire_join(wire, 0, MTU);
    wire_run(wire, 1);
    ck_assert_uint_eq(npcd_session_avatar(fourth)->generation, 2);
    wire_destroy(wire);
}

TEST(another_protocol_version_is_refused_by_name)
{
    Wire *wire = empty_field();
    NpcdSession *session = connect_silently(wire, 0);
    Npcd__Hello hello = NPCD__HELLO__INIT;
    hello.protocol_version = 7;
    send_message(wire, 0, NPCD__CLIENT_MESSAGE__BODY_HELLO, &hello);
    EXPECT_CONTAINS(npcd_session_close_reason(session), "protocol version 1 and this client speaks 7");
    wire_run(wire, 1);
    ck_assert_uint_eq(wire->scene->sim->published.player_count, 0);
    wire_destroy(wire);
}

TEST(a_peer_that_never_says_hello_is_let_go)
{
    Wire *wire = empty_field();
    NpcdSession *session = connect_silently(wire, 0);
    wire_run(wire, 140);
    ck_assert_int_eq(npcd_session_status(session), NPCD_CONNECTING);
    wire_run(wire, 20);
    EXPECT_CONTAINS(npcd_session_close_reason(session), "did not say hello");
    wire_destroy(wire);
}

TEST(shutting_down_tells_players_and_latecomers)
{
    Wire *wire = empty_field();
    NpcdSession *player = wire_join(wire, 0, MTU);
    wire_run(wire, 2);
    net_shut_down(wire->net);
    ck_assert_str_eq(npcd_session_close_reason(player), "the server is shutting down");
    ck_assert_str_eq(npcd_session_close_reason(wire_join(wire, 1, MTU)), "the server is shutting down");
    wire_destroy(wire);
}

TEST(messages_out_of_turn_and_acks_of_nothing_are_counted)
{
    Wire *wire = empty_field();
    Npcd__Input input = NPCD__INPUT__INIT;
    input.sequence = 1;
    input.ack = 1000;
    connect_silently(wire, 1);
    send_message(wire, 1, NPCD__CLIENT_MESSAGE__BODY_INPUT, &input);
    wire_join(wire, 0, MTU);
    send_message(wire, 0, NPCD__CLIENT_MESSAGE__BODY_INPUT, &input);
    send_message(wire, 0, NPCD__CLIENT_MESSAGE__BODY_HELLO, &(Npcd__Hello)NPCD__HELLO__INIT);
    ck_assert_uint_eq(net_stats(wire->net).bad_messages, 3);
    wire_destroy(wire);
}

static size_t damage(uint8_t *packet, size_t size, Random *random)
{
    for (uint32_t flips = random_below(random, 4); flips > 0; flips--)
        packet[random_below(random, (uint32_t)size)] = (uint8_t)random_u64(random);
    return random_below(random, 4) == 0 ? random_below(random, (uint32_t)size) : size;
}

TEST(damaged_packets_in_both_directions_cost_only_their_own_session)
{
    Wire *wire = wire_create(scene_town(64),
                             "archetypes: {a: {brain: 'builtin:demo/trees/wanderer.xml'}}\n"
                             "spawns: [{archetype: a, count: 100}]",
                             1);
    NpcdSession *honest = wire_join(wire, 0, MTU);
    wire->min_delay_ticks = wire->max_delay_ticks = 2;
    Random random = {11};
    uint64_t malformed = 0;
    for (int round = 0; round < 100; round++) {
        NpcdSession *victim = wire_join(wire, 1, MTU);
        for (int tick = 0; tick < 20; tick++) {
            wire_run(wire, 1);
            for (WirePacket *packet = wire->in_flight; packet < wire->in_flight + wire->in_flight_count; packet++) {
                if (packet->peer == 1 && packet->size > 0)
                    packet->size = damage(packet->data, packet->size, &random);
            }
        }
        malformed += npcd_session_stats(victim)->malformed;
        wire_leave(wire, 1);
    }
    ck_assert_uint_gt(malformed, 100);
    ck_assert_uint_gt(net_stats(wire->net).bad_messages, 100);
    ck_assert_uint_gt(npcd_session_stats(honest)->checks_made, 1900);
    ck_assert_uint_eq(npcd_session_stats(honest)->desyncs, 0);
    wire_destroy(wire);
}
