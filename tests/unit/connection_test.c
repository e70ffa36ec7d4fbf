/* The client library and the server's port, with real ENet on loopback. Time is stepped, for ENet too. */
#include "tests/unit/wire.h"

#include "proto/client/internal.h"
#include "server/host/credentials.h"
#include "server/host/relay.h"
#include "server/host/udp.h"
#include "server/host/udp_screen.h"

#include <poll.h>
#include <sodium.h>

enum { TICK_RATE = 30 };

typedef struct {
    Scene *scene;
    Address address;
    Credentials credentials;
    Udp *udp;
    Net *net;
    NpcdClient *client;
    NpcdSession *session;
    uint64_t ticks, polled_at;
} Bench;

static void open_port(Bench *bench)
{
    Problem problem;
    bench->udp = udp_open(&bench->address, &bench->scene->content->settings, &problem);
    EXPECT(bench->udp, "%s", problem.text);
    bench->net = net_create(bench->scene->content, &bench->scene->sim->published, udp_transport(bench->udp), 1);
    net_set_credentials(bench->net, &bench->credentials);
}

static void close_port(Bench *bench)
{
    udp_close(bench->udp);
    net_destroy(bench->net);
}

static Bench begin(void)
{
    char *level = scene_field(20);
    Bench bench = {scene_create(level, "settings: {max_players: 8}", NULL), .credentials.has_key = true};
    free(level);
    Problem problem;
    ck_assert(address_parse("127.0.0.1:0", &bench.address, &problem) && sodium_init() >= 0);
    randombytes_buf(bench.credentials.secret_key, NPCD_KEY_BYTES);
    open_port(&bench);

    char key[NPCD_KEY_TEXT_BYTES];
    credentials_public_key(&bench.credentials, key);
    bench.client = npcd_client_connect(bench.address.host, bench.address.port, &(NpcdOptions){.server_key = key});
    bench.session = npcd_client_session(bench.client);
    return bench;
}

static void end(Bench *bench)
{
    npcd_client_destroy(bench->client);
    close_port(bench);
    scene_destroy(bench->scene);
}

static void pass_a_tick(Bench *bench)
{
    bench->ticks++;
    enet_time_set((uint32_t)(1000 + bench->ticks * 1000 / TICK_RATE));
}

/* The game is busy meanwhile. */
static void serve(Bench *bench, uint32_t ticks)
{
    for (uint32_t tick = 0; tick < ticks; tick++) {
        pass_a_tick(bench);
        udp_receive(bench->udp, bench->net);
        udp_drop_lingerers(bench->udp, bench->net);
        sim_step(bench->scene->sim, net_take_inputs(bench->net), NULL);
        net_send(bench->net, NULL);
        udp_flush(bench->udp);
    }
}

static NpcdStatus play_a_frame(Bench *bench)
{
    NpcdStatus status = npcd_client_poll_after(bench->client, (double)(bench->ticks - bench->polled_at) / TICK_RATE);
    npcd_client_send_input(bench->client, &(NpcdInput){0});
    bench->polled_at = bench->ticks;
    return status;
}

/* A busy kernel may take a moment over loopback, and stepped time must not run on without it. */
static void await_datagram(const Bench *bench)
{
    int longest_ms = npcd_session_status(bench->session) == NPCD_PLAYING ? 100 : 5;
    poll(&(struct pollfd){(int)npcd_client_socket(bench->client), POLLIN}, 1, longest_ms);
}

static void play(Bench *bench, uint32_t ticks)
{
    for (uint32_t tick = 0; tick < ticks; tick++) {
        serve(bench, 1);
        await_datagram(bench);
        play_a_frame(bench);
    }
}

static void expect_playing(const Bench *bench)
{
    EXPECT(npcd_session_status(bench->session) == NPCD_PLAYING && npcd_session_silence_s(bench->session) < 0.1,
           "it is not playing at tick %d: %s", (int)bench->ticks, npcd_session_close_reason(bench->session));
    ck_assert_uint_eq(bench->scene->sim->published.player_count, 1);
}

TEST(a_game_that_connects_and_then_loads_its_level_gets_in)
{
    for (uint32_t frames_first = 0; frames_first <= 2; frames_first++) {
        Bench bench = begin();
        play(&bench, frames_first);
        serve(&bench, 20 * TICK_RATE);
        play(&bench, 10);
        expect_playing(&bench);
        end(&bench);
    }
}

TEST(a_game_that_was_busy_for_nearly_all_of_the_grace_gets_its_avatar_back_at_once)
{
    Bench bench = begin();
    play(&bench, 70);
    NpcdId avatar = *npcd_session_avatar_id(bench.session);
    serve(&bench, 19 * TICK_RATE);
    play(&bench, 10);
    expect_playing(&bench);
    ck_assert(npcd_id_equal(avatar, *npcd_session_avatar_id(bench.session)));
    ck_assert_uint_eq(npcd_session_stats(bench.session)->reconnections, 1);
    end(&bench);
}

TEST(a_newcomer_whom_the_server_drops_without_a_word_tries_again)
{
    Bench bench = begin();
    play(&bench, 2);
    close_port(&bench);
    open_port(&bench);
    play(&bench, 9 * TICK_RATE);
    expect_playing(&bench);
    end(&bench);
}

TEST(a_connection_that_gets_the_port_of_an_old_one_takes_nothing_that_was_meant_for_that)
{
    Bench bench = begin();
    play(&bench, 30);
    ENetAddress own;
    ck_assert_int_eq(enet_socket_get_address((int)npcd_client_socket(bench.client), &own), 0);
    npcd_client_reconnect(bench.client);
    own.host = htonl(INADDR_LOOPBACK);
    ck_assert_int_eq(enet_socket_bind((int)npcd_client_socket(bench.client), &own), 0);
    play(&bench, 10);
    for (int tick = 0; tick < 10 * TICK_RATE; tick++) {
        play(&bench, 1);
        expect_playing(&bench);
    }
    const NpcdSessionStats *stats = npcd_session_stats(bench.session);
    ck_assert(stats->reconnections == 1 && stats->forged == 0 && stats->malformed == 0);
    end(&bench);
}

TEST(a_newcomer_asks_five_times_in_under_three_seconds)
{
    ENetAddress address = {htonl(INADDR_LOOPBACK)};
    ENetSocket deaf = enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM);
    ck_assert(enet_socket_bind(deaf, &address) == 0 && enet_socket_get_address(deaf, &address) == 0);
    Bench bench = {.client = npcd_client_connect("127.0.0.1", address.port, NULL)};
    while (bench.ticks < 3 * TICK_RATE) {
        pass_a_tick(&bench);
        play_a_frame(&bench);
    }
    int requests = 0;
    for (uint8_t byte; poll(&(struct pollfd){deaf, POLLIN}, 1, 100) > 0; requests++)
        ck_assert_int_eq(recv(deaf, &byte, 1, 0), 1);
    ck_assert_int_eq(requests, 5);
    npcd_client_destroy(bench.client);
    enet_socket_destroy(deaf);
}

TEST(with_no_answer_it_gives_up_after_ten_seconds)
{
    Bench bench = begin();
    while (play_a_frame(&bench) == NPCD_CONNECTING && bench.ticks < 1000)
        pass_a_tick(&bench);
    wire_expect_closed(bench.session, NPCD_CLOSE_NO_ANSWER, "did not answer");
    ck_assert_double_eq_tol((double)bench.ticks / TICK_RATE, 10.0, 0.1);
    end(&bench);
}

TEST(a_session_that_has_closed_gives_up_its_socket_and_its_place)
{
    Bench bench = begin();
    play(&bench, 10);
    expect_playing(&bench);
    npcd_session_close(bench.session, NPCD_CLOSE_NOT_AUTHENTIC, "as after a message that was changed");
    play(&bench, 3);
    ck_assert_int_eq(npcd_client_socket(bench.client), -1);
    ck_assert_uint_eq(bench.scene->sim->published.player_count, 0);
    end(&bench);
}

/* In place of its client. */
static void join_over(Bench *bench, const Relay *relay)
{
    char key[NPCD_KEY_TEXT_BYTES];
    credentials_public_key(&bench->credentials, key);
    npcd_client_destroy(bench->client);
    bench->client = npcd_client_connect("127.0.0.1", relay_address(relay)->port, &(NpcdOptions){.server_key = key});
    bench->session = npcd_client_session(bench->client);
}

/* It loses a fifth of the datagrams, and has a round trip of 200 ms. */
static Relay *open_bad_link(const Bench *bench)
{
    Problem problem;
    Relay *relay = relay_open(&bench->address, &(LossyLinkDef){.loss_percent = 20, .delay_s = 0.1f}, 1, &problem);
    EXPECT(relay, "%s", problem.text);
    return relay;
}

static NpcdStatus play_over(Bench *bench, Relay *relay)
{
    serve(bench, 1);
    relay_pump(relay, bench->ticks * 1000000000 / TICK_RATE);
    NpcdStatus status = play_a_frame(bench);
    relay_pump(relay, bench->ticks * 1000000000 / TICK_RATE);
    return status;
}

TEST(a_connection_is_not_lost_to_a_run_of_lost_pings_while_inputs_and_snapshots_get_through)
{
    Bench bench = begin();
    Relay *relay = open_bad_link(&bench);
    join_over(&bench, relay);
    while (play_over(&bench, relay) == NPCD_CONNECTING)
        continue;
    for (uint32_t tick = 0; tick < 600 * TICK_RATE; tick++)
        EXPECT(play_over(&bench, relay) == NPCD_PLAYING, "it was lost after %u s", tick / TICK_RATE);
    ck_assert_uint_gt(npcd_session_stats(bench.session)->snapshots_missed, 100 * TICK_RATE);
    relay_close(relay);
    end(&bench);
}

TEST(nearly_every_newcomer_gets_in_over_a_bad_link)
{
    Bench bench = begin();
    Relay *relay = open_bad_link(&bench);
    int failures = 0;
    for (int newcomer = 0; newcomer < 300; newcomer++) {
        join_over(&bench, relay);
        while (play_over(&bench, relay) == NPCD_CONNECTING)
            continue;
        failures += npcd_session_status(bench.session) != NPCD_PLAYING;
        for (uint32_t number = 0; number < bench.scene->content->settings.max_players; number++)
            net_kick(bench.net, number, "", "");
    }
    ck_assert_int_le(failures, 3);
    relay_close(relay);
    end(&bench);
}

/* ENet sends every 65,536th unreliable packet reliably, to start its count again. */
TEST(nothing_stalls_when_enets_own_counters_wrap)
{
    Bench bench = begin();
    play(&bench, 10);
    for (uint32_t tick = 0; tick < 66000; tick++) {
        play(&bench, 1);
        EXPECT(npcd_session_silence_s(bench.session) < 0.1, "no snapshots at tick %u", tick);
    }
    expect_playing(&bench);
    ck_assert_uint_lt(bench.session->prediction.newest - bench.session->prediction.applied, 4);
    ck_assert(udp_dropped_datagrams(bench.udp) == 0 && npcd_session_stats(bench.session)->reconnections == 0);
    end(&bench);
}

TEST(a_request_to_connect_from_port_zero_is_dropped)
{
    uint8_t request[sizeof(uint16_t) + sizeof(ENetProtocolConnect)] = {0x0F, 0xFF, ENET_PROTOCOL_COMMAND_CONNECT};
    ENetHost host = {.receivedData = request, .receivedDataLength = sizeof request};
    ck_assert_int_eq(udp_screen(&host), DATAGRAM_BAD);
    host.receivedAddress.port = 1;
    ck_assert_int_eq(udp_screen(&host), DATAGRAM_CONNECTS);
}

static size_t enet_bytes_taken;

static void *ENET_CALLBACK take_bytes(size_t size)
{
    enet_bytes_taken += size;
    return malloc(size);
}

/* Thirty commands that are never to be delivered: each is the first of a million fragments, or is ahead of its turn. */
static void send_hoard(ENetPeer *peer, bool as_fragments, uint16_t first)
{
    uint8_t datagram[1024] = {(uint8_t)(peer->outgoingSessionID << 4 | peer->outgoingPeerID >> 8),
                              (uint8_t)peer->outgoingPeerID};
    size_t size = sizeof(uint16_t);
    for (uint16_t number = first; number < first + 30; number++) {
        ENetProtocolSendFragment fragment = {{ENET_PROTOCOL_COMMAND_SEND_FRAGMENT, 0, htons(number)},
                                             htons(number),
                                             .fragmentCount = htonl(1 << 20),
                                             .totalLength = htonl(1)};
        ENetProtocolSendUnreliable early = {{ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE, 1, htons(9)}, htons(number)};
        size_t bytes = as_fragments ? sizeof fragment : sizeof early;
        memcpy(datagram + size, as_fragments ? (void *)&fragment : &early, bytes);
        size += bytes;
    }
    ck_assert_int_gt(enet_socket_send(peer->host->socket, &peer->address, &(ENetBuffer){datagram, size}, 1), 0);
}

TEST(a_server_cannot_make_a_client_hoard_memory)
{
    ck_assert_int_eq(enet_initialize_with_callbacks(ENET_VERSION, &(ENetCallbacks){take_bytes, free}), 0);
    for (int as_fragments = 0; as_fragments < 2; as_fragments++) {
        ENetHost *server = enet_host_create(&(ENetAddress){htonl(INADDR_LOOPBACK)}, 1, NPCD_CHANNEL_COUNT, 0, 0);
        NpcdClient *client = npcd_client_connect("127.0.0.1", server->address.port, NULL);
        for (ENetEvent event = {0}; event.type != ENET_EVENT_TYPE_CONNECT; enet_host_service(server, &event, 1))
            npcd_client_poll_after(client, 0.0);

        enet_bytes_taken = 0;
        uint16_t last = as_fragments ? 300 : 60000;
        for (uint16_t first = 1; first < last; first += 30) {
            send_hoard(server->peers, as_fragments, first);
            npcd_client_poll_after(client, 0.0);
        }
        ck_assert_uint_lt(enet_bytes_taken, 2 << 20);
        ck_assert(as_fragments || enet_bytes_taken > 100000); /* so the datagrams were ones that ENet takes */
        npcd_client_destroy(client);
        enet_host_destroy(server);
    }
}
