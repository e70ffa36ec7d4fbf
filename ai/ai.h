/*
 * The agents' brains, and who thinks when.
 *
 * Thinking reads the world and writes only the agent's own row, so it runs in parallel. What agents want done is
 * queued as commands, which reach the world later in the same tick, in slot order.
 */
#pragma once

#include "ai/task.h"

typedef struct {
    const Task *root; /* NULL for an archetype that does not think */
    uint32_t memory_bytes;
    float think_rate_hz;
    const struct Steering *steering; /* may be NULL if no task is a Steer */
} BrainDef;

/* By slot. */
typedef struct {
    Table table;
    Tick *wake_tick;
    StateId *state;
    uint8_t *last_move_end;
    uint32_t *last_ticket;
    uint8_t *memory;
} Brains;

typedef struct {
    uint64_t thoughts;
    uint64_t thoughts_deferred; /* put off by a tick, because the command queue was full */
    uint64_t commands_refused;
} AiStats;

typedef struct {
    const BrainDef *defs; /* by archetype */
    Brains brains;
    struct CommandQueue *queues;
    uint32_t queue_count;
} Ai;

/* There is one definition for each of the world's bodies. They must outlive the result. */
Ai *ai_create(const BrainDef *defs, const WorldDef *world);
void ai_destroy(Ai *ai);
void ai_list_tables(Ai *ai, TableSet *tables);

/* Every entity that is spawned must be attached. An NPC first thinks at its next regular turn. */
void ai_attach(Ai *ai, const World *world, EntityId id, uint32_t squad);

/* Halts an entity's brain, so that it gives back what it holds, and takes it out of the world. Not while thinking. */
void ai_despawn(Ai *ai, World *world, EntityId id);

void ai_think(Ai *ai, const World *world, Executor *executor);
void ai_apply_commands(Ai *ai, World *world);
AiStats ai_stats(const Ai *ai);
