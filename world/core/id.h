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

/* Nobody, for a number that no entity could have. */
static inline EntityId entity_of_public_id(uint64_t id)
{
    uint64_t generation = ((id - 1) >> ENTITY_SLOT_BITS) + 1;
    return generation <= UINT32_MAX ? (EntityId){(uint32_t)(id - 1) & MAX_ENTITIES, (uint32_t)generation} : NOBODY;
}
