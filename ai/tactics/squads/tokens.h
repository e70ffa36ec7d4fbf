/*
 * Tokens: leave to do what only a few may do at once, such as to attack one target.
 *
 * They are claims, as in claims.h: asked for under a ticket, served longest wait first and then by slot, and given back
 * with claim_give_back. The queue has those that are held too, and the pools are counted from it afresh in each tick.
 * So a pool has no state to leak, and its size can follow its group.
 */
#pragma once

#include "ai/claims.h"

/* All zero is unused. */
typedef struct {
    uint32_t state; /* CLAIM_WAITING or CLAIM_HELD */
    uint32_t ticket;
    uint32_t pool;
    EntityId target; /* nobody, unless the pool is per target */
} TokenClaim;

/* By slot. It has no rows in a world with no tokens. */
typedef struct {
    Table table;
    TokenClaim (*claims)[MAX_TOKEN_CLAIMS];
    Tick *ready_at; /* for each pool: when the agent's cooldown ends */
} AgentTokens;

typedef struct {
    uint64_t granted;
    uint64_t refused; /* the agent had MAX_TOKEN_CLAIMS already */
    uint32_t held, waiting;
} TokenStats;

typedef struct {
    AgentTokens agents;
    ClaimQueue queue;

    /* Not state. */
    const SquadRules *rules;
    uint32_t owner_count;        /* room for every slot, and for every squad */
    struct PoolTally *tallies;   /* by pool and then owner; zero between ticks */
    struct QueuedToken *scratch; /* beside the queue */
    TokenStats stats;
} Tokens;

struct Ai;

void tokens_init(Tokens *tokens, const AiDef *def, uint32_t capacity);
void tokens_release(Tokens *tokens);

/* NULL once it has ended, as when its target has died; if it was refused; and in the turn in which it was asked for. */
const TokenClaim *tokens_find(const Tokens *tokens, uint32_t slot, uint32_t ticket);

/* Whether an agent has a claim on any pool of this kind that is in this state. */
bool tokens_have_claim(const Tokens *tokens, uint32_t slot, uint32_t pool, ClaimState state);

/* A SQUAD_ASK_FOR_TOKEN. */
void tokens_ask(Tokens *tokens, const Request *request);

/* Does nothing if the ticket is not for a token. */
void tokens_give_back(Tokens *tokens, const World *world, uint32_t slot, uint32_t ticket);

/* Ends an agent's claims and its cooldowns. */
void tokens_drop_all(Tokens *tokens, uint32_t slot);

/* Once a tick, after its requests and its deaths. It wakes those whose claims are granted or lost. */
void tokens_serve(struct Ai *ai, const World *world);

/* Pools are matched by name. A claim is lost if its pool is gone, or is no longer per what it was. */
void tokens_carry_over(struct Ai *to, const struct Ai *from, const World *world);
