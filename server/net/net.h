/*
 * The server's side of the protocol, with no socket and no clock: packets in; inputs and packets out.
 *
 * The transport numbers its connections, which are peers here. A peer that says a valid hello becomes a player, and a
 * player outlasts a lost connection for a while. Each tick, the host calls net_take_inputs, steps the simulation with
 * them, and calls net_send. Time is the tick, but for tokens.
 */
#pragma once

#include "config/content.h"
#include "proto/seal.h"
#include "server/net/token.h"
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

/* A key exchange costs as much as a hundred snapshots, so more than these wait their turn. */
enum { MAX_EXCHANGES_PER_TICK = 16 };

/* All zero lets anyone in, in clear. */
typedef struct {
    TokenSecrets secrets;
    bool has_key;
    uint8_t secret_key[NPCD_KEY_BYTES];
} Credentials;

typedef struct {
    uint64_t joins, reconnections;
    uint64_t refusals; /* of peers that were not yet players */
    uint64_t refusals_for[NPCD_GOODBYE_REASONS];
    uint64_t goodbyes[NPCD_GOODBYE_REASONS]; /* to anyone */
    uint64_t bad_messages;                   /* malformed, or out of turn; dropped */
    uint64_t forged_packets, stale_packets;  /* of encrypted sessions; dropped */
    uint64_t snapshots;
    uint64_t snapshot_bytes;
    uint64_t snapshots_arrived, snapshots_lost; /* by their acknowledgements; those of an outage are neither */
    uint64_t snapshots_withheld;                /* for a client's budget, or its silence */
    uint64_t deeds;                             /* given to the simulation */
    uint64_t requests, requests_refused; /* commands and talk: given to the simulation, or malformed or too fast */
    uint64_t events, events_dropped;     /* each counts once for each player that it was for */
} NetStats;

/* By NpcdCloseCode. */
extern const char *const GOODBYE_NAMES[NPCD_GOODBYE_REASONS];

typedef struct {
    const char *id; /* from their token, or empty */
    EntityId avatar;
    bool is_connected, is_encrypted;
    float round_trip_ms, loss, budget_kbit;
    uint32_t in_view;
} PlayerReport;

typedef struct Net Net;

/* Peers beyond max_players are there to be told that the server is full. */
uint32_t net_peer_capacity(const Settings *settings);

/* The content and the published copy must outlive it. */
Net *net_create(const Content *content, const Published *published, Transport transport, uint32_t workers);
void net_destroy(Net *net);

/* After sim_reload, and before the next tick. Players are sent the names again if there are new ones. */
void net_reload(Net *net, const Content *content);

/* They are copied, and apply to those who connect from now on. */
void net_set_credentials(Net *net, const Credentials *credentials);

/* In Unix seconds, for tokens. A time before the last is ignored. */
void net_set_date(Net *net, int64_t now);

/* How many times faster than real time the ticks come. Clients' clocks do not follow it. */
void net_set_speed(Net *net, float speed);

/*
 * `max_unreliable_bytes` is the largest packet that the transport can send this peer in one datagram. `address` is for
 * the limit on connections from each, and 0 is exempt.
 */
void net_connect(Net *net, uint32_t peer, size_t max_unreliable_bytes, uint32_t address);

/* Unless they have quit, their avatar waits for them. */
void net_disconnect(Net *net, uint32_t peer, bool has_quit);
void net_receive(Net *net, uint32_t peer, Bytes packet);
bool net_is_player(const Net *net, uint32_t peer);

/* What players have asked for since the last call. Valid until the next. */
Inputs net_take_inputs(Net *net);

/* Welcomes those who joined this tick, tells every player what has changed, and sends the snapshots that are due. */
void net_send(Net *net, Executor *executor);

/* In place of those two, for a tick in which the world stands still. It keeps the connections alive. */
void net_hold(Net *net);

/*
 * A guest is a player with no connection, whom the host steers. The first is false if the server is full, and the
 * others once the guest has gone, as one does who is not steered for 10 s. A deed may be DEED_NONE.
 */
bool net_add_guest(Net *net, uint64_t *pass);
bool net_steer_guest(Net *net, uint64_t pass, const Input *steering, const Deed *deed, uint32_t *number);
bool net_talk_as_guest(Net *net, uint64_t pass, EntityId npc, const char *text);
bool net_remove_guest(Net *net, uint64_t pass);

/*
 * From the first call nobody new may join, though a player may come back. Each call tells those who have not heard how
 * long is left, so call it in every tick. Returns how many players are connected.
 */
uint32_t net_drain(Net *net, float seconds_left);

/* Each says goodbye to everyone, and to anyone who connects later. An outcome is not empty. */
void net_shut_down(Net *net);
void net_end_match(Net *net, const char *outcome);

/* Who the players are, and which tokens are spent, for a checkpoint. It holds no secret. The caller frees it. */
Bytes net_save_roll(const Net *net);

/*
 * Before anything else, when the world may have avatars already. Those of the roll, which may be empty, wait for their
 * players, and any others leave. Returns how many wait. At shutdown, players will be told that they have as long.
 */
uint32_t net_load_roll(Net *net, Bytes saved, float grace_s);

/* Each is false if there is no player with that number, which is below max_players. `redirect` may be empty. */
bool net_report_player(const Net *net, uint32_t number, PlayerReport *report);
bool net_kick(Net *net, uint32_t number, const char *reason, const char *redirect);

NetStats net_stats(const Net *net);
