#include "server/link/internal.h"

#include <sodium.h>

#define LONGEST_SILENCE_S 10.0
#define LONGEST_BEHIND_S 30.0

LinkServer *link_create(const Sim *sim, LinkTransport transport, bool is_lock_step)
{
    LinkServer *link = memory_alloc(1, sizeof *link);
    link->sim = sim;
    link->transport = transport;
    link->is_lock_step = is_lock_step;
    randombytes_buf(&link->instance, sizeof link->instance);
    return link;
}

void link_destroy(LinkServer *link)
{
    if (!link)
        return;
    for (uint32_t peer = 0; peer < LINK_MAX_PEERS; peer++)
        link_disconnect(link, peer);
    if (link->search)
        search_destroy(link->search);
    arena_release(&link->messages);
    free(link->inputs.items);
    free(link->frame.items);
    sodium_memzero(&link->secrets, sizeof link->secrets);
    free(link);
}

void link_set_secrets(LinkServer *link, const LinkSecrets *secrets)
{
    link->secrets = *secrets;
    for (LinkPeer *peer = link->peers; peer < link->peers + LINK_MAX_PEERS; peer++) {
        if (peer->stage == LINK_PEER_ADMITTED || peer->stage == LINK_PEER_OPEN)
            link_check_proof(peer);
    }
}

void link_set_time(LinkServer *link, double now_s)
{
    link->now_s = now_s;
}

void link_connect(LinkServer *link, uint32_t peer)
{
    double now_s = link->now_s;
    assert(link->peers[peer].stage == LINK_PEER_ABSENT);
    link->peers[peer] =
        (LinkPeer){link, peer, LINK_PEER_GREETING, .connected_s = now_s, .heard_s = now_s, .kept_up_s = now_s};
    if (link->is_shutting_down)
        link_shut_down(link, NULL);
    else
        link_challenge(&link->peers[peer]);
}

/* One whose first message is only waiting to be read comes after any that is silent. */
static bool goes_before(const LinkPeer *one, const LinkPeer *other)
{
    bool has_spoken = inbox_has_message(&one->inbox);
    return has_spoken == inbox_has_message(&other->inbox) ? one->connected_s < other->connected_s : !has_spoken;
}

uint32_t link_make_way(LinkServer *link)
{
    LinkPeer *oldest = NULL;
    for (LinkPeer *peer = link->peers; peer < link->peers + LINK_MAX_PEERS; peer++) {
        if (peer->stage == LINK_PEER_CLOSING)
            return peer->number;
        if (peer->stage == LINK_PEER_GREETING && (!oldest || goes_before(peer, oldest)))
            oldest = peer;
    }
    assert(oldest && "there are more places than a game and its controllers can take");
    link_say_goodbye(oldest, NPCD__LINK__GOODBYE__REASON__FULL, "a newer connection needed its place");
    return oldest->number;
}

void link_lose_reach(LinkServer *link, uint32_t peer)
{
    link->peers[peer].is_unreachable = true;
}

/* Closes it, with all that it sent and is not yet served, if its end of the connection has closed. */
static void link_drop_if_gone(LinkPeer *peer)
{
    if (peer->stage == LINK_PEER_OPEN && (peer->inbox.has_ended || peer->is_unreachable)) {
        link_note(peer, "has gone", "");
        link_close(peer);
    }
}

void link_forget_game(LinkServer *link)
{
    free(link->game.slots);
    link->game = (GameView){0};
}

void link_disconnect(LinkServer *link, uint32_t peer)
{
    LinkPeer *gone = &link->peers[peer];
    if (link->game.peer == gone)
        link_forget_game(link);
    free(gone->inbox.bytes);
    free(gone->refusals.items);
    *gone = (LinkPeer){0};
}

void link_transmit(LinkPeer *peer, Npcd__Link__FromNpcd__BodyCase kind)
{
    LinkServer *link = peer->link;
    Bytes bytes = frame_finish(&link->frame, kind);
    link->transport.send(link->transport.context, peer->number, bytes);
    link->stats.bytes_sent += bytes.size;
    peer->sent_s = link->now_s;
    frame_clear(&link->frame);
}

bool link_is_behind(const LinkPeer *peer)
{
    const LinkTransport *transport = &peer->link->transport;
    return transport->backlog(transport->context, peer->number) >= LINK_BEHIND_BYTES;
}

static void add_news_of_game(LinkServer *link, LinkInputKind kind)
{
    LinkInput input = {kind, link->game.epoch};

    /* A trainer wants the same from the same seed, and has no checkpoints. */
    if (!link->is_lock_step)
        randombytes_buf(&input.serial, sizeof input.serial);
    ARRAY_PUSH(&link->inputs, ((Input){INPUT_LINK, .link = arena_copy(&link->messages, &input, 1, sizeof input)}));
}

/* A checkpoint can bring the game's hold on combat to a server that no game can reach. */
static void take_combat_back(LinkServer *link)
{
    add_news_of_game(link, LINK_COMBAT_TAKEN_BACK);
    if (link->transport.note)
        link->transport.note(link->transport.context,
                             "npcd takes combat back, as no game can connect without --link and --game-secret-file");
}

Inputs link_take_inputs(LinkServer *link)
{
    GameView *game = &link->game;
    link->inputs.count = 0;
    game->has_new_ids = false;
    game->sequence_read = 0;
    arena_release(&link->messages);
    if (game->peer && game->peer->stage == LINK_PEER_OPEN && !game->is_announced) {
        add_news_of_game(link, LINK_GAME_CAME);
        game->is_announced = true;
    } else if (!game->peer && *link->sim->game_link->session.is_connected) {
        add_news_of_game(link, LINK_GAME_WENT);
    }
    if (link->secrets.game.count == 0 && remote_has_combat(&link->sim->world->combat.remote))
        take_combat_back(link);
    for (LinkPeer *peer = link->peers; peer < link->peers + LINK_MAX_PEERS; peer++)
        link_read(peer, false);
    return (Inputs){link->inputs.items, link->inputs.count};
}

/* A trainer may think for as long as it likes. */
static void mind_the_time(LinkPeer *peer)
{
    const LinkServer *link = peer->link;
    double handshake_s = (double)link->sim->content->settings.handshake_time_s;
    if (!link_is_behind(peer))
        peer->kept_up_s = link->now_s;
    if (inbox_has_message(&peer->inbox))
        peer->heard_s = link->now_s;

    bool owes_hello = peer->stage == LINK_PEER_GREETING && !inbox_has_message(&peer->inbox);
    if (owes_hello && link->now_s - peer->connected_s > handshake_s)
        link_say_goodbye(peer, NPCD__LINK__GOODBYE__REASON__SILENT, "no Hello came within %g s", handshake_s);
    else if (peer->stage != LINK_PEER_OPEN || link->is_lock_step)
        return;
    else if (link->now_s - peer->heard_s > LONGEST_SILENCE_S)
        link_say_goodbye(peer, NPCD__LINK__GOODBYE__REASON__SILENT, "nothing came for %g s; send a Ping when idle",
                         LONGEST_SILENCE_S);
    else if (link->now_s - peer->kept_up_s > LONGEST_BEHIND_S)
        link_say_goodbye(peer, NPCD__LINK__GOODBYE__REASON__TOO_SLOW, "what npcd sent has lain unread for %g s",
                         LONGEST_BEHIND_S);
}

static void serve_peers(LinkServer *link, Occasion occasion)
{
    for (LinkPeer *peer = link->peers; peer < link->peers + LINK_MAX_PEERS; peer++) {
        if (peer->stage == LINK_PEER_ABSENT || peer->stage == LINK_PEER_CLOSING)
            continue;
        if (peer->stage == LINK_PEER_ADMITTED)
            link_welcome(peer);
        else if (peer->stage == LINK_PEER_OPEN)
            link_update(peer, occasion);
        mind_the_time(peer);
    }
}

void link_send(LinkServer *link)
{
    serve_peers(link, UPDATE_AFTER_TICK);
}

void link_hold(LinkServer *link)
{
    arena_release(&link->messages);
    for (LinkPeer *peer = link->peers; peer < link->peers + LINK_MAX_PEERS; peer++) {
        link_read(peer, true);

        /* A game's last orders still count when the world goes on, and its place is never another's. */
        if (!peer->is_game)
            link_drop_if_gone(peer);
    }
    link_wait(link);
}

void link_wait(LinkServer *link)
{
    serve_peers(link, UPDATE_WHILE_HELD);
}

void link_shut_down(LinkServer *link, const char *outcome)
{
    Npcd__Link__Goodbye__Reason reason =
        outcome ? NPCD__LINK__GOODBYE__REASON__MATCH_OVER : NPCD__LINK__GOODBYE__REASON__SHUTTING_DOWN;
    link->is_shutting_down = true;
    for (LinkPeer *peer = link->peers; peer < link->peers + LINK_MAX_PEERS; peer++) {
        if (peer->stage != LINK_PEER_ABSENT && peer->stage != LINK_PEER_CLOSING)
            link_say_goodbye(peer, reason, "%s", outcome ? outcome : "npcd is stopping");
    }
}

LinkStats link_stats(const LinkServer *link)
{
    LinkStats stats = link->stats;
    stats.has_game = link->game.peer != NULL;
    for (const LinkPeer *peer = link->peers; peer < link->peers + LINK_MAX_PEERS; peer++)
        stats.controllers += !peer->is_game && (peer->stage == LINK_PEER_ADMITTED || peer->stage == LINK_PEER_OPEN);
    return stats;
}

bool link_take_turn(LinkServer *link, LinkTurn *turn)
{
    *turn = link->turn;
    return link->has_turn;
}

bool link_keep_turn(LinkServer *link)
{
    bool has_trainer = false;
    for (LinkPeer *peer = link->peers; peer < link->peers + LINK_MAX_PEERS; peer++) {
        link_drop_if_gone(peer);
        has_trainer |= peer->stage == LINK_PEER_OPEN;
    }
    link->has_turn = has_trainer;
    arena_release(&link->messages);
    for (LinkPeer *peer = link->peers; has_trainer && peer < link->peers + LINK_MAX_PEERS; peer++) {
        if (peer->stage == LINK_PEER_GREETING)
            link_read(peer, true);
    }
    return has_trainer;
}

/* Its subscription outlasts a reset, but all that it was told is void. */
static void start_game_afresh(GameView *game)
{
    free(game->slots);
    game->slots = NULL;
    game->slot_capacity = 0;
    game->next_slot = 0;
    game->scenery_since = 0;
    game->is_announced = false;
}

void link_end_turn(LinkServer *link, const Sim *sim)
{
    link->sim = sim;
    link->has_turn = false;
    if (link->turn.resets)
        start_game_afresh(&link->game);
    for (LinkPeer *peer = link->peers; peer < link->peers + LINK_MAX_PEERS; peer++) {
        if (peer->stage != LINK_PEER_OPEN)
            continue;
        if (link->turn.resets)
            link_welcome(peer);
        link_update(peer, UPDATE_ENDING_TURN);
    }
}

bool link_has_work(const LinkServer *link)
{
    for (const LinkPeer *peer = link->peers; peer < link->peers + LINK_MAX_PEERS; peer++) {
        if (peer->stage == LINK_PEER_OPEN && inbox_has_message(&peer->inbox) && !link_is_behind(peer))
            return true;
    }
    return false;
}
