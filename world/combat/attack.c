/* The deeds of a fight: attack, aim, reload and takedown. */
#include "world/combat/health.h"
#include "world/combat/inventory.h"
#include "world/combat/plan.h"
#include "world/combat/reach.h"
#include "world/core/random.h"

#define AIM_HOLDS_S 2.0f
#define TAKEDOWN_ARC_DEGREES 120.0f

/* The grid is as the tick began, and a player saw the world earlier still. */
#define GRID_SLACK_M 4.0f

/* Apart from the purposes of brains, which count up from 0. */
enum { PURPOSE_ACCURACY = 0x7A000000 };

static float eye_height_m(const World *world, uint32_t slot)
{
    return world_eyes(world, slot).y - world->entities.position[slot].y;
}

/* Of the target as the attempt's player saw it. */
static Refusal check_target(const Attempt *attempt, Sweep sweep)
{
    const World *world = attempt->world;
    EntityId target = attempt->deed->target;
    if (!health_can_harm(world, attempt->slot, target))
        return REFUSED_NO_TARGET;
    Vec3 feet = history_position(world, target.slot, attempt->lag_ticks, false);
    return reach_body(world, attempt->slot, sweep, feet, eye_height_m(world, target.slot));
}

/* An NPC acts on what it believes, so it may swing at someone who is no longer there, and finds out only then. */
static Refusal plan_use_of_weapon(const Attempt *attempt, Plan *plan)
{
    const World *world = attempt->world;
    plan->item = inventory_weapon(world, attempt->slot, attempt->deed->item);
    if (plan->item == 0)
        return REFUSED_UNABLE;
    if (entity_id_is_nobody(attempt->deed->target))
        return REFUSED_NOT;

    plan->target = attempt->deed->target;
    if (world->entities.kind[attempt->slot] != ENTITY_PLAYER)
        return REFUSED_NOT;
    return check_target(attempt, sweep_of(&world_item(world, plan->item)->weapon));
}

static bool has_just_aimed(const World *world, uint32_t slot, const Plan *plan)
{
    const Actions *actions = &world->combat.actions;
    return actions_kind(actions, slot) == DEED_AIM && actions->outcome[slot] == ACTION_DONE &&
           actions->item[slot] == plan->item && entity_id_equal(actions->target[slot], plan->target) &&
           world_tick(world) <= actions_end_tick(actions, slot) + ticks_in(world, AIM_HOLDS_S);
}

static Refusal plan_attack(const Attempt *attempt, Plan *plan)
{
    World *world = attempt->world;
    Fighters *fighters = &world->combat.fighters;
    uint32_t slot = attempt->slot;
    if (fighters->attack_ready_at[slot] > world_tick(world))
        return REFUSED_TOO_SOON;
    Refusal refusal = plan_use_of_weapon(attempt, plan);
    if (refusal != REFUSED_NOT)
        return refusal;
    if (inventory_rounds(world, slot, plan->item) == 0)
        return REFUSED_NO_AMMO;

    const Weapon *weapon = &world_item(world, plan->item)->weapon;
    plan->wind_up_ticks = ticks_in(world, weapon->wind_up_s);
    plan->recovery_ticks = ticks_in(world, weapon->recovery_s);
    plan->is_aimed = has_just_aimed(world, slot, plan);
    fighters->wielded[slot] = plan->item;
    fighters->attack_ready_at[slot] = world_tick(world) + ticks_in(world, weapon->cooldown_s);
    note_fighting(world, slot);
    return REFUSED_NOT;
}

static Vec3 seen_at(const World *world, uint32_t slot, uint32_t other)
{
    return history_position(world, other, world->combat.actions.lag_ticks[slot], true);
}

static bool is_within(const World *world, uint32_t slot, Sweep sweep, EntityId victim)
{
    return health_can_harm(world, slot, victim) && reach_body(world, slot, sweep, seen_at(world, slot, victim.slot),
                                                              eye_height_m(world, victim.slot)) == REFUSED_NOT;
}

/* A blow finds the nearest, and a shot whoever is most nearly straight ahead. */
static EntityId find_victim(const World *world, uint32_t slot, Sweep sweep)
{
    const Grid *grid = &world->grid;
    Vec3 here = world->entities.position[slot];
    GridWindow window = grid_window(grid, vec3_ground(here), sweep.range_m + GRID_SLACK_M);
    EntityId best = NOBODY;
    float least = INFINITY;
    for (uint32_t row = window.min_row; row <= window.max_row; row++) {
        RankRun run = grid_row_run(grid, &window, row);
        for (uint32_t rank = run.begin; rank < run.end; rank++) {
            EntityId other = entities_id(&world->entities, grid->slots[rank]);
            if (!health_can_harm(world, slot, other))
                continue;
            Vec3 feet = seen_at(world, slot, other.slot);
            float measure = sweep.is_ranged ? reach_turn_to(world, slot, feet) : vec3_distance(here, feet);
            bool is_better = measure < least || (measure == least && other.slot < best.slot);
            if (is_better && is_within(world, slot, sweep, other)) {
                best = other;
                least = measure;
            }
        }
    }
    return best;
}

/* Counts a shot that could have hit, and says whether it is one of the first at this target, which must not. */
static bool is_warning_shot(World *world, uint32_t slot, EntityId victim)
{
    Fighters *fighters = &world->combat.fighters;
    if (!entity_id_equal(fighters->shot_at[slot], victim)) {
        fighters->shot_at[slot] = victim;
        fighters->shots[slot] = 0;
    }
    if (fighters->shots[slot] >= world_fighter(world, slot)->first_shots_miss)
        return false;
    fighters->shots[slot]++;
    return true;
}

static bool connects(World *world, uint32_t slot, const Weapon *weapon, EntityId victim)
{
    const Actions *actions = &world->combat.actions;
    if (!is_within(world, slot, sweep_of(weapon), victim) ||
        (weapon->is_ranged && is_warning_shot(world, slot, victim)))
        return false;
    if (actions_is_doing(actions, victim.slot, DEED_DODGE))
        return false;
    Random random =
        random_for(world->def.seed, entities_id(&world->entities, slot), world_tick(world), PURPOSE_ACCURACY);
    float accuracy = actions->is_aimed[slot] ? weapon->aimed_accuracy : weapon->accuracy;
    return random_unit(&random) < accuracy * world_fighter(world, slot)->accuracy;
}

static ActionOutcome land_attack(World *world, uint32_t slot)
{
    Actions *actions = &world->combat.actions;
    uint16_t item = inventory_weapon(world, slot, actions->item[slot]);
    if (item == 0 || inventory_rounds(world, slot, item) == 0)
        return ACTION_FAILED;

    const Weapon *weapon = &world_item(world, item)->weapon;
    EntityId self = entities_id(&world->entities, slot);
    Vec3 here = world->entities.position[slot];
    inventory_spend_round(world, slot, item);
    make_noise(world, self, here, weapon->noise_m);
    if (entity_id_is_nobody(actions->target[slot]))
        actions->target[slot] = find_victim(world, slot, sweep_of(weapon));

    EntityId victim = actions->target[slot];
    if (!connects(world, slot, weapon, victim)) {
        happenings_add(&world->happenings, (Happening){HAPPENED_MISS, self, victim, here});
        return ACTION_MISSED;
    }
    if (health_damage(world, victim, self, weapon->damage))
        health_stun(world, victim, weapon->stun_s);
    return ACTION_HIT;
}

const DeedRule ATTACK_RULE = {plan_attack, land_attack};

static Refusal plan_aim(const Attempt *attempt, Plan *plan)
{
    Refusal refusal = plan_use_of_weapon(attempt, plan);
    if (refusal != REFUSED_NOT)
        return refusal;
    plan->wind_up_ticks = ticks_in(attempt->world, world_item(attempt->world, plan->item)->weapon.aim_s);
    attempt->world->combat.fighters.wielded[attempt->slot] = plan->item;
    return REFUSED_NOT;
}

const DeedRule AIM_RULE = {plan_aim};

static Refusal plan_reload(const Attempt *attempt, Plan *plan)
{
    const World *world = attempt->world;
    plan->item = inventory_weapon(world, attempt->slot, attempt->deed->item);
    if (plan->item == 0 || inventory_stack(world, attempt->slot, plan->item).spent == 0)
        return REFUSED_UNABLE;
    if (inventory_rounds_to_load(world, attempt->slot, plan->item) == 0)
        return REFUSED_NO_AMMO;
    plan->wind_up_ticks = ticks_in(world, world_item(world, plan->item)->weapon.reload_s);
    return REFUSED_NOT;
}

static ActionOutcome land_reload(World *world, uint32_t slot)
{
    uint16_t item = inventory_weapon(world, slot, world->combat.actions.item[slot]);
    if (item == 0)
        return ACTION_FAILED;
    inventory_load(world, slot, item);
    return ACTION_DONE;
}

const DeedRule RELOAD_RULE = {plan_reload, land_reload};

/* It has no wind-up in which the victim could turn round. The price is the time for which it holds the killer still. */
static Refusal plan_takedown(const Attempt *attempt, Plan *plan)
{
    const World *world = attempt->world;
    const Fighter *fighter = world_fighter(world, attempt->slot);
    if (fighter->takedown_range_m == 0.0f)
        return REFUSED_UNABLE;
    Refusal refusal = check_target(attempt, (Sweep){fighter->takedown_range_m, TAKEDOWN_ARC_DEGREES});
    if (refusal != REFUSED_NOT)
        return refusal;

    plan->target = attempt->deed->target;
    if (world->entities.kind[plan->target.slot] != ENTITY_NPC ||
        world_fighter(world, plan->target.slot)->resists_takedown)
        return REFUSED_NO_TARGET;
    plan->recovery_ticks = ticks_in(world, fighter->takedown_s);
    plan->grip = GRIP_STILL;
    return attempt->is_target_off_guard ? REFUSED_NOT : REFUSED_ON_GUARD;
}

static ActionOutcome land_takedown(World *world, uint32_t slot)
{
    EntityId victim = world->combat.actions.target[slot];
    if (!health_can_harm(world, slot, victim))
        return ACTION_FAILED;
    health_kill(world, victim, entities_id(&world->entities, slot));
    return ACTION_HIT;
}

const DeedRule TAKEDOWN_RULE = {plan_takedown, land_takedown};
