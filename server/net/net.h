/*
 * The server's side of the protocol, with no socket and no clock: packets in; inputs and packets out.
 *
 * The transport numbers its connections, which are peers here. A peer that says a valid hello becomes a player. Each
 * tick, the host calls net_take_inputs, steps the simulation with them, and calls net_send. Time is the tick.
 */
#pragma once

#include "config/content.h"
#include "server/sim/input.h"
#include "server/sim/published.h"

typedef struct {
    void *context;
    void (*send)(void *context, uint32_t peer, uint8_t channel, Bytes packet);
    /* Disconnects once what was sent has been delivered, and calls net_disconnect later. */
    void (*close)(void *context, uint32_t peer);
    /* How many reliable packets the peer has yet to acknowledge. */
    uint32_t (*backlog)(void *context, uint32_t peer);
} Transport;

/*
 * A peer with this backlog is behind. Its events are dropped, and all else that is reliable waits, to be sent as it is
 * by then. So a slow client costs bounded memory.
 */
enum { NET_MAX_BACKLOG = 256 };

/* For one player. Of more, those that concern their avatar go first, then deaths, and noises last. */
enum { MAX_EVENTS_PER_TICK = 96 };

typedef struct {
    uint64_t joins;
    uint64_t refusals;
    uint64_t bad_messages; /* malformed, or out of turn; dropped */
    uint64_t snapshots;
    uint64_t snapshot_bytes;
    uint64_t deeds;                  /* given to the simulation */
    uint64_t events, events_dropped; /* each counts once for each player that it was for */
} NetStats;

typedef struct Net Net;

/* Peers beyond max_players are there to be told that the server is full. */
uint32_t net_peer_capacity(const Settings *settings);

/* The content and the published copy must outlive it. */
Net *net_create(const Content *content, const Published *published, Transport transport, uint32_t workers);
void net_destroy(Net *net);

/* After sim_reload, and before the next tick. Players are sent the names again if there are new ones. */
void net_reload(Net *net, const Content *content);

/* `max_unreliable_bytes` is the largest packet that the transport can send this peer in one datagram. */
void net_connect(Net *net, uint32_t peer, size_t max_unreliable_bytes);
void net_disconnect(Net *net, uint32_t peer);
void net_receive(Net *net, uint32_t peer, Bytes packet);

/* What players have asked for since the last call. Valid until the next. */
Inputs net_take_inputs(Net *net);

/* Welcomes those who joined this tick, and sends every player what has changed and one snapshot. */
void net_send(Net *net, Executor *executor);

/* Says goodbye to everyone, and to anyone who connects later. */
void net_shut_down(Net *net);

NetStats net_stats(const Net *net);
