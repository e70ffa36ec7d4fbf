/* Packets from the server. */
#include "proto/client/internal.h"

#include <stdlib.h>
#include <string.h>

#define RESPONSE_WEIGHT 0.25f
#define FASTEST_M_S 1e4f

/* After this the avatar is drawn like anyone else, as in a menu that sends no input. */
#define PREDICTS_WITHOUT_INPUT_S 0.5

/* Beyond this a tick would not be exact as a double. */
#define LAST_TICK ((uint64_t)1 << 52)

/* A packed value of one byte unpacks to four. The list of names needs more, as it has a string for each. */
enum { SMALL_MESSAGE_MEMORY = 16 * NPCD_MAX_UNRELIABLE_BYTES, LARGE_MEMORY_PER_BYTE = 32 };

static float sane(float value)
{
    return value > 0.0f ? fminf(value, FASTEST_M_S) : 0.0f;
}

static bool receive_avatar(NpcdSession *session, const Npcd__Avatar *avatar)
{
    if (avatar->n_stacks > NPCD_MAX_STACKS)
        return false;
    session->avatar = (NpcdId){avatar->slot, avatar->generation};
    NpcdBody *body = &session->prediction.body;
    *body = (NpcdBody){.acceleration_m_s2 = sane(avatar->acceleration), .radius_m = sane(avatar->radius)};
    for (size_t gait = 0; gait < NPCD_GAIT_COUNT && gait < avatar->n_speeds; gait++)
        body->speed_m_s[gait] = sane(avatar->speeds[gait]);

    session->stack_count = (uint32_t)avatar->n_stacks;
    for (uint32_t i = 0; i < session->stack_count; i++) {
        const Npcd__Stack *stack = avatar->stacks[i];
        session->stacks[i] = (NpcdStack){stack->item, stack->count, stack->loaded, stack->magazine, stack->range};
    }
    return true;
}

static bool receive_world_keys(NpcdSession *session, const Npcd__WorldKeys *keys)
{
    if (keys->n_values > NPCD_MAX_KEY_VALUES)
        return false;
    session->world_keys.count = (uint32_t)keys->n_values;
    for (size_t i = 0; i < keys->n_values; i++)
        session->world_keys.values[i] = keys->values[i];
    return true;
}

static bool receive_closing(NpcdSession *session, const Npcd__Closing *closing)
{
    if (!isfinite(closing->seconds))
        return false;
    session->connection.is_closing = true;
    session->connection.closes_at_s = session->now_s + (double)closing->seconds;
    return true;
}

static void note_applied(NpcdConnection *connection, uint64_t sequence)
{
    uint64_t gap = sequence - connection->newest_snapshot;
    uint64_t with_newest = (uint64_t)connection->ack_bits << 1 | (connection->newest_snapshot > 0);
    connection->ack_bits = gap <= NPCD_ACK_BITS ? (uint32_t)(with_newest << (gap - 1)) : 0;
    connection->newest_snapshot = sequence;
}

static void note_timing(NpcdSession *session, const Npcd__Snapshot *snapshot, uint64_t missed)
{
    NpcdConnection *connection = &session->connection;
    NpcdSessionStats *stats = &session->stats;
    npcd_clock_observe(&session->clock, session->now_s, snapshot->tick, missed);
    connection->heard_s = session->now_s;
    stats->jitter_s = (float)session->clock.jitter_s;
    stats->delay_s = (float)(session->clock.best_offset - session->clock.shown_offset);
    if (connection->timed_input == 0 || snapshot->input_sequence < connection->timed_input)
        return;

    float response_s = (float)(session->now_s - connection->timed_since_s);
    stats->response_s += (response_s - stats->response_s) * (stats->response_s > 0.0f ? RESPONSE_WEIGHT : 1.0f);
    stats->last_response_s = response_s;
    stats->responses++;
    connection->timed_input = 0;
}

/* A snapshot that is not applied is not acknowledged either, so the server sends its changes again. */
static bool receive_snapshot(NpcdSession *session, const Npcd__Snapshot *snapshot)
{
    NpcdConnection *connection = &session->connection;
    NpcdSessionStats *stats = &session->stats;
    if (session->status != NPCD_PLAYING)
        return true;
    if (snapshot->sequence <= connection->newest_snapshot) {
        stats->snapshots_late++;
        return true;
    }
    NpcdMoment shown = npcd_session_moment(session);
    if (snapshot->tick > LAST_TICK || !npcd_replica_apply(&session->replica, snapshot, &shown))
        return false;

    uint64_t missed = connection->newest_snapshot > 0 ? snapshot->sequence - connection->newest_snapshot - 1 : 0;
    note_applied(connection, snapshot->sequence);
    npcd_deeds_acknowledge(&connection->deeds, snapshot->deeds_taken);
    npcd_prediction_reconcile(&session->prediction, snapshot);
    if (session->now_s - connection->next_input_s > PREDICTS_WITHOUT_INPUT_S)
        session->prediction.is_known = false;
    note_timing(session, snapshot, missed);
    session->tick = snapshot->tick;
    stats->correction_m = session->prediction.last_error_m;
    stats->snapshots++;
    stats->snapshots_missed += missed;
    if (snapshot->check) {
        connection->wants_check = false;
        stats->checks_made++;
        stats->desyncs += !npcd_replica_passes(&session->replica, snapshot->check);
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
    uint32_t list = message->names->list;
    if (list >= NPCD_NAME_LISTS) {
        free(memory);
        return true; /* from a newer server */
    }
    free(session->names_memory[list]);
    session->names_memory[list] = memory;
    session->names[list] = message->names;
    return true;
}

/* The server says nothing of what there is none of. */
static void forget_last_connection(NpcdSession *session)
{
    memset(session->scenery.counts, 0, sizeof session->scenery.counts);
    session->world_keys.count = 0;
    session->connection.has_news = true;
}

static bool receive_message(NpcdSession *session, const uint8_t *packet, size_t size)
{
    max_align_t memory[SMALL_MESSAGE_MEMORY / sizeof(max_align_t)];
    const Npcd__ServerMessage *message =
        (void *)npcd_unpack(&npcd__server_message__descriptor, packet, size, memory, sizeof memory);
    if (message && message->body_case == NPCD__SERVER_MESSAGE__BODY_GOODBYE) {
        npcd_session_receive_goodbye(session, message->goodbye);
        return true;
    }
    if (message && message->body_case == NPCD__SERVER_MESSAGE__BODY_ANSWER)
        return npcd_session_receive_answer(session, message->answer);

    /* With a server key, this also keeps out all that is not sealed. */
    if (session->connection.greeting != NPCD_HAS_GREETED)
        return false;
    if (!session->connection.has_news && !(message && message->body_case == NPCD__SERVER_MESSAGE__BODY_SNAPSHOT))
        forget_last_connection(session);
    if (!message)
        return receive_names(session, packet, size);

    switch (message->body_case) {
    case NPCD__SERVER_MESSAGE__BODY_WELCOME:
        return npcd_session_receive_welcome(session, message->welcome);
    case NPCD__SERVER_MESSAGE__BODY_NAMES:
        return receive_names(session, packet, size);
    case NPCD__SERVER_MESSAGE__BODY_SNAPSHOT:
        return receive_snapshot(session, message->snapshot);
    case NPCD__SERVER_MESSAGE__BODY_SCENERY:
        return npcd_scenery_apply(&session->scenery, message->scenery);
    case NPCD__SERVER_MESSAGE__BODY_AVATAR:
        return receive_avatar(session, message->avatar);
    case NPCD__SERVER_MESSAGE__BODY_EVENTS:
        session->stats.events_missed += message->events->missed + npcd_events_add(&session->events, message->events);
        return true;
    case NPCD__SERVER_MESSAGE__BODY_WORLD_KEYS:
        return receive_world_keys(session, message->world_keys);
    case NPCD__SERVER_MESSAGE__BODY_CLOSING:
        return receive_closing(session, message->closing);
    default:
        return true; /* from a newer server */
    }
}

static void receive_sealed(NpcdSession *session, const uint8_t *packet, size_t size)
{
    uint8_t small[NPCD_MAX_UNRELIABLE_BYTES];
    uint8_t *plain = size <= sizeof small ? small : malloc(size);
    if (!plain) {
        npcd_session_close(session, NPCD_CLOSE_LOCAL, "memory ran out");
        return;
    }

    size_t plain_size;
    NpcdOpening opening = npcd_seal_open(&session->connection.seal, packet, size, plain, &plain_size);
    session->stats.forged += opening == NPCD_FORGED;
    session->stats.snapshots_late += opening == NPCD_STALE;
    if (opening == NPCD_OPENED)
        session->stats.malformed += !receive_message(session, plain, plain_size);
    else if (opening == NPCD_GAP)
        npcd_session_close(session, NPCD_CLOSE_NOT_AUTHENTIC, "a message from the server was changed on its way");
    if (plain != small)
        free(plain);
}

void npcd_session_receive(NpcdSession *session, const uint8_t *packet, size_t size)
{
    if (session->status == NPCD_CLOSED)
        return;
    if (size > NPCD_MAX_SERVER_MESSAGE_BYTES)
        session->stats.malformed++;
    else if (session->connection.seal.is_ready)
        receive_sealed(session, packet, size);
    else
        session->stats.malformed += !receive_message(session, packet, size);
}
