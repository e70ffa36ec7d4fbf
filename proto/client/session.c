#include "proto/client/session.h"

#include "proto/client/deeds.h"
#include "proto/client/events.h"
#include "proto/client/replica.h"
#include "proto/client/scenery.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A packed value of one byte unpacks to four. The list of names needs more, as it has a string for each. */
enum { SMALL_MESSAGE_MEMORY = 16 * NPCD_MAX_UNRELIABLE_BYTES, LARGE_MEMORY_PER_BYTE = 32 };

struct NpcdSession {
    NpcdStatus status;
    char close_reason[256];
    NpcdSessionStats stats;

    uint32_t tick_rate;
    float day_length_s, start_hour;
    const Npcd__Names *names[NPCD_NAME_LISTS]; /* each in its own memory */
    void *names_memory[NPCD_NAME_LISTS];

    NpcdId avatar;
    uint32_t stack_count;
    NpcdStack stacks[NPCD_MAX_STACKS];
    NpcdKeys world_keys;

    uint64_t tick;
    uint64_t newest_snapshot;
    uint32_t ack_bits;
    uint64_t input_sequence;
    bool wants_check;
    NpcdDeeds deeds;
    NpcdEvents events;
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
    for (NpcdNameList list = 0; list < NPCD_NAME_LISTS; list++)
        free(session->names_memory[list]);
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
    body.gait = input->gait < NPCD_GAIT_COUNT ? input->gait : NPCD_WALK;
    body.want_check = session->wants_check;
    NpcdDeedMessages deeds;
    npcd_deeds_write(&session->deeds, &body, &deeds);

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

bool npcd_session_do(NpcdSession *session, const NpcdDeed *deed)
{
    NpcdDeed stamped = *deed;
    if (stamped.seen_tick == 0)
        stamped.seen_tick = session->tick;
    return session->status == NPCD_PLAYING && npcd_deeds_add(&session->deeds, &stamped);
}

bool npcd_session_next_event(NpcdSession *session, NpcdEvent *event)
{
    return npcd_events_take(&session->events, event);
}

static bool receive_welcome(NpcdSession *session, const Npcd__Welcome *welcome)
{
    if (session->status != NPCD_CONNECTING || welcome->tick_rate == 0)
        return false;
    session->status = NPCD_PLAYING;
    session->tick_rate = welcome->tick_rate;
    session->day_length_s = welcome->day_length;
    session->start_hour = welcome->start_hour;
    return true;
}

static bool receive_avatar(NpcdSession *session, const Npcd__Avatar *avatar)
{
    if (avatar->n_stacks > NPCD_MAX_STACKS)
        return false;
    session->avatar = (NpcdId){avatar->slot, avatar->generation};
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
    npcd_deeds_acknowledge(&session->deeds, snapshot->deeds_taken);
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
    case NPCD__SERVER_MESSAGE__BODY_AVATAR:
        return receive_avatar(session, message->avatar);
    case NPCD__SERVER_MESSAGE__BODY_EVENTS:
        session->stats.events_missed += message->events->missed + npcd_events_add(&session->events, message->events);
        return true;
    case NPCD__SERVER_MESSAGE__BODY_WORLD_KEYS:
        return receive_world_keys(session, message->world_keys);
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

float npcd_session_hour(const NpcdSession *session)
{
    if (!(session->day_length_s > 0.0f))
        return 0.0f;
    double day_ticks = (double)session->day_length_s * session->tick_rate;
    double days = (double)session->start_hour / 24.0 + (double)session->tick / day_ticks;
    return (float)(24.0 * (days - floor(days)));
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

const NpcdEntity *npcd_session_find(const NpcdSession *session, NpcdId id)
{
    const NpcdEntity *entity = npcd_replica_find(&session->replica, id.slot);
    return entity && entity->generation == id.generation ? entity : NULL;
}

NpcdId npcd_session_avatar_id(const NpcdSession *session)
{
    return session->avatar;
}

const NpcdEntity *npcd_session_avatar(const NpcdSession *session)
{
    return npcd_session_find(session, session->avatar);
}

const NpcdStack *npcd_session_inventory(const NpcdSession *session, uint32_t *count)
{
    *count = session->stack_count;
    return session->stacks;
}

const NpcdKeys *npcd_session_keys(const NpcdSession *session, const NpcdEntity *entity)
{
    return entity ? &session->replica.keys[entity - session->replica.entities] : &session->world_keys;
}

NpcdKey npcd_session_key(const NpcdSession *session, const NpcdEntity *entity, const char *name)
{
    NpcdKey key;
    for (uint32_t cursor = 0; npcd_keys_next(npcd_session_keys(session, entity), &cursor, &key);) {
        if (strcmp(npcd_session_name(session, NPCD_KEY_NAMES, key.name), name) == 0)
            return key;
    }
    return (NpcdKey){0};
}

static float seconds_since(const NpcdSession *session, uint32_t tick)
{
    return (float)(int32_t)((uint32_t)session->tick - tick) / (float)session->tick_rate;
}

float npcd_session_action_seconds(const NpcdSession *session, const NpcdEntity *entity)
{
    return seconds_since(session, entity->action.tick);
}

void npcd_session_position(const NpcdSession *session, const NpcdEntity *entity, float seconds_later, float position[3])
{
    npcd_motion_position(&entity->motion, seconds_since(session, entity->motion.tick) + seconds_later, position);
}

const char *npcd_session_name(const NpcdSession *session, NpcdNameList list, uint32_t number)
{
    const Npcd__Names *names = session->names[list];
    return names && number < names->n_names ? names->names[number] : "";
}
