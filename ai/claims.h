/*
 * Claims on what is scarce: who holds which spot of a venue, and who is waiting for one.
 *
 * A task asks under a ticket of its own, and gives the claim back under the same one. Both are requests, which are seen
 * on the next tick. Claims queue in the order in which they are applied, so the longest wait is served first, and then
 * the lowest slot. An agent is woken when its claim is granted or lost.
 *
 * All of one agent's claims on a venue share one spot. Owning a spot is one more claim, which no task made and only
 * death or leaving ends. A task remembers nothing but its ticket, so a reload can renumber the venues under it.
 */
#pragma once

#include "ai/mind.h"

typedef enum {
    CLAIM_NONE,
    CLAIM_WAITING,
    CLAIM_HELD,
    CLAIM_OFFSITE, /* held, and it keeps the agent out of the world */
} ClaimState;

/* All zero is unused. */
typedef struct {
    uint32_t state;
    uint32_t ticket; /* 0 for ownership */
    uint32_t venue;
    uint32_t spot; /* among the venue's, once it is held */
} SpotClaim;

/* By slot. It has no rows in a world with no venues. */
typedef struct {
    Table table;
    SpotClaim (*claims)[MAX_CLAIMS];
} AgentClaims;

/* Oldest first. An entry whose claim no longer waits is dropped when the queue is next served. */
typedef struct {
    Table table;
    EntityId *agent;
    uint32_t *ticket;
} ClaimQueue;

/* False if it is full. */
bool claim_queue_add(ClaimQueue *queue, EntityId agent, uint32_t ticket);

/* To serve a queue, go through its rows in order, keep those that stay, and then cut it to that many. */
void claim_queue_keep(ClaimQueue *queue, uint32_t row, uint32_t *kept);
void claim_queue_cut(ClaimQueue *queue, uint32_t kept);

/* For each venue, a row with its total and then a row for each of its spots. */
typedef struct {
    Table table;
    uint32_t *agent_count;
} SpotCounts;

typedef struct Claims {
    AgentClaims agents;
    ClaimQueue queue;
    SpotCounts occupancy;
    Venues venues;
    uint32_t *first_row; /* in the occupancy, by venue */
} Claims;

void claims_init(Claims *claims, Venues venues, uint32_t capacity);
void claims_release(Claims *claims);
void claims_list_tables(Claims *claims, TableSet *tables);

/* For tasks. Returns the ticket, or 0 if the agent has sent too many requests. */
uint32_t claim_ask(Mind *mind, uint32_t venue);

/* NULL if it was lost in a reload, or refused as the agent has MAX_CLAIMS; and in the turn in which it was asked for.
 */
const SpotClaim *claim_find(const Mind *mind, uint32_t ticket);

/* Takes the agent out of the world until a claim that it holds ends. False if it has sent too many requests. */
bool claim_go_offsite(Mind *mind, uint32_t ticket);

/* Never refused. Once for each ticket. */
void claim_give_back(Mind *mind, uint32_t ticket);

/* Carries out a REQUEST_CLAIM, a REQUEST_GO_OFFSITE or a REQUEST_GIVE_BACK. */
void claims_apply(Claims *claims, World *world, const Request *request);

/* Grants what can be, once a tick's requests have been applied. `wake_ticks` is by slot. */
void claims_serve(Claims *claims, const World *world, Tick *wake_ticks);

/* Ends all the claims of one who has died or is leaving, ownership included. */
void claims_drop_all(Claims *claims, World *world, EntityId id);

/*
 * Fills new claims from the old. Venues are matched by name, and spots by marker or else by position. A claim is lost
 * if its spot is gone or has no room left for it, or if its venue is no longer owned or off site as the claim needs.
 */
void claims_carry_over(Claims *to, const Claims *from, World *world, Tick *wake_ticks);

/* How many agents hold or own a spot of a venue. */
uint32_t claims_agent_count(const Claims *claims, uint32_t venue);
