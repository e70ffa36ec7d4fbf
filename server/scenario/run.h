/* One run of a scenario, as its parts see it. Private to server/scenario/. */
#pragma once

#include "server/scenario/roster.h"

typedef struct {
    const Scenario *scenario;
    Sim *sim;
    Roster roster;
    Failure *failure;
    bool has_failed;
    Tick first_tick; /* of the world */
} Run;

/* What a failure points to. Either of the last two may be NULL. */
typedef struct {
    Quote quote;
    const Member *member;
    const Question *question; /* whose terms are worth showing */
} Blame;

/* How many ticks it has lasted. */
static inline Tick run_now(const Run *run)
{
    return world_tick(run->sim->world) - run->first_tick;
}

/* The number by which the simulation knows a scripted player. */
static inline uint32_t run_player_number(const Run *run, uint32_t scripted)
{
    return run->scenario->first_player + scripted;
}

static inline Tick run_ticks_in(const Run *run, float seconds)
{
    return world_ticks_in(run->sim->world, (double)seconds);
}

static inline double run_seconds_in(const Run *run, Tick ticks)
{
    return (double)ticks / run->sim->world->def.tick_rate;
}

/* Ends the run, unless an earlier failure has. Always returns false. */
bool run_fail(Run *run, Blame blame, const char *format, ...) PRINTF_LIKE(3, 4);

/* The first of the cast that a question names who is not in the world, or NULL. */
const Group *run_find_absent_guest(const Run *run, const Question *question);

/* Evaluates a question, or one of its terms, as an entity that exists. Text is put in the buffer. */
bool run_ask(const Run *run, EntityId id, const Question *question, const struct Script *script, Value *value,
             TextBuffer *buffer, Problem *problem);
