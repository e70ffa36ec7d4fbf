/* Sequences of packets from clients, at a server. Whatever they are, all that it sends must be well formed. */
#include "server/net/net.h"
#include "tests/fuzz/conversation.h"
#include "tests/fuzz/target.h"
#include "tests/fuzz/yard.h"

#include <sodium.h>
#include <string.h>

typedef Npcd__Fuzz__Session__Step SessionStep;

enum { PEERS = YARD_PLAYERS + 2, LEAST_MTU_BYTES = 548, MOST_TICKS = 48, NOW = 1800000000 };

static const TokenSecret SECRET = {LEAST_SECRET_BYTES, {1}};

typedef struct {
    NpcdKeyPair offered;
    NpcdSeal seal;
} Caller;

typedef struct {
    Arena arena;
    Sim *sim;
    Net *net;
    NpcdKeyPair server_keys;
    Caller callers[PEERS];
    uint8_t resume[NPCD_RESUME_BYTES];
    uint32_t ticks_left;
} Exchanges;

static void take_answer(Exchanges *run, Caller *caller, const Npcd__Answer *message)
{
    NpcdAnswer answer;
    memcpy(answer.nonce, message->nonce.data, sizeof answer.nonce);
    memcpy(answer.box, message->box.data, sizeof answer.box);
    npcd_seal_accept(&caller->seal, run->server_keys.public_key, &caller->offered, &answer);
}

static void receive(void *context, uint32_t peer, uint8_t channel, Bytes packet)
{
    Exchanges *run = context;
    Caller *caller = &run->callers[peer];
    assert(packet.size <=
           (channel == NPCD_CHANNEL_RELIABLE ? NPCD_MAX_SERVER_MESSAGE_BYTES : NPCD_MAX_UNRELIABLE_BYTES));
    if (packet.data[0] != NPCD_ENVELOPE_PLAIN) {
        /* After an offer that the input made up, nobody has the key. */
        if (!caller->seal.is_ready)
            return;
        uint8_t *plain = arena_alloc(&run->arena, packet.size, 1);
        NpcdOpening opening = npcd_seal_open(&caller->seal, packet.data, packet.size, plain, &packet.size);
        assert(opening == NPCD_OPENED);
        packet.data = plain;
    }

    const Npcd__ServerMessage *message =
        message_unpacked(&npcd__server_message__descriptor, (Bytes){packet.data + 1, packet.size - 1}, &run->arena);
    assert(message);
    if (message->body_case == NPCD__SERVER_MESSAGE__BODY_ANSWER)
        take_answer(run, caller, message->answer);
    if (message->body_case == NPCD__SERVER_MESSAGE__BODY_WELCOME && message->welcome->resume.len == sizeof run->resume)
        memcpy(run->resume, message->welcome->resume.data, sizeof run->resume);
}

static void close_later(void *context, uint32_t peer)
{
    (void)context, (void)peer;
}

/* The last of the peers is always behind. */
static uint32_t count_backlog(void *context, uint32_t peer)
{
    (void)context;
    return peer == PEERS - 1 ? NET_MAX_BACKLOG : 0;
}

static void send_packet(Exchanges *run, uint32_t peer, Bytes packet)
{
    uint8_t *exact = memory_copy(packet.data, packet.size, 1);
    net_receive(run->net, peer, (Bytes){exact, packet.size});
    free(exact);
}

static void complete_hello(Exchanges *run, Npcd__Hello *hello)
{
    char *token = arena_alloc(&run->arena, NPCD_MAX_TOKEN_BYTES + 1, 1);
    if (hello->token[0] == '+' && token_make(&SECRET, hello->token + 1, "npcd", NOW + 60, token, &(Problem){0}))
        hello->token = token;
    if (hello->resume.len == 1)
        hello->resume = (ProtobufCBinaryData){sizeof run->resume, run->resume};
}

static void send_message(Exchanges *run, uint32_t peer, Npcd__ClientMessage *message)
{
    if (message->body_case == NPCD__CLIENT_MESSAGE__BODY_HELLO)
        complete_hello(run, message->hello);
    size_t room = npcd__client_message__get_packed_size(message) + NPCD_ENVELOPE_ROOM;
    uint8_t *plain = arena_alloc(&run->arena, room, 1), *sealed = arena_alloc(&run->arena, room, 2);
    Bytes packet = {plain, npcd_pack(&message->base, plain, room)};
    NpcdSeal *seal = &run->callers[peer].seal;
    if (seal->is_ready)
        packet = (Bytes){sealed, npcd_seal(seal, NPCD_CHANNEL_RELIABLE, plain, packet.size, sealed)};
    send_packet(run, peer, packet);
}

static void offer_key(Exchanges *run, uint32_t peer)
{
    NpcdKeyPair *pair = &run->callers[peer].offered;
    crypto_kx_keypair(pair->public_key, pair->secret_key);
    Npcd__Offer offer = NPCD__OFFER__INIT;
    offer.protocol_version = NPCD_PROTOCOL_VERSION;
    offer.public_key = (ProtobufCBinaryData){NPCD_KEY_BYTES, pair->public_key};
    Npcd__ClientMessage message = NPCD__CLIENT_MESSAGE__INIT;
    message.body_case = NPCD__CLIENT_MESSAGE__BODY_OFFER;
    message.offer = &offer;
    send_message(run, peer, &message);
}

static void cause_event(Exchanges *run, uint32_t peer, const SessionStep *step)
{
    switch (step->event) {
    case NPCD__FUZZ__SESSION__STEP__EVENT__CONNECT:
        run->callers[peer] = (Caller){0};
        net_connect(run->net, peer, peer % 2 ? LEAST_MTU_BYTES : NPCD_MAX_UNRELIABLE_BYTES, peer % 3);
        break;
    case NPCD__FUZZ__SESSION__STEP__EVENT__CUT:
    case NPCD__FUZZ__SESSION__STEP__EVENT__QUIT:
        net_disconnect(run->net, peer, step->event == NPCD__FUZZ__SESSION__STEP__EVENT__QUIT);
        break;
    case NPCD__FUZZ__SESSION__STEP__EVENT__OFFER:
        offer_key(run, peer);
        break;
    case NPCD__FUZZ__SESSION__STEP__EVENT__HOLD:
        net_hold(run->net);
        break;
    case NPCD__FUZZ__SESSION__STEP__EVENT__KICK:
        net_kick(run->net, peer % YARD_PLAYERS, "kicked", "");
        break;
    case NPCD__FUZZ__SESSION__STEP__EVENT__DRAIN:
        net_drain(run->net, 1.0f);
        break;
    case NPCD__FUZZ__SESSION__STEP__EVENT__SHUT_DOWN:
        net_shut_down(run->net);
        break;
    default:
        break;
    }
}

static void take_step(Exchanges *run, const SessionStep *step)
{
    uint32_t peer = step->peer % PEERS;
    cause_event(run, peer, step);
    if (step->message)
        send_message(run, peer, step->message);
    if (step->packet.len > 0)
        send_packet(run, peer, (Bytes){step->packet.data, step->packet.len});
    for (uint32_t i = 0; i < step->ticks % MOST_TICKS && run->ticks_left > 0; i++, run->ticks_left--) {
        sim_step(run->sim, net_take_inputs(run->net), NULL);
        net_send(run->net, NULL);
    }
}

static void open_server(Exchanges *run, const Npcd__Fuzz__Session *session)
{
    Credentials credentials = {{session->has_secret != 0, {SECRET}}, session->has_key};
    crypto_kx_keypair(run->server_keys.public_key, run->server_keys.secret_key);
    memcpy(credentials.secret_key, run->server_keys.secret_key, NPCD_KEY_BYTES);
    run->sim = yard_start();
    run->net =
        net_create(run->sim->content, &run->sim->published, (Transport){run, receive, close_later, count_backlog}, 1);
    net_set_credentials(run->net, &credentials);
    net_set_date(run->net, NOW);
}

static bool run_session(Bytes input)
{
    Exchanges run = {.ticks_left = MOST_TICKS};
    const Npcd__Fuzz__Session *session = message_unpacked(&npcd__fuzz__session__descriptor, input, &run.arena);
    bool has_played = false;
    if (session) {
        open_server(&run, session);
        for (size_t i = 0; i < session->n_steps; i++)
            take_step(&run, session->steps[i]);
        has_played = net_stats(run.net).snapshots > 0;
        net_destroy(run.net);
        yard_finish(run.sim);
    }
    arena_release(&run.arena);
    return has_played;
}

static void sow_sessions(Seeds *seeds)
{
    Npcd__Fuzz__Session session;
    Npcd__Fuzz__Service service;
    conversation_record(&session, &service, &seeds->arena);
    seeds_add_message(seeds, &session.base);

    /* The same with a key and a token. */
    SessionStep *connect = session.steps[0], offer = NPCD__FUZZ__SESSION__STEP__INIT;
    Npcd__Hello *hello = session.steps[1]->message->hello;
    offer.event = NPCD__FUZZ__SESSION__STEP__EVENT__OFFER;
    offer.ticks = 1;
    hello->token = "+ann";
    memmove(session.steps + 1, session.steps, session.n_steps++ * sizeof(void *));
    session.steps[1] = &offer;
    session.has_secret = session.has_key = true;
    seeds_add_message(seeds, &session.base);

    /* And then coming back. */
    Npcd__Hello again = *hello;
    Npcd__ClientMessage message = *session.steps[2]->message;
    SessionStep resume = *session.steps[2];
    again.resume = (ProtobufCBinaryData){1, (uint8_t *)"r"};
    message.hello = &again;
    resume.message = &message;
    memcpy(session.steps + 4, (SessionStep *[]){connect, &offer, &resume}, 3 * sizeof(void *));
    seeds_add_message(seeds, &session.base);
}

const Target SESSION_TARGET = {"session", run_session, sow_sessions, &npcd__fuzz__session__descriptor};
