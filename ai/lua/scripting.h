/*
 * One simulation's Lua: its state, and the calls into it. Only one thread at a time may use it.
 *
 * Once the files have loaded, all that they made is frozen, so the state holds nothing that a result depends on. It is
 * not saved, and a reload simply makes another.
 */
#pragma once

#include "ai/ai.h"

enum { MAX_PRINTS_KEPT = 16 };

/* NULL if the world has no scripts; the rest take that too. */
struct Scripting *scripting_create(Ai *ai, const WorldDef *world);
void scripting_destroy(struct Scripting *scripting);
void scripting_list_tables(struct Scripting *scripting, TableSet *tables);

/* For a slot that has just been given out. */
void scripting_attach(struct Scripting *scripting, uint32_t slot);

/* In a reload. `archetypes` has the new number of each old one. */
void scripting_carry_over(struct Scripting *to, const struct Scripting *from, const uint16_t *archetypes);

/* Moves out what scripts have printed since the last call, the first for each line, and returns how many. */
uint32_t scripting_take_printed(struct Scripting *scripting, Fault printed[MAX_PRINTS_KEPT]);
