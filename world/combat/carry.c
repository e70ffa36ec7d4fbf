#include "world/combat/carry.h"

#include "world/combat/ground.h"
#include "world/combat/plan.h"

#include <string.h>

/* Each list gives the new number plus 1, or 0 if it is gone, by the old number plus 1. */
typedef struct {
    World *world;
    const WorldDef *before;
    uint16_t *items, *pickups, *usables, *triggers, *actions, *lines;
} Carry;

/* Some structs whose first member is a name. */
typedef struct {
    const void *items;
    uint32_t count;
} NamedThings;

static const char *name_at(NamedThings things, size_t size, uint32_t number)
{
    return *(const char *const *)((const uint8_t *)things.items + number * size);
}

static uint16_t *match_names(NamedThings before, NamedThings after, size_t size)
{
    uint16_t *numbers = memory_alloc(before.count + 1, sizeof *numbers);
    for (uint32_t old = 0; old < before.count; old++) {
        for (uint32_t i = 0; i < after.count && numbers[old + 1] == 0; i++) {
            uint32_t number = (old + i) % after.count;
            if (strcmp(name_at(before, size, old), name_at(after, size, number)) == 0)
                numbers[old + 1] = (uint16_t)(number + 1);
        }
    }
    return numbers;
}

#define MATCH(list, count) \
    match_names((NamedThings){old->list, old->count}, (NamedThings){rules->list, rules->count}, sizeof *old->list)

static Stack renumbered(const Carry *carry, Stack stack)
{
    stack.item = carry->items[stack.item];
    return stack.item != 0 ? stack : (Stack){0};
}

static bool is_same_stack(const Carry *carry, Stack before, Stack after)
{
    return carry->items[before.item] == after.item && before.count == after.count;
}

static void carry_stacks(const Carry *carry, uint32_t slot, const Fighter *before, const Fighter *after)
{
    Fighters *fighters = &carry->world->combat.fighters;
    bool is_edited = false;
    for (uint32_t i = 0; i < MAX_STACKS; i++)
        is_edited |= !is_same_stack(carry, before->carries[i], after->carries[i]);

    Stack kept[MAX_STACKS] = {0};
    uint32_t count = 0;
    uint16_t was_wielded = is_edited ? 0 : carry->items[fighters->wielded[slot]];
    fighters->wielded[slot] = 0;
    for (uint32_t i = 0; i < MAX_STACKS; i++) {
        Stack stack = is_edited ? after->carries[i] : renumbered(carry, fighters->stacks[slot][i]);
        if (stack.item == 0)
            continue;
        kept[count++] = stack;
        if (world_item(carry->world, stack.item)->is_weapon &&
            (fighters->wielded[slot] == 0 || stack.item == was_wielded))
            fighters->wielded[slot] = stack.item;
    }
    memcpy(fighters->stacks[slot], kept, sizeof kept);
}

static void carry_health(World *world, uint32_t slot, const Fighter *before, const Fighter *after)
{
    Fighters *fighters = &world->combat.fighters;
    if (before->max_health == 0.0f && after->max_health > 0.0f)
        history_begin(world, slot);
    if (before->max_health == after->max_health && before->regeneration_per_s == after->regeneration_per_s)
        return;

    float wounds = fighters_wounds_now(fighters, slot, before, world_tick(world), world->def.tick_rate);
    fighters->wounds[slot] = wounds > 0.0f ? wounds * after->max_health / before->max_health : 0.0f;
    if (fighters->mends_from[slot] < world_tick(world))
        fighters->mends_from[slot] = world_tick(world);
}

static void carry_action(const Carry *carry, uint32_t slot)
{
    Actions *actions = &carry->world->combat.actions;
    DeedKind kind = actions_kind(actions, slot);
    bool is_lost = actions->item[slot] != 0 && carry->items[actions->item[slot]] == 0;
    actions->item[slot] = carry->items[actions->item[slot]];
    if (kind == DEED_PLAY) {
        uint16_t name = carry->actions[actions->name[slot] + 1];
        is_lost |= name == 0;
        actions->name[slot] = name != 0 ? (uint16_t)(name - 1) : DEED_NONE;
    } else if (kind == DEED_USE) {
        uint16_t usable = carry->usables[actions->number[slot] + 1];
        is_lost |= usable == 0;
        actions->name[slot] = usable != 0 ? DEED_USE : DEED_NONE;
        actions->number[slot] = usable != 0 ? (uint16_t)(usable - 1) : 0;
    }
    if (is_lost)
        action_end(carry->world, slot);
}

static void carry_ground(const Carry *carry, const GroundItems *old)
{
    World *world = carry->world;
    GroundItems *ground = &world->combat.ground;
    const CombatRules *before = &carry->before->combat;
    const CombatRules *rules = &world->def.combat;
    for (uint32_t from = 0; from < old->table.rows; from++) {
        uint32_t row = from - before->pickup_count + rules->pickup_count;
        if (from < before->pickup_count) {
            row = carry->pickups[from + 1] - 1u;
            if (row == GROUND_NONE || !is_same_stack(carry, before->pickups[from].stack, rules->pickups[row].stack))
                continue;
        } else if (row >= ground->table.capacity) {
            break;
        }
        table_use_row(&ground->table, row);
        ground->stack[row] = renumbered(carry, old->stack[from]);
        ground->since[row] = old->since[from];
        if (row >= rules->pickup_count)
            ground->position[row] = old->position[from];
        else
            combat_expect(world, ground_returns_at(world, row));
    }
}

static void carry_usables(const Carry *carry, const Usables *old)
{
    Usables *usables = &carry->world->combat.usables;
    for (uint32_t from = 0; from < old->table.rows; from++) {
        uint16_t usable = carry->usables[from + 1];
        if (usable == 0)
            continue;
        usables->uses[usable - 1] = old->uses[from];
        usables->used_at[usable - 1] = old->used_at[from];
    }
}

static void carry_triggers(const Carry *carry, const Combat *old)
{
    Combat *combat = &carry->world->combat;
    table_reset(&combat->occupants.table, old->occupants.table.rows);
    for (uint32_t from = 0; from < old->occupancy.table.rows; from++) {
        uint16_t rule = carry->triggers[from + 1];
        if (rule == 0)
            continue;
        combat->occupancy.count[rule - 1] = old->occupancy.count[from];
        for (uint32_t slot = 0; slot < old->occupants.table.rows; slot++) {
            if (occupants_has(&old->occupants, slot, from))
                occupants_flip(&combat->occupants, slot, rule - 1u);
        }
    }
}

static void carry_fixtures(const Carry *carry)
{
    Combat old = carry->world->combat;
    combat_init_fixtures(carry->world);
    carry_ground(carry, &old.ground);
    carry_usables(carry, &old.usables);
    carry_triggers(carry, &old);
    table_release(&old.ground.table);
    table_release(&old.usables.table);
    table_release(&old.occupants.table);
    table_release(&old.occupancy.table);
}

static Carry match_rules(World *world, const WorldDef *before)
{
    const CombatRules *old = &before->combat;
    const CombatRules *rules = &world->def.combat;
    return (Carry){
        .world = world,
        .before = before,
        .items = MATCH(items, item_count),
        .pickups = MATCH(pickups, pickup_count),
        .usables = MATCH(usables, usable_count),
        .triggers = MATCH(triggers, trigger_count),
        .actions = MATCH(action_names, action_count),
        .lines = MATCH(lines, line_count),
    };
}

static void release_matches(const Carry *carry)
{
    free(carry->items);
    free(carry->pickups);
    free(carry->usables);
    free(carry->triggers);
    free(carry->actions);
    free(carry->lines);
}

void combat_carry_over(World *world, const WorldDef *before, const uint16_t *archetypes)
{
    Carry carry = match_rules(world, before);
    for (uint32_t slot = 0; slot < world->entities.table.rows; slot++) {
        if (world->entities.kind[slot] == ENTITY_NONE)
            continue;
        uint16_t archetype = world->entities.archetype[slot];
        const Fighter *was = &before->bodies[archetype].fighter;
        const Fighter *is = &world->def.bodies[archetypes[archetype]].fighter;
        carry_health(world, slot, was, is);
        carry_stacks(&carry, slot, was, is);
        carry_action(&carry, slot);
        world->combat.fighters.said[slot] = carry.lines[world->combat.fighters.said[slot]];
    }
    carry_fixtures(&carry);
    release_matches(&carry);
}

static void transplant_fighter(const Carry *carry, const World *old, uint32_t slot)
{
    World *world = carry->world;
    Fighters *fighters = &world->combat.fighters;
    const Fighter *was = world_fighter(old, slot);
    float wounds = fighters_wounds_now(&old->combat.fighters, slot, was, world_tick(old), old->def.tick_rate);
    fighters->wounds[slot] = wounds > 0.0f ? wounds * world_fighter(world, slot)->max_health / was->max_health : 0.0f;
    fighters->mends_from[slot] = world_tick(world);

    memcpy(fighters->stacks[slot], old->combat.fighters.stacks[slot], sizeof fighters->stacks[slot]);
    fighters->wielded[slot] = old->combat.fighters.wielded[slot];
    carry_stacks(carry, slot, was, world_fighter(world, slot));

    for (uint32_t from = 0; from < old->def.combat.trigger_count; from++) {
        uint16_t rule = carry->triggers[from + 1];
        if (rule != 0 && occupants_has(&old->combat.occupants, slot, from)) {
            occupants_flip(&world->combat.occupants, slot, rule - 1u);
            world->combat.occupancy.count[rule - 1]++;
        }
    }
}

void combat_transplant(World *world, const World *old)
{
    Carry carry = match_rules(world, &old->def);
    for (uint32_t slot = 0; slot < world->entities.table.rows; slot++) {
        if (world->entities.kind[slot] != ENTITY_NONE)
            transplant_fighter(&carry, old, slot);
    }
    carry_ground(&carry, &old->combat.ground);
    carry_usables(&carry, &old->combat.usables);
    release_matches(&carry);
}
