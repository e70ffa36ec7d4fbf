/*
 * Doors. Each is its own polygons of the navmesh, so opening or shutting one rebuilds nothing.
 *
 * A shut door stops everyone. It is barred to those who cannot open it: all but the factions with its key if it is
 * locked, and bodies that do not open doors. Routes go round doors that are barred, and through the rest.
 */
#pragma once

#include "world/core/table.h"
#include "world/places.h"

typedef struct World World;

/* By door. */
typedef struct {
    Table table;
    uint8_t *is_shut;
    uint8_t *is_locked; /* even while someone with a key has it open */
    Tick *shuts_at;     /* 0 if it stays as it is */
} DoorTable;

typedef struct {
    DoorTable state;
    uint8_t *barred; /* by archetype, then door; derived */
} Doors;

void doors_init(World *world);
void doors_release(Doors *doors);
void doors_restore(World *world);

/* A byte for each door. */
static inline const uint8_t *doors_barred_to(const Doors *doors, uint32_t archetype)
{
    return &doors->barred[archetype * doors->state.table.rows];
}

DoorState doors_state(const Doors *doors, uint16_t door);

/* Anyone in the doorway of a door that shuts is moved clear, and routes that it now bars are searched for again. */
void doors_set(World *world, uint16_t door, DoorState state);

/* By hand: opens it if the entity could on its way, or else shuts it. Either leaves the lock as it is. */
void doors_work(World *world, uint32_t slot, uint16_t door);

/* Opens those that movers have come up to, and shuts those whose time is up and whose doorway is empty. */
void doors_step(World *world);
