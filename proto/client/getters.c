/* What a session has been told. */
#include "proto/client/internal.h"

#include <string.h>

bool npcd_session_next_event(NpcdSession *session, NpcdEvent *event)
{
    return npcd_events_take(&session->events, event);
}

const char *npcd_session_event_label(const NpcdSession *session)
{
    return session->events.taken.label;
}

const char *npcd_session_event_text(const NpcdSession *session)
{
    return session->events.taken.text;
}

NpcdStatus npcd_session_status(const NpcdSession *session)
{
    return session->status;
}

const char *npcd_session_close_reason(const NpcdSession *session)
{
    return session->close_reason;
}

uint32_t npcd_session_close_code(const NpcdSession *session)
{
    return session->close_code;
}

const char *npcd_session_redirect(const NpcdSession *session)
{
    return session->redirect;
}

float npcd_session_closing_s(const NpcdSession *session)
{
    const NpcdConnection *connection = &session->connection;
    return connection->is_closing ? (float)fmax(connection->closes_at_s - session->now_s, 0.0) : -1.0f;
}

const NpcdBody *npcd_session_body(const NpcdSession *session)
{
    return &session->prediction.body;
}

const NpcdSessionStats *npcd_session_stats(const NpcdSession *session)
{
    return &session->stats;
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
    *count = (uint32_t)kind < NPCD_FIXTURE_KINDS ? session->scenery.counts[kind] : 0;
    return *count > 0 ? session->scenery.items[kind] : NULL;
}

const NpcdEntity *npcd_session_find(const NpcdSession *session, uint32_t slot, uint32_t generation)
{
    const NpcdEntity *entity = npcd_replica_find(&session->replica, slot);
    return entity && entity->generation == generation ? entity : NULL;
}

const NpcdId *npcd_session_avatar_id(const NpcdSession *session)
{
    return &session->avatar;
}

const NpcdEntity *npcd_session_avatar(const NpcdSession *session)
{
    return npcd_session_find(session, session->avatar.slot, session->avatar.generation);
}

const NpcdStack *npcd_session_inventory(const NpcdSession *session, uint32_t *count)
{
    *count = session->stack_count;
    return session->stacks;
}

const NpcdKeys *npcd_session_keys(const NpcdSession *session, const NpcdEntity *entity)
{
    static const NpcdKeys NONE;
    const NpcdEntity *held = entity ? npcd_session_find(session, entity->slot, entity->generation) : NULL;
    return held ? &npcd_replica_cell(&session->replica, held)->keys : &NONE;
}

const NpcdKeys *npcd_session_world_keys(const NpcdSession *session)
{
    return &session->world_keys;
}

static bool find_key(const NpcdSession *session, const NpcdKeys *keys, const char *name, NpcdKey *key)
{
    for (uint32_t cursor = 0; npcd_keys_next(keys, &cursor, key);) {
        if (strcmp(npcd_session_name(session, NPCD_KEY_NAMES, key->name), name) == 0)
            return true;
    }
    *key = (NpcdKey){0};
    return false;
}

bool npcd_session_key(const NpcdSession *session, const NpcdEntity *entity, const char *name, NpcdKey *key)
{
    return find_key(session, npcd_session_keys(session, entity), name, key);
}

bool npcd_session_world_key(const NpcdSession *session, const char *name, NpcdKey *key)
{
    return find_key(session, &session->world_keys, name, key);
}

double npcd_session_number(const NpcdSession *session, const NpcdEntity *entity, const char *name)
{
    NpcdKey key;
    npcd_session_key(session, entity, name, &key);
    return key.number;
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
    const Npcd__Names *names = (uint32_t)list < NPCD_NAME_LISTS ? session->names[list] : NULL;
    return names && number < names->n_names ? names->names[number] : "";
}

const char *npcd_session_item_name(const NpcdSession *session, uint32_t item)
{
    return item > 0 ? npcd_session_name(session, NPCD_ITEM_NAMES, item - 1) : "";
}

uint32_t npcd_protocol_version(void)
{
    return NPCD_PROTOCOL_VERSION;
}
