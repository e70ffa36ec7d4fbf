/*
 * npcd's side of the link, with no socket and no clock: bytes and the time in; inputs and bytes out.
 *
 * Each tick, the host calls link_take_inputs, steps the simulation with them, and calls link_send. Neither direction
 * has a queue that can grow. What a peer sends waits in its inbox, and when that is full the host stops reading. A peer
 * that is slow to read is told nothing until it catches up, and is then told how things are, not all that they were.
 */
#pragma once

#include "server/net/token.h"
#include "server/sim/sim.h"

enum {
    LINK_VERSION = 1,
    LINK_MAX_PEERS = 16,
    LINK_MAX_CONTROLLERS = 8,
    LINK_MAX_MESSAGE_BYTES = 1 << 20,
    LINK_BEHIND_BYTES = 1 << 20, /* a peer with this backlog is behind */
    LINK_ITEMS_PER_TICK = 16384, /* a peer's next message waits for the next tick, after this many orders or intents */
};

typedef struct {
    void *context;
    void (*send)(void *context, uint32_t peer, Bytes bytes);
    /* Tries to deliver what was sent, and calls link_disconnect later. */
    void (*close)(void *context, uint32_t peer);
    /* How many bytes the peer has yet to be given. */
    size_t (*backlog)(void *context, uint32_t peer);
    /* Something that the operator should know. May be NULL. */
    void (*note)(void *context, const char *text);
} LinkTransport;

/* A role with no secret cannot connect. */
typedef struct {
    TokenSecrets game, controller;
} LinkSecrets;

typedef struct {
    bool has_game;
    uint32_t controllers;
    uint64_t connections, turned_away; /* the second counts every Goodbye */
    uint64_t orders, intents, refusals;
    uint64_t orders_skipped; /* for their sequence; they are among `orders` too */
    uint64_t updates, updates_withheld, bytes_sent, bytes_received;
    uint64_t requests, timeouts, cancels;
    uint64_t paths, observations, observations_missed, events_missed;
} LinkStats;

typedef struct LinkServer LinkServer;

/* The simulation must outlive it. Even with no port, one is needed to tell a resumed world that its game has gone. */
LinkServer *link_create(const Sim *sim, LinkTransport transport, bool is_lock_step);
void link_destroy(LinkServer *link);

/* They are copied, and a peer whose secret is not among them is sent away. Not between taking inputs and using them. */
void link_set_secrets(LinkServer *link, const LinkSecrets *secrets);

/* In seconds from any start. It must not go back. */
void link_set_time(LinkServer *link, double now_s);

/* `peer` is below LINK_MAX_PEERS, and not in use. */
void link_connect(LinkServer *link, uint32_t peer);
void link_disconnect(LinkServer *link, uint32_t peer);

/* When all are in use: gives a peer that is closing. If none is, the one that has been greeting for longest is closed.
 */
uint32_t link_make_way(LinkServer *link);

/* Where the peer's next bytes go, and how many fit, which may be none. Not between taking inputs and using them. */
uint8_t *link_room(LinkServer *link, uint32_t peer, size_t *size);
void link_receive(LinkServer *link, uint32_t peer, size_t size);

/* No more will come. What has come is still served. */
void link_receive_end(LinkServer *link, uint32_t peer);

/* Nothing more can be sent to it. A peer whose inbox is full gives no other sign that it has gone. */
void link_lose_reach(LinkServer *link, uint32_t peer);

/* Reads what has come. The inputs are valid until the next call of anything here. */
Inputs link_take_inputs(LinkServer *link);

/* After the tick. */
void link_send(LinkServer *link);

/* In place of those two, while the world stands still. Orders and intents wait, and so does all that follows them. */
void link_hold(LinkServer *link);

/* Says goodbye to everyone, and to anyone who connects later. `outcome` is NULL unless a match is over. */
void link_shut_down(LinkServer *link, const char *outcome);

LinkStats link_stats(const LinkServer *link);

/*
 * In lock-step there is one peer, and reading stops at its Reset or Step. The host applies the inputs, does what the
 * turn asks, calls link_send after each of its ticks but the last, and then ends it.
 */
typedef struct {
    bool resets;
    uint64_t seed;
    uint32_t ticks;
} LinkTurn;

/* False if none was asked for. */
bool link_take_turn(LinkServer *link, LinkTurn *turn);

/* Between the ticks of a turn: answers newcomers. False if the trainer has gone, and the turn is abandoned. */
bool link_keep_turn(LinkServer *link);

/* In place of a turn, if none was asked for. */
void link_wait(LinkServer *link);

/* After a reset, the simulation is a new one. */
void link_end_turn(LinkServer *link, const Sim *sim);

/* Whether link_take_inputs would get further if it were called again. */
bool link_has_work(const LinkServer *link);
