/*
 * The client's side of the protocol, with no socket and no clock: packets in, packets out.
 *
 * Most games want client.h, which drives a session over ENet. A session is for one thread at a time. Whatever a
 * getter points to is valid until the session next receives a packet.
 */
#pragma once

#include "proto/protocol.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct NpcdSession NpcdSession;

typedef enum { NPCD_CONNECTING, NPCD_PLAYING, NPCD_CLOSED } NpcdStatus;

typedef struct {
    float move_x, move_z; /* the direction to go in; a length of 1 is full speed */
    float yaw;
    bool run;
} NpcdInput;

typedef struct {
    uint64_t snapshots;
    uint64_t snapshots_late; /* overtaken by a newer one, and dropped */
    uint64_t malformed;
    uint64_t checks_made;
    uint64_t desyncs; /* checks that the replica failed */
} NpcdSessionStats;

/* NULL if memory runs out. */
NpcdSession *npcd_session_create(void);
void npcd_session_destroy(NpcdSession *session);

/* These return the packet's size. The hello goes once, on the reliable channel; inputs go on the unreliable one. */
size_t npcd_session_write_hello(uint8_t packet[NPCD_MAX_CLIENT_MESSAGE_BYTES]);
size_t npcd_session_write_input(NpcdSession *session, const NpcdInput *input,
                                uint8_t packet[NPCD_MAX_CLIENT_MESSAGE_BYTES]);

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

/* Everyone in view, the avatar included, by rising slot. */
const NpcdEntity *npcd_session_entities(const NpcdSession *session, uint32_t *count);

/* All the doors, or all the obstacles, by number. */
const NpcdFixture *npcd_session_fixtures(const NpcdSession *session, NpcdFixtureKind kind, uint32_t *count);

/* NULL until the first snapshot with it. */
const NpcdEntity *npcd_session_avatar(const NpcdSession *session);

/* Where an entity is, in metres, this long after the newest snapshot. */
void npcd_session_position(const NpcdSession *session, const NpcdEntity *entity, float seconds_later,
                           float position[3]);

/* Empty for a number that the server has not named. */
const char *npcd_session_archetype_name(const NpcdSession *session, uint32_t archetype);
const char *npcd_session_state_name(const NpcdSession *session, uint32_t state);

#ifdef __cplusplus
}
#endif
