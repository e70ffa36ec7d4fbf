/* State machines as content writes them. Private to config/brain/. */
#pragma once

#include "config/brain/named.h"

/* A state and what was written for it. */
typedef struct {
    Task *task;
    const YamlNode *node;
} BuiltState;

typedef ARRAY_OF(BuiltState) BuiltStates;

/* A state's `to`, once all of its machine's states exist. */
void build_transitions(Builder *builder, const Site *site, const BuiltStates *states, BuiltState state);
