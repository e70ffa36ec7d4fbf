/* The identity of an entity. Keep ids across ticks, and slots only within one. */
#pragma once

#include "world/core/base.h"

enum { ENTITY_SLOT_BITS = 20, MAX_ENTITIES = (1 << ENTITY_SLOT_BITS) - 1 };

/* A slot's generation rises each time the slot is given out, starting at 1. All zero means nobody. */
typedef struct {
    uint32_t slot, generation;
} EntityId;

#define NOBODY ((EntityId){0, 0})

static inline bool entity_id_equal(EntityId a, EntityId b)
{
    return a.slot == b.slot && a.generation == b.generation;
}

static inline bool entity_id_is_nobody(EntityId id)
{
    return id.generation == 0;
}

/* The one number for slot and generation that people see. It is small until slots are reused. */
static inline uint64_t entity_public_id(EntityId id)
{
    return ((uint64_t)(id.generation - 1) << ENTITY_SLOT_BITS) + id.slot + 1;
}
