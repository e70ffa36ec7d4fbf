#include "world/combat/use.h"

#include "world/combat/health.h"
#include "world/combat/inventory.h"
#include "world/combat/plan.h"
#include "world/combat/reach.h"

static void take_effect(World *world, uint32_t slot, const Effect *effect, Vec3 at)
{
    EntityId user = entities_id(&world->entities, slot);
    if (effect->heals > 0.0f)
        health_heal(world, user, effect->heals);
    make_noise(world, user, at, effect->noise_m);
    if (effect->raises != 0)
        happenings_add(&world->happenings,
                       (Happening){HAPPENED_EVENT, user, .position = at, .name = (uint16_t)(effect->raises - 1)});
}

static Refusal plan_use_item(const Attempt *attempt, Plan *plan)
{
    const World *world = attempt->world;
    plan->item = attempt->deed->item;
    if (inventory_stack(world, attempt->slot, plan->item).count == 0)
        return REFUSED_UNABLE;

    const Item *item = world_item(world, plan->item);
    const Effect *effect = &item->effect;
    plan->wind_up_ticks = ticks_in(world, item->is_weapon ? HANDLING_S : effect->duration_s);
    bool does_something = item->is_weapon || effect->heals > 0.0f || effect->noise_m > 0.0f || effect->raises != 0;
    return does_something ? REFUSED_NOT : REFUSED_UNABLE;
}

static ActionOutcome land_use_item(World *world, uint32_t slot)
{
    uint16_t item = world->combat.actions.item[slot];
    if (inventory_weapon(world, slot, item) != 0) {
        world->combat.fighters.wielded[slot] = item;
        return ACTION_DONE;
    }
    if (inventory_remove(world, slot, item, 1).count == 0)
        return ACTION_FAILED;
    take_effect(world, slot, &world_item(world, item)->effect, world->entities.position[slot]);
    return ACTION_DONE;
}

const DeedRule USE_ITEM_RULE = {plan_use_item, land_use_item};

static bool is_spent(const World *world, uint16_t usable)
{
    uint32_t max_uses = world->def.combat.usables[usable].max_uses;
    return max_uses > 0 && world->combat.usables.uses[usable] >= max_uses;
}

bool usable_is_ready(const World *world, uint16_t usable)
{
    const Usables *state = &world->combat.usables;
    Tick ready_at = state->used_at[usable] + ticks_in(world, world->def.combat.usables[usable].cooldown_s);
    return state->uses[usable] == 0 || (!is_spent(world, usable) && world_tick(world) >= ready_at);
}

Refusal usable_check(const World *world, uint32_t slot, uint16_t usable)
{
    const Usable *rules = &world->def.combat.usables[usable];
    if (is_spent(world, usable) || (rules->needs != 0 && inventory_stack(world, slot, rules->needs).count == 0) ||
        (rules->gives.item != 0 && inventory_room(world, slot, rules->gives.item) == 0))
        return REFUSED_UNABLE;
    return usable_is_ready(world, usable) ? REFUSED_NOT : REFUSED_TOO_SOON;
}

static Refusal check_use(const World *world, uint32_t slot, uint16_t usable)
{
    Refusal refusal = reach_thing(world, slot, world->def.combat.usables[usable].position);
    return refusal != REFUSED_NOT ? refusal : usable_check(world, slot, usable);
}

static Refusal plan_use(const Attempt *attempt, Plan *plan)
{
    const World *world = attempt->world;
    plan->number = attempt->deed->number;
    if (plan->number >= world->def.combat.usable_count)
        return REFUSED_MALFORMED;
    plan->wind_up_ticks = ticks_in(world, world->def.combat.usables[plan->number].effect.duration_s);
    plan->grip = GRIP_STILL;
    return check_use(world, attempt->slot, plan->number);
}

/* A lever works whatever the lock, and locks again a door that starts locked. */
static void switch_door(World *world, uint16_t door)
{
    DoorState at_start = world->def.level->places.of[PLACE_DOOR].items[door].door.state;
    DoorState when_shut = at_start == DOOR_LOCKED ? DOOR_LOCKED : DOOR_CLOSED;
    doors_set(world, door, world->doors.state.is_shut[door] ? DOOR_OPEN : when_shut);
}

static ActionOutcome land_use(World *world, uint32_t slot)
{
    uint16_t usable = world->combat.actions.number[slot];
    if (check_use(world, slot, usable) != REFUSED_NOT)
        return ACTION_FAILED;

    const Usable *rules = &world->def.combat.usables[usable];
    world->combat.usables.uses[usable]++;
    world->combat.usables.used_at[usable] = world_tick(world);
    if (rules->light != 0)
        lights_set(world, (uint16_t)(rules->light - 1), !world->lights.is_on[rules->light - 1]);
    if (rules->door != 0)
        switch_door(world, (uint16_t)(rules->door - 1));
    if (rules->gives.item != 0)
        inventory_add(world, slot, rules->gives);
    take_effect(world, slot, &rules->effect, rules->position);
    return ACTION_DONE;
}

const DeedRule USE_RULE = {plan_use, land_use};

static Refusal check_door(const World *world, uint32_t slot, uint16_t door)
{
    Refusal refusal = reach_door(world, slot, door);
    if (refusal != REFUSED_NOT)
        return refusal;
    bool is_barred = doors_barred_to(&world->doors, world->entities.archetype[slot])[door];
    return is_barred || !world_body(world, slot)->opens_doors ? REFUSED_UNABLE : REFUSED_NOT;
}

static Refusal plan_use_door(const Attempt *attempt, Plan *plan)
{
    const World *world = attempt->world;
    plan->number = attempt->deed->number;
    if (plan->number >= world->doors.state.table.rows)
        return REFUSED_MALFORMED;
    plan->wind_up_ticks = ticks_in(world, HANDLING_S);
    plan->grip = GRIP_STILL;
    return check_door(world, attempt->slot, plan->number);
}

static ActionOutcome land_use_door(World *world, uint32_t slot)
{
    uint16_t door = world->combat.actions.number[slot];
    if (check_door(world, slot, door) != REFUSED_NOT)
        return ACTION_FAILED;
    doors_work(world, slot, door);
    return ACTION_DONE;
}

const DeedRule USE_DOOR_RULE = {plan_use_door, land_use_door};
