/*
 * Squads: who is in each, who leads it, and what it has handed out.
 *
 * Every living NPC is a member of one. Members are kept in order of seniority, which breaks every tie. Any squad has a
 * leader, and can search and march in formation. One that content defines is also reviewed a few times a second: it
 * shares sightings, picks a focus and hands out roles (review.h). All of this changes serially, as a tick ends, and
 * brains only read it and send requests.
 */
#pragma once

#include "ai/tactics/squads/formation.h"
#include "ai/tactics/squads/search.h"
#include "ai/tactics/squads/tokens.h"

#define NO_MEMBER UINT32_MAX

#define TOO_MANY_REQUESTS "this turn has made too many claims, shared writes and events; make fewer"

/* By slot. All zero is in no squad. */
typedef struct {
    Table table;
    uint8_t *is_member;
    uint32_t *senior, *junior; /* its neighbours in its squad: a slot plus 1, or 0 */
    uint32_t *role;            /* among the content's, plus 1; or 0 */
    Tick *may_call_at;
    Follower *follower; /* as it thinks, an agent writes the lag and the error of its own */
    Searcher *searcher;
} SquadMembers;

/* By squad. */
typedef struct {
    Table table;
    uint32_t *first, *last; /* a slot plus 1, or 0 */
    uint32_t *member_count;
    EntityId *leader;
    uint8_t *wants_leader; /* the one that it has is a stand-in until the next review */
    EntityId *focus;
    Tick *focus_set_until; /* while this is above the tick, the focus is a brain's choice */
    Tick *review_at;
    Formation *formation;
    SquadSearch *search;
} SquadTable;

/* One row. */
typedef struct {
    Table table;
    uint32_t *first_to_review; /* the squad at which the budget last ran out */
} SquadCursor;

typedef struct {
    uint64_t reviews;
    uint64_t reviews_deferred; /* put off by a tick, for the budget */
    uint64_t calls, searches;
} SquadStats;

typedef struct Squads {
    SquadMembers members;
    SquadTable all;
    SquadCursor cursor;
    Tokens tokens;

    /* Not state. */
    uint32_t *scratch_slots; /* these two have room for everyone, if any squad is defined */
    uint64_t *scratch_keys;
    SquadStats stats;
} Squads;

struct Ai;

/* The definition must outlive the squads. */
void squads_init(Squads *squads, const AiDef *def, uint32_t capacity);
void squads_release(Squads *squads);
void squads_list_tables(Squads *squads, TableSet *tables);

/* A living NPC joins the squad that its row of Brains names, as its most junior member. Anyone else does not. */
void squads_join(struct Ai *ai, const World *world, EntityId id);

/* Leaves that squad, with its role and its places. It does nothing to one who is no member. */
void squads_leave(struct Ai *ai, const World *world, EntityId id);

/* A REQUEST_OF_SQUAD, or a REQUEST_GIVE_BACK. */
void squads_apply(struct Ai *ai, const World *world, const Request *request);

/* After a tick's requests and deaths: reviews the squads that are due, minds formations and serves tokens. */
void squads_step(struct Ai *ai, World *world);

/* Fills the new brains' squads from the old. `numbers` has each old squad's new one, or SQUAD_GONE. */
void squads_carry_over(struct Ai *to, const struct Ai *from, const World *world, const uint32_t *numbers);

/* For tasks. False if the agent has sent too many requests. */
static inline bool squad_request(Mind *mind, uint32_t ticket, SquadRequest request)
{
    return mind_request(mind, &(Request){REQUEST_OF_SQUAD, .ticket = ticket, .to_squad = request});
}

/* The slots of a squad's members, the most senior first, and then NO_MEMBER. */
static inline uint32_t squad_first(const Squads *squads, uint32_t squad)
{
    return squads->all.first[squad] - 1;
}

static inline uint32_t squad_next(const Squads *squads, uint32_t slot)
{
    return squads->members.junior[slot] - 1;
}
