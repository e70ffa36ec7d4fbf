/*
 * The simulation: a pure function of content, seed and inputs.
 *
 * sim_step is one tick, whose phases docs/architecture.md lists. It gives the same state with any executor and either
 * kernel, and allocates only to bake tiles, to run Lua, or for an edit or a model's reply.
 */
#pragma once

#include "server/sim/input.h"
#include "server/sim/published.h"
#include "server/sim/spawner.h"

/* By player number. */
typedef struct {
    Table table;
    EntityId *avatar;
    uint32_t *spawn; /* as Input.spawn had it when they joined */
} Players;

typedef struct {
    const Content *content;
    World *world;
    Ai *ai;
    Players players;
    Spawner spawner;
    struct Talks *talks;
    struct GameLink *game_link;
    TableSet tables; /* all of the state */
    Published published;
    uint32_t happenings_taken_in; /* by brains, of those that a reload has left for the next tick to publish */
} Sim;

/* Whether bound content fits its level and this machine. */
bool sim_check(const Content *content, const Level *level, Diagnostics *diagnostics);

/* At tick 0, with its NPCs. NULL if sim_check fails. The content and the level must last as long as it uses them. */
Sim *sim_create(const Content *content, const Level *level, Diagnostics *diagnostics);
void sim_destroy(Sim *sim);

/* For at least this many, whatever the content asks for. */
typedef struct {
    uint32_t capacity, max_obstacles;
} SimRoom;

/* With nobody in it and nothing published, for a state to be put in. The content must pass sim_check. */
Sim *sim_create_empty(const Content *content, const Level *level, SimRoom room);

/* Gives an empty one its NPCs, and publishes them. */
void sim_populate(Sim *sim);

void sim_step(Sim *sim, Inputs inputs, Executor *executor);

/* Between ticks, with the same result as putting it first among the next tick's inputs. */
void sim_apply(Sim *sim, const Input *input);

/* What INPUT_DEED does, but it also gives the answer. */
Refusal sim_try_deed(Sim *sim, uint32_t player, const Deed *deed);

/* Of NPCs. */
typedef struct {
    uint32_t kept;      /* their brains go on from where they were */
    uint32_t restarted; /* their brains were halted, and start afresh */
    uint32_t added, removed;
} SwapCounts;

/*
 * Swaps in the content and the level of a reload that fits (see reload.h); the old ones can be destroyed afterwards.
 * Like an input, it gives the same result when done before the same tick, and content that is the same changes no
 * state. A step must follow before the published copy is read.
 */
SwapCounts sim_reload(Sim *sim, const Content *content, const Level *level, const Pairing *pairing);

/* Before a reload to content with another max_players. Those whose numbers are too high for it leave. */
void sim_seat_players(Sim *sim, uint32_t max_players);

uint64_t sim_hash(const Sim *sim);

/* The same, or for a state too large to hash within a tick, the hash of a sample that differs from second to second. */
uint64_t sim_spot_check(const Sim *sim);

/* Rebuilds what is derived from the tables, after they were loaded into a simulation of the same content. */
void sim_restore(Sim *sim);

/* Makes the published copy from nothing, so no client may have seen the old one. */
void sim_publish_afresh(Sim *sim);
