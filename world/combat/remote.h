/*
 * Actions that the game's own server carries out. One begins like any other, and then waits for an answer in place of
 * taking effect. So whatever ends an action, such as a halt, a stun or death, also cancels its request.
 *
 * There is no queue: the requests are those entities' current actions, and the link tells the game of them as it can.
 */
#pragma once

#include "world/combat/deed.h"
#include "world/core/table.h"

#define USUAL_ATTACK_TIMEOUT_S 5.0f

typedef struct World World;

/* One row. */
typedef struct {
    Table table;
    uint8_t *is_expected; /* a game is there, or has been lost so lately that it may come back */
    uint8_t *has_combat;  /* attacks and takedowns are asked of it, and it alone changes health */
    float *attack_timeout_s;
    uint64_t *serial; /* of the latest request */
} RemoteTerms;

/* By slot. Its rows end with the last that has asked. */
typedef struct {
    Table table;
    uint64_t *pending;   /* a request's id, or 0 */
    uint64_t *timed_out; /* the latest that did */
    float *amount;
} RemoteRequests;

typedef struct {
    RemoteTerms terms;
    RemoteRequests requests;
} Remote;

void remote_init(Remote *remote, uint32_t capacity);

static inline bool remote_has_combat(const Remote *remote)
{
    return *remote->terms.has_combat;
}

static inline uint64_t remote_pending(const Remote *remote, uint32_t slot)
{
    return slot < remote->requests.table.rows ? remote->requests.pending[slot] : 0;
}

/* An id is a serial number above the slot of the one who asks. */
static inline uint32_t remote_slot_of(uint64_t request)
{
    return (uint32_t)(request & MAX_ENTITIES);
}

/* Hands combat to the game, or takes it back. Wounds do not mend while the game has it. */
void remote_set_combat(World *world, bool has_combat, float attack_timeout_s);

/* Ends the action as done or failed. False if the request is not pending, as when the answer is late. */
bool remote_answer(World *world, uint64_t request, bool is_success);

/* The rest are for world/combat/. */

bool remote_takes(const World *world, DeedKind kind);
bool remote_is_expected(const World *world);

/* For the action that has just begun. Returns the tick in which it times out. */
Tick remote_ask(World *world, uint32_t slot, const Deed *deed);
void remote_time_out(World *world, uint32_t slot);
void remote_forget(World *world, uint32_t slot);
