/*
 * The calls to the Agones sidecar, over its REST API on loopback.
 *
 * The server says what it wants known, and never waits. A thread of its own makes the calls that agones_ledger.h asks
 * for, since the sidecar may start late, hang or restart. All of these are for one other thread.
 */
#pragma once

#include "server/host/agones_ledger.h"

#define AGONES_PORT_VARIABLE "AGONES_SDK_HTTP_PORT"

typedef struct Agones Agones;

Agones *agones_start(uint16_t port);

/* Abandons whatever has not been heard. */
void agones_stop(Agones *agones);

/* One health ping. It is not repeated, so that pings end when these calls do. */
void agones_beat(Agones *agones);

void agones_enter(Agones *agones, AgonesState state);

/* Both are copied. Saying the same again makes no call, here or for the counter `players`. */
void agones_annotate(Agones *agones, const char *key, const char *value);
void agones_count_players(Agones *agones, uint32_t count, uint32_t capacity);

typedef struct {
    bool is_allocated;
    uint64_t allocations;             /* it rises also when one that is allocated is chosen again */
    bool is_acknowledged, is_settled; /* of the state that it last entered */
} AgonesNews;

AgonesNews agones_news(Agones *agones);

/* The GameServer as it was first seen, and as it was last. Each may be NULL, and the caller releases them. */
void agones_copy_game_server(Agones *agones, json_t **first, json_t **last);

uint64_t agones_failed_calls(Agones *agones);
