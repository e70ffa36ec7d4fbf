/* The cells that one chunk of agents has worked out while thinking, held until the map can be written. */
#pragma once

#include "world/core/base.h"

enum { MAX_CELL_NOTES = 1024 };

/* Work is counted in steps. One is about that of taking a flood through a portal. */
enum { SOURCES_PER_STEP = 4, STEPS_PER_RAY = 6 };

/* A cell is one polygon's part of one square, so no cell lies on both sides of a wall, or on two floors. */
typedef struct {
    uint32_t refresh; /* in which its value was worked out; 0 is none */
    uint32_t map;     /* the layer, and whose knowledge it shows */
    uint32_t poly;
    uint32_t square;
} CellKey;

typedef struct {
    uint64_t reads, cells, steps;
    uint64_t cells_not_kept;
    uint64_t cut_short; /* cells for which the ground within range had too many polygons */
} ReadCounts;

/* All zero is empty. */
typedef struct {
    uint32_t count;
    ReadCounts counts;
    uint16_t latest[MAX_CELL_NOTES]; /* by hash: where the latest note with it is, if it is still there */
    CellKey keys[MAX_CELL_NOTES];
    float values[MAX_CELL_NOTES];
} CellNotes;

static inline bool cell_key_equal(const CellKey *one, const CellKey *other)
{
    return one->refresh == other->refresh && one->map == other->map && one->poly == other->poly &&
           one->square == other->square;
}

static inline uint32_t cell_hash(const CellKey *key)
{
    uint64_t mixed = ((uint64_t)key->poly << 32 | key->square) * UINT64_C(0x9E3779B97F4A7C15);
    return (uint32_t)(((mixed ^ mixed >> 32) + key->map) * UINT64_C(0xD6E8FEB86659FD93) >> 32);
}
