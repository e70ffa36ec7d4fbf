/* Who gets in, who is kept out, and what they are told. */
#include "tests/unit/wire.h"

#include <sodium.h>

#define SECRET "a secret of at least thirty-two bytes"
#define OLD_SECRET "the secret that we had until last week"
#define HS256 "{\"alg\":\"HS256\",\"typ\":\"JWT\"}"
#define CLAIMS(player, rest) "{\"sub\":\"" player "\",\"aud\":\"npcd\",\"exp\":1000060" rest "}"

enum { NOW = 1000000 };

static Wire *open_field(const char *settings)
{
    char world[256];
    snprintf(world, sizeof world, "settings: {%s}\nspawns: [{archetype: player, at: [30, 0, 30]}]", settings);
    return wire_create(scene_field(60), world, 1);
}

static void add_secret(Wire *wire, const char *text)
{
    TokenSecret *secret = &wire->credentials.secrets.items[wire->credentials.secrets.count++];
    secret->size = strlen(text);
    memcpy(secret->bytes, text, secret->size);
    net_set_credentials(wire->net, &wire->credentials);
    net_set_date(wire->net, NOW);
}

typedef struct {
    char text[2048];
} Jwt;

static void append_base64(Jwt *jwt, const void *bytes, size_t size, const char *after)
{
    size_t used = strlen(jwt->text);
    sodium_bin2base64(jwt->text + used, sizeof jwt->text - used, bytes, size, sodium_base64_VARIANT_URLSAFE_NO_PADDING);
    used = strlen(jwt->text);
    snprintf(jwt->text + used, sizeof jwt->text - used, "%s", after);
}

/* With no secret it has no signature. */
static Jwt issue(const char *header, const char *claims, const char *secret)
{
    Jwt jwt = {""};
    append_base64(&jwt, header, strlen(header), ".");
    append_base64(&jwt, claims, strlen(claims), ".");
    if (!secret)
        return jwt;
    uint8_t signature[crypto_auth_hmacsha256_BYTES];
    crypto_auth_hmacsha256_state state;
    crypto_auth_hmacsha256_init(&state, (const uint8_t *)secret, strlen(secret));
    crypto_auth_hmacsha256_update(&state, (const uint8_t *)jwt.text, strlen(jwt.text) - 1);
    crypto_auth_hmacsha256_final(&state, signature);
    append_base64(&jwt, signature, sizeof signature, "");
    return jwt;
}

static NpcdSession *join_with(Wire *wire, uint32_t peer, const Jwt *jwt)
{
    NpcdSession *session = wire_join_with(wire, peer, &(NpcdOptions){.token = jwt->text});
    wire_run(wire, 2);
    return session;
}

static NpcdSession *join_as(Wire *wire, uint32_t peer, const char *claims)
{
    Jwt jwt = issue(HS256, claims, SECRET);
    return join_with(wire, peer, &jwt);
}

static uint32_t count_players(const Wire *wire)
{
    return wire->scene->sim->published.player_count;
}

TEST(tokens_are_taken_or_refused_for_the_right_reason)
{
    static const char *const CASES[][4] = {
        {HS256, CLAIMS("ann", ""), SECRET, NULL},
        {HS256, CLAIMS("bo", ",\"nbf\":1000020,\"level\":{\"a\":1}"), OLD_SECRET, NULL},
        {"{\"alg\":\"HS256\"}", "{\"sub\":42,\"aud\":[\"chat\",\"npcd\"],\"exp\":1000000.5}", SECRET, NULL},
        {HS256, CLAIMS("ann", ""), SECRET, "has been used"},
        {HS256, "{\"sub\":\"a\",\"aud\":\"npcd\",\"exp\":1000000}", SECRET, "has expired"},
        {HS256, "{\"sub\":\"a\",\"aud\":\"npcd\",\"exp\":1000060000}", SECRET, "more than a day away"},
        {HS256, "{\"sub\":\"a\",\"aud\":\"npcd\",\"exp\":\"1000060\"}", SECRET, "has no 'exp'"},
        {HS256, "{\"sub\":\"a\",\"aud\":\"npcd\"}", SECRET, "has no 'exp'"},
        {HS256, CLAIMS("a", ",\"exp\":1000061"), SECRET, "not a JSON object"},
        {HS256, CLAIMS("a", ",\"nbf\":1000040"), SECRET, "not valid yet"},
        {HS256, "{\"sub\":\"a\",\"aud\":\"npcd2\",\"exp\":1000060}", SECRET, "for another server"},
        {HS256, "{\"sub\":\"a\",\"aud\":[],\"exp\":1000060}", SECRET, "for another server"},
        {HS256, "{\"sub\":\"a\",\"exp\":1000060}", SECRET, "for another server"},
        {HS256, CLAIMS("", ""), SECRET, "needs a 'sub'"},
        {HS256, CLAIMS("ann\\u0000x", ""), SECRET, "not a JSON object"},
        {HS256, CLAIMS("a", ",\"guild\":18446744073709551615"), SECRET, "not a JSON object"},
        {HS256, CLAIMS("a", ""), "some other secret, of a good length", "not signed"},
        {HS256, CLAIMS("a", ""), "", "not signed"},
        {"{\"alg\":\"none\"}", CLAIMS("a", ""), NULL, "not signed"},
        {"{\"alg\":\"none\"}", CLAIMS("a", ""), SECRET, "'alg' of HS256"},
        {"{\"alg\":\"RS256\"}", CLAIMS("a", ""), SECRET, "'alg' of HS256"},
        {"{\"alg\":\"HS256\",\"crit\":[\"b64\"]}", CLAIMS("a", ""), SECRET, "no 'crit'"},
    };
    Wire *wire = open_field("");
    add_secret(wire, SECRET);
    add_secret(wire, OLD_SECRET);
    for (uint32_t i = 0; i < COUNT_OF(CASES); i++) {
        Jwt jwt = issue(CASES[i][0], CASES[i][1], CASES[i][2]);
        NpcdSession *session = join_with(wire, i, &jwt);
        if (CASES[i][3])
            wire_expect_closed(session, NPCD_CLOSE_BAD_TOKEN, CASES[i][3]);
        else
            EXPECT(npcd_session_status(session) == NPCD_PLAYING, "%s", npcd_session_close_reason(session));
    }
    wire_expect_closed(join_with(wire, 30, &(Jwt){""}), NPCD_CLOSE_BAD_TOKEN, "needs a join token");
    wire_expect_closed(join_with(wire, 31, &(Jwt){"hunter2"}), NPCD_CLOSE_BAD_TOKEN, "not a JWT");
    ck_assert_uint_eq(count_players(wire), 3);
    wire_destroy(wire);
}

TEST(a_token_with_any_bit_altered_is_refused)
{
    TokenSecrets secrets = {1, {{strlen(SECRET), SECRET}}};
    char text[NPCD_MAX_TOKEN_BYTES + 1];
    Token token;
    Problem problem;
    ck_assert(sodium_init() >= 0 && token_make(secrets.items, "zoë", "npcd", NOW + 1, text, &problem));
    while (!strchr(strrchr(text, '.'), '_'))
        token_make(secrets.items, "zoë", "npcd", NOW + 1, text, &problem);
    for (size_t bit = 0, bits = 8 * strlen(text); bit < bits; bit++) {
        text[bit / 8] = (char)(text[bit / 8] ^ 1 << bit % 8);
        EXPECT(!token_verify(text, &secrets, "npcd", NOW, &token, &problem), "bit %zu does not matter", bit);
        text[bit / 8] = (char)(text[bit / 8] ^ 1 << bit % 8);
    }
    ck_assert(token_verify(text, &secrets, "npcd", NOW, &token, &problem));
    ck_assert_str_eq(token.player, "zoë");
}

TEST(used_tokens_are_never_forgotten_before_they_expire_and_then_make_room)
{
    SpentTokens *spent = spent_tokens_create();
    Random random = {8};
    uint32_t room = 0;
    while (spent_tokens_add(spent, &(Token){.expires = 10, .mark = random_u64(&random)}, 1) == TOKEN_FRESH)
        room++;
    ck_assert_uint_gt(room, 100000);
    for (int64_t now = 9; now <= 10; now++) {
        random = (Random){8};
        for (uint32_t i = 0; i < room; i++) {
            Spending spending = spent_tokens_add(spent, &(Token){.expires = 20, .mark = random_u64(&random)}, now);
            EXPECT(spending == (now < 10 ? TOKEN_SPENT : TOKEN_FRESH), "token %u at %d", i, (int)now);
        }
    }
    free(spent);
}

TEST(setting_the_clock_back_revives_no_token)
{
    Wire *wire = open_field("");
    add_secret(wire, SECRET);
    net_set_date(wire->net, NOW + 100);
    net_set_date(wire->net, NOW);
    wire_expect_closed(join_as(wire, 0, CLAIMS("ann", "")), NPCD_CLOSE_BAD_TOKEN, "expired");
    wire_destroy(wire);
}

TEST(a_full_server_names_another_and_leaves_the_token_good)
{
    Wire *wire = open_field("max_players: 1, allow_anonymous: true, redirect: 'b.example:7777'");
    add_secret(wire, SECRET);
    wire_join(wire, 0, WIRE_MTU);
    NpcdSession *late = join_as(wire, 1, CLAIMS("ann", ""));
    wire_expect_closed(late, NPCD_CLOSE_FULL, "full");
    ck_assert_str_eq(npcd_session_redirect(late), "b.example:7777");
    NpcdSession *forger = join_with(wire, 2, &(Jwt){"a.b.c"});
    wire_expect_closed(forger, NPCD_CLOSE_BAD_TOKEN, "not signed");
    ck_assert_str_eq(npcd_session_redirect(forger), "");

    wire_leave(wire, 0);
    wire_run(wire, 1);
    ck_assert_int_eq(npcd_session_status(join_as(wire, 3, CLAIMS("ann", ""))), NPCD_PLAYING);
    wire_destroy(wire);
}

TEST(another_version_of_the_game_is_refused)
{
    Wire *wire = open_field("game_version: '1.10'");
    wire_expect_closed(wire_join_with(wire, 0, &(NpcdOptions){.game_version = "1.1"}), NPCD_CLOSE_WRONG_GAME_VERSION,
                       "1.10");
    wire_expect_closed(wire_join(wire, 1, WIRE_MTU), NPCD_CLOSE_WRONG_GAME_VERSION, "1.10");
    wire_join_with(wire, 2, &(NpcdOptions){.game_version = "1.10"});
    wire_run(wire, 1);
    ck_assert_uint_eq(count_players(wire), 1);
    wire_destroy(wire);
}

TEST(connections_from_one_address_are_limited)
{
    Wire *wire = open_field("max_per_address: 2");
    static const uint32_t ADDRESSES[] = {7, 7, 8, 0, 0, 0, 7};
    for (uint32_t peer = 0; peer < COUNT_OF(ADDRESSES); peer++) {
        wire->clients[peer] = (WireClient){npcd_session_create(NULL)};
        net_connect(wire->net, peer, WIRE_MTU, ADDRESSES[peer]);
    }
    wire_run(wire, 1);
    wire_expect_closed(wire->clients[6].session, NPCD_CLOSE_TOO_MANY_CONNECTIONS, "from this address");
    ck_assert_uint_eq(count_players(wire), 6);
    wire_destroy(wire);
}

/* With a session it resumes, and otherwise it is a new player. */
static NpcdSession *connect_from(Wire *wire, uint32_t peer, uint32_t address, NpcdSession *session)
{
    if (session)
        npcd_session_reconnect(session);
    wire->clients[peer] = (WireClient){session ? session : npcd_session_create(NULL)};
    net_connect(wire->net, peer, WIRE_MTU, address);
    wire_run(wire, 2);
    return wire->clients[peer].session;
}

TEST(a_player_at_the_limit_of_their_address_can_come_back_before_the_old_connection_is_missed)
{
    Wire *wire = open_field("max_per_address: 1");
    NpcdSession *session = connect_from(wire, 0, 7, NULL);
    wire->clients[0] = (WireClient){npcd_session_create(NULL), .is_mute = true};
    connect_from(wire, 1, 7, session);
    EXPECT(npcd_session_status(session) == NPCD_PLAYING, "%s", npcd_session_close_reason(session));
    wire_expect_closed(connect_from(wire, 2, 7, NULL), NPCD_CLOSE_TOO_MANY_CONNECTIONS, "from this address");
    ck_assert_uint_eq(count_players(wire), 1);
    wire_destroy(wire);
}

TEST(one_address_cannot_fill_the_server_with_avatars_that_wait_for_their_players)
{
    Wire *wire = open_field("max_per_address: 2, reconnect_grace: 2s");
    for (uint32_t peer = 0; peer < 2; peer++) {
        connect_from(wire, peer, 7, NULL);
        npcd_session_destroy(wire_cut(wire, peer));
    }
    wire_expect_closed(connect_from(wire, 2, 7, NULL), NPCD_CLOSE_TOO_MANY_CONNECTIONS, "from this address");
    connect_from(wire, 3, 8, NULL);
    wire_expect_closed(connect_from(wire, 4, 7, wire_cut(wire, 3)), NPCD_CLOSE_TOO_MANY_CONNECTIONS, "address");
    wire_run(wire, 60);
    ck_assert_int_eq(npcd_session_status(connect_from(wire, 5, 7, NULL)), NPCD_PLAYING);
    wire_destroy(wire);
}

TEST(a_player_who_sends_too_much_is_told_and_loses_their_place)
{
    static const uint8_t ZEROS[NPCD_MAX_CLIENT_MESSAGE_BYTES + 1];
    Wire *wire = open_field("max_message_rate: 50");
    NpcdSession *chatty = wire_join(wire, 0, WIRE_MTU), *wordy = wire_join(wire, 1, WIRE_MTU);
    wire_run(wire, 90);
    for (int i = 0; i < 50; i++)
        net_receive(wire->net, 0, (Bytes){ZEROS, 1});
    ck_assert_int_eq(npcd_session_status(chatty), NPCD_PLAYING);
    net_receive(wire->net, 0, (Bytes){ZEROS, 1});
    net_receive(wire->net, 1, (Bytes){ZEROS, sizeof ZEROS});
    wire_expect_closed(chatty, NPCD_CLOSE_TOO_FAST, "too many messages");
    wire_expect_closed(wordy, NPCD_CLOSE_BAD_MESSAGE, "over 1,200 bytes");
    wire_run(wire, 1);
    ck_assert_uint_eq(count_players(wire), 0);
    wire_destroy(wire);
}

static float avatar_x(const Wire *wire)
{
    return wire->scene->sim->published.position[0].x;
}

TEST(a_player_who_comes_back_in_time_has_the_same_avatar_which_stood_still)
{
    Wire *wire = open_field("reconnect_grace: 3s, max_players: 1");
    add_secret(wire, SECRET);
    Jwt jwt = issue(HS256, CLAIMS("ann", ""), SECRET);
    NpcdSession *session = wire_join_with(wire, 0, &(NpcdOptions){jwt.text, wire_encrypt(wire)});
    wire->clients[0].input.move_x = 1.0f;
    wire_run(wire, 30);
    NpcdId avatar = *npcd_session_avatar_id(session);

    wire_cut(wire, 0);
    wire_run(wire, 30);
    float stopped_at = avatar_x(wire);
    wire_run(wire, 55);
    wire_resume(wire, 5, session);
    ck_assert_int_eq(npcd_session_status(session), NPCD_RECONNECTING);
    wire_run(wire, 200);
    ck_assert_int_eq(npcd_session_status(session), NPCD_PLAYING);
    ck_assert(npcd_id_equal(npcd_entity_id(npcd_session_avatar(session)), avatar) && avatar_x(wire) == stopped_at);

    wire->clients[5].input.move_x = -1.0f;
    wire_run(wire, 30);
    ck_assert_float_lt(avatar_x(wire), stopped_at - 1.0f);
    wire_expect_clean(session);

    wire_cut(wire, 5);
    wire_run(wire, 92);
    ck_assert_uint_eq(count_players(wire), 0);
    wire_resume(wire, 6, session);
    wire_run(wire, 2);
    wire_expect_closed(session, NPCD_CLOSE_TOO_LATE, "join again");
    wire_destroy(wire);
}

TEST(a_new_token_of_the_same_player_takes_over_their_avatar_even_on_a_full_server)
{
    Wire *wire = open_field("max_players: 1");
    add_secret(wire, SECRET);
    NpcdSession *first = join_as(wire, 0, CLAIMS("ann", ",\"jti\":\"1\""));
    NpcdSession *second = join_as(wire, 1, CLAIMS("ann", ",\"jti\":\"2\""));
    wire_expect_closed(first, NPCD_CLOSE_REPLACED, "somewhere else");
    ck_assert(npcd_id_equal(*npcd_session_avatar_id(first), *npcd_session_avatar_id(second)));

    wire_leave(wire, 0);
    wire_run(wire, 5);
    ck_assert_uint_eq(count_players(wire), 1);
    wire_expect_clean(second);
    wire_destroy(wire);
}

TEST(a_connection_that_was_replaced_cannot_take_the_avatar_back)
{
    Wire *wire = open_field("");
    add_secret(wire, SECRET);
    join_as(wire, 0, CLAIMS("ann", ",\"jti\":\"1\""));
    NpcdSession *first = wire_cut(wire, 0);
    NpcdSession *second = join_as(wire, 1, CLAIMS("ann", ",\"jti\":\"2\""));
    wire_resume(wire, 2, first);
    wire_expect_closed(first, NPCD_CLOSE_TOO_LATE, "join again");
    ck_assert_int_eq(npcd_session_status(second), NPCD_PLAYING);
    wire_destroy(wire);
}

TEST(a_kick_says_why_and_where_and_leaves_no_way_back)
{
    Wire *wire = open_field("");
    NpcdSession *present = wire_join(wire, 0, WIRE_MTU), *away = wire_join(wire, 1, WIRE_MTU);
    wire_run(wire, 2);
    wire_cut(wire, 1);
    char reason[400] = "";
    while (strlen(reason) + 2 < sizeof reason)
        snprintf(reason + strlen(reason), 3, "é");
    ck_assert(net_kick(wire->net, 0, reason, "lobby:1") && net_kick(wire->net, 1, "", ""));
    ck_assert(!net_kick(wire->net, 1, "", "") && !net_kick(wire->net, 2, "", ""));
    wire_expect_closed(present, NPCD_CLOSE_KICKED, "ééé");
    ck_assert_uint_eq(strlen(npcd_session_close_reason(present)), 254);
    ck_assert_str_eq(npcd_session_redirect(present), "lobby:1");

    wire_resume(wire, 2, away);
    wire_run(wire, 1);
    wire_expect_closed(away, NPCD_CLOSE_TOO_LATE, "join again");
    ck_assert_uint_eq(count_players(wire), 0);
    wire_destroy(wire);
}

TEST(a_server_that_drains_tells_its_players_once_and_takes_back_only_them)
{
    Wire *wire = open_field("redirect: 'b:1'");
    NpcdSession *present = wire_join(wire, 0, WIRE_MTU), *away = wire_join(wire, 1, WIRE_MTU);
    wire_run(wire, 2);
    wire_cut(wire, 1);
    ck_assert_float_lt(npcd_session_closing_s(present), 0.0f);
    ck_assert_uint_eq(net_drain(wire->net, 10.0f), 1);
    wire_run(wire, 30);
    ck_assert_float_eq_tol(npcd_session_closing_s(present), 9.0f, 0.1f);

    NpcdSession *newcomer = wire_join(wire, 2, WIRE_MTU);
    wire_expect_closed(newcomer, NPCD_CLOSE_SHUTTING_DOWN, "shutting down");
    ck_assert_str_eq(npcd_session_redirect(newcomer), "b:1");
    wire_resume(wire, 3, away);
    wire_run(wire, 1);
    ck_assert_uint_eq(net_drain(wire->net, 3.0f), 2);
    ck_assert_float_eq_tol(npcd_session_closing_s(away), 3.0f, 0.1f);
    ck_assert_float_gt(npcd_session_closing_s(present), 8.0f);

    net_end_match(wire->net, "a draw");
    wire_expect_closed(present, NPCD_CLOSE_MATCH_OVER, "a draw");
    ck_assert_str_eq(npcd_session_redirect(present), "");
    wire_destroy(wire);
}
