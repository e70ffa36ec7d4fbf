/* Running one world under two contents, side by side, to see where an edit first shows. */
#pragma once

#include "server/sim/sim.h"

typedef struct {
    EntityId agent;
    const char *archetype;
    const char *aspect;        /* presence, state, action, health, goal, position or yaw */
    TextBuffer before, after;  /* that aspect in each */
    uint32_t agents_differing; /* at this tick */
} Difference;

/*
 * Of two simulations at the same tick. It looks at what agents do, and not at what they know. A decision shows before
 * its effects on others, so the first aspect in the list above is preferred, and then the lowest slot.
 */
bool sims_differ(const Sim *before, const Sim *after, Difference *difference);

/*
 * A reload restarts some brains and wakes others early, which would be a difference in itself. This does as much to a
 * simulation that keeps its content, and no more: nobody comes or goes, and doors, items and declared keys stay as they
 * are. `edited` is a copy of it that has just been reloaded, by that pairing.
 */
void sim_disturb_like(Sim *sim, const Sim *edited, const Pairing *pairing);

/* Gives a deed's item, usable or door the number that its name has in another content, or one that names nothing. */
void input_renumber(Input *input, const Content *before, const Level *level_before, const Sim *after);
