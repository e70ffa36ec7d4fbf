/* Replicated keys, from the brains' boards to the form that the wire has for them (proto/keys.h). */
#pragma once

#include "config/content.h"
#include "proto/keys.h"
#include "server/sim/dictionary.h"

typedef struct {
    const Key *key;
    NpcdKeyType type;
    uint32_t heading;
} ReplicatedKey;

/* All zero is empty. */
typedef struct {
    ARRAY_OF(ReplicatedKey) of[SCOPE_COUNT];
} ReplicatedKeys;

/* Lists the content's, in place of any that it had, and gives their names numbers in the dictionary. */
void replicated_keys_list(ReplicatedKeys *keys, const Content *content, Dictionary *dictionary);
void replicated_keys_release(ReplicatedKeys *keys);

/* Appends those of one scope. The content has made sure that there is room. */
void replicated_keys_write(const ReplicatedKeys *keys, Scope scope, const uint8_t *board, NpcdKeys *out);
