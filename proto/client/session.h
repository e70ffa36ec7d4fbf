/*
 * The client's side of the protocol, with no socket and no clock: packets in, packets out.
 *
 * Most games want client.h, which drives a session over ENet. A session is for one thread at a time. Whatever a
 * getter points to is valid until the session next receives a packet.
 */
#pragma once

#include "proto/keys.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct NpcdSession NpcdSession;

typedef enum { NPCD_CONNECTING, NPCD_PLAYING, NPCD_CLOSED } NpcdStatus;

typedef struct {
    float move_x, move_z; /* the direction to go in; a length of 1 is full speed */
    float yaw;
    uint32_t gait; /* an NpcdGait */
} NpcdInput;

typedef struct {
    uint64_t snapshots;
    uint64_t snapshots_late; /* overtaken by a newer one, and dropped */
    uint64_t malformed;
    uint64_t checks_made;
    uint64_t desyncs;       /* checks that the replica failed */
    uint64_t events_missed; /* dropped by the server, or left unread here for too long */
} NpcdSessionStats;

/* NULL if memory runs out. */
NpcdSession *npcd_session_create(void);
void npcd_session_destroy(NpcdSession *session);

/* These return the packet's size. The hello goes once, on the reliable channel; inputs go on the unreliable one. */
size_t npcd_session_write_hello(uint8_t packet[NPCD_MAX_CLIENT_MESSAGE_BYTES]);
size_t npcd_session_write_input(NpcdSession *session, const NpcdInput *input,
                                uint8_t packet[NPCD_MAX_CLIENT_MESSAGE_BYTES]);

/*
 * Asks for a deed, which goes with the next input and reaches the server exactly once. A `seen_tick` of 0 stands for
 * the newest snapshot's. False unless playing, or while NPCD_MAX_WAITING_DEEDS are still on their way.
 */
bool npcd_session_do(NpcdSession *session, const NpcdDeed *deed);

/* Takes the oldest event that has not been read. False if there is none. The newest 512 are kept. */
bool npcd_session_next_event(NpcdSession *session, NpcdEvent *event);

/* Takes any bytes. What is malformed is counted and changes nothing. */
void npcd_session_receive(NpcdSession *session, const uint8_t *packet, size_t size);

/* For the transport to say that the connection is gone. A reason from the server is kept in place of this one. */
void npcd_session_close(NpcdSession *session, const char *reason);

/* Asks the server for a checksum of what the replica should hold. The result shows in the stats. */
void npcd_session_request_check(NpcdSession *session);

NpcdStatus npcd_session_status(const NpcdSession *session);
const char *npcd_session_close_reason(const NpcdSession *session); /* for the player; empty until closed */
NpcdSessionStats npcd_session_stats(const NpcdSession *session);

uint32_t npcd_session_tick_rate(const NpcdSession *session);
uint64_t npcd_session_tick(const NpcdSession *session); /* of the newest snapshot */
float npcd_session_hour(const NpcdSession *session);    /* the time of day at that tick, from 0 to 24 */

/* Everyone in view, the avatar included, by rising slot. */
const NpcdEntity *npcd_session_entities(const NpcdSession *session, uint32_t *count);

/* NULL if it is not in view. */
const NpcdEntity *npcd_session_find(const NpcdSession *session, NpcdId id);

/* Who the player is, which changes after a death. The entity is NULL until a snapshot has had it. */
NpcdId npcd_session_avatar_id(const NpcdSession *session);
const NpcdEntity *npcd_session_avatar(const NpcdSession *session);
const NpcdStack *npcd_session_inventory(const NpcdSession *session, uint32_t *count);

/* All of one kind, by number. */
const NpcdFixture *npcd_session_fixtures(const NpcdSession *session, NpcdFixtureKind kind, uint32_t *count);

/* The keys and meters of one of the session's entities, or with NULL the world's keys, for npcd_keys_next. */
const NpcdKeys *npcd_session_keys(const NpcdSession *session, const NpcdEntity *entity);

/* One of those by name. All zero if it is absent, which is to say false, 0, empty, nobody or nowhere. */
NpcdKey npcd_session_key(const NpcdSession *session, const NpcdEntity *entity, const char *name);

/* How long before the newest snapshot an entity's action began. */
float npcd_session_action_seconds(const NpcdSession *session, const NpcdEntity *entity);

/* Where an entity is, in metres, this long after the newest snapshot. */
void npcd_session_position(const NpcdSession *session, const NpcdEntity *entity, float seconds_later,
                           float position[3]);

/* Empty for a number that the server has not named. */
const char *npcd_session_name(const NpcdSession *session, NpcdNameList list, uint32_t number);

#ifdef __cplusplus
}
#endif
