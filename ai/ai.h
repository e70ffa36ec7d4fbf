/*
 * The agents' brains, and who thinks when.
 *
 * Thinking reads the world and the shared boards, and writes only the agent's own row, so it runs in parallel. What
 * agents want done is queued, and applied later in the same tick, in slot order. Those whose brains call Lua think
 * afterwards, on one thread; see lua/turns.h.
 */
#pragma once

#include "ai/claims.h"
#include "ai/journal.h"
#include "ai/plan/desk.h"
#include "ai/sense/perception.h"
#include "ai/tactics/influence/detours.h"
#include "ai/tactics/spots.h"
#include "ai/tactics/squads/squads.h"

#define LEAST_RATE_HZ 1e-5f

/* By slot. */
typedef struct {
    Table table;
    Tick *wake_tick;
    uint64_t *watched;
    uint8_t *wants_plan;
    uint8_t *is_first_in_line; /* of its outbox's agents, as it was the first to find no room last time */
    uint8_t *has_begun;        /* it has had a turn since it was attached or halted */
    StateId *state;
    uint8_t *last_move_end;
    uint32_t *last_ticket;
    uint32_t *squad;
    Vec3 *home;
    uint8_t *memory; /* laid out by its archetype's Program; one with no brain still has the declared keys */
} Brains;

/* By slot. */
typedef struct {
    Table table;
    Tick *next_look; /* TICK_NEVER for one with no senses */
    Perception *perception;
} Perceptions;

typedef struct {
    uint64_t looks, rays;
    uint64_t looks_deferred; /* put off by a tick, for the budget */
    uint64_t cut_short;      /* noises and calls that did not reach everyone, for the same reason */
} SenseStats;

/* One row, or none. */
typedef struct {
    Table table;
    PlanDesk *desk;
} Planning;

/* By squad. */
typedef struct {
    Table table;
    uint8_t *board;
} SquadBoards;

/* One row. */
typedef struct {
    Table table;
    uint64_t *departures_seen; /* the world's count when keys were last cleared of those who are gone */
    uint32_t *first_to_look;   /* the slot at which the budget for looks last ran out */
    uint8_t *board;
} WorldBoard;

typedef struct Ai {
    AiDef def;
    Brains brains;
    Perceptions perceptions;
    Planning planning;
    SquadBoards squads;
    Squads squad_state;
    WorldBoard world;
    Claims claims;
    Spots spots;
    InfluenceMap *influence;     /* NULL if there are no layers */
    Detours *detours;            /* the same */
    struct Scripting *scripting; /* NULL if there are no scripts */

    /* Not state: these are empty between ticks, or change no result. */
    uint8_t *traces; /* by slot; see traces.h */
    Outbox *outboxes;
    uint32_t outbox_count;
    Tick grid_stale_at; /* the tick from which the world's grid is an earlier tick's */
    struct News *news;
    struct DetailScratch *detail_scratch;
    struct SenseScratch *sense_scratch;
    SenseStats sense_stats;
    PlanStats plan_stats;
    Journal **journals;             /* by slot; NULL until one is kept */
    const Breakpoints *breakpoints; /* the caller's, or NULL; a reload forgets them */
    struct QueryTrace *query_trace; /* NULL until one is asked for */
} Ai;

/* The definition has a brain for each of the world's bodies. What it points to must outlive the result. */
Ai *ai_create(const AiDef *def, const WorldDef *world);
void ai_destroy(Ai *ai);
void ai_list_tables(Ai *ai, TableSet *tables);

/* After its tables have been loaded. */
void ai_restore(Ai *ai);

/* Every entity that is spawned must be attached. An NPC first thinks at its next regular turn. */
void ai_attach(Ai *ai, const World *world, EntityId id, uint32_t squad);

/* Halts an entity's brain, so that it gives back what it holds. It starts afresh at its next turn. Between ticks. */
void ai_halt(Ai *ai, World *world, EntityId id);

/* The same, and then takes it out of the world. */
void ai_despawn(Ai *ai, World *world, EntityId id);

/* Must follow either, or any number of them: wakes those who watch what the halted brains wrote or raised. */
void ai_finish_halting(Ai *ai, const World *world);

/* First in a tick: decides levels of detail, and who is on screen. */
void ai_review_detail(Ai *ai, World *world, Executor *executor);

/* Before a reload, given the new bodies and each archetype's new number: wakes those whose level will have new rates.
 */
void ai_wake_for_new_rates(Ai *ai, const World *world, const Body *bodies, const uint16_t *archetypes);

/* Those whose turn it is look round, and then those who have a reason to think do so. */
void ai_think(Ai *ai, const World *world, Executor *executor);
void ai_apply_commands(Ai *ai, World *world);

/* Between thinking and moving: the enemies near a player's avatar who do not see it will not step aside for it. */
void ai_mark_unwary(const Ai *ai, World *world, EntityId avatar);

/* After all else in a tick: takes in the world's happenings, from this one on. The brains of the dead are halted. */
void ai_perceive(Ai *ai, World *world, uint32_t first_happening, Executor *executor);

/* The same for those from this one on, which came later still. */
void ai_take_in(Ai *ai, World *world, uint32_t first_happening);

/* The same between ticks, where only deaths can be taken in. */
void ai_take_in_deaths(Ai *ai, World *world, uint32_t first_happening);

/* Sends an event to an agent, its squad or everyone, with the next news. For the last, `id` may be nobody. */
void ai_raise(Ai *ai, const World *world, EntityId id, Scope audience, EventId event);

/* Whether an NPC could be killed silently just now. */
bool ai_is_off_guard(Ai *ai, World *world, EntityId id);

/*
 * Between ticks, for two who are alive. The NPC knows where the other is, and takes them to have done it that much
 * harm; with 0 it forgets them. False if it has no senses.
 */
bool ai_set_threat(Ai *ai, const World *world, EntityId id, EntityId about, float threat);

/* After someone's faction has changed: it and those who are no longer its enemies forget each other. */
void ai_take_in_faction(Ai *ai, const World *world, EntityId id);

/* Whom an NPC's senses have picked, or nobody. */
EntityId ai_target(const Ai *ai, uint32_t slot);
bool ai_sees_target(const Ai *ai, uint32_t slot);

AiStats ai_stats(const Ai *ai);

/* Moves out the run-time errors since the last call, one for each place, and returns how many. AiStats counts all. */
uint32_t ai_take_faults(Ai *ai, Fault *faults, uint32_t capacity);

/* From now on an agent's decisions are noted. The journal can be read until another entity takes the slot. */
const Journal *ai_keep_journal(Ai *ai, EntityId id);

void ai_drop_journals(Ai *ai);

/* The first breakpoint that was hit since the last call, by slot. */
BreakHit ai_take_hit(Ai *ai);

/* A slot's first turn at or after `earliest`, of those that come at this rate. They are staggered to spread the load.
 */
static inline Tick staggered_turn(const World *world, uint32_t slot, float rate_hz, Tick earliest)
{
    uint32_t period = max_u32((uint32_t)((float)world->def.tick_rate / rate_hz + 0.5f), 1);
    return earliest + (period - (earliest + slot) % period) % period;
}

/* The program of an agent that has a reason to think in this tick, or else NULL. */
static inline const Program *ai_program_due(const Ai *ai, const World *world, uint32_t slot)
{
    const Entities *entities = &world->entities;
    Tick now = world_tick(world);
    if (ai->brains.wake_tick[slot] > now && entities->stirred_until[slot] <= now)
        return NULL;
    bool can_think = entities->kind[slot] == ENTITY_NPC && !entities->is_dead[slot];
    return can_think ? ai->def.brains[entities->archetype[slot]].program : NULL;
}

/* One turn of such an agent. The outbox must have room for a thought. */
void ai_take_turn(Ai *ai, const World *world, uint32_t slot, Outbox *outbox);

/* The same for what the NPC does at this rate while it is at full detail. It may be TICK_NEVER. */
static inline Tick detailed_turn(const World *world, uint32_t slot, float full_hz, Tick earliest)
{
    float rate_hz = detail_rate_hz(&world_body(world, slot)->detail, world->entities.detail[slot], full_hz);
    return rate_hz > LEAST_RATE_HZ ? staggered_turn(world, slot, rate_hz, earliest) : TICK_NEVER;
}

/* What an agent begins a turn with. */
Mind ai_mind(const Ai *ai, const World *world, uint32_t slot, Outbox *outbox);

static inline uint8_t *ai_memory(const Ai *ai, uint32_t slot)
{
    return &ai->brains.memory[(size_t)slot * ai->brains.table.wide_cell_bytes];
}

static inline uint8_t *ai_squad_board(const Ai *ai, uint32_t squad)
{
    return &ai->squads.board[(size_t)squad * ai->squads.table.wide_cell_bytes];
}
