/* What net.c (peers and their messages) shares with send.c (what goes out each tick). */
#pragma once

#include "proto/codec.h"
#include "server/net/interest.h"
#include "server/net/net.h"
#include "server/net/snapshot.h"

typedef enum { PEER_ABSENT, PEER_GREETING, PEER_PLAYING, PEER_CLOSING } PeerStage;

typedef struct {
    PeerStage stage;
    uint32_t player;
    Tick connected_tick;
    size_t max_snapshot_bytes;
} Peer;

typedef enum {
    PLAYER_ABSENT,
    PLAYER_JOINING,  /* the simulation has not been told */
    PLAYER_SPAWNING, /* it has, and the client has not been welcomed */
    PLAYER_PLAYING,
    PLAYER_LEAVING, /* the peer is gone, and the simulation has not been told */
} PlayerStage;

typedef struct {
    PlayerStage stage;
    uint32_t peer;

    Input wanted, applied;
    uint64_t input_sequence;
    Tick input_tick;
    bool wants_check;

    View view;
    size_t packet_size;
    uint8_t *packet; /* room for NPCD_MAX_UNRELIABLE_BYTES */
} Player;

typedef struct {
    InterestScratch interest;
    SnapshotScratch *snapshot;
} WorkerScratch;

struct Net {
    const Content *content;
    const Published *published;
    Transport transport;
    bool is_shutting_down;
    NetStats stats;

    Peer *peers;
    uint32_t peer_capacity;
    Player *players;
    uint32_t players_used; /* those from here on have never been given out */
    Input *inputs;

    WorkerScratch *scratch;
    uint32_t workers;
    Bytes names_packet;
};

/* For messages that are small. */
void net_send_reliably(Net *net, uint32_t peer, const Npcd__ServerMessage *message);

/* The doors and obstacles that changed at or after a tick. */
void net_send_scenery(Net *net, uint32_t peer, Tick since);
