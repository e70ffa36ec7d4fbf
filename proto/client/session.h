/*
 * The client's side of the protocol, with no socket and no clock: packets and the time in, packets out.
 *
 * Most games want client.h, which drives a session over ENet, and then use only the first part of this header. A
 * session is for one thread at a time. Whatever a getter points to is valid until the session next receives a packet.
 *
 * For other languages' sake no function takes or gives a struct by value, and every enum is passed as 32 bits.
 */
#pragma once

#include "proto/avatar.h"
#include "proto/keys.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct NpcdSession NpcdSession;

typedef enum { NPCD_CONNECTING, NPCD_PLAYING, NPCD_CLOSED, NPCD_RECONNECTING } NpcdStatus;

/* All zero is the defaults. The text is copied. */
typedef struct {
    const char *token;
    const char *server_key; /* its public key, in hexadecimal; with this, nothing is sent or believed in clear */
    const char *game_version;
    float max_delay_s; /* the furthest that the picture may be behind the newest snapshot; 0 is 0.1 */
} NpcdOptions;

/* An entity as it should be drawn now. The place and the angles are smooth; the rest is the newest that is known. */
typedef struct {
    NpcdEntity entity;
    float position[3], velocity[3];
    float yaw, look_yaw;
    float action_s; /* how long ago its action began; below 0 if that is still to be shown */
    uint32_t is_avatar;
} NpcdSample;

typedef struct {
    uint64_t snapshots;
    uint64_t snapshots_missed; /* lost, or overtaken */
    uint64_t snapshots_late;   /* overtaken by a newer one or repeated, and dropped */
    uint64_t malformed;
    uint64_t forged; /* not sealed by the server */
    uint64_t checks_made;
    uint64_t desyncs;       /* checks that the replica failed */
    uint64_t events_missed; /* dropped by the server, or left unread here for too long */
    uint64_t reconnections;
    float response_s;   /* from making an input to hearing that it was applied, lately */
    float jitter_s;     /* how much later than the quickest most snapshots come */
    float delay_s;      /* how far the picture is behind the quickest */
    float correction_m; /* how far the newest snapshot moved the predicted avatar */
    uint64_t responses; /* inputs that were timed, which is one at a time */
    float last_response_s;
} NpcdSessionStats;

/* NPCD_PROTOCOL_VERSION, as the library was built with it. */
uint32_t npcd_protocol_version(void);

/* Playing. */

NpcdStatus npcd_session_status(const NpcdSession *session);
const NpcdSessionStats *npcd_session_stats(const NpcdSession *session);

/* Once it has closed: an NpcdCloseCode; words for the player; and the HOST:PORT of a server to try instead, or "". */
uint32_t npcd_session_close_code(const NpcdSession *session);
const char *npcd_session_close_reason(const NpcdSession *session);
const char *npcd_session_redirect(const NpcdSession *session);

/* Below 0, unless the server has said that it is about to stop: then the most seconds of play that are left. */
float npcd_session_closing_s(const NpcdSession *session);

/* Fills in everyone in view, by rising slot, as far as there is room. Returns how many it wrote. */
uint32_t npcd_session_sample(const NpcdSession *session, NpcdSample *samples, uint32_t capacity);

/* The server's time that is being shown, in ticks. */
double npcd_session_shown_tick(const NpcdSession *session);

/*
 * From now on the avatar's sample answers to input at once, and does not wait for the server. `collide` may be NULL,
 * and then the avatar goes a little way into a wall before it is put back. It is called as packets come and go.
 */
void npcd_session_predict(NpcdSession *session, NpcdCollide collide, void *context);
const NpcdBody *npcd_session_body(const NpcdSession *session);

/*
 * Asks for a deed, which goes with the next input and reaches the server exactly once. A `seen_tick` of 0 stands for
 * the tick being shown. False unless playing, or while NPCD_MAX_WAITING_DEEDS are still on their way.
 */
bool npcd_session_do(NpcdSession *session, const NpcdDeed *deed);

/*
 * Each sends one of the game's own commands, or words to an NPC that has a persona, with the next input. They arrive
 * once and in order, unless the connection is lost. False unless playing, if the name or the words are empty or too
 * long, or while NPCD_MAX_WAITING_REQUESTS have yet to be sent. The server may answer with an NPCD_REFUSAL.
 */
bool npcd_session_command(NpcdSession *session, const NpcdCommand *command);
bool npcd_session_talk(NpcdSession *session, const NpcdId *npc, const char *text);

/* Takes the oldest event that has not been read. False if there is none. The newest 512 are kept, of which 128 may have
 * words. */
bool npcd_session_next_event(NpcdSession *session, NpcdEvent *event);

/* The words of the event that was last taken, which last until another is. Each may be empty. */
const char *npcd_session_event_label(const NpcdSession *session);
const char *npcd_session_event_text(const NpcdSession *session);

/* Empty for a number that the server has not named. */
const char *npcd_session_name(const NpcdSession *session, NpcdNameList list, uint32_t number);
const char *npcd_session_item_name(const NpcdSession *session, uint32_t item);

/* Who the player is, which changes after a death. The entity is NULL until a snapshot has had it. */
const NpcdId *npcd_session_avatar_id(const NpcdSession *session);
const NpcdEntity *npcd_session_avatar(const NpcdSession *session);
const NpcdStack *npcd_session_inventory(const NpcdSession *session, uint32_t *count);

/* All of one kind, by number. */
const NpcdFixture *npcd_session_fixtures(const NpcdSession *session, NpcdFixtureKind kind, uint32_t *count);

/* An entity's keys and meters, for npcd_keys_next. It may be a sample's; and NULL, or one that has gone, has none. */
const NpcdKeys *npcd_session_keys(const NpcdSession *session, const NpcdEntity *entity);

/* One of those by name. False, and all zero, if it is absent, which is to say false, 0, empty, nobody or nowhere. */
bool npcd_session_key(const NpcdSession *session, const NpcdEntity *entity, const char *name, NpcdKey *key);

/* The same, for a meter, a number or a bool. */
double npcd_session_number(const NpcdSession *session, const NpcdEntity *entity, const char *name);

/* The world's keys, likewise. */
const NpcdKeys *npcd_session_world_keys(const NpcdSession *session);
bool npcd_session_world_key(const NpcdSession *session, const char *name, NpcdKey *key);

/* The newest snapshot, as it came. */

uint32_t npcd_session_tick_rate(const NpcdSession *session);
uint64_t npcd_session_tick(const NpcdSession *session);
float npcd_session_hour(const NpcdSession *session); /* the time of day at that tick, from 0 to 24 */

/* Everyone in view, the avatar included, by rising slot. */
const NpcdEntity *npcd_session_entities(const NpcdSession *session, uint32_t *count);

/* NULL if it is not in view. */
const NpcdEntity *npcd_session_find(const NpcdSession *session, uint32_t slot, uint32_t generation);

/* How long before that tick an entity's action began. */
float npcd_session_action_seconds(const NpcdSession *session, const NpcdEntity *entity);

/* Where an entity's newest key puts it, in metres, this long after that tick. */
void npcd_session_position(const NpcdSession *session, const NpcdEntity *entity, float seconds_later,
                           float position[3]);

/* Asks the server for a checksum of what the replica should hold. The result shows in the stats. */
void npcd_session_request_check(NpcdSession *session);

/* For a transport. */

/* NULL if memory runs out. An option that will not do closes it, with a reason. `options` may be NULL. */
NpcdSession *npcd_session_create(const NpcdOptions *options);
void npcd_session_destroy(NpcdSession *session);

/* Before receiving, and before sampling. Any clock will do that counts seconds and never goes back. */
void npcd_session_set_time(NpcdSession *session, double now_s);

/* Takes any bytes. What is malformed or forged is counted and changes nothing. */
void npcd_session_receive(NpcdSession *session, const uint8_t *packet, size_t size);

/*
 * These return the size of a packet to send, or 0 if there is none. Ask for a greeting, for the reliable channel, on
 * connecting and after each packet received. Ask for an input, for the other, as often as you like: there is one for
 * each tick of time that has passed, and several may share a packet.
 */
size_t npcd_session_write_greeting(NpcdSession *session, uint8_t packet[NPCD_MAX_CLIENT_MESSAGE_BYTES]);
size_t npcd_session_write_input(NpcdSession *session, const NpcdInput *input,
                                uint8_t packet[NPCD_MAX_CLIENT_MESSAGE_BYTES]);

/* The same for a command or talk, on the reliable channel. Ask until there is none, whenever you ask for an input. */
size_t npcd_session_write_request(NpcdSession *session, uint8_t packet[NPCD_MAX_CLIENT_MESSAGE_BYTES]);

/* How long it is since the server was last heard, while playing. */
double npcd_session_silence_s(const NpcdSession *session);

/*
 * For when the connection is lost. Makes ready to greet the server over a new one, and returns for how many seconds the
 * avatar is kept; or 0, changing nothing, if it is not. Deeds that were on their way may or may not have been done.
 */
float npcd_session_reconnect(NpcdSession *session);

/* The first reason is kept. */
void npcd_session_close(NpcdSession *session, uint32_t code, const char *reason);

#ifdef __cplusplus
}
#endif
