#include "server/host/agones_ledger.h"

#include "world/core/field.h"

#include <stdio.h>

#define LAST_ALLOCATED "agones.dev/last-allocated"

void agones_ledger_init(AgonesLedger *ledger)
{
    *ledger = (AgonesLedger){.annotations = json_object(), .sent = json_object()};
}

void agones_ledger_release(AgonesLedger *ledger)
{
    json_decref(ledger->annotations);
    json_decref(ledger->sent);
    json_decref(ledger->first_seen);
    json_decref(ledger->seen);
}

static const char *text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text && text[0] ? text : NULL;
}

const char *game_server_name(const json_t *game_server)
{
    return text_at(json_object_get(game_server, "object_meta"), "name");
}

const char *game_server_annotation(const json_t *game_server, const char *key)
{
    return text_at(json_object_get(json_object_get(game_server, "object_meta"), "annotations"), key);
}

static const char *state_of(const json_t *game_server)
{
    return text_at(json_object_get(game_server, "status"), "state");
}

static bool is_seen_as(const AgonesLedger *ledger, const char *state)
{
    return texts_are_equal(state_of(ledger->seen), state);
}

bool game_server_is_allocated(const json_t *game_server)
{
    return texts_are_equal(state_of(game_server), "Allocated");
}

void agones_ledger_want_state(AgonesLedger *ledger, AgonesState state)
{
    ledger->wanted = state;
    ledger->wish++;
    ledger->was_ready_reached = false;
    ledger->state_due_s = 0.0;
}

void agones_ledger_want_annotation(AgonesLedger *ledger, const char *key, const char *value)
{
    json_object_set_new(ledger->annotations, key, json_string(value));
}

void agones_ledger_see(AgonesLedger *ledger, json_t *game_server)
{
    if (!state_of(game_server))
        return;
    bool was_allocated = game_server_is_allocated(ledger->seen);
    bool has_new_stamp = !texts_are_equal(game_server_annotation(ledger->seen, LAST_ALLOCATED),
                                          game_server_annotation(game_server, LAST_ALLOCATED));
    json_decref(ledger->seen);
    ledger->seen = json_incref(game_server);
    if (!ledger->first_seen)
        ledger->first_seen = json_incref(game_server);

    bool is_new_allocation = game_server_is_allocated(ledger->seen) && (!was_allocated || has_new_stamp);
    ledger->allocations += is_new_allocation;
    ledger->was_ready_reached |= is_new_allocation || is_seen_as(ledger, "Ready") || is_seen_as(ledger, "RequestReady");
}

bool agones_ledger_is_settled(const AgonesLedger *ledger)
{
    if (ledger->wanted == AGONES_STARTING)
        return true;
    if (ledger->wanted == AGONES_READY)
        return ledger->was_ready_reached;
    return ledger->acknowledged == ledger->wish &&
           is_seen_as(ledger, ledger->wanted == AGONES_ALLOCATED ? "Allocated" : "Shutdown");
}

/* The first that is not yet seen and is not among `passed_over`, which may be NULL; or NULL. */
static const char *find_unseen_annotation(const AgonesLedger *ledger, const json_t *passed_over)
{
    const char *key;
    json_t *value;
    json_object_foreach(ledger->annotations, key, value)
    {
        char whole_key[128];
        snprintf(whole_key, sizeof whole_key, AGONES_ANNOTATION_PREFIX "%s", key);
        if (!texts_are_equal(game_server_annotation(ledger->seen, whole_key), json_string_value(value)) &&
            !json_object_get(passed_over, key))
            return key;
    }
    return NULL;
}

const char *agones_ledger_state_call(const AgonesLedger *ledger, double now_s)
{
    static const char *const PATHS[] = {
        [AGONES_READY] = "/ready", [AGONES_ALLOCATED] = "/allocate", [AGONES_SHUTDOWN] = "/shutdown"};
    bool must_wait =
        now_s < ledger->state_due_s || (ledger->wanted == AGONES_READY && find_unseen_annotation(ledger, NULL));
    return must_wait || agones_ledger_is_settled(ledger) ? NULL : PATHS[ledger->wanted];
}

void agones_ledger_state_acknowledged(AgonesLedger *ledger, uint64_t wish, double now_s)
{
    ledger->acknowledged = wish;
    if (wish == ledger->wish)
        ledger->state_due_s = now_s + AGONES_REPEAT_S;
}

json_t *agones_ledger_annotation_call(AgonesLedger *ledger, double now_s)
{
    if (now_s >= ledger->annotations_due_s)
        json_object_clear(ledger->sent);
    const char *key = find_unseen_annotation(ledger, ledger->sent);
    if (!key)
        return NULL;
    json_object_set_new(ledger->sent, key, json_true());
    ledger->annotations_due_s = now_s + AGONES_REPEAT_S;
    return json_pack("{ss sO}", "key", key, "value", json_object_get(ledger->annotations, key));
}

void agones_ledger_annotation_failed(AgonesLedger *ledger)
{
    ledger->annotations_due_s = 0.0;
}
