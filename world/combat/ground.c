#include "world/combat/ground.h"

#include "world/combat/inventory.h"
#include "world/combat/plan.h"
#include "world/combat/reach.h"

void ground_stock(World *world, uint32_t pickup)
{
    GroundItems *ground = &world->combat.ground;
    table_use_row(&ground->table, pickup);
    ground->stack[pickup] = world->def.combat.pickups[pickup].stack;
    ground->position[pickup] = world->def.combat.pickups[pickup].position;
    ground->since[pickup] = world_tick(world);
}

Tick ground_returns_at(const World *world, uint32_t pickup)
{
    const GroundItems *ground = &world->combat.ground;
    float respawn_s = world->def.combat.pickups[pickup].respawn_s;
    if (ground->stack[pickup].item != 0 || respawn_s == 0.0f)
        return TICK_NEVER;
    return ground->since[pickup] + ticks_in(world, respawn_s);
}

void ground_restock(World *world)
{
    for (uint32_t pickup = 0; pickup < world->def.combat.pickup_count; pickup++) {
        Tick due = ground_returns_at(world, pickup);
        if (due <= world_tick(world))
            ground_stock(world, pickup);
        else
            combat_expect(world, due);
    }
}

/* The first that is free, or else the oldest. */
static uint32_t row_for_drop(const World *world)
{
    const GroundItems *ground = &world->combat.ground;
    uint32_t oldest = GROUND_NONE;
    for (uint32_t row = world->def.combat.pickup_count; row < ground->table.capacity; row++) {
        if (ground->stack[row].item == 0)
            return row;
        if (oldest == GROUND_NONE || ground->since[row] < ground->since[oldest])
            oldest = row;
    }
    return oldest;
}

void ground_drop(World *world, uint32_t slot, uint16_t item, uint32_t count)
{
    GroundItems *ground = &world->combat.ground;
    Stack stack = inventory_remove(world, slot, item, count);
    if (stack.count == 0)
        return;
    uint32_t row = row_for_drop(world);
    assert(row != GROUND_NONE && "a world with items has room to drop one");
    world->combat.items_lost += ground->stack[row].item != 0;
    table_use_row(&ground->table, row);
    ground->stack[row] = stack;
    ground->position[row] = world_footing(world, slot).position;
    ground->since[row] = world_tick(world);
}

static bool holds(const GroundItems *ground, uint32_t row, uint16_t item)
{
    return ground->stack[row].item != 0 && (item == 0 || ground->stack[row].item == item);
}

/* One that it is on its way to stays known, or it would turn back at the first corner that hid it. */
static bool is_known_to(const World *world, uint32_t slot, uint32_t row, float sight_m)
{
    const CombatRules *rules = &world->def.combat;
    if (sight_m == GROUND_KNOWS_ALL || (row < rules->pickup_count && rules->pickups[row].is_known))
        return true;
    Vec3 position = world->combat.ground.position[row];
    if (world->movers.status[slot] == MOVE_RUNNING && world->movers.drive[slot] != DRIVE_DRIFT &&
        vec3_distance(world->movers.goal[slot], position) <= world_fighter(world, slot)->reach_m)
        return true;
    return vec3_distance(world->entities.position[slot], position) < sight_m && reach_sees_thing(world, slot, position);
}

uint32_t ground_nearest(const World *world, uint32_t slot, uint16_t item, float range_m, float sight_m)
{
    const GroundItems *ground = &world->combat.ground;
    uint32_t nearest = GROUND_NONE;
    float least_sq = square(range_m);
    for (uint32_t row = 0; row < ground->table.rows; row++) {
        float distance_sq = vec3_distance_sq(world->entities.position[slot], ground->position[row]);
        if (holds(ground, row, item) && distance_sq < least_sq && is_known_to(world, slot, row, sight_m)) {
            nearest = row;
            least_sq = distance_sq;
        }
    }
    return nearest;
}

/* The nearest that an entity can reach and has room for. */
static uint32_t ground_in_reach(const World *world, uint32_t slot, uint16_t item)
{
    const GroundItems *ground = &world->combat.ground;
    uint32_t nearest = GROUND_NONE;
    float least_sq = INFINITY;
    for (uint32_t row = 0; row < ground->table.rows; row++) {
        float distance_sq = vec3_distance_sq(world->entities.position[slot], ground->position[row]);
        if (holds(ground, row, item) && distance_sq < least_sq &&
            inventory_room(world, slot, ground->stack[row].item) > 0 &&
            reach_thing(world, slot, ground->position[row]) == REFUSED_NOT) {
            nearest = row;
            least_sq = distance_sq;
        }
    }
    return nearest;
}

static Refusal plan_pick_up(const Attempt *attempt, Plan *plan)
{
    const World *world = attempt->world;
    uint16_t item = attempt->deed->item;
    if (item != 0 && inventory_room(world, attempt->slot, item) == 0)
        return REFUSED_UNABLE;
    uint32_t row = ground_in_reach(world, attempt->slot, item);
    if (row == GROUND_NONE)
        return REFUSED_NO_TARGET;
    plan->item = world->combat.ground.stack[row].item;
    plan->wind_up_ticks = ticks_in(world, HANDLING_S);
    plan->grip = GRIP_STILL;
    return REFUSED_NOT;
}

/* Someone else may have been quicker. */
static ActionOutcome land_pick_up(World *world, uint32_t slot)
{
    GroundItems *ground = &world->combat.ground;
    uint32_t row = ground_in_reach(world, slot, world->combat.actions.item[slot]);
    if (row == GROUND_NONE)
        return ACTION_FAILED;
    Stack *stack = &ground->stack[row];
    stack->count = (uint16_t)(stack->count - inventory_add(world, slot, *stack));
    if (stack->count == 0) {
        *stack = (Stack){0};
        ground->since[row] = world_tick(world);
    }
    return ACTION_DONE;
}

const DeedRule PICK_UP_RULE = {plan_pick_up, land_pick_up};

static Refusal plan_drop(const Attempt *attempt, Plan *plan)
{
    const World *world = attempt->world;
    plan->item = attempt->deed->item != 0 ? attempt->deed->item : world->combat.fighters.wielded[attempt->slot];
    plan->number = attempt->deed->number != 0 ? attempt->deed->number : MAX_STACK_COUNT;
    plan->wind_up_ticks = ticks_in(world, HANDLING_S);
    return inventory_stack(world, attempt->slot, plan->item).count > 0 ? REFUSED_NOT : REFUSED_UNABLE;
}

static ActionOutcome land_drop(World *world, uint32_t slot)
{
    ground_drop(world, slot, world->combat.actions.item[slot], world->combat.actions.number[slot]);
    return ACTION_DONE;
}

const DeedRule DROP_RULE = {plan_drop, land_drop};
