/*
 * Who senses when. Private to ai/.
 *
 * Looks are staggered by slot, come before thinking, and run in parallel. They are handed out in turn from where the
 * last tick left off, until the budget of rays is spoken for; so when it is short, everyone looks less often and nobody
 * goes blind. Noises, blows and calls are taken in one after another as the tick ends, and wake the brain for the next.
 */
#pragma once

#include "ai/ai.h"

/* If no archetype has senses, the tables have no rows and none of this costs anything. */
void senses_init(Ai *ai, const WorldDef *world);
void senses_release(Ai *ai);

/* After the agent's row of Brains has been filled in. */
void senses_attach(Ai *ai, const World *world, uint32_t slot);

void senses_look(Ai *ai, const World *world, Executor *executor);

/* For one whose detail has risen. The time since its last look passes as if it had seen nothing new. In parallel too.
 */
void senses_catch_up(Ai *ai, const World *world, uint32_t slot);

/* HAPPENED_NOISE and HAPPENED_HIT. */
void senses_take_in(Ai *ai, const World *world, const Happening *happening);

/* A REQUEST_CALL. */
void senses_spread_call(Ai *ai, const World *world, const Request *call);

/* For one that has just died: it forgets all, so that clients see no target and no meters on its body. */
void senses_stop(Ai *ai, const World *world, uint32_t slot);

/* Has one agent forget those who are dead or gone. It may be called for several at once. */
void senses_drop_departed(Ai *ai, const World *world, uint32_t slot);

/* A Mind for use outside the agent's turn. Finishing wakes it if a key that it watches has changed, or an event came.
 */
Mind senses_begin(const Ai *ai, const World *world, uint32_t slot);
void senses_finish(Ai *ai, const Mind *mind);

/* Begins for a cue. Below full detail the time since its last look passes first, or it would drain what the cue fills.
 */
Mind senses_begin_cue(const Ai *ai, const World *world, uint32_t slot);

/* What is worked out afresh in each tick, or changes no result. */
typedef struct SenseScratch {
    Grid sought;
    uint8_t *is_sought;       /* by slot */
    uint64_t sought_factions; /* those of which some archetype with senses is an enemy */
    float loudest_footstep_m, keenest_hearing;
    uint32_t *slots; /* of those who look in this tick; later, of those whom a call has reached */
    uint8_t *rays;   /* beside them, what each cast */
    uint8_t *is_reached;
    uint32_t rays_left, visits_left; /* for noises and calls */
} SenseScratch;
