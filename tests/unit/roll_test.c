/* Players and spent tokens, over a restart of the net layer in a world that goes on. */
#include "proto/codec.h"
#include "tests/unit/wire.h"

static const TokenSecret SECRET = {32, "0123456789abcdef0123456789abcdef"};

static Wire *open_server(void)
{
    Wire *wire = wire_create(scene_field(40), "spawns: [{archetype: player, at: [20, 0, 20]}]", 1);
    wire->credentials.secrets = (TokenSecrets){1, {SECRET}};
    net_set_credentials(wire->net, &wire->credentials);
    net_set_date(wire->net, 1000);
    return wire;
}

static NpcdSession *join_as(Wire *wire, uint32_t peer, const char *player, char token[NPCD_MAX_TOKEN_BYTES + 1])
{
    if (player)
        ck_assert(token_make(&SECRET, player, "npcd", 1060, token, &(Problem){0}));
    NpcdSession *session = wire_join_with(wire, peer, &(NpcdOptions){.token = token});
    wire_run(wire, 5);
    return session;
}

static NpcdId avatar_of(const NpcdSession *session)
{
    EXPECT(npcd_session_status(session) == NPCD_PLAYING, "%s", npcd_session_close_reason(session));
    return npcd_entity_id(npcd_session_avatar(session));
}

static uint32_t restart(Wire *wire, Bytes roll, float grace_s)
{
    wire_replace_net(wire);
    net_set_date(wire->net, 1001);
    uint32_t awaited = net_load_roll(wire->net, roll, grace_s);
    free((void *)roll.data);
    return awaited;
}

TEST(a_player_gets_their_avatar_back_by_resuming_or_by_a_new_token_and_a_spent_token_stays_spent)
{
    char first[NPCD_MAX_TOKEN_BYTES + 1], other[NPCD_MAX_TOKEN_BYTES + 1];
    Wire *wire = open_server();
    NpcdId alice = avatar_of(join_as(wire, 0, "alice", first)), bob = avatar_of(join_as(wire, 1, "bob", other));
    Bytes roll = net_save_roll(wire->net);
    NpcdSession *session = wire_cut(wire, 0);
    npcd_session_destroy(wire_cut(wire, 1));
    ck_assert_uint_eq(restart(wire, roll, 60.0f), 2);

    /* Longer than reconnect_grace. */
    wire_run(wire, 30 * 30);
    wire_expect_closed(join_as(wire, 2, NULL, first), NPCD_CLOSE_BAD_TOKEN, "has been used");
    ck_assert(npcd_id_equal(avatar_of(join_as(wire, 3, "bob", other)), bob));
    for (uint32_t peer = 4; peer < 6; peer++) {
        wire_resume(wire, peer, session);
        wire_run(wire, 5);
        ck_assert(npcd_id_equal(avatar_of(session), alice));
        wire_expect_clean(session);
        wire_cut(wire, peer);
    }
    npcd_session_destroy(session);
    wire_destroy(wire);
}

TEST(an_avatar_saved_in_mid_stride_stops_and_leaves_when_its_time_is_up_and_one_not_on_the_roll_at_once)
{
    char token[NPCD_MAX_TOKEN_BYTES + 1];
    Wire *wire = open_server();
    const Published *published = &wire->scene->sim->published;
    uint32_t slot = avatar_of(join_as(wire, 0, "alice", token)).slot;
    wire->clients[0].input.move_x = 1.0f;
    wire_run(wire, 20);
    Bytes roll = net_save_roll(wire->net);
    join_as(wire, 1, "bob", token);
    for (uint32_t peer = 0; peer < 2; peer++)
        npcd_session_destroy(wire_cut(wire, peer));
    ck_assert_float_gt(wire->scene->sim->world->entities.velocity[slot].x, 1.0f);

    ck_assert_uint_eq(restart(wire, roll, 2.0f), 1);
    wire_run(wire, 59);
    ck_assert_uint_eq(published->player_count, 1);
    ck_assert_float_eq(wire->scene->sim->world->entities.velocity[slot].x, 0.0f);
    wire_run(wire, 2);
    ck_assert_uint_eq(published->player_count, 0);
    wire_destroy(wire);
}

static void note_welcome(void *secret, uint32_t peer, bool is_for_server, uint8_t channel, uint8_t *data, size_t size)
{
    (void)peer, (void)channel;
    max_align_t memory[4096];
    const Npcd__ServerMessage *message =
        is_for_server ? NULL
                      : (void *)npcd_unpack(&npcd__server_message__descriptor, data, size, memory, sizeof memory);
    if (message && message->body_case == NPCD__SERVER_MESSAGE__BODY_WELCOME)
        memcpy(secret, message->welcome->resume.data, NPCD_RESUME_BYTES);
}

TEST(the_roll_does_not_hold_the_secret_with_which_a_player_resumes)
{
    char token[NPCD_MAX_TOKEN_BYTES + 1];
    uint8_t secret[NPCD_RESUME_BYTES] = {0};
    Wire *wire = open_server();
    wire->tap = note_welcome;
    wire->tap_context = secret;
    join_as(wire, 0, "alice", token);
    ck_assert(
        !bytes_are_equal((Bytes){secret, sizeof secret}, (Bytes){(uint8_t[NPCD_RESUME_BYTES]){0}, sizeof secret}));

    Bytes roll = net_save_roll(wire->net);
    ck_assert(memmem(roll.data, roll.size, "alice", 5) && !memmem(roll.data, roll.size, secret, sizeof secret));
    free((void *)roll.data);
    wire_destroy(wire);
}
