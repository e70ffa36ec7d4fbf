/*
 * The state of combat. A row of zeros is whole, rested and empty-handed, and nothing is visited until a deadline comes,
 * so those who do not fight cost nothing in a tick.
 */
#pragma once

#include "world/combat/actions.h"
#include "world/combat/history.h"
#include "world/combat/remote.h"
#include "world/combat/rules.h"
#include "world/combat/triggers.h"

/* By slot. */
typedef struct {
    Table table;
    float *wounds; /* as they were at `mends_from` */
    Tick *mends_from;
    Stack (*stacks)[MAX_STACKS]; /* with no gaps */
    uint16_t *wielded;           /* the item in its hand, plus 1 */
    Tick *attack_ready_at, *dodge_ready_at, *throw_ready_at;
    Tick *calm_at; /* until then it has lately attacked or been hurt */

    /* For the first shots that miss. */
    EntityId *shot_at;
    uint8_t *shots;

    /* What it has thrown. */
    Tick *stone_due; /* plus 1, or 0 */
    Vec3 *stone_lands;

    uint16_t *said; /* its latest line, plus 1 */
    Tick *said_at;
} Fighters;

/* Regeneration is worked out from the time, so it is never stepped. */
static inline float fighters_wounds_now(const Fighters *fighters, uint32_t slot, const Fighter *rules, Tick now,
                                        uint32_t tick_rate)
{
    Tick mended_for = now > fighters->mends_from[slot] ? now - fighters->mends_from[slot] : 0;
    return max_f32(fighters->wounds[slot] - rules->regeneration_per_s * (float)mended_for / (float)tick_rate, 0.0f);
}

/* Items on the ground: a row for each of the content's pickups, then those that were dropped. */
typedef struct {
    Table table;
    Stack *stack; /* its item is 0 while nothing lies there */
    Vec3 *position;
    Tick *since; /* when it was dropped, or when a pickup was taken */
} GroundItems;

/* By usable. */
typedef struct {
    Table table;
    uint32_t *uses;
    Tick *used_at;
} Usables;

/* One row. */
typedef struct {
    Table table;
    Tick *next_due; /* no action, stone or pickup needs attention before this tick */
} CombatClock;

/* The game's say in all damage. It returns the amount to deal, and must change nothing in the world. */
typedef struct {
    float (*adjust)(void *context, EntityId victim, EntityId by, float amount); /* may be NULL */
    void *context;
} DamageRule;

typedef struct {
    Fighters fighters;
    Actions actions;
    Remote remote;
    History history;
    GroundItems ground;
    Usables usables;
    Occupants occupants;
    Occupancy occupancy;
    CombatClock clock;
    DamageRule damage_rule;

    /* Not state: these count from the start of the process, and change no result. */
    uint64_t refusals[REFUSAL_COUNT]; /* of players' inputs */
    uint64_t items_lost;              /* dropped ones that made way for newer */
} Combat;

void combat_init(World *world);
void combat_release(Combat *combat);
void combat_list_tables(Combat *combat, TableSet *tables);
void combat_make_room(World *world);

/* The tables whose shape depends on content, as they are at the start: the ground, usables and triggers. */
void combat_init_fixtures(World *world);

/* For a slot that has just been given out, and for one that is being given up. */
void combat_attach(World *world, uint32_t slot);
void combat_detach(World *world, uint32_t slot);
