/* The stream of the link, from a game, a controller and a stranger. All that npcd sends back must be well formed. */
#include "tests/fuzz/inputs.pb-c.h"
#include "tests/fuzz/orders.h"
#include "tests/fuzz/target.h"
#include "tests/fuzz/yard.h"
#include "tests/support/link_game.h"

#include <sodium.h>
#include <string.h>

typedef Npcd__Fuzz__Linking__Step LinkStep;

enum { GAME, CONTROLLER, STRANGER, PEERS, MOST_TICKS = 24, SEEDS = 16 };

typedef struct {
    Sim *sim;
    LinkServer *link;
    bool is_lock_step;
    Stream heard[PEERS];
    uint8_t proofs[PEERS][crypto_auth_hmacsha256_BYTES];
    uint32_t ticks_left;
} Parties;

static void receive(void *context, uint32_t peer, Bytes bytes)
{
    Parties *parties = context;
    stream_add(&parties->heard[peer], bytes);
    for (Npcd__Link__FromNpcd *message; (message = stream_take_message(&parties->heard[peer]));) {
        if (message->body_case == NPCD__LINK__FROM_NPCD__BODY_CHALLENGE) {
            ProtobufCBinaryData nonce = message->challenge->nonce;
            crypto_auth_hmacsha256(parties->proofs[peer], nonce.data, nonce.len, (uint8_t[LEAST_SECRET_BYTES]){1});
        }
        npcd__link__from_npcd__free_unpacked(message, NULL);
    }
}

static void close_later(void *context, uint32_t peer)
{
    (void)context, (void)peer;
}

static size_t count_no_backlog(void *context, uint32_t peer)
{
    (void)context, (void)peer;
    return 0;
}

static void send_bytes(Parties *parties, uint32_t peer, Bytes bytes)
{
    size_t room;
    uint8_t *place = link_room(parties->link, peer, &room);
    size_t size = bytes.size < room ? bytes.size : room;
    memcpy(place, bytes.data, size);
    link_receive(parties->link, peer, size);
}

static void send_message(Parties *parties, uint32_t peer, const Npcd__Link__ToNpcd *message)
{
    Stream stream = {0};
    stream_add_message(&stream, message);
    send_bytes(parties, peer, (Bytes){stream.items, stream.count});
    free(stream.items);
}

static void connect_peer(Parties *parties, uint32_t peer)
{
    link_connect(parties->link, peer);
    Npcd__Link__Hello hello = NPCD__LINK__HELLO__INIT;
    hello.version = LINK_VERSION;
    hello.role = peer == GAME ? NPCD__LINK__HELLO__ROLE__GAME : NPCD__LINK__HELLO__ROLE__CONTROLLER;
    hello.proof = (ProtobufCBinaryData){sizeof parties->proofs[peer], parties->proofs[peer]};
    Npcd__Link__ToNpcd message = NPCD__LINK__TO_NPCD__INIT;
    message.body_case = NPCD__LINK__TO_NPCD__BODY_HELLO;
    message.hello = &hello;
    if (peer != STRANGER)
        send_message(parties, peer, &message);
}

/* As npcd train takes a turn, but that each is of one tick at most. */
static void take_turn(Parties *parties, Inputs inputs)
{
    for (uint32_t i = 0; i < inputs.count; i++)
        sim_apply(parties->sim, &inputs.items[i]);
    LinkTurn turn;
    if (!link_take_turn(parties->link, &turn)) {
        link_wait(parties->link);
        return;
    }
    if (turn.resets) {
        sim_destroy(parties->sim);
        parties->sim = yard_start();
    } else {
        sim_step(parties->sim, (Inputs){0}, NULL);
    }
    link_end_turn(parties->link, parties->sim);
}

static void run_tick(Parties *parties)
{
    link_set_time(parties->link, (MOST_TICKS - parties->ticks_left--) / 30.0);
    Inputs inputs = link_take_inputs(parties->link);
    if (parties->is_lock_step) {
        take_turn(parties, inputs);
    } else {
        sim_step(parties->sim, inputs, NULL);
        link_send(parties->link);
    }
}

static void take_step(Parties *parties, const LinkStep *step, bool is_connected[PEERS])
{
    uint32_t peer = step->peer % PEERS;
    if (step->reconnects && is_connected[peer])
        link_disconnect(parties->link, peer);
    if (step->reconnects || !is_connected[peer])
        connect_peer(parties, peer);
    is_connected[peer] = true;
    if (step->message)
        send_message(parties, peer, step->message);
    if (step->stream.len > 0)
        send_bytes(parties, peer, (Bytes){step->stream.data, step->stream.len});
    for (uint32_t i = 0; i < step->ticks % MOST_TICKS && parties->ticks_left > 1; i++)
        run_tick(parties);
}

static bool hold_talks(const Npcd__Fuzz__Linking *linking)
{
    static const TokenSecrets SECRETS = {1, {{LEAST_SECRET_BYTES, {1}}}};
    Parties parties = {yard_start(), .is_lock_step = linking->is_lock_step, .ticks_left = MOST_TICKS};
    parties.link = link_create(parties.sim, (LinkTransport){&parties, receive, close_later, count_no_backlog},
                               parties.is_lock_step);
    link_set_secrets(parties.link, &(LinkSecrets){SECRETS, SECRETS});
    bool is_connected[PEERS] = {0};
    for (size_t i = 0; i < linking->n_steps; i++)
        take_step(&parties, linking->steps[i], is_connected);
    run_tick(&parties);

    bool has_obeyed = link_stats(parties.link).orders > 0;
    link_destroy(parties.link);
    yard_finish(parties.sim);
    for (uint32_t peer = 0; peer < PEERS; peer++)
        free(parties.heard[peer].items);
    return has_obeyed;
}

static bool run_link(Bytes input)
{
    Arena arena = {0};
    const Npcd__Fuzz__Linking *linking = message_unpacked(&npcd__fuzz__linking__descriptor, input, &arena);
    bool has_obeyed = linking && hold_talks(linking);
    arena_release(&arena);
    return has_obeyed;
}

static void sow_links(Seeds *seeds)
{
    Npcd__Link__Subscribe subscribe = NPCD__LINK__SUBSCRIBE__INIT;
    subscribe.everywhere = true;
    Npcd__Link__Observe observe = NPCD__LINK__OBSERVE__INIT;
    observe.n_archetypes = 1;
    observe.archetypes = (char *[]){"host"};
    Npcd__Link__ToNpcd openings[2] = {NPCD__LINK__TO_NPCD__INIT, NPCD__LINK__TO_NPCD__INIT};
    openings[0].body_case = NPCD__LINK__TO_NPCD__BODY_SUBSCRIBE;
    openings[0].subscribe = &subscribe;
    openings[1].body_case = NPCD__LINK__TO_NPCD__BODY_OBSERVE;
    openings[1].observe = &observe;

    Sim *sim = yard_start();
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        LinkStep steps[3];
        for (uint32_t i = 0; i < COUNT_OF(steps); i++) {
            npcd__fuzz__linking__step__init(&steps[i]);
            steps[i].message = i == 0 ? &openings[seed % 4 == 0] : orders_draw(sim, 2 * seed + i, &seeds->arena);
            steps[i].ticks = 1;
        }
        steps[0].peer = seed % 8 == 0 ? CONTROLLER : GAME;
        Npcd__Fuzz__Linking linking = NPCD__FUZZ__LINKING__INIT;
        linking.n_steps = COUNT_OF(steps);
        linking.steps = (LinkStep *[]){&steps[0], &steps[1], &steps[2]};
        linking.is_lock_step = seed == 1;
        seeds_add_message(seeds, &linking.base);
    }
    sim_destroy(sim);
}

const Target LINK_TARGET = {"link", run_link, sow_links, &npcd__fuzz__linking__descriptor};
