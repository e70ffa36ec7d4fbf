#include "proto/client/session.h"

#include "proto/client/replica.h"
#include "proto/client/scenery.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* A packed value of one byte unpacks to four. The list of names needs more, as it has a string for each. */
enum { SMALL_MESSAGE_MEMORY = 16 * NPCD_MAX_UNRELIABLE_BYTES, LARGE_MEMORY_PER_BYTE = 32 };

struct NpcdSession {
    NpcdStatus status;
    char close_reason[256];
    NpcdSessionStats stats;

    uint32_t tick_rate;
    uint32_t avatar_slot, avatar_generation;
    const Npcd__Names *names; /* in names_memory */
    void *names_memory;

    uint64_t tick;
    uint64_t newest_snapshot;
    uint32_t ack_bits;
    uint64_t input_sequence;
    bool wants_check;
    NpcdReplica replica;
    NpcdScenery scenery;
};

NpcdSession *npcd_session_create(void)
{
    return calloc(1, sizeof(NpcdSession));
}

void npcd_session_destroy(NpcdSession *session)
{
    if (!session)
        return;
    npcd_scenery_release(&session->scenery);
    free(session->names_memory);
    free(session);
}

size_t npcd_session_write_hello(uint8_t packet[NPCD_MAX_CLIENT_MESSAGE_BYTES])
{
    Npcd__Hello hello = NPCD__HELLO__INIT;
    hello.protocol_version = NPCD_PROTOCOL_VERSION;
    Npcd__ClientMessage message = NPCD__CLIENT_MESSAGE__INIT;
    message.body_case = NPCD__CLIENT_MESSAGE__BODY_HELLO;
    message.hello = &hello;
    return npcd_pack(&message.base, packet, NPCD_MAX_CLIENT_MESSAGE_BYTES);
}

size_t npcd_session_write_input(NpcdSession *session, const NpcdInput *input,
                                uint8_t packet[NPCD_MAX_CLIENT_MESSAGE_BYTES])
{
    Npcd__Input body = NPCD__INPUT__INIT;
    body.sequence = ++session->input_sequence;
    body.ack = session->newest_snapshot;
    body.ack_bits = session->ack_bits;
    body.facing = npcd_facing_from_yaw(input->yaw);
    body.run = input->run;
    body.want_check = session->wants_check;

    float length = hypotf(input->move_x, input->move_z);
    if (isfinite(length)) {
        float scale = NPCD_FULL_MOVE / fmaxf(length, 1.0f);
        body.move_x = (int32_t)lroundf(input->move_x * scale);
        body.move_z = (int32_t)lroundf(input->move_z * scale);
    }

    Npcd__ClientMessage message = NPCD__CLIENT_MESSAGE__INIT;
    message.body_case = NPCD__CLIENT_MESSAGE__BODY_INPUT;
    message.input = &body;
    return npcd_pack(&message.base, packet, NPCD_MAX_CLIENT_MESSAGE_BYTES);
}

static bool receive_welcome(NpcdSession *session, const Npcd__Welcome *welcome)
{
    if (session->status != NPCD_CONNECTING || welcome->tick_rate == 0)
        return false;
    session->status = NPCD_PLAYING;
    session->tick_rate = welcome->tick_rate;
    session->avatar_slot = welcome->avatar_slot;
    session->avatar_generation = welcome->avatar_generation;
    return true;
}

static void note_applied(NpcdSession *session, uint64_t sequence)
{
    uint64_t gap = sequence - session->newest_snapshot;
    uint64_t with_newest = (uint64_t)session->ack_bits << 1 | (session->newest_snapshot > 0);
    session->ack_bits = gap <= NPCD_ACK_BITS ? (uint32_t)(with_newest << (gap - 1)) : 0;
    session->newest_snapshot = sequence;
}

/* A snapshot that is not applied is not acknowledged either, so the server sends its changes again. */
static bool receive_snapshot(NpcdSession *session, const Npcd__Snapshot *snapshot)
{
    if (session->status != NPCD_PLAYING)
        return true;
    if (snapshot->sequence <= session->newest_snapshot) {
        session->stats.snapshots_late++;
        return true;
    }
    if (!npcd_replica_apply(&session->replica, snapshot))
        return false;

    note_applied(session, snapshot->sequence);
    session->tick = snapshot->tick;
    session->stats.snapshots++;
    if (snapshot->check) {
        session->wants_check = false;
        session->stats.checks_made++;
        session->stats.desyncs += !npcd_replica_passes(&session->replica, snapshot->check);
    }
    return true;
}

/* Unpacks the names again, into memory that the session keeps. */
static bool receive_names(NpcdSession *session, const uint8_t *packet, size_t size)
{
    size_t memory_bytes = size * LARGE_MEMORY_PER_BYTE + 1024;
    void *memory = malloc(memory_bytes);
    const Npcd__ServerMessage *message =
        memory ? (void *)npcd_unpack(&npcd__server_message__descriptor, packet, size, memory, memory_bytes) : NULL;
    if (!message || message->body_case != NPCD__SERVER_MESSAGE__BODY_NAMES) {
        free(memory);
        return false;
    }
    free(session->names_memory);
    session->names_memory = memory;
    session->names = message->names;
    return true;
}

static bool receive_message(NpcdSession *session, const uint8_t *packet, size_t size)
{
    max_align_t memory[SMALL_MESSAGE_MEMORY / sizeof(max_align_t)];
    const Npcd__ServerMessage *message =
        (void *)npcd_unpack(&npcd__server_message__descriptor, packet, size, memory, sizeof memory);
    if (!message)
        return receive_names(session, packet, size);

    switch (message->body_case) {
    case NPCD__SERVER_MESSAGE__BODY_WELCOME:
        return receive_welcome(session, message->welcome);
    case NPCD__SERVER_MESSAGE__BODY_NAMES:
        return receive_names(session, packet, size);
    case NPCD__SERVER_MESSAGE__BODY_GOODBYE:
        npcd_session_close(session, message->goodbye->text[0] ? message->goodbye->text : "the server gave no reason");
        return true;
    case NPCD__SERVER_MESSAGE__BODY_SNAPSHOT:
        return receive_snapshot(session, message->snapshot);
    case NPCD__SERVER_MESSAGE__BODY_SCENERY:
        return npcd_scenery_apply(&session->scenery, message->scenery);
    default:
        return true; /* from a newer server */
    }
}

void npcd_session_receive(NpcdSession *session, const uint8_t *packet, size_t size)
{
    if (size > NPCD_MAX_SERVER_MESSAGE_BYTES || !receive_message(session, packet, size))
        session->stats.malformed++;
}

void npcd_session_close(NpcdSession *session, const char *reason)
{
    if (session->status == NPCD_CLOSED)
        return;
    session->status = NPCD_CLOSED;
    snprintf(session->close_reason, sizeof session->close_reason, "%s", reason);
}

void npcd_session_request_check(NpcdSession *session)
{
    session->wants_check = true;
}

NpcdStatus npcd_session_status(const NpcdSession *session)
{
    return session->status;
}

const char *npcd_session_close_reason(const NpcdSession *session)
{
    return session->close_reason;
}

NpcdSessionStats npcd_session_stats(const NpcdSession *session)
{
    return session->stats;
}

uint32_t npcd_session_tick_rate(const NpcdSession *session)
{
    return session->tick_rate;
}

uint64_t npcd_session_tick(const NpcdSession *session)
{
    return session->tick;
}

const NpcdEntity *npcd_session_entities(const NpcdSession *session, uint32_t *count)
{
    *count = session->replica.count;
    return session->replica.entities;
}

const NpcdFixture *npcd_session_fixtures(const NpcdSession *session, NpcdFixtureKind kind, uint32_t *count)
{
    *count = session->scenery.counts[kind];
    return session->scenery.items[kind];
}

const NpcdEntity *npcd_session_avatar(const NpcdSession *session)
{
    const NpcdEntity *entity = npcd_replica_find(&session->replica, session->avatar_slot);
    return entity && entity->generation == session->avatar_generation ? entity : NULL;
}

void npcd_session_position(const NpcdSession *session, const NpcdEntity *entity, float seconds_later, float position[3])
{
    float key_age_s = (float)(int64_t)(session->tick - entity->motion.tick) / (float)session->tick_rate;
    npcd_motion_position(&entity->motion, key_age_s + seconds_later, position);
}

const char *npcd_session_archetype_name(const NpcdSession *session, uint32_t archetype)
{
    return session->names && archetype < session->names->n_archetypes ? session->names->archetypes[archetype] : "";
}

const char *npcd_session_state_name(const NpcdSession *session, uint32_t state)
{
    return session->names && state < session->names->n_states ? session->names->states[state] : "";
}
