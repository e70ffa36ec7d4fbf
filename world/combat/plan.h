/* What the rules of each kind of deed share. Private to world/combat/. */
#pragma once

#include "world/combat/deeds.h"
#include "world/world.h"

/* A deed whose numbers are known to be sound, of one who is alive and free to act. */
typedef struct {
    World *world;
    uint32_t slot;
    const Deed *deed;
    bool is_target_off_guard;
    uint32_t lag_ticks;
} Attempt;

/* The action that a deed becomes. */
typedef struct {
    uint16_t name;
    Tick wind_up_ticks, recovery_ticks;
    Grip grip;
    EntityId target;
    uint16_t item, number;
    Vec3 point;
    bool is_aimed;
    uint32_t ticket, lag_ticks;
} Plan;

typedef struct {
    Refusal (*plan)(const Attempt *attempt, Plan *plan); /* changes nothing if it refuses */
    ActionOutcome (*land)(World *world, uint32_t slot);  /* after the wind-up; NULL if there is no more to do */
} DeedRule;

extern const DeedRule ATTACK_RULE, TAKEDOWN_RULE, AIM_RULE, RELOAD_RULE;
extern const DeedRule DODGE_RULE, THROW_RULE;
extern const DeedRule PICK_UP_RULE, DROP_RULE, USE_ITEM_RULE, USE_RULE, USE_DOOR_RULE;

/* How long it takes to pick something up, to put it down or to work a door. */
#define HANDLING_S 0.3f

/* In place of whatever the entity was doing. */
void action_start(World *world, uint32_t slot, const Plan *plan);

/* Ends the action, if one is running. */
void action_end(World *world, uint32_t slot);

/* Sees to it that deeds_step looks round in that tick. */
static inline void combat_expect(World *world, Tick tick)
{
    if (tick < *world->combat.clock.next_due)
        *world->combat.clock.next_due = tick;
}

static inline Tick ticks_in(const World *world, float seconds)
{
    return world_ticks_in(world, (double)seconds);
}

/* How long after attacking or being hurt one counts as being in a fight. */
#define CALMS_AFTER_S 10.0f

static inline void note_fighting(World *world, uint32_t slot)
{
    world->combat.fighters.calm_at[slot] = world_tick(world) + ticks_in(world, CALMS_AFTER_S);
}

/* Nothing if the radius is 0. */
static inline void make_noise(World *world, EntityId maker, Vec3 at, float radius_m)
{
    if (radius_m > 0.0f)
        happenings_add(&world->happenings, (Happening){HAPPENED_NOISE, maker, .position = at, .amount = radius_m});
}

/* Lands what the entity has thrown, if its time has come. */
void stone_step(World *world, uint32_t slot);
