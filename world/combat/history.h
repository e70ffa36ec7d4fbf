/*
 * Where those who can be hurt have lately been, so that a player's blow is judged against what was on their screen.
 *
 * A few positions are kept, some ticks apart, and those between are interpolated.
 */
#pragma once

#include "world/core/table.h"
#include "world/core/vec.h"

typedef struct World World;

enum { MAX_REWIND_MS = 250, HISTORY_SAMPLES = 5 };

/* By slot. Its rows end with the last that has held someone with health. */
typedef struct {
    Table table;
    Vec3 *positions[HISTORY_SAMPLES];
} History;

/* As if the entity had always stood where it is. */
void history_begin(World *world, uint32_t slot);

/* Once the tick count has risen. */
void history_record(World *world);

/* How far to rewind for a player who says that they saw this tick: never forwards, nor past MAX_REWIND_MS. */
uint32_t history_lag_ticks(const World *world, Tick seen);

/* Where one with health stood `lag_ticks` ago. `has_moved` says whether this tick's movement is done. */
Vec3 history_position(const World *world, uint32_t slot, uint32_t lag_ticks, bool has_moved);
