/*
 * A fuzz target: one of npcd's parsers, and enough of what follows it to show that what it let through is safe.
 *
 * npcd-fuzz gives one to libFuzzer. npcd-fuzz-replay, which any compiler builds, runs its seeds and the inputs in
 * regressions/. To add one, write it in targets/ and list it in target.c.
 */
#pragma once

#include "world/core/memory.h"

#include <protobuf-c/protobuf-c.h>

/* Inputs to start from. All zero is empty. */
typedef struct {
    Arena arena;
    ARRAY_OF(Bytes) items;
} Seeds;

/* Each copies it. */
void seeds_add(Seeds *seeds, Bytes seed);
void seeds_add_message(Seeds *seeds, const ProtobufCMessage *message);
void seeds_release(Seeds *seeds);

typedef struct {
    const char *name;

    /* It fails by crashing. True if the input was accepted, and so put to use. */
    bool (*run)(Bytes input);
    void (*sow)(Seeds *seeds);

    const ProtobufCMessageDescriptor *message; /* that an input is; or NULL */
    bool is_text;
    const char *const *pages; /* of docs/, whose words in backticks are its dictionary; ends with NULL, or is NULL */
} Target;

/* Each is NULL if there is none. */
const Target *target_at(uint32_t index);
const Target *target_named(const char *name);

/* The same input does the same every time, secrets and all. */
bool target_run(const Target *target, Bytes input);
void target_sow(const Target *target, Seeds *seeds);

/* In the arena. */
Bytes message_packed(const ProtobufCMessage *message, Arena *arena);
char *text_of(Bytes bytes, Arena *arena);

/* In the arena. NULL if it is not one. */
void *message_unpacked(const ProtobufCMessageDescriptor *type, Bytes bytes, Arena *arena);

extern const Target SESSION_TARGET, CLIENT_TARGET, DATAGRAM_TARGET, TOKEN_TARGET, ADMIN_TARGET, LINK_TARGET,
    REPLY_TARGET, WORLD_TARGET, SCENARIO_TARGET, TREE_TARGET, EXPRESSION_TARGET, SCRIPT_TARGET, PATTERN_TARGET,
    OBJ_TARGET, GRID_MAP_TARGET, GLTF_TARGET, NAVMESH_TARGET, BAKED_LEVEL_TARGET, CHECKPOINT_TARGET, RECORDING_TARGET;
