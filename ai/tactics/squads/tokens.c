#include "ai/tactics/squads/tokens.h"

#include "ai/ai.h"
#include "world/core/memory.h"

#include <string.h>

#define POOL_GONE UINT32_MAX

static const Column COLUMNS[] = {COLUMN(AgentTokens, claims, SCALAR_U32),
                                 WIDE_COLUMN(AgentTokens, ready_at, SCALAR_U64)};
static const TableSchema SCHEMA = TABLE_SCHEMA(AgentTokens, "tokens", COLUMNS);

static const Column QUEUE_COLUMNS[] = {COLUMN(ClaimQueue, agent, SCALAR_U32), COLUMN(ClaimQueue, ticket, SCALAR_U32)};
static const TableSchema QUEUE_SCHEMA = TABLE_SCHEMA(ClaimQueue, "token_queue", QUEUE_COLUMNS);

typedef struct PoolTally {
    uint32_t held;
    uint32_t wanted; /* by those who hold one and those who wait */
} PoolTally;

typedef struct QueuedToken {
    TokenClaim *claim;
    PoolTally *tally;
} QueuedToken;

void tokens_init(Tokens *tokens, const AiDef *def, uint32_t capacity)
{
    uint32_t pool_count = def->squad_rules.pool_count;
    uint32_t agents = pool_count > 0 ? capacity : 0;
    tokens->rules = &def->squad_rules;
    tokens->owner_count = max_u32(capacity, def->squads.count);
    table_init(&tokens->agents.table, &SCHEMA, agents, pool_count * (uint32_t)sizeof(Tick));

    /* A claim that has ended keeps its row until the queue is next served, while another may take its place. */
    table_init(&tokens->queue.table, &QUEUE_SCHEMA, 2 * MAX_TOKEN_CLAIMS * agents, 0);
    tokens->tallies = memory_alloc((size_t)pool_count * tokens->owner_count, sizeof(PoolTally));
    tokens->scratch = memory_alloc(tokens->queue.table.capacity, sizeof(QueuedToken));
}

void tokens_release(Tokens *tokens)
{
    table_release(&tokens->agents.table);
    table_release(&tokens->queue.table);
    free(tokens->tallies);
    free(tokens->scratch);
}

/* A ticket of 0 finds one that is unused. */
static TokenClaim *find_ticket(const Tokens *tokens, uint32_t slot, uint32_t ticket)
{
    for (uint32_t i = 0; slot < tokens->agents.table.rows && i < MAX_TOKEN_CLAIMS; i++) {
        if (tokens->agents.claims[slot][i].ticket == ticket)
            return &tokens->agents.claims[slot][i];
    }
    return NULL;
}

const TokenClaim *tokens_find(const Tokens *tokens, uint32_t slot, uint32_t ticket)
{
    return find_ticket(tokens, slot, ticket);
}

bool tokens_have_claim(const Tokens *tokens, uint32_t slot, uint32_t pool, ClaimState state)
{
    for (uint32_t i = 0; slot < tokens->agents.table.rows && i < MAX_TOKEN_CLAIMS; i++) {
        if (tokens->agents.claims[slot][i].state == state && tokens->agents.claims[slot][i].pool == pool)
            return true;
    }
    return false;
}

static Tick *ready_at(const Tokens *tokens, uint32_t slot, uint32_t pool)
{
    return &tokens->agents.ready_at[(size_t)slot * tokens->rules->pool_count + pool];
}

void tokens_ask(Tokens *tokens, const Request *request)
{
    table_use_row(&tokens->agents.table, request->actor.slot);
    TokenClaim *unused = find_ticket(tokens, request->actor.slot, 0);
    if (unused && claim_queue_add(&tokens->queue, request->actor, request->ticket))
        *unused =
            (TokenClaim){CLAIM_WAITING, request->ticket, request->to_squad.token.pool, request->to_squad.token.target};
    else
        tokens->stats.refused++;
}

static void end_claim(Tokens *tokens, const World *world, uint32_t slot, TokenClaim *claim)
{
    if (claim->state == CLAIM_HELD)
        *ready_at(tokens, slot, claim->pool) =
            world_tick(world) + world_ticks_in(world, (double)tokens->rules->pools[claim->pool].cooldown_s);
    *claim = (TokenClaim){0};
}

void tokens_give_back(Tokens *tokens, const World *world, uint32_t slot, uint32_t ticket)
{
    TokenClaim *claim = find_ticket(tokens, slot, ticket);
    if (claim)
        end_claim(tokens, world, slot, claim);
}

void tokens_drop_all(Tokens *tokens, uint32_t slot)
{
    if (slot < tokens->agents.table.rows)
        table_clear_row(&tokens->agents.table, slot);
}

/* Whether the agent holds a token of the same pool under another claim. If so, the two share it. */
static bool is_doubled(const Tokens *tokens, uint32_t slot, const TokenClaim *claim, bool only_by_earlier)
{
    const TokenClaim *end = only_by_earlier ? claim : &tokens->agents.claims[slot][MAX_TOKEN_CLAIMS];
    for (const TokenClaim *other = tokens->agents.claims[slot]; other < end; other++) {
        if (other->state == CLAIM_HELD && other->pool == claim->pool && entity_id_equal(other->target, claim->target))
            return true;
    }
    return false;
}

/* Drops the rows of the claims that have ended, and counts the rest into their pools. */
static void take_stock(Ai *ai, const World *world)
{
    Tokens *tokens = &ai->squad_state.tokens;
    ClaimQueue *queue = &tokens->queue;
    uint32_t kept = 0;
    for (uint32_t row = 0; row < queue->table.rows; row++) {
        EntityId agent = queue->agent[row];
        TokenClaim *claim = find_ticket(tokens, agent.slot, queue->ticket[row]);
        if (!claim || !entities_exists(&world->entities, agent))
            continue;
        PoolScope per = tokens->rules->pools[claim->pool].per;
        if (per == PER_TARGET && !entities_is_alive(&world->entities, claim->target)) {
            end_claim(tokens, world, agent.slot, claim);
            ai->brains.wake_tick[agent.slot] = world_tick(world);
            continue;
        }

        uint32_t owner = per == PER_SQUAD ? ai->brains.squad[agent.slot] : claim->target.slot;
        PoolTally *tally = &tokens->tallies[(size_t)claim->pool * tokens->owner_count + owner];
        if (!is_doubled(tokens, agent.slot, claim, claim->state == CLAIM_HELD)) {
            tally->wanted++;
            tally->held += claim->state == CLAIM_HELD;
        }
        tokens->scratch[kept] = (QueuedToken){claim, tally};
        claim_queue_keep(queue, row, &kept);
    }
    claim_queue_cut(queue, kept);
}

/* One who is cooling down is passed over, and keeps its place. */
static bool may_have(Ai *ai, const World *world, uint32_t slot, QueuedToken queued)
{
    const Tokens *tokens = &ai->squad_state.tokens;
    const PoolDef *pool = &tokens->rules->pools[queued.claim->pool];
    if (is_doubled(tokens, slot, queued.claim, false))
        return true;
    uint32_t group =
        pool->per == PER_SQUAD ? ai->squad_state.all.member_count[ai->brains.squad[slot]] : queued.tally->wanted;
    if (queued.tally->held >= quota_for(pool->quota, group) ||
        world_tick(world) < *ready_at(tokens, slot, queued.claim->pool))
        return false;
    queued.tally->held++;
    return true;
}

static void grant(Ai *ai, const World *world, bool is_on_screen_only)
{
    Tokens *tokens = &ai->squad_state.tokens;
    for (uint32_t row = 0; row < tokens->queue.table.rows; row++) {
        uint32_t slot = tokens->queue.agent[row].slot;
        QueuedToken queued = tokens->scratch[row];
        if (queued.claim->state != CLAIM_WAITING)
            continue;
        bool goes_first =
            world->entities.is_on_screen[slot] && tokens->rules->pools[queued.claim->pool].is_on_screen_first;
        if ((goes_first || !is_on_screen_only) && may_have(ai, world, slot, queued)) {
            queued.claim->state = CLAIM_HELD;
            ai->brains.wake_tick[slot] = world_tick(world);
            tokens->stats.granted++;
        }
    }
}

void tokens_serve(Ai *ai, const World *world)
{
    Tokens *tokens = &ai->squad_state.tokens;
    take_stock(ai, world);
    grant(ai, world, true);
    grant(ai, world, false);
    tokens->stats.held = 0;
    for (uint32_t row = 0; row < tokens->queue.table.rows; row++)
        tokens->stats.held += tokens->scratch[row].claim->state == CLAIM_HELD;
    tokens->stats.waiting = tokens->queue.table.rows - tokens->stats.held;
    for (uint32_t row = 0; row < tokens->queue.table.rows; row++)
        *tokens->scratch[row].tally = (PoolTally){0};
}

static uint32_t find_pool(const SquadRules *rules, const PoolDef *old)
{
    for (uint32_t pool = 0; pool < rules->pool_count; pool++) {
        if (strcmp(rules->pools[pool].name, old->name) == 0 && rules->pools[pool].per == old->per)
            return pool;
    }
    return POOL_GONE;
}

void tokens_carry_over(Ai *to, const Ai *from, const World *world)
{
    Tokens *tokens = &to->squad_state.tokens;
    const Tokens *old = &from->squad_state.tokens;
    bool has_pools = tokens->rules->pool_count > 0;
    uint32_t pools[MAX_POOLS];
    for (uint32_t pool = 0; pool < old->rules->pool_count; pool++)
        pools[pool] = find_pool(tokens->rules, &old->rules->pools[pool]);

    for (uint32_t slot = 0; slot < old->agents.table.rows; slot++) {
        if (has_pools)
            table_use_row(&tokens->agents.table, slot);
        for (uint32_t pool = 0; pool < old->rules->pool_count; pool++) {
            if (pools[pool] != POOL_GONE)
                *ready_at(tokens, slot, pools[pool]) = *ready_at(old, slot, pool);
        }
        for (uint32_t i = 0; i < MAX_TOKEN_CLAIMS; i++) {
            TokenClaim claim = old->agents.claims[slot][i];
            if (claim.state == CLAIM_NONE)
                continue;
            claim.pool = pools[claim.pool];
            if (claim.pool == POOL_GONE)
                to->brains.wake_tick[slot] = world_tick(world);
            else
                tokens->agents.claims[slot][i] = claim;
        }
    }
    for (uint32_t row = 0; has_pools && row < old->queue.table.rows; row++)
        claim_queue_add(&tokens->queue, old->queue.agent[row], old->queue.ticket[row]);
    tokens->stats = old->stats;
}
