#include "world/combat/inventory.h"

#include "world/world.h"

#include <string.h>

/* With an item of 0, the first that is free. NULL if there is none. */
static Stack *find_stack(const World *world, uint32_t slot, uint16_t item)
{
    Stack *stacks = world->combat.fighters.stacks[slot];
    for (uint32_t i = 0; i < MAX_STACKS; i++) {
        if (stacks[i].item == item)
            return &stacks[i];
    }
    return NULL;
}

static void wield_first_weapon(World *world, uint32_t slot)
{
    Fighters *fighters = &world->combat.fighters;
    fighters->wielded[slot] = 0;
    for (uint32_t i = 0; i < MAX_STACKS && fighters->wielded[slot] == 0; i++)
        fighters->wielded[slot] = inventory_weapon(world, slot, fighters->stacks[slot][i].item);
}

void inventory_equip(World *world, uint32_t slot)
{
    memcpy(world->combat.fighters.stacks[slot], world_fighter(world, slot)->carries, MAX_STACKS * sizeof(Stack));
    wield_first_weapon(world, slot);
}

Stack inventory_stack(const World *world, uint32_t slot, uint16_t item)
{
    const Stack *stack = find_stack(world, slot, item);
    return stack ? *stack : (Stack){0};
}

uint32_t inventory_room(const World *world, uint32_t slot, uint16_t item)
{
    const Stack *stack = find_stack(world, slot, item);
    uint32_t most = world_item(world, item)->max_carried;
    if (stack)
        return most - min_u32(stack->count, most);
    return find_stack(world, slot, 0) ? most : 0;
}

uint32_t inventory_add(World *world, uint32_t slot, Stack stack)
{
    uint32_t count = min_u32(stack.count, inventory_room(world, slot, stack.item));
    if (count == 0)
        return 0;
    Stack *held = find_stack(world, slot, stack.item);
    if (!held) {
        held = find_stack(world, slot, 0);
        *held = (Stack){stack.item, 0, stack.spent};
    }
    held->count = (uint16_t)(held->count + count);
    if (world->combat.fighters.wielded[slot] == 0)
        wield_first_weapon(world, slot);
    return count;
}

Stack inventory_remove(World *world, uint32_t slot, uint16_t item, uint32_t count)
{
    Stack *held = item != 0 ? find_stack(world, slot, item) : NULL;
    if (!held)
        return (Stack){0};
    Stack taken = {item, (uint16_t)min_u32(count, held->count), held->spent};
    held->count = (uint16_t)(held->count - taken.count);
    if (held->count > 0)
        return taken;

    Stack *last = &world->combat.fighters.stacks[slot][MAX_STACKS - 1];
    memmove(held, held + 1, (size_t)(last - held) * sizeof *held);
    *last = (Stack){0};
    if (world->combat.fighters.wielded[slot] == item)
        wield_first_weapon(world, slot);
    return taken;
}

uint16_t inventory_weapon(const World *world, uint32_t slot, uint16_t item)
{
    if (item == 0)
        return world->combat.fighters.wielded[slot];
    return world_item(world, item)->is_weapon && find_stack(world, slot, item) ? item : 0;
}

static uint32_t spare_rounds(const World *world, uint32_t slot, const Weapon *weapon)
{
    return weapon->ammo != 0 ? inventory_stack(world, slot, weapon->ammo).count : UINT32_MAX;
}

uint32_t inventory_rounds(const World *world, uint32_t slot, uint16_t weapon)
{
    const Weapon *rules = &world_item(world, weapon)->weapon;
    if (rules->magazine == 0)
        return spare_rounds(world, slot, rules);
    return rules->magazine - min_u32(inventory_stack(world, slot, weapon).spent, rules->magazine);
}

void inventory_spend_round(World *world, uint32_t slot, uint16_t weapon)
{
    const Weapon *rules = &world_item(world, weapon)->weapon;
    if (rules->magazine > 0)
        find_stack(world, slot, weapon)->spent++;
    else
        inventory_remove(world, slot, rules->ammo, 1);
}

uint32_t inventory_rounds_to_load(const World *world, uint32_t slot, uint16_t weapon)
{
    const Weapon *rules = &world_item(world, weapon)->weapon;
    uint32_t missing = min_u32(inventory_stack(world, slot, weapon).spent, rules->magazine);
    return min_u32(missing, spare_rounds(world, slot, rules));
}

void inventory_load(World *world, uint32_t slot, uint16_t weapon)
{
    const Weapon *rules = &world_item(world, weapon)->weapon;
    uint32_t rounds = inventory_rounds_to_load(world, slot, weapon);
    Stack *held = find_stack(world, slot, weapon);
    held->spent = (uint16_t)(min_u32(held->spent, rules->magazine) - rounds);
    inventory_remove(world, slot, rules->ammo, rounds);
}
