#include "ai/ai.h"

enum {
    AGENTS_PER_QUEUE = 256,
    QUEUE_CAPACITY = 2 * AGENTS_PER_QUEUE,
};

/* The commands of one chunk of slots. An agent that finds too little room in it thinks on the next tick instead. */
typedef struct CommandQueue {
    uint32_t count;
    AiStats stats;
    Command commands[QUEUE_CAPACITY];
} CommandQueue;

static const Column COLUMNS[] = {
    COLUMN(Brains, wake_tick, SCALAR_U64),    COLUMN(Brains, state, SCALAR_U16),
    COLUMN(Brains, last_move_end, SCALAR_U8), COLUMN(Brains, last_ticket, SCALAR_U32),
    WIDE_COLUMN(Brains, memory, SCALAR_U8),
};
static const TableSchema SCHEMA = TABLE_SCHEMA(Brains, "brains", COLUMNS);

Ai *ai_create(const BrainDef *defs, const WorldDef *world)
{
    uint32_t memory_bytes = 0;
    for (uint32_t i = 0; i < world->body_count; i++)
        memory_bytes = max_u32(memory_bytes, defs[i].memory_bytes);

    Ai *ai = memory_alloc(1, sizeof *ai);
    ai->defs = defs;
    table_init(&ai->brains.table, &SCHEMA, world->capacity, memory_bytes);
    ai->queue_count = divide_round_up(world->capacity, AGENTS_PER_QUEUE);
    ai->queues = memory_alloc(ai->queue_count, sizeof(CommandQueue));
    return ai;
}

void ai_destroy(Ai *ai)
{
    table_release(&ai->brains.table);
    free(ai->queues);
    free(ai);
}

void ai_list_tables(Ai *ai, TableSet *tables)
{
    table_set_add(tables, &ai->brains.table);
}

/* The agent's first regular turn at or after `earliest`. Turns are staggered by slot, to spread the load. */
static Tick regular_turn(const BrainDef *def, const World *world, uint32_t slot, Tick earliest)
{
    uint32_t period = max_u32((uint32_t)((float)world->def.tick_rate / def->think_rate_hz + 0.5f), 1);
    return earliest + (period - (earliest + slot) % period) % period;
}

void ai_despawn(Ai *ai, World *world, EntityId id)
{
    (void)ai;
    world_despawn(world, id);
}

void ai_attach(Ai *ai, const World *world, EntityId id, uint32_t squad)
{
    (void)squad;
    const BrainDef *def = &ai->defs[world->entities.archetype[id.slot]];
    table_use_row(&ai->brains.table, id.slot);
    table_clear_row(&ai->brains.table, id.slot);
    ai->brains.wake_tick[id.slot] = def->root ? regular_turn(def, world, id.slot, world_tick(world)) : TICK_NEVER;
}

static void think(Ai *ai, const World *world, uint32_t slot, const BrainDef *def, CommandQueue *queue)
{
    Brains *brains = &ai->brains;
    Mind mind = {
        .world = world,
        .self = entities_id(&world->entities, slot),
        .now = world_tick(world),
        .memory = &brains->memory[(size_t)slot * brains->table.wide_cell_bytes],
        .steering = def->steering,
        .poll_tick = regular_turn(def, world, slot, world_tick(world) + 1),
        .wake_tick = TICK_NEVER,
        .last_move_end = brains->last_move_end[slot],
        .last_ticket = &brains->last_ticket[slot],
        .commands = &queue->commands[queue->count],
    };

    /* A brain that finishes starts again. Its state is kept meanwhile, so that clients see no flicker. */
    if (task_tick(def->root, &mind) == TASK_RUNNING)
        brains->state[slot] = mind.state;
    else
        mind_poll(&mind);

    brains->wake_tick[slot] = mind.wake_tick;
    brains->last_move_end[slot] = (uint8_t)mind.last_move_end;
    queue->count += mind.command_count;
    queue->stats.thoughts++;
    queue->stats.commands_refused += mind.commands_refused;
}

typedef struct {
    Ai *ai;
    const World *world;
} Thinking;

static void think_chunk(void *context, Chunk slots)
{
    Ai *ai = ((Thinking *)context)->ai;
    const World *world = ((Thinking *)context)->world;
    const Entities *entities = &world->entities;
    CommandQueue *queue = &ai->queues[slots.index];
    Tick now = world_tick(world);

    for (uint32_t slot = slots.begin; slot < slots.end; slot++) {
        if (ai->brains.wake_tick[slot] > now && entities->stirred_until[slot] <= now)
            continue;
        const BrainDef *def = &ai->defs[entities->archetype[slot]];
        if (entities->kind[slot] != ENTITY_NPC || !def->root)
            continue;

        if (queue->count + MAX_COMMANDS_PER_THOUGHT <= QUEUE_CAPACITY) {
            think(ai, world, slot, def, queue);
        } else {
            ai->brains.wake_tick[slot] = now;
            queue->stats.thoughts_deferred++;
        }
    }
}

void ai_think(Ai *ai, const World *world, Executor *executor)
{
    assert(ai->brains.table.rows == world->entities.table.rows);
    parallel_for(executor, ai->brains.table.rows, AGENTS_PER_QUEUE, think_chunk, &(Thinking){ai, world});
}

void ai_apply_commands(Ai *ai, World *world)
{
    for (CommandQueue *queue = ai->queues; queue < ai->queues + ai->queue_count; queue++) {
        for (uint32_t i = 0; i < queue->count; i++)
            world_apply(world, &queue->commands[i]);
        queue->count = 0;
    }
}

AiStats ai_stats(const Ai *ai)
{
    AiStats total = {0};
    for (const CommandQueue *queue = ai->queues; queue < ai->queues + ai->queue_count; queue++) {
        total.thoughts += queue->stats.thoughts;
        total.thoughts_deferred += queue->stats.thoughts_deferred;
        total.commands_refused += queue->stats.commands_refused;
    }
    return total;
}
