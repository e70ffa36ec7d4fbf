/*
 * A stored world at one tick: its level, its content and its state. Simulations can be made from it, on any number of
 * threads, with that content or with another.
 */
#pragma once

#include "server/sim/changes.h"
#include "server/sim/edition.h"
#include "server/store/archive.h"
#include "server/store/state.h"

/* It must not be moved. */
typedef struct {
    Arena arena;
    const char *release; /* that stored it */
    PartLabel label;
    Level baked;
    ContentRequest request;
    Edition *edition;
    SavedState *state;
    bool is_untrusted;
} Moment;

/* `state` is a part of the archive. The moment must be released whatever the result, and does not need the archive. */
bool moment_load(Moment *moment, const Archive *archive, uint32_t state, Kernel kernel, Executor *executor,
                 Problem *problem);
void moment_release(Moment *moment);

/* Takes the state of a simulation of its edition, in place of its own. */
void moment_take(Moment *moment, const Sim *sim);

/* How a simulation came of a moment. */
typedef struct {
    SwapCounts npcs;
    bool is_transplanted; /* every brain starts afresh; see transplant.h */
    Problem reason;       /* for that */
} Carried;

/*
 * With its own content. It is just as it was saved, unless this release lays out its state otherwise. NULL if damaged.
 *
 * One that is not trusted is safe whatever its state holds. At tick 0 it is made from the content alone, which gives
 * the same state. At any other it is transplanted.
 */
Sim *moment_restore(const Moment *moment, Carried *carried, Problem *problem);

/*
 * With the given content and level, which must pass sim_check, and need not outlast the moment. If those are what it
 * has, the state is just as it was saved. If a reload could make the change, it is made as a reload would. Otherwise it
 * is transplanted. `is_baked_alike` is what levels_are_baked_alike says of the two levels.
 */
Sim *moment_carry(const Moment *moment, const Content *content, const Level *level, bool is_baked_alike,
                  Carried *carried, Problem *problem);
