/* The small world in yard/, and running whatever world an input makes. */
#pragma once

#include "server/sim/edition.h"
#include "server/sim/sim.h"
#include "server/store/archive.pb-c.h"

#define YARD_WORLD "tests/fuzz/yard/world.yaml"

enum { YARD_PLAYERS = 4 };

/* The first of its NPCs, who has a persona. */
#define YARD_HOST ((EntityId){0, 1})

/* They are made once, and last for good. */
const Edition *yard_edition(void);
const Level *yard_bake(void);

/* At tick 0. */
Sim *yard_start(void);

/* A player joins, and it runs for a few ticks, in which everyone is asked to explain themselves. */
void yard_exercise(Sim *sim, uint32_t ticks);

/* Destroys it, or does nothing with NULL. No state that inputs can bring about may be refused as damaged once it has
 * been saved. */
void yard_finish(Sim *sim);

/* Whether the content would be quick to run. Limits are tested elsewhere; here they would only slow the search. */
bool content_is_small(const Content *content);

/* Whether a level that has been read would be quick to prepare. */
bool level_is_small(const Level *level);

/*
 * As level_load, but false for one that is not small. Recent bakes are remembered, so it may share one of those, and
 * must be released before the next call.
 */
bool level_load_small(const LevelDef *def, Bundle *bundle, Level *level, Diagnostics *diagnostics);

/*
 * Loads and lints "world.yaml", with the project's files behind those given, which it takes; and exercises it. False if
 * it has errors, or is not small.
 */
bool world_try(const Bundle *files);
