/* The facts and functions about the agent's own health, arms and action, and about items and usables. */
#include "ai/beliefs.h"
#include "ai/script/functions.h"
#include "world/combat/health.h"
#include "world/combat/inventory.h"
#include "world/combat/use.h"

#define USUAL_RANGE_M 30.0
#define FARTHEST_M 1e5

static const World *world_of(const FunctionCall *call)
{
    return call->mind->world;
}

static uint32_t slot_of(const FunctionCall *call)
{
    return call->mind->self.slot;
}

static uint16_t number_of(const FunctionCall *call)
{
    return (uint16_t)call->arguments[0].integer;
}

static uint16_t item_of(const FunctionCall *call)
{
    return (uint16_t)(number_of(call) + 1);
}

static Value get_health(const FunctionCall *call)
{
    return value_real((double)health_of(world_of(call), slot_of(call)));
}

static Value get_max_health(const FunctionCall *call)
{
    return value_real((double)world_fighter(world_of(call), slot_of(call))->max_health);
}

static Value get_dead(const FunctionCall *call)
{
    return value_real(world_of(call)->entities.is_dead[slot_of(call)]);
}

static Value get_stunned(const FunctionCall *call)
{
    return value_real(actions_is_doing(&world_of(call)->combat.actions, slot_of(call), DEED_STUNNED));
}

static Value get_weapon_range(const FunctionCall *call)
{
    uint16_t weapon = inventory_weapon(world_of(call), slot_of(call), 0);
    return value_real(weapon != 0 ? (double)world_item(world_of(call), weapon)->weapon.range_m : 0.0);
}

static Value get_ammo(const FunctionCall *call)
{
    uint16_t weapon = inventory_weapon(world_of(call), slot_of(call), 0);
    uint32_t rounds = weapon != 0 ? inventory_rounds(world_of(call), slot_of(call), weapon) : 0;
    return value_real(rounds == UINT32_MAX ? (double)INFINITY : rounds);
}

static Value get_attack_ready(const FunctionCall *call)
{
    return value_real(world_of(call)->combat.fighters.attack_ready_at[slot_of(call)] <= call->mind->now);
}

static Value get_carried(const FunctionCall *call)
{
    return value_integer(inventory_stack(world_of(call), slot_of(call), item_of(call)).count);
}

static Value get_has(const FunctionCall *call)
{
    return value_real(get_carried(call).integer > 0);
}

static Value get_nearest_item(const FunctionCall *call)
{
    double range_m = call->count > 1 ? call->arguments[1].real : USUAL_RANGE_M;
    if (!(range_m > 0.0))
        return value_position(NOWHERE);
    range_m = range_m > FARTHEST_M ? FARTHEST_M : range_m;
    return value_position(beliefs_nearest_item(call->mind, item_of(call), (float)range_m));
}

static Value get_usable(const FunctionCall *call)
{
    return value_position(world_of(call)->def.combat.usables[number_of(call)].position);
}

static Value get_can_use(const FunctionCall *call)
{
    return value_real(usable_check(world_of(call), slot_of(call), number_of(call)) == REFUSED_NOT);
}

static Value get_doing(const FunctionCall *call)
{
    const Actions *actions = &world_of(call)->combat.actions;
    bool is_running = actions_is_running(actions, slot_of(call));
    return value_real((is_running ? actions->name[slot_of(call)] : DEED_NONE) == number_of(call));
}

static Value get_outcome(const FunctionCall *call)
{
    return value_text(ACTION_OUTCOME_NAMES[world_of(call)->combat.actions.outcome[slot_of(call)]]);
}

static Value get_said(const FunctionCall *call)
{
    return value_real(world_of(call)->combat.fighters.said[slot_of(call)] == number_of(call) + 1);
}

static Value get_silent_for(const FunctionCall *call)
{
    const Fighters *fighters = &world_of(call)->combat.fighters;
    if (fighters->said[slot_of(call)] == 0)
        return value_real((double)INFINITY);
    return value_real((double)(call->mind->now - fighters->said_at[slot_of(call)]) / world_of(call)->def.tick_rate);
}

/* clang-format off */
#define OF_THE_MOMENT .needs_world = true, .is_unsteady = true

static const Function FUNCTIONS[] = {
    {"health", "health", "what it has left; 0 if it cannot be hurt", TYPES_NUMBER, get_health, .most = HUGE_VAL,
     OF_THE_MOMENT},
    {"max_health", "max_health", "its archetype's `health`", TYPES_NUMBER, get_max_health, OF_THE_MOMENT},
    {"dead", "dead", "whether it is a body; for scenarios, as the dead do not think", TYPES_NUMBER, get_dead,
     OF_THE_MOMENT},
    {"stunned", "stunned", "whether it is stunned", TYPES_NUMBER, get_stunned, OF_THE_MOMENT},
    {"weapon_range", "weapon_range", "of the weapon in its hand, in metres; 0 with none", TYPES_NUMBER,
     get_weapon_range, OF_THE_MOMENT},
    {"ammo", "ammo", "how often that weapon can attack before a reload; infinite if it needs no ammunition",
     TYPES_NUMBER, get_ammo, OF_THE_MOMENT},
    {"attack_ready", "attack_ready", "whether the cooldown of its last attack is over", TYPES_NUMBER, get_attack_ready,
     OF_THE_MOMENT},
    {"has", "has('item')", "whether it carries that item or weapon", TYPES_NUMBER, get_has, {PARAMETER_ITEM},
     OF_THE_MOMENT},
    {"carried", "carried('item')", "how many of them it carries", TYPES_NUMBER, get_carried, {PARAMETER_ITEM},
     OF_THE_MOMENT},
    {"nearest_item", "nearest_item('item'[, range])", "where the nearest lies within range (30 m), or nowhere",
     TYPES_POSITION, get_nearest_item, {PARAMETER_ITEM, PARAMETER_NUMBER}, 1, OF_THE_MOMENT},
    {"usable", "usable('name')", "where that usable is", TYPES_POSITION, get_usable, {PARAMETER_USABLE}, OF_THE_MOMENT},
    {"can_use", "can_use('name')", "whether it could use that now, if it were in reach", TYPES_NUMBER, get_can_use,
     {PARAMETER_USABLE}, OF_THE_MOMENT},
    {"doing", "doing('action')", "whether that action or cue is running; 'none' if none is", TYPES_NUMBER, get_doing,
     {PARAMETER_ACTION}, OF_THE_MOMENT},
    {"outcome", "outcome", "of its latest action: 'pending', 'done', 'hit', 'missed', 'failed' or 'interrupted'",
     TYPES_TEXT, get_outcome, .choices = ACTION_OUTCOME_NAMES, OF_THE_MOMENT},
    {"said", "said('line')", "whether that is the latest line that it has said", TYPES_NUMBER, get_said,
     {PARAMETER_LINE}, OF_THE_MOMENT},
    {"silent_for", "silent_for", "seconds since it last said a line; infinite before the first", TYPES_NUMBER,
     get_silent_for, OF_THE_MOMENT},
};
/* clang-format on */

const FunctionFamily COMBAT_FUNCTIONS = {FUNCTIONS, COUNT_OF(FUNCTIONS)};
