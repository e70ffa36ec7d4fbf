/* What the files of net/ share. net.c has peers and their messages, and send.c what goes out each tick. */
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

/* A ring. */
typedef struct {
    NpcdDeed items[NPCD_MAX_WAITING_DEEDS];
    uint64_t taken, given; /* from the client, and to the simulation */
    bool is_answer_owed;   /* the client is still repeating some */
} DeedQueue;

/* Of this tick's. */
typedef struct {
    const NpcdEvent *items[MAX_EVENTS_PER_TICK];
    uint32_t count;
    uint32_t wanted; /* with those that there was no room for */
    uint64_t missed; /* in earlier ticks too, and the client has not been told */
} ChosenEvents;

typedef struct {
    Bytes packet;
    Tick changed;
} PackedNames;

typedef struct {
    PlayerStage stage;
    uint32_t peer;

    Input wanted, applied;
    uint64_t input_sequence;
    Tick input_tick;
    bool wants_check;
    DeedQueue deeds;

    Tick untold_since; /* what is sent reliably has been, as far as it changed before this */
    ChosenEvents events;
    Eye eye;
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
    PackedNames names[NPCD_NAME_LISTS];
};

/* For messages that are small. */
void net_send_reliably(Net *net, uint32_t peer, const Npcd__ServerMessage *message);

/* At the start, and after a reload. */
void net_pack_names(Net *net);

/* Each sends what changed at or after a tick. */
void net_send_names(Net *net, uint32_t peer, Tick since);
void net_send_scenery(Net *net, uint32_t peer, Tick since);
void net_send_world_keys(Net *net, uint32_t peer, Tick since);
void net_send_avatar(Net *net, uint32_t number, Tick since);

/* The first writes only the player, so it can run in parallel. */
void net_choose_events(const Published *published, uint32_t number, Player *player);
void net_send_events(Net *net, Player *player, bool is_behind);

/* False if an input has too many deeds, or has skipped one. */
bool deed_queue_can_receive(const DeedQueue *queue, const Npcd__Input *input);
void deed_queue_receive(DeedQueue *queue, const Npcd__Input *input);

/* The oldest, in the numbers of the content that runs now. False if there is none. */
bool deed_queue_give(DeedQueue *queue, const Published *published, Deed *deed);
