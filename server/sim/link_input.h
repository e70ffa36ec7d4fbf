/* What reaches the simulation over the link. Any values are safe. */
#pragma once

#include "proto/link.pb-c.h"
#include "world/core/memory.h"
#include "world/core/problem.h"

/* The numbers are stored in recordings. */
typedef enum {
    LINK_GAME_CAME,
    LINK_GAME_WENT,
    LINK_MESSAGE,
    LINK_COMBAT_TAKEN_BACK, /* from a game that has no way to connect */
    LINK_INPUT_KINDS,
} LinkInputKind;

typedef struct LinkInput {
    LinkInputKind kind;
    uint64_t epoch; /* of a game that came */

    /*
     * As one comes or goes, requests are numbered on from here. The host draws it at random, so that a world which is
     * resumed from a checkpoint does not give new requests the ids of those that were made since.
     */
    uint64_t serial;

    /* Orders or intents, and the bytes that they came as, for a recording. */
    const Npcd__Link__ToNpcd *message;
    Bytes packed;

    /* Told of each that is refused. May be NULL. */
    void (*refuse)(void *context, const struct LinkInput *input, uint32_t index, const Problem *problem);
    void *context;
} LinkInput;

/* NULL if it is malformed, or would take too much memory. */
const Npcd__Link__ToNpcd *link_message_unpack(Bytes packed, Arena *arena);
