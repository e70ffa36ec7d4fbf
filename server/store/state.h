/* Saves and loads a simulation's tables, as the State of archive.proto. */
#pragma once

#include "server/sim/sim.h"
#include "server/store/archive.pb-c.h"

typedef Npcd__Store__State SavedState;

/* It points to nothing of the simulation's or the content's, so another thread can pack it. All zero is empty. */
typedef struct {
    SavedState message;
    Arena arena;
    uint8_t *cells;
    size_t room;
} StateCopy;

/* In place of what it held. It costs one memcpy of the tables. */
void state_copy_take(StateCopy *copy, const Sim *sim, Executor *executor);
void state_copy_release(StateCopy *copy);

/*
 * Into a simulation of the same content and room; sim_restore must follow. False, changing nothing, unless this
 * release lays out every table and brain as the one that saved them did. state_check.h says how far the values
 * can be checked.
 */
bool state_load(Sim *sim, const SavedState *state);

/*
 * For any other state: loads the columns that still have their names and shapes, and says where the declared keys are.
 * The simulation is then fit only to be given to sim_transplant, while the state lasts and the arena does.
 */
bool state_salvage(Sim *sim, const SavedState *state, Arena *arena, Problem *problem);
