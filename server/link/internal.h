/* What the files of link/ share. */
#pragma once

#include "server/link/frame.h"
#include "server/link/link_server.h"
#include "server/sim/game_link.h"
#include "world/nav/search.h"

enum {
    NONCE_BYTES = 32,
    PROOF_BYTES = 32,
    MAX_REGIONS = 64,
    MAX_WAITING_PATHS = 1024,
    MAX_OBSERVED_ARCHETYPES = 32,
    MAX_WAITING_REFUSALS = 256,
    MAX_TURN_TICKS = 100000,

    /* Each part of an Update that has no other bound stops at this, and goes on in the next. */
    PART_BYTES = 512 * 1024,
};

typedef enum {
    LINK_PEER_ABSENT,
    LINK_PEER_GREETING,
    LINK_PEER_ADMITTED, /* and is owed a Welcome */
    LINK_PEER_OPEN,
    LINK_PEER_CLOSING,
} LinkPeerStage;

typedef struct {
    uint8_t *bytes;
    size_t begin, end;
    bool has_ended;
} Inbox;

typedef struct {
    char names[MAX_OBSERVED_ARCHETYPES][MAX_NAME_LENGTH + 1];
    uint32_t count, interval;
    uint32_t next_slot;
    uint64_t missed; /* since the last Update */
} Observing;

typedef struct {
    LinkServer *link;
    uint32_t number;
    LinkPeerStage stage;
    bool is_game;
    bool is_unreachable;
    uint8_t nonce[NONCE_BYTES], proof[PROOF_BYTES];
    Inbox inbox;
    double connected_s, heard_s, sent_s, kept_up_s;

    Frame refusals; /* parts of an Update */
    uint32_t refusal_count;
    uint64_t refusals_missed;
    Observing observing;
} LinkPeer;

/* What the game has been told of one slot. */
typedef struct {
    Tick untold_since;   /* changes from this tick on have not been looked at */
    uint64_t request;    /* that is open, or 0 */
    uint64_t game_id;    /* for saying that it has gone */
    uint32_t generation; /* 0 unless the game holds an entity */
    bool is_placed;      /* it has been tested against the present regions */
} ToldSlot;

typedef struct {
    uint64_t id;
    bool has_ends;
    Vec3 start, goal;
    char archetype[MAX_NAME_LENGTH + 2]; /* with room to tell that it is too long */
} PathQuestion;

/* All that starts afresh with each connection of the game. */
typedef struct {
    LinkPeer *peer; /* NULL while there is none */
    uint64_t epoch;
    bool is_announced;      /* to the simulation */
    bool has_new_ids;       /* some order that has been read and not yet applied may change whose an id is */
    uint64_t sequence_read; /* the highest among those orders */

    bool is_everywhere;
    Npcd__Link__Region regions[MAX_REGIONS];
    uint32_t region_count, interval;

    ToldSlot *slots;
    uint32_t slot_capacity, next_slot, passes;
    bool is_synced;
    Tick entities_due, scenery_since;
    uint32_t fixture_counts[NPCD_FIXTURE_KINDS];
    uint64_t events_missed, applied_told;

    PathQuestion paths[MAX_WAITING_PATHS]; /* a ring */
    uint64_t paths_asked, paths_answered;
    uint64_t path_steps_owed;
} GameView;

struct LinkServer {
    const Sim *sim;
    LinkTransport transport;
    bool is_lock_step, is_shutting_down;
    LinkSecrets secrets;
    uint64_t instance;
    double now_s;
    LinkStats stats;

    LinkPeer peers[LINK_MAX_PEERS];
    GameView game;

    ARRAY_OF(Input) inputs;
    Arena messages; /* that they point to */
    bool has_turn;
    LinkTurn turn;

    Frame frame;
    Search *search;
};

/* greeting.c */
void link_challenge(LinkPeer *peer);
void link_receive_hello(LinkPeer *peer, const Npcd__Link__Hello *hello);
void link_welcome(LinkPeer *peer);

/* Sends one who was admitted away, unless the secret that it proved is still its role's. */
void link_check_proof(LinkPeer *peer);

/* For the operator: who it is, `what` has happened, and `why`, which may be empty. */
void link_note(const LinkPeer *peer, const char *what, const char *why);
void link_close(LinkPeer *peer);

/* Always false, like problem_set. */
bool link_say_goodbye(LinkPeer *peer, Npcd__Link__Goodbye__Reason reason, const char *format, ...) PRINTF_LIKE(3, 4);

/* link_server.c. The first sends the server's frame, which holds a message of that field of FromNpcd. */
void link_transmit(LinkPeer *peer, Npcd__Link__FromNpcd__BodyCase kind);
bool link_is_behind(const LinkPeer *peer);
void link_forget_game(LinkServer *link);

/* inbox.c. While the world is held, reading stops at what would change it. */
void link_read(LinkPeer *peer, bool is_held);
bool inbox_has_message(const Inbox *inbox);

/* update.c */
typedef enum { UPDATE_AFTER_TICK, UPDATE_WHILE_HELD, UPDATE_ENDING_TURN } Occasion;
void link_update(LinkPeer *peer, Occasion occasion);

/* The latest sequence that the world reflects, of the game that is connected. */
uint64_t link_applied(const LinkServer *link);

/* Each of the rest adds its parts of an Update to the server's frame, or takes a message, with a Goodbye if it is bad.
 */

/* regions.c */
bool link_subscribe(LinkPeer *peer, const Npcd__Link__Subscribe *subscribe);
bool link_is_in_regions(const GameView *game, Vec3 point, float margin_m);
void link_tell_entities(LinkServer *link);

/* describe.c. `groups` has a bit for each NpcdGroup that has changed. */
void link_tell_entity(LinkServer *link, uint32_t slot, uint32_t groups);
void link_tell_world_keys(LinkServer *link);
Npcd__Link__Vec3 *link_describe_point(Npcd__Link__Vec3 *message, Vec3 point);

/* Other languages refuse a whole message for one string that is not UTF-8, such as a name that was cut short. */
void link_make_presentable(char *text);

/* NULL for nobody. */
Npcd__Link__Id *link_describe_id(Npcd__Link__Id *message, const Sim *sim, EntityId id);

/* Its name is empty for an `item` of 0. */
char *link_item_name(const Published *published, uint32_t item);

static inline char *link_name(const Published *published, NpcdNameList list, uint32_t number)
{
    return (char *)published->names[list].names.items[number];
}

/* A key, and what it may point to. */
typedef struct {
    Npcd__Link__Key key;
    Npcd__Link__Id entity;
    Npcd__Link__Vec3 position;
    TextBuffer text;
} KeyMessage;

Npcd__Link__Key *link_describe_value(KeyMessage *message, const Sim *sim, const char *name, Value value);

/* requests.c */
void link_tell_requests(LinkServer *link);
void link_note_answers(LinkServer *link, const Npcd__Link__Orders *orders);

/* paths.c */
void link_ask_for_path(GameView *game, const Npcd__Link__FindPath *question);
void link_tell_paths(LinkServer *link, bool has_budget);

/* observations.c */
bool link_observe(LinkPeer *peer, const Npcd__Link__Observe *observe);
typedef enum { OBSERVE_THOSE_DUE, OBSERVE_EVERYONE, OBSERVE_NOBODY } ObserveWhom;

/* Those that are due and are not told are counted as missed. */
void link_tell_observations(LinkPeer *peer, ObserveWhom whom);
