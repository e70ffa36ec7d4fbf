/* Encrypted sessions, and what someone on the path can and cannot do to one. */
#include "tests/unit/wire.h"

#define TOKEN "a-token-that-must-stay-private"

enum { MOST_TAPED = 512 };

typedef struct {
    uint32_t peer;
    bool is_for_server;
    uint8_t channel;
    size_t size;
    uint8_t data[NPCD_MAX_UNRELIABLE_BYTES];
} Taped;

typedef struct {
    uint32_t count;
    Taped items[MOST_TAPED];
    uint32_t spoils; /* the packet with this number, from 1, has its last bit changed */
} Tape;

static void record(void *context, uint32_t peer, bool is_for_server, uint8_t channel, uint8_t *data, size_t size)
{
    Tape *tape = context;
    if (tape->count == MOST_TAPED)
        return;
    Taped *taped = &tape->items[tape->count++];
    *taped = (Taped){peer, is_for_server, channel, size};
    memcpy(taped->data, data, size);
    data[size - 1] ^= tape->count == tape->spoils;
}

static Wire *tapped_field(Tape *tape, const char *settings)
{
    char world[256];
    snprintf(world, sizeof world,
             "settings: {%s}\narchetypes: {gargoyle: }\nspawns: [{archetype: gargoyle, count: 5}, {archetype: player, "
             "at: [5, 0, 5]}]",
             settings);
    Wire *wire = wire_create(scene_field(30), world, 1);
    wire->tap = record;
    wire->tap_context = tape;
    return wire;
}

static bool tape_has(const Tape *tape, const char *text)
{
    for (const Taped *taped = tape->items; taped < tape->items + tape->count; taped++) {
        if (memmem(taped->data, taped->size, text, strlen(text)))
            return true;
    }
    return false;
}

TEST(neither_the_token_nor_the_world_travels_in_clear)
{
    for (int encrypts = 0; encrypts < 2; encrypts++) {
        Tape *tape = memory_alloc(1, sizeof *tape);
        Wire *wire = tapped_field(tape, "");
        NpcdSession *session = wire_join_with(wire, 0, &(NpcdOptions){TOKEN, encrypts ? wire_encrypt(wire) : NULL});
        wire_run(wire, 200);
        wire_expect_clean(session);
        wire_expect_true(wire, session);
        ck_assert(tape_has(tape, TOKEN) == !encrypts && tape_has(tape, "gargoyle") == !encrypts);
        wire_destroy(wire);
        free(tape);
    }
}

TEST(a_client_sends_its_token_to_no_server_but_the_one_with_the_key)
{
    Tape *tape = memory_alloc(1, sizeof *tape);
    Wire *wire = tapped_field(tape, "redirect: 'evil:1', max_players: 1");
    char key[NPCD_KEY_TEXT_BYTES];
    snprintf(key, sizeof key, "%s", wire_encrypt(wire));
    wire_encrypt(wire);
    NpcdSession *fooled = wire_join_with(wire, 0, &(NpcdOptions){TOKEN, key});
    wire_run(wire, 3);
    wire_expect_closed(fooled, NPCD_CLOSE_NOT_AUTHENTIC, "does not have the key");
    ck_assert_uint_eq(tape->count, 2);

    net_set_credentials(wire->net, &(Credentials){0});
    NpcdSession *wary = wire_join_with(wire, 1, &(NpcdOptions){TOKEN, key});
    wire_run(wire, 3);
    wire_expect_closed(wary, NPCD_CLOSE_ENCRYPTION, "the server has no key");

    net_shut_down(wire->net);
    NpcdSession *misled = wire_join_with(wire, 2, &(NpcdOptions){TOKEN, key});
    wire_expect_closed(misled, NPCD_CLOSE_SHUTTING_DOWN, "shutting down");
    ck_assert_str_eq(npcd_session_redirect(misled), "");
    ck_assert(!tape_has(tape, TOKEN));
    wire_destroy(wire);
    free(tape);
}

TEST(a_server_that_is_stopping_agrees_keys_first_so_that_its_redirect_is_believed)
{
    Wire *wire = wire_create(scene_field(20), "settings: {redirect: 'b.example:7777'}", 1);
    NpcdOptions options = {.server_key = wire_encrypt(wire)};
    wire_join_with(wire, 0, &options);
    wire_run(wire, 3);
    wire_join_with(wire, 1, &options);
    net_shut_down(wire->net);
    wire_join_with(wire, 2, &options);
    wire_run(wire, 3);
    for (uint32_t peer = 0; peer < 3; peer++) {
        wire_expect_closed(wire->clients[peer].session, NPCD_CLOSE_SHUTTING_DOWN, "shutting down");
        ck_assert_str_eq(npcd_session_redirect(wire->clients[peer].session), "b.example:7777");
    }
    ck_assert_uint_eq(net_stats(wire->net).joins, 1);
    wire_destroy(wire);
}

TEST(a_server_with_a_key_takes_nobody_in_clear_unless_told_to)
{
    for (int allows = 0; allows < 2; allows++) {
        Wire *wire = wire_create(scene_field(20), allows ? "settings: {allow_unencrypted: true}" : "spawns: []", 1);
        wire_encrypt(wire);
        NpcdSession *session = wire_join(wire, 0, WIRE_MTU);
        wire_run(wire, 2);
        ck_assert_int_eq(npcd_session_status(session), allows ? NPCD_PLAYING : NPCD_CLOSED);
        ck_assert_uint_eq(net_stats(wire->net).goodbyes[NPCD_CLOSE_ENCRYPTION], !allows);
        wire_destroy(wire);
    }
}

TEST(a_client_with_a_key_believes_nothing_in_clear)
{
    Tape *tape = memory_alloc(1, sizeof *tape);
    Wire *wire = tapped_field(tape, "allow_unencrypted: true");
    const char *key = wire_encrypt(wire);
    wire_join(wire, 0, WIRE_MTU);
    wire_run(wire, 10);
    uint32_t in_clear = tape->count;

    NpcdSession *session = wire_join_with(wire, 1, &(NpcdOptions){.server_key = key});
    for (int is_sealed = 0; is_sealed < 2; is_sealed++) {
        for (const Taped *taped = tape->items; taped < tape->items + in_clear; taped++)
            npcd_session_receive(session, taped->data, taped->size);
        ck_assert_int_eq(npcd_session_status(session), NPCD_CONNECTING);
        ck_assert_str_eq(npcd_session_name(session, NPCD_ARCHETYPE_NAMES, 1), "");
        wire_run(wire, 1);
    }
    ck_assert_uint_eq(npcd_session_stats(session)->forged, in_clear);
    wire_destroy(wire);
    free(tape);
}

static void send_again(Wire *wire, const Taped *taped, uint32_t peer, const uint8_t *data, size_t size)
{
    if (taped->is_for_server)
        net_receive(wire->net, peer, (Bytes){data, size});
    else
        npcd_session_receive(wire->clients[peer].session, data, size);
}

TEST(replayed_altered_and_reflected_packets_are_dropped_and_counted)
{
    Tape *tape = memory_alloc(1, sizeof *tape);
    Wire *wire = tapped_field(tape, "max_message_rate: 100000");
    NpcdSession *session = wire_join_with(wire, 0, &(NpcdOptions){.server_key = wire_encrypt(wire)});
    wire->clients[0].input.move_x = 1.0f;
    wire_run(wire, 12);
    wire->tap = NULL;
    uint64_t hash = sim_hash(wire->scene->sim), snapshots = npcd_session_stats(session)->snapshots;

    uint64_t replays = 0, forgeries = 0;
    for (Taped *taped = tape->items + 2; taped < tape->items + tape->count; taped++, replays++) {
        send_again(wire, taped, 0, taped->data, taped->size);
        for (size_t bit = 0; bit < 8 * taped->size; bit++, forgeries += 2) {
            send_again(wire, taped, 0, taped->data, bit / 8);
            taped->data[bit / 8] ^= (uint8_t)(1 << bit % 8);
            send_again(wire, taped, 0, taped->data, taped->size);
            taped->data[bit / 8] ^= (uint8_t)(1 << bit % 8);
        }
        taped->is_for_server = !taped->is_for_server;
        send_again(wire, taped, 0, taped->data, taped->size);
        forgeries++;
    }
    const NpcdSessionStats *stats = npcd_session_stats(session);
    ck_assert_uint_eq(net_stats(wire->net).stale_packets + stats->snapshots_late, replays);
    ck_assert_uint_eq(net_stats(wire->net).forged_packets + stats->forged, forgeries);
    ck_assert(stats->snapshots == snapshots && sim_hash(wire->scene->sim) == hash);
    wire_run(wire, 10);
    wire_expect_true(wire, session);
    wire_destroy(wire);
    free(tape);
}

TEST(a_whole_session_that_is_played_again_gets_nobody_in)
{
    Tape *tape = memory_alloc(1, sizeof *tape);
    Wire *wire = tapped_field(tape, "");
    wire_join_with(wire, 0, &(NpcdOptions){.server_key = wire_encrypt(wire)});
    wire_run(wire, 20);
    wire->tap = NULL;
    wire_leave(wire, 0);

    wire->clients[1] = (WireClient){npcd_session_create(NULL), .is_mute = true};
    net_connect(wire->net, 1, WIRE_MTU, 0);
    for (const Taped *taped = tape->items; taped < tape->items + tape->count; taped++) {
        if (taped->is_for_server)
            send_again(wire, taped, 1, taped->data, taped->size);
        wire_run(wire, 1);
    }
    ck_assert_uint_eq(net_stats(wire->net).joins, 1);
    ck_assert_uint_gt(net_stats(wire->net).forged_packets, 15);
    wire_destroy(wire);
    free(tape);
}

TEST(a_reliable_message_cannot_be_made_to_go_missing_unnoticed)
{
    Tape *tape = memory_alloc(1, sizeof *tape);
    tape->spoils = 4; /* the first after the offer, the answer and the hello */
    Wire *wire = tapped_field(tape, "");
    NpcdSession *session = wire_join_with(wire, 0, &(NpcdOptions){.server_key = wire_encrypt(wire)});
    wire_run(wire, 3);
    wire_expect_closed(session, NPCD_CLOSE_NOT_AUTHENTIC, "changed on its way");
    wire_destroy(wire);
    free(tape);
}

TEST(key_exchanges_are_spread_over_ticks)
{
    Wire *wire = wire_create(scene_field(30), "spawns: []", 1);
    const char *key = wire_encrypt(wire);
    for (uint32_t peer = 0; peer < WIRE_MAX_CLIENTS; peer++)
        wire_join_with(wire, peer, &(NpcdOptions){.server_key = key});
    wire_run(wire, 2);
    ck_assert_uint_eq(net_stats(wire->net).joins, MAX_EXCHANGES_PER_TICK);
    wire_run(wire, 2);
    ck_assert_uint_eq(net_stats(wire->net).joins, WIRE_MAX_CLIENTS);
    wire_destroy(wire);
}

TEST(options_that_will_not_do_are_named)
{
    char long_token[NPCD_MAX_TOKEN_BYTES + 2] = "";
    memset(long_token, 'a', sizeof long_token - 1);
    const NpcdOptions options[] = {
        {long_token}, {.server_key = "12ab"}, {.game_version = long_token}, {.max_delay_s = NAN}};
    static const char *const REASONS[] = {"token", "64 hexadecimal", "version", "max_delay_s"};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        NpcdSession *session = npcd_session_create(&options[i]);
        wire_expect_closed(session, NPCD_CLOSE_LOCAL, REASONS[i]);
        npcd_session_destroy(session);
    }

    Wire *wire = wire_create(scene_field(20), "spawns: []", 1);
    const char *longest_version = long_token + sizeof long_token - 1 - NPCD_MAX_GAME_VERSION_BYTES;
    NpcdSession *session = wire_join_with(wire, 0, &(NpcdOptions){long_token + 1, wire_encrypt(wire), longest_version});
    wire_run(wire, 3);
    ck_assert_int_eq(npcd_session_status(session), NPCD_PLAYING);
    wire_destroy(wire);
}
