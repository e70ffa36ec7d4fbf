/* What the files of net/ share. */
#pragma once

#include "server/net/interest.h"
#include "server/net/net.h"
#include "server/net/pace.h"
#include "server/net/snapshot.h"
#include "server/net/steering.h"

#define SHUTTING_DOWN_TEXT "the server is shutting down"

enum { RESUME_DIGEST_BYTES = 32 };

typedef enum {
    PEER_ABSENT,
    PEER_GREETING,
    PEER_OFFERING, /* it waits for its turn at the key exchange, and is then greeting again */
    PEER_PLAYING,
    PEER_CLOSING,
} PeerStage;

typedef struct {
    PeerStage stage;
    uint32_t player;
    uint32_t address;
    uint32_t messages; /* in `second` */
    Tick second;
    Tick connected_tick;
    size_t max_snapshot_bytes;
    uint8_t offered_key[NPCD_KEY_BYTES];
    NpcdSeal seal;
} Peer;

typedef enum {
    PLAYER_ABSENT,
    PLAYER_JOINING,  /* the simulation has not been told */
    PLAYER_SPAWNING, /* it has, and the client has not been welcomed */
    PLAYER_PLAYING,
    PLAYER_AWAY,    /* the peer is gone, and the avatar waits for another */
    PLAYER_LEAVING, /* for good, and the simulation has not been told */
    PLAYER_GUEST,   /* it has no peer, and is sent nothing */
} PlayerStage;

#define NO_PLAYER UINT32_MAX

typedef struct {
    uint64_t pass;
    bool has_joined;
    EntityId avatar;
    Deed deed;       /* for the next tick */
    float silence_s; /* in real time, not counting pauses */
} Guest;

/* A ring. */
typedef struct {
    NpcdDeed items[NPCD_MAX_WAITING_DEEDS];
    uint64_t came_with[NPCD_MAX_WAITING_DEEDS]; /* the sequence of that input, whose facing the deed must have */
    uint64_t taken, given;                      /* from the client, and to the simulation */
    bool is_answer_owed;                        /* the client is still repeating some */
} DeedQueue;

/* Talk is a command with no name. */
typedef struct {
    InputKind kind;
    PlayerCommand command; /* it points to the next two */
    char name[NPCD_MAX_LABEL_BYTES + 1], text[NPCD_MAX_TEXT_BYTES + 1];
} WaitingRequest;

/* A ring. */
typedef struct {
    WaitingRequest items[NPCD_MAX_WAITING_REQUESTS];
    uint32_t first, count;
    double paid_s;     /* the time by which the rate will have paid for those so far */
    NpcdEvent refusal; /* of the latest that never reached the simulation; news while its tick is the published one */
} RequestQueue;

/* Of this tick's. */
typedef struct {
    const NpcdEvent *items[MAX_EVENTS_PER_TICK];
    uint32_t count;
    uint32_t wanted; /* with those that there was no room for */
    uint64_t missed; /* in earlier ticks too, and the client has not been told */
} ChosenEvents;

/* Packed messages of events, which wait to share a datagram with the next snapshot. */
typedef struct {
    uint8_t bytes[NPCD_MAX_UNRELIABLE_BYTES];
    uint16_t ends[4]; /* of each, within those */
    uint32_t count;
} HeldEvents;

typedef struct {
    Bytes packet;
    Tick changed;
} PackedNames;

/* All that starts afresh with each of a player's connections, but for the view. */
typedef struct {
    SteeringQueue steering;
    DeedQueue deeds;
    RequestQueue requests;
    bool wants_check, wants_pose;
    bool knows_of_closing;
    Pace pace;
    Tick snapshot_due, interest_due;
    Tick untold_since; /* what is sent reliably has been, as far as it changed before this */
    ChosenEvents events;
    HeldEvents held_events;
    Eye eye;
} PlayerLink;

typedef struct {
    PlayerStage stage;
    char id[MAX_PLAYER_ID_BYTES + 1];
    uint8_t resume[NPCD_RESUME_BYTES]; /* after a restart, unknown until they come back with it */
    uint8_t resume_digest[RESUME_DIGEST_BYTES];
    uint32_t peer;
    uint32_t address; /* of the last peer */
    bool is_encrypted;
    Tick heard_tick, awaited_until;
    Input wanted, applied;

    Guest guest;
    PlayerLink link;
    View view;
    bool was_withheld;
    size_t packet_size; /* 0 if there is no snapshot in this tick */
    uint8_t *packet;    /* room for NPCD_MAX_UNRELIABLE_BYTES */
} Player;

typedef struct {
    InterestScratch interest;
    SnapshotScratch *snapshot;
} WorkerScratch;

struct Net {
    const Content *content;
    const Published *published;
    Transport transport;
    bool is_draining, is_shutting_down;
    char outcome[MAX_DECLARED_TEXT_BYTES + 1]; /* empty unless it shuts down because its match is over */
    float return_grace_s;                      /* how long avatars will wait after a restart; 0 if none are saved */
    NetStats stats;
    uint8_t *sealed; /* room for any packet */

    Credentials credentials;
    SpentTokens *spent;
    int64_t date;
    uint32_t next_to_answer;
    uint64_t holds;
    float speed; /* of the world, against real time */

    Peer *peers;
    uint32_t peer_capacity;
    Player *players;
    uint32_t players_used; /* those from here on have never been given out */
    Input *inputs;

    Grid neighbourhoods; /* of the players, by number */
    Vec3 *eyes;
    uint8_t *is_playing;
    WorkerScratch *scratch;
    uint32_t workers;
    PackedNames names[NPCD_NAME_LISTS];
};

/* Seals it, if the connection is encrypted. */
void net_transmit(Net *net, uint32_t peer, Traffic traffic, Bytes packet);

/* For messages that are small. */
void net_send_reliably(Net *net, uint32_t peer, const Npcd__ServerMessage *message);

/* Each tells the peer why, and closes it. The first redirects as the settings say. */
void net_refuse(Net *net, uint32_t peer, NpcdCloseCode reason, const char *text);
void net_say_goodbye(Net *net, uint32_t peer, NpcdCloseCode reason, const char *text, const char *redirect);

void net_receive_offer(Net *net, uint32_t peer, const Npcd__Offer *offer);
void net_receive_hello(Net *net, uint32_t peer, const Npcd__Hello *hello);

/* Once a tick: answers offers, and lets go of those who are taking too long. */
void net_serve_greeters(Net *net);

/* Makes a peer that player. If there is one of that number already, it takes over their avatar. */
void net_seat(Net *net, uint32_t peer, uint32_t number, const char *id);
void net_part_with(Net *net, uint32_t number, bool may_return);
void net_await(Net *net, uint32_t number, float grace_s);

/* Their own if they have one, or else a vacant one, or NO_PLAYER. */
uint32_t net_find_seat(const Net *net, const char *id);
void net_begin_player(Net *net, uint32_t number, const char *id);

/* Each fills in inputs for the simulation, and returns how many. */
uint32_t net_take_steering(Net *net, uint32_t number, Input *input);
uint32_t net_take_request(Net *net, uint32_t number, Input *input);
uint32_t net_take_guest_inputs(Net *net, uint32_t number, Input *inputs);

/* Brings the numbers up to this one into use. */
void net_make_room_for(Net *net, uint32_t number);

/* False if it is malformed. */
bool net_receive_input(Net *net, uint32_t number, const Npcd__Input *input);
float net_silence_s(const Net *net, const Player *player);

/* Each queues it, or tells the player why not. The kind is INPUT_COMMAND or INPUT_TALK. */
void net_receive_request(Net *net, uint32_t number, InputKind kind, const PlayerCommand *given);
void net_receive_command(Net *net, uint32_t number, const Npcd__Command *message);
void net_receive_talk(Net *net, uint32_t number, const Npcd__Talk *message);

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
void net_send_held_events(Net *net, Player *player);

/* False if an input has too many deeds, or has skipped one. */
bool deed_queue_can_receive(const DeedQueue *queue, const Npcd__Input *input);
void deed_queue_receive(DeedQueue *queue, const Npcd__Input *input);

/* The oldest, in the numbers of the content that runs now. False unless its input has been applied. */
bool deed_queue_give(DeedQueue *queue, uint64_t applied_input, const Published *published, Deed *deed);
