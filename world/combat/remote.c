#include "world/combat/remote.h"

#include "world/combat/plan.h"

#define LAST_SERIAL (UINT64_MAX >> ENTITY_SLOT_BITS)

static const Column TERM_COLUMNS[] = {
    COLUMN(RemoteTerms, is_expected, SCALAR_U8),
    COLUMN(RemoteTerms, has_combat, SCALAR_U8),
    COLUMN(RemoteTerms, attack_timeout_s, SCALAR_F32),
    COLUMN(RemoteTerms, serial, SCALAR_U64),
};
static const TableSchema TERMS_SCHEMA = TABLE_SCHEMA(RemoteTerms, "remote_terms", TERM_COLUMNS);

static const Column REQUEST_COLUMNS[] = {
    COLUMN(RemoteRequests, pending, SCALAR_U64),
    COLUMN(RemoteRequests, timed_out, SCALAR_U64),
    COLUMN(RemoteRequests, amount, SCALAR_F32),
};
static const TableSchema REQUESTS_SCHEMA = TABLE_SCHEMA(RemoteRequests, "remote_requests", REQUEST_COLUMNS);

void remote_init(Remote *remote, uint32_t capacity)
{
    table_init(&remote->terms.table, &TERMS_SCHEMA, 1, 0);
    table_use_row(&remote->terms.table, 0);
    table_init(&remote->requests.table, &REQUESTS_SCHEMA, capacity, 0);
}

void remote_set_combat(World *world, bool has_combat, float attack_timeout_s)
{
    RemoteTerms *terms = &world->combat.remote.terms;
    *terms->attack_timeout_s = attack_timeout_s;
    if (*terms->has_combat == has_combat)
        return;
    *terms->has_combat = has_combat;

    Fighters *fighters = &world->combat.fighters;
    Tick now = world_tick(world);
    for (uint32_t slot = 0; slot < fighters->table.rows; slot++) {
        if (fighters->wounds[slot] == 0.0f)
            continue;
        fighters->wounds[slot] =
            fighters_wounds_now(fighters, slot, world_fighter(world, slot), now, world->def.tick_rate);
        fighters->mends_from[slot] = has_combat ? TICK_NEVER : now;
    }
}

bool remote_takes(const World *world, DeedKind kind)
{
    return kind == DEED_REMOTE ||
           ((kind == DEED_ATTACK || kind == DEED_TAKEDOWN) && remote_has_combat(&world->combat.remote));
}

bool remote_is_expected(const World *world)
{
    return *world->combat.remote.terms.is_expected;
}

Tick remote_ask(World *world, uint32_t slot, const Deed *deed)
{
    RemoteTerms *terms = &world->combat.remote.terms;
    RemoteRequests *requests = &world->combat.remote.requests;
    *terms->serial = *terms->serial % LAST_SERIAL + 1;
    table_use_row(&requests->table, slot);
    requests->pending[slot] = *terms->serial << ENTITY_SLOT_BITS | slot;
    requests->amount[slot] = deed->amount;

    /* The game first hears of it as this tick ends, so the next is the first in which it could answer. */
    float timeout_s = deed->kind == DEED_REMOTE ? deed->seconds : *terms->attack_timeout_s;
    return world_tick(world) + max_u32((uint32_t)ticks_in(world, timeout_s), 1);
}

static void finish(World *world, uint32_t slot, ActionOutcome outcome)
{
    world->combat.actions.outcome[slot] = (uint8_t)outcome;
    action_end(world, slot);
}

bool remote_answer(World *world, uint64_t request, bool is_success)
{
    uint32_t slot = remote_slot_of(request);
    if (request == 0 || remote_pending(&world->combat.remote, slot) != request)
        return false;
    finish(world, slot, is_success ? ACTION_DONE : ACTION_FAILED);
    return true;
}

void remote_time_out(World *world, uint32_t slot)
{
    RemoteRequests *requests = &world->combat.remote.requests;
    requests->timed_out[slot] = requests->pending[slot];
    finish(world, slot, ACTION_FAILED);
}

void remote_forget(World *world, uint32_t slot)
{
    RemoteRequests *requests = &world->combat.remote.requests;
    if (slot < requests->table.rows)
        requests->pending[slot] = 0;
}
