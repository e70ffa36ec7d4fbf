/* Triggers, which raise an event when someone enters or leaves. To die or to vanish inside one is to leave it. */
#pragma once

#include "world/core/table.h"

typedef struct World World;

enum { MAX_TRIGGER_RULES = 256 };

/* By slot. Its rows end with the last that has been inside any. */
typedef struct {
    Table table;
    uint8_t *inside; /* a bit for each TriggerRule */
} Occupants;

/* By TriggerRule. */
typedef struct {
    Table table;
    uint32_t *count; /* inside, as the last tick ended */
} Occupancy;

static inline bool occupants_has(const Occupants *occupants, uint32_t slot, uint32_t rule)
{
    return slot < occupants->table.rows &&
           occupants->inside[(size_t)slot * occupants->table.wide_cell_bytes + rule / 8] >> rule % 8 & 1;
}

static inline void occupants_flip(Occupants *occupants, uint32_t slot, uint32_t rule)
{
    table_use_row(&occupants->table, slot);
    occupants->inside[(size_t)slot * occupants->table.wide_cell_bytes + rule / 8] ^= (uint8_t)(1 << rule % 8);
}

/* After everyone has moved. It looks only at those near a trigger, unless someone has left. */
void triggers_step(World *world);
