#include "ai/lua/turns.h"

#include "ai/lua/call.h"

#include <string.h>

enum { OVERRUN_QUEUE = 0, BUDGETS_PER_OVERRUN_SHARE = 8 };

static const Column AGENT_COLUMNS[] = {COLUMN(ScriptedAgents, has_overrun, SCALAR_U8)};
static const TableSchema AGENTS_SCHEMA = TABLE_SCHEMA(ScriptedAgents, "scripted_agents", AGENT_COLUMNS);

static const Column QUEUE_COLUMNS[] = {COLUMN(TurnQueues, next_slot, SCALAR_U32)};
static const TableSchema QUEUES_SCHEMA = TABLE_SCHEMA(TurnQueues, "script_queues", QUEUE_COLUMNS);

/* Of one tick. */
typedef struct QueueTally {
    bool has_agents;
    uint32_t first_slot;
    uint64_t spent;
} QueueTally;

void turns_init(Turns *turns, const WorldDef *world)
{
    table_init(&turns->agents.table, &AGENTS_SCHEMA, world->capacity, 0);
    table_reset(&turns->agents.table, world->capacity);
    table_init(&turns->queues.table, &QUEUES_SCHEMA, world->body_count + 1, 0);
    table_reset(&turns->queues.table, world->body_count + 1);
    turns->tallies = memory_alloc(world->body_count + 1, sizeof(QueueTally));
}

void turns_release(Turns *turns)
{
    table_release(&turns->agents.table);
    table_release(&turns->queues.table);
    free(turns->tallies);
}

void turns_carry_over(Turns *to, const Turns *from, const uint16_t *archetypes)
{
    memcpy(to->agents.has_overrun, from->agents.has_overrun, from->agents.table.rows);
    to->queues.next_slot[OVERRUN_QUEUE] = from->queues.next_slot[OVERRUN_QUEUE];
    for (uint32_t old = 1; old < from->queues.table.rows; old++) {
        uint32_t queue = archetypes[old - 1] + 1u;
        if (queue < to->queues.table.rows)
            to->queues.next_slot[queue] = from->queues.next_slot[old];
    }
}

static bool is_due(const Ai *ai, const World *world, uint32_t slot)
{
    const Program *program = ai_program_due(ai, world, slot);
    return program && program->is_scripted;
}

static uint32_t queue_of(const Turns *turns, const World *world, uint32_t slot)
{
    return turns->agents.has_overrun[slot] ? OVERRUN_QUEUE : world->entities.archetype[slot] + 1u;
}

/* Returns how many queues have someone waiting. */
static uint32_t open_queues(const Ai *ai, const World *world)
{
    Turns *turns = &ai->scripting->turns;
    for (uint32_t queue = 0; queue < turns->queues.table.rows; queue++) {
        turns->tallies[queue] = (QueueTally){.first_slot = turns->queues.next_slot[queue]};
        turns->queues.next_slot[queue] = 0;
    }
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < ai->brains.table.rows; slot++) {
        if (!is_due(ai, world, slot))
            continue;
        QueueTally *tally = &turns->tallies[queue_of(turns, world, slot)];
        count += !tally->has_agents;
        tally->has_agents = true;
    }
    return count;
}

typedef struct {
    Ai *ai;
    const World *world;
    uint64_t budget, share, spent;
} Round;

/* False if it must wait. The first to wait for want of steps is where its queue goes on from. */
static bool admit(const Round *round, uint32_t queue, uint32_t slot)
{
    Turns *turns = &round->ai->scripting->turns;
    const QueueTally *tally = &turns->tallies[queue];
    if (slot < tally->first_slot)
        return false;
    bool has_steps = queue == OVERRUN_QUEUE ? tally->spent <= round->budget / BUDGETS_PER_OVERRUN_SHARE
                                            : round->spent < round->budget || tally->spent <= round->share;
    if (!has_steps && turns->queues.next_slot[queue] == 0)
        turns->queues.next_slot[queue] = slot;
    return has_steps;
}

static void offer_turn(Round *round, uint32_t slot, Outbox *outbox)
{
    Turns *turns = &round->ai->scripting->turns;
    uint32_t queue = queue_of(turns, round->world, slot);
    if (!admit(round, queue, slot) || !outbox_has_room_for_a_thought(outbox)) {
        round->ai->brains.wake_tick[slot] = world_tick(round->world);
        outbox->stats.thoughts_deferred++;
        return;
    }
    turns->is_in_turn = true;
    turns->has_turn_overrun = false;
    turns->spent_in_turn = 0;
    ai_take_turn(round->ai, round->world, slot, outbox);
    turns->is_in_turn = false;
    turns->agents.has_overrun[slot] = turns->has_turn_overrun;
    turns->tallies[queue].spent += turns->spent_in_turn;
    round->spent += turns->spent_in_turn;
}

void turns_think(Ai *ai, const World *world)
{
    uint32_t queue_count = open_queues(ai, world);
    if (queue_count == 0)
        return;
    uint32_t budget = ai->def.scripts->budget, rows = ai->brains.table.rows;
    Round round = {ai, world, budget, budget / queue_count};
    for (uint32_t begin = 0; begin < rows; begin += AGENTS_PER_OUTBOX) {
        Outbox *outbox = &ai->outboxes[begin / AGENTS_PER_OUTBOX];
        uint32_t command_count = outbox->command_count, request_count = outbox->request_count;
        for (uint32_t slot = begin; slot < min_u32(begin + AGENTS_PER_OUTBOX, rows); slot++) {
            if (is_due(ai, world, slot))
                offer_turn(&round, slot, outbox);
        }
        outbox_merge(outbox, command_count, request_count, &ai->outboxes[ai->outbox_count - 1]);
    }
}
