/* The beginning and the end of a connection. The secret itself never travels: the peer proves that it has it. */
#include "server/link/internal.h"

#include <sodium.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

_Static_assert(PROOF_BYTES == crypto_auth_hmacsha256_BYTES, "a proof is an HMAC-SHA256");

static const char *role_name(const LinkPeer *peer)
{
    if (peer->stage == LINK_PEER_GREETING)
        return "a stranger";
    return peer->is_game ? "the game" : "a controller";
}

void link_note(const LinkPeer *peer, const char *what, const char *why)
{
    const LinkTransport *transport = &peer->link->transport;
    Problem note;
    problem_set(&note, "%s %s%s%s", role_name(peer), what, why[0] ? ": " : "", why);
    if (transport->note)
        transport->note(transport->context, note.text);
}

void link_close(LinkPeer *peer)
{
    LinkServer *link = peer->link;
    peer->stage = LINK_PEER_CLOSING;
    if (link->game.peer == peer)
        link_forget_game(link);
    link->transport.close(link->transport.context, peer->number);
}

bool link_say_goodbye(LinkPeer *peer, Npcd__Link__Goodbye__Reason reason, const char *format, ...)
{
    Problem why;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why.text, sizeof why.text, format, arguments);
    va_end(arguments);
    link_make_presentable(why.text);

    Npcd__Link__Goodbye goodbye = NPCD__LINK__GOODBYE__INIT;
    goodbye.reason = reason;
    goodbye.text = why.text;
    frame_add(&peer->link->frame, &goodbye.base);
    link_transmit(peer, NPCD__LINK__FROM_NPCD__BODY_GOODBYE);
    peer->link->stats.turned_away++;
    link_note(peer, "was sent away", why.text);
    link_close(peer);
    return false;
}

void link_challenge(LinkPeer *peer)
{
    randombytes_buf(peer->nonce, sizeof peer->nonce);
    Npcd__Link__Challenge challenge = NPCD__LINK__CHALLENGE__INIT;
    challenge.version = LINK_VERSION;
    challenge.nonce = (ProtobufCBinaryData){sizeof peer->nonce, peer->nonce};
    frame_add(&peer->link->frame, &challenge.base);
    link_transmit(peer, NPCD__LINK__FROM_NPCD__BODY_CHALLENGE);
}

static bool is_proved(const LinkPeer *peer, const TokenSecrets *secrets, ProtobufCBinaryData proof)
{
    bool is_good = false;
    for (uint32_t i = 0; i < secrets->count && proof.len == crypto_auth_hmacsha256_BYTES; i++) {
        uint8_t expected[crypto_auth_hmacsha256_BYTES];
        crypto_auth_hmacsha256_state state;
        crypto_auth_hmacsha256_init(&state, secrets->items[i].bytes, secrets->items[i].size);
        crypto_auth_hmacsha256_update(&state, peer->nonce, sizeof peer->nonce);
        crypto_auth_hmacsha256_final(&state, expected);
        is_good |= crypto_verify_32(expected, proof.data) == 0;
    }
    return is_good;
}

void link_check_proof(LinkPeer *peer)
{
    const LinkSecrets *secrets = &peer->link->secrets;
    ProtobufCBinaryData proof = {sizeof peer->proof, peer->proof};
    if (!is_proved(peer, peer->is_game ? &secrets->game : &secrets->controller, proof))
        link_say_goodbye(peer, NPCD__LINK__GOODBYE__REASON__BAD_PROOF, "the secret that it proved has been withdrawn");
}

static bool may_enter(LinkPeer *peer, const Npcd__Link__Hello *hello)
{
    const LinkServer *link = peer->link;
    bool is_game = hello->role == NPCD__LINK__HELLO__ROLE__GAME;
    const TokenSecrets *secrets = is_game ? &link->secrets.game : &link->secrets.controller;
    LinkStats stats = link_stats(link);
    if (hello->version != LINK_VERSION)
        return link_say_goodbye(peer, NPCD__LINK__GOODBYE__REASON__WRONG_VERSION,
                                "this npcd speaks version %d of the link, not %u", LINK_VERSION, hello->version);
    if (!is_game && hello->role != NPCD__LINK__HELLO__ROLE__CONTROLLER)
        return link_say_goodbye(peer, NPCD__LINK__GOODBYE__REASON__NOT_ALLOWED, "this npcd does not know that role");
    if (secrets->count == 0)
        return link_say_goodbye(peer, NPCD__LINK__GOODBYE__REASON__NOT_ALLOWED, "npcd has no --%s-secret-file",
                                is_game ? "game" : "controller");
    if (!is_proved(peer, secrets, hello->proof))
        return link_say_goodbye(peer, NPCD__LINK__GOODBYE__REASON__BAD_PROOF,
                                "the proof was not made with the %s's secret", is_game ? "game" : "controller");
    if (link->is_lock_step && (stats.has_game || stats.controllers > 0))
        return link_say_goodbye(peer, NPCD__LINK__GOODBYE__REASON__FULL,
                                "lock-step is for one trainer at a time; start another npcd");
    return is_game || stats.controllers < LINK_MAX_CONTROLLERS ||
           link_say_goodbye(peer, NPCD__LINK__GOODBYE__REASON__FULL, "there are %d controllers already",
                            LINK_MAX_CONTROLLERS);
}

/* A game that has restarted must not wait for its old connection to be found dead. */
void link_receive_hello(LinkPeer *peer, const Npcd__Link__Hello *hello)
{
    LinkServer *link = peer->link;
    if (!may_enter(peer, hello))
        return;
    peer->stage = LINK_PEER_ADMITTED;
    peer->is_game = hello->role == NPCD__LINK__HELLO__ROLE__GAME;
    memcpy(peer->proof, hello->proof.data, sizeof peer->proof);
    link->stats.connections++;
    if (peer->is_game && link->game.peer)
        link_say_goodbye(link->game.peer, NPCD__LINK__GOODBYE__REASON__REPLACED, "the game has connected again");
    if (peer->is_game)
        link->game = (GameView){peer, hello->epoch, .interval = 1};
    link_note(peer, "has connected", "");
}

typedef ARRAY_OF(uint64_t) GameIds;

static void add_holdings(LinkServer *link)
{
    const World *world = link->sim->world;
    const GameLink *state = link->sim->game_link;
    GameIds mirrored = {0}, spawned = {0}, dead = {0}, obstacles = {0};
    for (uint32_t slot = 0; slot < state->aliases.entities.table.rows; slot++) {
        uint64_t game_id = alias_of(&state->aliases.entities, entities_id(&world->entities, slot));
        GameIds *living = world->entities.is_mirrored[slot] ? &mirrored : &spawned;
        if (game_id != 0 && world->entities.kind[slot] != ENTITY_NONE)
            ARRAY_PUSH(world->entities.is_dead[slot] ? &dead : living, game_id);
    }
    for (uint32_t row = 0; row < state->aliases.obstacles.table.rows; row++) {
        if (alias_of_obstacle(&state->aliases, world, row) != 0)
            ARRAY_PUSH(&obstacles, alias_of_obstacle(&state->aliases, world, row));
    }

    Npcd__Link__Welcome welcome = NPCD__LINK__WELCOME__INIT;
    welcome.applied = link->game.applied_told = link_applied(link);
    welcome.game_has_combat = remote_has_combat(&world->combat.remote);
    welcome.n_mirrored = mirrored.count;
    welcome.mirrored = mirrored.items;
    welcome.n_spawned = spawned.count;
    welcome.spawned = spawned.items;
    welcome.n_dead = dead.count;
    welcome.dead = dead.items;
    welcome.n_obstacles = obstacles.count;
    welcome.obstacles = obstacles.items;
    frame_add(&link->frame, &welcome.base);
    free(mirrored.items);
    free(spawned.items);
    free(dead.items);
    free(obstacles.items);
}

void link_welcome(LinkPeer *peer)
{
    LinkServer *link = peer->link;
    const World *world = link->sim->world;
    Npcd__Link__Welcome welcome = NPCD__LINK__WELCOME__INIT;
    welcome.tick_rate = world->def.tick_rate;
    welcome.tick = world_tick(world);
    welcome.instance = link->instance;
    welcome.is_lock_step = link->is_lock_step;
    frame_add(&link->frame, &welcome.base);
    if (peer->is_game)
        add_holdings(link);
    link_transmit(peer, NPCD__LINK__FROM_NPCD__BODY_WELCOME);
    peer->stage = LINK_PEER_OPEN;
}
