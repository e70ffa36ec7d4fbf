/* Asking about an agent, and changing what it knows, from outside and between ticks. The entity must exist. */
#pragma once

#include "ai/ai.h"

/*
 * Evaluates an expression as the agent would; see config/brain/probe.h. It changes nothing. `guests` are the values of
 * the query's named entities. Text is put in the buffer.
 */
bool probe_ask(const Ai *ai, const World *world, EntityId id, const Script *query, const Value *guests, Value *value,
               TextBuffer *buffer, Problem *problem);

/* The same, for the simulation's own use, in a serial phase: any Lua that it calls counts against the tick's budget. */
bool probe_consult(const Ai *ai, const World *world, EntityId id, const Script *query, Value *value, TextBuffer *buffer,
                   Problem *problem);

/* Whether it is running a state or a node with this name, or a node of this type. */
bool probe_is_in(const Ai *ai, const World *world, EntityId id, const char *label);

/* Tells of its running tasks. It changes nothing. */
void probe_listen(const Ai *ai, const World *world, EntityId id, Listener *listener);

/* The declared keys, and then those of its main tree. NULL past the last. */
const Key *probe_key_at(const Ai *ai, const World *world, EntityId id, uint32_t index);

/* Text points into the board. */
Value probe_read(const Ai *ai, EntityId id, const Key *key);

/* Writes the agent's key, or its squad's or the world's, at once, and wakes those who watch it. */
bool probe_write(Ai *ai, const World *world, EntityId id, const Key *key, Value value, Problem *problem);

/* Sends an event to the agent, its squad or everyone. For the last, `id` may be nobody. */
void probe_raise(Ai *ai, const World *world, EntityId id, Scope audience, EventId event);
