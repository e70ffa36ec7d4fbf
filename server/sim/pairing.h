/*
 * Which archetypes, spawns and squads of one content are those of another, however they are ordered.
 *
 * Archetypes and named squads are known by name. A spawn must keep its archetype, and is then known by its name, or
 * failing that by its `at`. A squad with no name goes with its spawn.
 */
#pragma once

#include "config/content.h"

#define UNPAIRED UINT32_MAX

/* All zero is empty. */
typedef struct {
    uint16_t *archetypes; /* for each old one, the new number or NAME_UNKNOWN */
    uint32_t *squads;     /* for each old one, the new number or UNPAIRED */
    uint32_t *spawns;     /* the same, of the spawns of NPCs */
    uint32_t *old_spawns; /* for each new one, the old number or UNPAIRED */
} Pairing;

/* Both must have been bound. */
void pairing_init(Pairing *pairing, const Content *before, const Content *after);
void pairing_release(Pairing *pairing);
