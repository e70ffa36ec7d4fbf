/* Who gets in: the key exchange, versions, tokens, and which player a peer is. */
#include "server/net/internal.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>

static bool refuse(Net *net, uint32_t peer, NpcdCloseCode reason, const char *text)
{
    net_refuse(net, peer, reason, text);
    return false;
}

static bool check_protocol(Net *net, uint32_t peer, uint32_t version)
{
    char text[128];
    snprintf(text, sizeof text, "the server speaks protocol version %d and this client speaks %u; update the older",
             NPCD_PROTOCOL_VERSION, version);
    return version == NPCD_PROTOCOL_VERSION || refuse(net, peer, NPCD_CLOSE_WRONG_VERSION, text);
}

void net_receive_offer(Net *net, uint32_t peer, const Npcd__Offer *offer)
{
    if (!check_protocol(net, peer, offer->protocol_version))
        return;
    if (offer->public_key.len != NPCD_KEY_BYTES) {
        net_refuse(net, peer, NPCD_CLOSE_BAD_MESSAGE, "the client's key is not of 32 bytes");
        return;
    }
    memcpy(net->peers[peer].offered_key, offer->public_key.data, NPCD_KEY_BYTES);
    net->peers[peer].stage = PEER_OFFERING;
}

static void answer_offer(Net *net, uint32_t peer)
{
    Peer *to = &net->peers[peer];
    NpcdSeal seal;
    NpcdAnswer answer;
    if (!net->credentials.has_key) {
        net_refuse(net, peer, NPCD_CLOSE_ENCRYPTION, "the client wants encryption, and the server has no key");
        return;
    }
    if (!npcd_seal_answer(&seal, net->credentials.secret_key, to->offered_key, &answer)) {
        net_refuse(net, peer, NPCD_CLOSE_BAD_MESSAGE, "the client's key is a weak one");
        return;
    }

    Npcd__Answer body = NPCD__ANSWER__INIT;
    body.nonce = (ProtobufCBinaryData){sizeof answer.nonce, answer.nonce};
    body.box = (ProtobufCBinaryData){sizeof answer.box, answer.box};
    Npcd__ServerMessage message = NPCD__SERVER_MESSAGE__INIT;
    message.body_case = NPCD__SERVER_MESSAGE__BODY_ANSWER;
    message.answer = &body;
    net_send_reliably(net, peer, &message);
    to->seal = seal;
    to->stage = PEER_GREETING;
    sodium_memzero(&seal, sizeof seal);
}

void net_serve_greeters(Net *net)
{
    const Settings *settings = &net->content->settings;
    float allowed_ticks = settings->handshake_time_s * (float)settings->tick_rate;
    uint32_t first = net->next_to_answer, answered = 0;
    for (uint32_t i = 0; i < net->peer_capacity; i++) {
        uint32_t number = first + i < net->peer_capacity ? first + i : first + i - net->peer_capacity;
        const Peer *peer = &net->peers[number];
        if (peer->stage != PEER_GREETING && peer->stage != PEER_OFFERING)
            continue;
        if ((float)(net->published->tick - peer->connected_tick) > allowed_ticks) {
            net_refuse(net, number, NPCD_CLOSE_NO_HELLO,
                       peer->stage == PEER_OFFERING ? "the server was too busy to answer in time"
                                                    : "the client did not say hello in time");
        } else if (peer->stage == PEER_OFFERING && answered++ < MAX_EXCHANGES_PER_TICK) {
            answer_offer(net, number);
            net->next_to_answer = number + 1;
        }
    }
}

static bool check_terms(Net *net, uint32_t peer, const Npcd__Hello *hello)
{
    const Settings *settings = &net->content->settings;
    if (!check_protocol(net, peer, hello->protocol_version))
        return false;
    if (net->credentials.has_key && !net->peers[peer].seal.is_ready && !settings->allow_unencrypted)
        return refuse(net, peer, NPCD_CLOSE_ENCRYPTION,
                      "the server takes only encrypted sessions; the client needs its key");
    if (!settings->game_version || strcmp(hello->game_version, settings->game_version) == 0)
        return true;

    char text[256];
    snprintf(text, sizeof text, "the server runs version %s of the game, and this client does not",
             settings->game_version);
    return refuse(net, peer, NPCD_CLOSE_WRONG_GAME_VERSION, text);
}

static bool is_seated(const Player *player)
{
    return player->stage != PLAYER_ABSENT && player->stage != PLAYER_LEAVING;
}

/* Those who are away count, or one address could take every place by joining and falling silent. */
static bool check_address(Net *net, uint32_t peer, uint32_t seat)
{
    uint32_t address = net->peers[peer].address;
    uint32_t others = 0;
    for (uint32_t number = 0; number < net->players_used && address != 0; number++)
        others += number != seat && is_seated(&net->players[number]) && net->players[number].address == address;
    return others < net->content->settings.max_per_address ||
           refuse(net, peer, NPCD_CLOSE_TOO_MANY_CONNECTIONS, "there are too many players from this address");
}

/* A checkpoint holds this, so that whoever is given one cannot take over its players. */
static void digest_secret(const uint8_t *secret, size_t size, uint8_t digest[RESUME_DIGEST_BYTES])
{
    crypto_generichash(digest, RESUME_DIGEST_BYTES, secret, size, NULL, 0);
}

/* One who played under encryption cannot be resumed in clear. */
static void resume(Net *net, uint32_t peer, ProtobufCBinaryData secret)
{
    uint8_t digest[RESUME_DIGEST_BYTES];
    digest_secret(secret.data, secret.len, digest);
    for (uint32_t number = 0; number < net->players_used && secret.len == NPCD_RESUME_BYTES; number++) {
        Player *player = &net->players[number];
        if (is_seated(player) && sodium_memcmp(player->resume_digest, digest, sizeof digest) == 0 &&
            (net->peers[peer].seal.is_ready || !player->is_encrypted)) {
            memcpy(player->resume, secret.data, NPCD_RESUME_BYTES);
            if (check_address(net, peer, number))
                net_seat(net, peer, number, player->id);
            return;
        }
    }
    net_refuse(net, peer, NPCD_CLOSE_TOO_LATE, "the connection was lost for too long; join again");
}

uint32_t net_find_seat(const Net *net, const char *id)
{
    uint32_t vacant = net->players_used < net->content->settings.max_players ? net->players_used : NO_PLAYER;
    for (uint32_t number = 0; number < net->players_used; number++) {
        const Player *player = &net->players[number];
        if (id[0] && is_seated(player) && strcmp(player->id, id) == 0)
            return number;
        if (player->stage == PLAYER_ABSENT && number < vacant)
            vacant = number;
    }
    return vacant;
}

/* The token is left empty for one who may play without. */
static bool check_token(Net *net, uint32_t peer, const char *text, Token *token)
{
    const Settings *settings = &net->content->settings;
    Problem problem;
    if (net->credentials.secrets.count == 0 || (!text[0] && settings->allow_anonymous))
        return true;
    if (!text[0])
        return refuse(net, peer, NPCD_CLOSE_BAD_TOKEN, "the server needs a join token");
    return token_verify(text, &net->credentials.secrets, settings->audience, net->date, token, &problem) ||
           refuse(net, peer, NPCD_CLOSE_BAD_TOKEN, problem.text);
}

static bool spend_token(Net *net, uint32_t peer, const Token *token)
{
    Spending spending = token->player[0] ? spent_tokens_add(net->spent, token, net->date) : TOKEN_FRESH;
    if (spending == TOKEN_SPENT)
        return refuse(net, peer, NPCD_CLOSE_BAD_TOKEN, "the token has been used");
    return spending == TOKEN_FRESH || refuse(net, peer, NPCD_CLOSE_FULL, "the server is holding too many tokens");
}

/* A token is not spent on a server that is full, so it can be tried again. */
void net_receive_hello(Net *net, uint32_t peer, const Npcd__Hello *hello)
{
    Token token = {0};
    if (!check_terms(net, peer, hello))
        return;
    if (hello->resume.len > 0) {
        resume(net, peer, hello->resume);
        return;
    }
    if (!check_token(net, peer, hello->token, &token))
        return;

    uint32_t number = net_find_seat(net, token.player);
    bool is_new = !net_report_player(net, number, &(PlayerReport){0});
    if (net->is_draining && is_new) {
        net_refuse(net, peer, NPCD_CLOSE_SHUTTING_DOWN, SHUTTING_DOWN_TEXT);
    } else if (number == NO_PLAYER) {
        net_refuse(net, peer, NPCD_CLOSE_FULL, "the server is full");
    } else if (net->published->load >= LOAD_NO_JOINS && is_new) {
        net_refuse(net, peer, NPCD_CLOSE_FULL, "the server is too busy to take more players");
    } else if (check_address(net, peer, number) && spend_token(net, peer, &token)) {
        net_seat(net, peer, number, token.player);
        Player *player = &net->players[number];
        randombytes_buf(player->resume, NPCD_RESUME_BYTES);
        digest_secret(player->resume, NPCD_RESUME_BYTES, player->resume_digest);
    }
}
