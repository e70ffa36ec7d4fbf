/*
 * Running a brain with no world, for traces, tests and benchmarks.
 *
 * The program must use no task of ORIGIN_WORLD and no function that needs a world. Each instance is alone: it has its
 * own squad's and world's keys, and hears its own events.
 */
#pragma once

#include "ai/plan/desk.h"

/* Is told what the Stub nodes do. */
typedef struct Onlooker {
    void (*stub_gave)(void *context, const Task *stub, TaskStatus status);
    void (*stub_halted)(void *context, const Task *stub);
    void *context;
} Onlooker;

typedef struct {
    World world; /* only its seed and its tick rate */
    BrainDef def;
    Outbox outbox; /* the caller may take its faults */
    uint8_t *shared[SCOPE_COUNT];
    PlanDesk desk; /* it has no budget, so a plan always comes for the next step */
    PlanStats plan_stats;
    uint8_t traces;
    Mind mind; /* the caller may set its onlooker and its journal, and read what the last step asked for */
} Rehearsal;

/* At tick 0. The definition and the program must outlive it. */
Rehearsal *rehearsal_create(const AiDef *content, const Program *program, uint32_t tick_rate, uint64_t seed);
void rehearsal_destroy(Rehearsal *rehearsal);

/* An instance as it starts, in the program's memory_bytes. */
void rehearsal_init_memory(const Rehearsal *rehearsal, uint8_t *memory);

/* Ticks an instance's root once, at mind.now, which the caller moves on. */
TaskStatus rehearsal_step(Rehearsal *rehearsal, uint8_t *memory);

void rehearsal_halt(Rehearsal *rehearsal, uint8_t *memory);
