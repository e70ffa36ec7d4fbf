/* What a task may see and do during one agent's turn to think. */
#pragma once

#include "ai/outbox.h"
#include "ai/program.h"
#include "ai/traces.h"
#include "world/core/random.h"
#include "world/world.h"

/* An index into the content's state names. 0 is "idle". */
typedef uint16_t StateId;

typedef struct Mind {
    uint8_t *memory;                    /* the agent's own; each key and each task has a part of it */
    const uint8_t *boards[SCOPE_COUNT]; /* the first is `memory` */
    uint8_t *traces;                    /* its own; see traces.h */
    const World *world;
    const AiDef *content;
    const BrainDef *def;
    struct Perception *perception; /* NULL unless it has senses */
    EntityId self;
    uint32_t squad;
    const uint32_t *squads; /* everyone's, by slot */
    const struct Squads *squad_state;
    Vec3 home; /* where it spawned */
    Tick now;

    Tick poll_tick;        /* the agent's next regular turn */
    Tick wake_tick;        /* the earliest that any task has asked for */
    uint64_t watched;      /* the watch_bit of each key whose change should wake it */
    bool wants_plan;       /* a GOAP of its is waiting for the desk */
    bool has_unseen_write; /* to a shared key, in this turn; what it decided by that key now would be out of date */
    bool is_looked_at;     /* someone outside the simulation is asking, so nothing may count against a budget */
    bool has_less_detail;  /* so `poll_tick` may be far off, or TICK_NEVER */
    StateId state;
    MoveStatus last_move_end; /* why the last move action ended; MOVE_NONE before the first */
    uint32_t last_ticket;

    /* Counted in this turn. */
    uint32_t draws, tasks_left_running, restless_ticks, commands_sent, requests_sent;

    Outbox *outbox;
    const struct PlanDesk *desk;
    const struct InfluenceMap *influence;
    const struct HeldSpots *held_spots;
    const struct Claims *claims;
    struct Scripting *scripting;     /* NULL unless the world has scripts */
    struct Journal *journal;         /* NULL unless decisions are being kept */
    const Breakpoints *breakpoints;  /* NULL unless some are set, and it is thinking */
    const struct Onlooker *onlooker; /* NULL outside a rehearsal */
    const Value *guests;             /* the named values of a query; see probe.h */
    const Vec3 *candidate;           /* the place that a position query is testing, or NULL */
} Mind;

/*
 * An agent sleeps until the earliest tick that a task asks for, until the world stirs it, as when a move ends, or until
 * an event comes or a watched key changes. A request lasts for one turn, so a running task repeats it whenever it is
 * ticked.
 */
static inline void mind_wake_at(Mind *mind, Tick tick)
{
    if (tick < mind->wake_tick)
        mind->wake_tick = tick;
}

static inline void mind_poll(Mind *mind)
{
    mind_wake_at(mind, mind->poll_tick);
}

/* When its next regular turn would be at full detail. Unlike `poll_tick`, a task may keep it as a deadline. */
Tick mind_full_detail_turn(const Mind *mind);

/* For a task that has got somewhere and goes on in its next turn. Only checks come less often with less detail. */
static inline void mind_go_on(Mind *mind)
{
    mind_wake_at(mind, mind->has_less_detail ? mind_full_detail_turn(mind) : mind->poll_tick);
}

/* Some keys have changed in this turn. Tasks that had already looked at them get another. */
static inline void mind_note_change(Mind *mind, uint64_t watch_bits)
{
    *mind->traces |= TRACES_OF_KEYS;
    if (mind->watched & watch_bits)
        mind_wake_at(mind, mind->now + 1);
}

void mind_wake_after(Mind *mind, float seconds);

/* The first tick that is at least this long from now. */
Tick mind_deadline(const Mind *mind, double seconds);

/* A fresh sequence on each call, which depends only on the seed, the agent, the tick and the calls before it. */
Random mind_random(Mind *mind);

/* Both are applied at the end of this tick. False if the agent has sent too many in one turn. */
bool mind_send(Mind *mind, Command command);
bool mind_request(Mind *mind, const Request *request);

/* A ticket that this agent has not used lately, and never 0. */
uint32_t mind_new_ticket(Mind *mind);

/* Counts a run-time error, and keeps it for the log. Always returns false. The caller fails its node. */
bool mind_fault(Mind *mind, Location at, const char *format, ...) PRINTF_LIKE(3, 4);

/* Whether the event came for this turn. The agent's program must be one that waits for it. */
bool mind_has_event(const Mind *mind, EventId event);

/* A squad's and the world's keys read as the tick began. */
static inline const Entry *mind_entry(const Mind *mind, const Key *key)
{
    return board_read(mind->boards[key->scope], key);
}

/*
 * Stores a value, converted if the key is declared. VALUE_NONE takes the value away, or gives a declared key its first
 * one. A squad's or the world's key changes as the tick ends, and of several writes the highest slot's wins.
 */
bool mind_store(Mind *mind, const Key *key, Value *value, Problem *problem);

/* The same, but an entry that has a value keeps its type. */
bool mind_assign(Mind *mind, const Key *key, Value *value, Problem *problem);

/* What an agent knows of itself. For others, see beliefs.h. */
static inline Vec3 mind_position(const Mind *mind)
{
    return mind->world->entities.position[mind->self.slot];
}

/* Its place on the navmesh: while it crosses a link, where it will land. */
static inline NavPoint mind_place(const Mind *mind)
{
    return world_footing(mind->world, mind->self.slot);
}

static inline float mind_yaw(const Mind *mind)
{
    return mind->world->entities.yaw[mind->self.slot];
}

static inline const Body *mind_body(const Mind *mind)
{
    return world_body(mind->world, mind->self.slot);
}

static inline const Allegiance *mind_allegiance(const Mind *mind)
{
    return world_allegiance(mind->world, mind->self.slot);
}

static inline float mind_speed_m_s(const Mind *mind, Gait gait)
{
    return world_speed_m_s(mind->world, mind->self.slot, gait);
}

static inline const NavMesh *mind_mesh(const Mind *mind)
{
    return world_mesh(mind->world, mind->self.slot);
}
