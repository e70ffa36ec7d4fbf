/*
 * Who thinks when, among the agents whose brains use Lua. They think after the rest, on one thread and in slot order,
 * within a budget of steps for each tick.
 *
 * Each archetype is a queue, which goes on in the next tick from where it stopped. Once the budget is spent a queue may
 * still take an equal share of it, so one that is greedy or broken starves no other, and a tick takes about twice the
 * budget at most. An agent whose last turn overran a limit waits in a queue of its own kind, which has only a small
 * share; so a few that loop for ever do not hold up even their own archetype.
 */
#pragma once

#include "ai/ai.h"

/* By slot. */
typedef struct {
    Table table;
    uint8_t *has_overrun;
} ScriptedAgents;

/* The first row is for those who have overrun, and then there is one for each archetype. */
typedef struct {
    Table table;
    uint32_t *next_slot;
} TurnQueues;

typedef struct {
    ScriptedAgents agents;
    TurnQueues queues;

    /* Not state. */
    struct QueueTally *tallies;
    bool is_in_turn, has_turn_overrun;
    uint64_t spent_in_turn;
} Turns;

void turns_init(Turns *turns, const WorldDef *world);
void turns_release(Turns *turns);
void turns_carry_over(Turns *to, const Turns *from, const uint16_t *archetypes);

/* After the other agents have thought. It leaves each outbox in slot order. */
void turns_think(Ai *ai, const World *world);
