/*
 * The calls to the Agones sidecar, over its REST API on loopback.
 *
 * The server says what it wants known, and never waits. A thread of its own makes the calls, and repeats each until it
 * succeeds or is no longer wanted, since the sidecar may start late, hang or restart. All of these are for one thread.
 */
#pragma once

#include "world/core/problem.h"

#include <jansson.h>

#define AGONES_PORT_VARIABLE "AGONES_SDK_HTTP_PORT"

typedef enum { AGONES_READY, AGONES_ALLOCATED, AGONES_SHUTDOWN } AgonesState;

typedef struct Agones Agones;

Agones *agones_start(uint16_t port);

/* First gives a change of state this long to be heard. False if it was not. */
bool agones_stop(Agones *agones, float patience_s);

/* One health ping. It is not repeated, so that pings end when these calls do. */
void agones_beat(Agones *agones);

/* Annotations that were given before it are published first, so that an allocation has them. */
void agones_enter(Agones *agones, AgonesState state);

/* Agones puts "agones.dev/sdk-" before the key. Both are copied. */
void agones_annotate(Agones *agones, const char *key, const char *value);

/* The counter `players`. A call that changes nothing costs nothing. */
void agones_count_players(Agones *agones, uint32_t count, uint32_t capacity);

bool agones_is_allocated(Agones *agones);

/* The GameServer's `name` and `annotations`, as last seen, or NULL. The caller releases it. */
json_t *agones_metadata(Agones *agones);

uint64_t agones_failed_calls(Agones *agones);
