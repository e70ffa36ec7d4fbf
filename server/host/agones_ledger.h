/*
 * What Agones should know of this server, what it is seen to know, and so which call to make next. Time is an argument.
 *
 * The sidecar answers a call by queueing it, and loses the queue if it restarts. So a state or an annotation counts as
 * told only once the GameServer shows it, and is otherwise said again.
 */
#pragma once

#include "world/core/base.h"

#include <jansson.h>

#define AGONES_ANNOTATION_PREFIX "agones.dev/sdk-"
#define AGONES_REPEAT_S 5.0

typedef enum { AGONES_STARTING, AGONES_READY, AGONES_ALLOCATED, AGONES_SHUTDOWN } AgonesState;

typedef struct {
    AgonesState wanted;
    uint64_t wish;          /* counts the times that a state was asked for */
    uint64_t acknowledged;  /* the latest of those for which a call has succeeded */
    bool was_ready_reached; /* since it was last asked for. It may have been allocated since, which is not to be undone.
                             */
    double state_due_s;

    json_t *annotations; /* by key */
    json_t *sent;        /* the keys that have been since `annotations_due_s` was set */
    double annotations_due_s;

    json_t *first_seen, *seen; /* the GameServer; NULL until it has been */
    uint64_t allocations;
} AgonesLedger;

void agones_ledger_init(AgonesLedger *ledger);
void agones_ledger_release(AgonesLedger *ledger);

void agones_ledger_want_state(AgonesLedger *ledger, AgonesState state);
void agones_ledger_want_annotation(AgonesLedger *ledger, const char *key, const char *value);

/* It keeps a reference. Anything that is not a GameServer is ignored. */
void agones_ledger_see(AgonesLedger *ledger, json_t *game_server);

/* Whether the state that is wanted has been acknowledged and seen. */
bool agones_ledger_is_settled(const AgonesLedger *ledger);

/* The path to post to, or NULL. Ready waits for the annotations, so that an allocation has them. */
const char *agones_ledger_state_call(const AgonesLedger *ledger, double now_s);
void agones_ledger_state_acknowledged(AgonesLedger *ledger, uint64_t wish, double now_s);

/* The body to put, or NULL. The caller releases it. */
json_t *agones_ledger_annotation_call(AgonesLedger *ledger, double now_s);
void agones_ledger_annotation_failed(AgonesLedger *ledger);

/* Of a GameServer, which may be NULL. Text is NULL if it is absent or empty. */
bool game_server_is_allocated(const json_t *game_server);
const char *game_server_name(const json_t *game_server);
const char *game_server_annotation(const json_t *game_server, const char *key);
