/*
 * The simulation: a pure function of content, seed and inputs.
 *
 * One tick is: inputs, respawn, think, plan paths, move, apply the brains' commands, publish. It gives the same state
 * with any executor and either kernel, and does not allocate.
 */
#pragma once

#include "server/sim/input.h"
#include "server/sim/published.h"
#include "server/sim/spawner.h"

/* By player number. */
typedef struct {
    Table table;
    EntityId *avatar;
} Players;

typedef struct {
    const Content *content;
    World *world;
    Ai *ai;
    Players players;
    Spawner spawner;
    TableSet tables; /* all of the state */
    Published published;
} Sim;

/* At tick 0, with its NPCs. NULL if the content does not fit the level or the machine. Both must outlive it. */
Sim *sim_create(const Content *content, const Level *level, Diagnostics *diagnostics);
void sim_destroy(Sim *sim);

void sim_step(Sim *sim, Inputs inputs, Executor *executor);

/* Between ticks, with the same result as putting it first among the next tick's inputs. */
void sim_apply(Sim *sim, const Input *input);

uint64_t sim_hash(const Sim *sim);

/* Rebuilds what is derived from the tables, after they were loaded into a simulation of the same content. */
void sim_restore(Sim *sim);
