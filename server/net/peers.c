/* Connections: what goes into and out of one, its limits, and how it ends. */
#include "server/net/internal.h"

#include <sodium.h>
#include <stdio.h>

enum { UNPACK_MEMORY = 8192, MAX_GOODBYE_TEXT_BYTES = 255 };

_Static_assert(NPCD_CLOSE_MATCH_OVER == (int)NPCD__GOODBYE__REASON__MATCH_OVER,
               "close codes begin with the wire's reasons");

const char *const GOODBYE_NAMES[NPCD_GOODBYE_REASONS] = {
    [NPCD_CLOSE_WRONG_VERSION] = "wrong_version",
    [NPCD_CLOSE_FULL] = "full",
    [NPCD_CLOSE_SHUTTING_DOWN] = "shutting_down",
    [NPCD_CLOSE_NO_HELLO] = "no_hello",
    [NPCD_CLOSE_WRONG_GAME_VERSION] = "wrong_game_version",
    [NPCD_CLOSE_BAD_TOKEN] = "bad_token",
    [NPCD_CLOSE_ENCRYPTION] = "encryption",
    [NPCD_CLOSE_TOO_MANY_CONNECTIONS] = "too_many_connections",
    [NPCD_CLOSE_TOO_FAST] = "too_fast",
    [NPCD_CLOSE_BAD_MESSAGE] = "bad_message",
    [NPCD_CLOSE_TOO_LATE] = "too_late",
    [NPCD_CLOSE_REPLACED] = "replaced",
    [NPCD_CLOSE_KICKED] = "kicked",
    [NPCD_CLOSE_MATCH_OVER] = "match_over",
};

void net_transmit(Net *net, uint32_t peer, Traffic traffic, Bytes packet)
{
    uint8_t channel = traffic == TRAFFIC_SNAPSHOTS ? NPCD_CHANNEL_UNRELIABLE : NPCD_CHANNEL_RELIABLE;
    Peer *to = &net->peers[peer];
    if (to->seal.is_ready)
        packet = (Bytes){net->sealed, npcd_seal(&to->seal, channel, packet.data, packet.size, net->sealed)};
    if (to->stage == PEER_PLAYING)
        pace_charge(&net->players[to->player].link.pace, traffic, packet.size);
    net->transport.send(net->transport.context, peer, channel, packet);
}

void net_send_reliably(Net *net, uint32_t peer, const Npcd__ServerMessage *message)
{
    uint8_t packet[NPCD_MAX_UNRELIABLE_BYTES];
    Bytes bytes = {packet, npcd_pack(&message->base, packet, sizeof packet)};
    assert(bytes.size > 0);
    net_transmit(net, peer, TRAFFIC_CHANGES, bytes);
}

/* A message that is cut in the middle of a character is not UTF-8, and other languages' parsers refuse it whole. */
static char *cut_to_fit(const char *text, char copy[MAX_GOODBYE_TEXT_BYTES + 1])
{
    int length = snprintf(copy, MAX_GOODBYE_TEXT_BYTES + 1, "%s", text);
    for (int end = MAX_GOODBYE_TEXT_BYTES; length > MAX_GOODBYE_TEXT_BYTES && end > 0 && (text[end] & 0xC0) == 0x80;)
        copy[--end] = '\0';
    return copy;
}

void net_say_goodbye(Net *net, uint32_t peer, NpcdCloseCode reason, const char *text, const char *redirect)
{
    char text_copy[MAX_GOODBYE_TEXT_BYTES + 1], redirect_copy[MAX_GOODBYE_TEXT_BYTES + 1];
    Npcd__Goodbye goodbye = NPCD__GOODBYE__INIT;
    goodbye.reason = (Npcd__Goodbye__Reason)reason;
    goodbye.text = cut_to_fit(text ? text : "", text_copy);
    goodbye.redirect = cut_to_fit(redirect ? redirect : "", redirect_copy);
    goodbye.grace = reason == NPCD_CLOSE_SHUTTING_DOWN && !goodbye.redirect[0] ? net->return_grace_s : 0.0f;
    Npcd__ServerMessage message = NPCD__SERVER_MESSAGE__INIT;
    message.body_case = NPCD__SERVER_MESSAGE__BODY_GOODBYE;
    message.goodbye = &goodbye;
    net_send_reliably(net, peer, &message);

    Peer *to = &net->peers[peer];
    net->stats.goodbyes[reason]++;
    net->stats.refusals += to->stage != PEER_PLAYING;
    net->stats.refusals_for[reason] += to->stage != PEER_PLAYING;
    if (to->stage == PEER_PLAYING && reason != NPCD_CLOSE_REPLACED)
        net_part_with(net, to->player, false);
    to->stage = PEER_CLOSING;
    net->transport.close(net->transport.context, peer);
}

/* Another server is of use only where the trouble is with this one. */
void net_refuse(Net *net, uint32_t peer, NpcdCloseCode reason, const char *text)
{
    bool is_ours = reason == NPCD_CLOSE_FULL || reason == NPCD_CLOSE_SHUTTING_DOWN ||
                   reason == NPCD_CLOSE_WRONG_VERSION || reason == NPCD_CLOSE_WRONG_GAME_VERSION;
    net_say_goodbye(net, peer, reason, text, is_ours ? net->content->settings.redirect : NULL);
}

static bool is_open(const Peer *peer)
{
    return peer->stage != PEER_ABSENT && peer->stage != PEER_CLOSING;
}

static bool is_greeter(const Peer *peer)
{
    return peer->stage == PEER_GREETING || peer->stage == PEER_OFFERING;
}

static void say_shutting_down(Net *net, uint32_t peer)
{
    if (net->outcome[0])
        net_refuse(net, peer, NPCD_CLOSE_MATCH_OVER, net->outcome);
    else
        net_refuse(net, peer, NPCD_CLOSE_SHUTTING_DOWN, SHUTTING_DOWN_TEXT);
}

/* A client with the key follows no redirect that is not sealed, so it is told when it says hello. */
static bool can_be_told_now(const Net *net, const Peer *peer)
{
    return !is_greeter(peer) || peer->seal.is_ready || !net->credentials.has_key || !net->content->settings.redirect;
}

void net_shut_down(Net *net)
{
    net->is_shutting_down = true;
    for (uint32_t peer = 0; peer < net->peer_capacity; peer++) {
        if (is_open(&net->peers[peer]) && can_be_told_now(net, &net->peers[peer]))
            say_shutting_down(net, peer);
    }
}

void net_end_match(Net *net, const char *outcome)
{
    snprintf(net->outcome, sizeof net->outcome, "%s", outcome);
    net_shut_down(net);
}

uint32_t net_drain(Net *net, float seconds_left)
{
    Npcd__Closing closing = NPCD__CLOSING__INIT;
    closing.seconds = seconds_left;
    Npcd__ServerMessage message = NPCD__SERVER_MESSAGE__INIT;
    message.body_case = NPCD__SERVER_MESSAGE__BODY_CLOSING;
    message.closing = &closing;

    net->is_draining = true;
    uint32_t connected = 0;
    for (uint32_t peer = 0; peer < net->peer_capacity; peer++) {
        if (!net_is_player(net, peer))
            continue;
        connected++;
        Player *player = &net->players[net->peers[peer].player];
        if (player->stage == PLAYER_PLAYING && !player->link.knows_of_closing) {
            player->link.knows_of_closing = true;
            net_send_reliably(net, peer, &message);
        }
    }
    return connected;
}

/* Players are counted apart, at the hello: until then nobody knows whether this is one of them coming back. */
static uint32_t count_greeters_from(const Net *net, uint32_t address)
{
    uint32_t count = 0;
    for (uint32_t peer = 0; peer < net->peer_capacity; peer++)
        count += is_greeter(&net->peers[peer]) && net->peers[peer].address == address;
    return count;
}

void net_connect(Net *net, uint32_t peer, size_t max_unreliable_bytes, uint32_t address)
{
    assert(peer < net->peer_capacity && max_unreliable_bytes >= SNAPSHOT_LEAST_BYTES);
    net_disconnect(net, peer, false);
    net->peers[peer] = (Peer){
        .stage = PEER_GREETING,
        .address = address,
        .connected_tick = net->published->tick,
        .max_snapshot_bytes = min_u32((uint32_t)max_unreliable_bytes, NPCD_MAX_UNRELIABLE_BYTES),
    };
    if (net->is_shutting_down && can_be_told_now(net, &net->peers[peer]))
        say_shutting_down(net, peer);
    else if (address != 0 && count_greeters_from(net, address) > net->content->settings.max_per_address)
        net_refuse(net, peer, NPCD_CLOSE_TOO_MANY_CONNECTIONS, "there are too many connections from this address");
}

void net_disconnect(Net *net, uint32_t peer, bool has_quit)
{
    if (net->peers[peer].stage == PEER_PLAYING)
        net_part_with(net, net->peers[peer].player, !has_quit);
    sodium_memzero(&net->peers[peer], sizeof(Peer));
}

bool net_is_player(const Net *net, uint32_t peer)
{
    return net->peers[peer].stage == PEER_PLAYING;
}

static bool receive_from_player(Net *net, uint32_t number, const Npcd__ClientMessage *message)
{
    switch (message->body_case) {
    case NPCD__CLIENT_MESSAGE__BODY_INPUT:
        return net_receive_input(net, number, message->input);
    case NPCD__CLIENT_MESSAGE__BODY_COMMAND:
        net_receive_command(net, number, message->command);
        return true;
    case NPCD__CLIENT_MESSAGE__BODY_TALK:
        net_receive_talk(net, number, message->talk);
        return true;
    default:
        return false;
    }
}

/* False if it is malformed, or out of turn. */
static bool receive_message(Net *net, uint32_t peer, Bytes packet)
{
    max_align_t memory[UNPACK_MEMORY / sizeof(max_align_t)];
    const Npcd__ClientMessage *message =
        (void *)npcd_unpack(&npcd__client_message__descriptor, packet.data, packet.size, memory, sizeof memory);
    Npcd__ClientMessage__BodyCase kind = message ? message->body_case : NPCD__CLIENT_MESSAGE__BODY__NOT_SET;
    const Peer *from = &net->peers[peer];
    if (from->stage == PEER_PLAYING)
        return message && receive_from_player(net, from->player, message);

    if (kind == NPCD__CLIENT_MESSAGE__BODY_HELLO && net->is_shutting_down) {
        say_shutting_down(net, peer);
    } else if (kind == NPCD__CLIENT_MESSAGE__BODY_HELLO && from->stage == PEER_GREETING) {
        net_receive_hello(net, peer, message->hello);
    } else if (kind == NPCD__CLIENT_MESSAGE__BODY_OFFER && from->stage == PEER_GREETING && !from->seal.is_ready) {
        net_receive_offer(net, peer, message->offer);
    } else {
        net_refuse(net, peer, NPCD_CLOSE_BAD_MESSAGE, "the client sent something other than its greeting");
        return false;
    }
    return true;
}

static void receive_sealed(Net *net, uint32_t peer, Bytes packet)
{
    uint8_t plain[NPCD_MAX_CLIENT_MESSAGE_BYTES];
    size_t size;
    NpcdOpening opening = npcd_seal_open(&net->peers[peer].seal, packet.data, packet.size, plain, &size);
    net->stats.forged_packets += opening == NPCD_FORGED;
    net->stats.stale_packets += opening == NPCD_STALE;
    if (opening == NPCD_OPENED)
        net->stats.bad_messages += !receive_message(net, peer, (Bytes){plain, size});
    else if (opening == NPCD_GAP)
        net_refuse(net, peer, NPCD_CLOSE_BAD_MESSAGE, "a message from the client was changed on its way");
}

static bool is_too_fast(Net *net, Peer *peer)
{
    const Settings *settings = &net->content->settings;
    Tick second = net->published->tick / settings->tick_rate;
    peer->messages = peer->second == second ? peer->messages + 1 : 1;
    peer->second = second;

    /* A slowed world's second holds more than one of the client's. */
    return (float)peer->messages * min_f32(net->speed, 1.0f) > (float)settings->max_message_rate;
}

void net_receive(Net *net, uint32_t peer, Bytes packet)
{
    Peer *from = &net->peers[peer];
    if (!is_open(from))
        return;
    if (is_too_fast(net, from))
        net_refuse(net, peer, NPCD_CLOSE_TOO_FAST, "the client sent too many messages in a second");
    else if (packet.size > NPCD_MAX_CLIENT_MESSAGE_BYTES)
        net_refuse(net, peer, NPCD_CLOSE_BAD_MESSAGE, "the client sent a message of over 1,200 bytes");
    else if (from->seal.is_ready)
        receive_sealed(net, peer, packet);
    else
        net->stats.bad_messages += !receive_message(net, peer, packet);
}
