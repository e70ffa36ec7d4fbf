#include "world/combat/combat.h"

#include "world/combat/ground.h"
#include "world/combat/inventory.h"
#include "world/world.h"

static const Column FIGHTER_COLUMNS[] = {
    COLUMN(Fighters, wounds, SCALAR_F32),
    COLUMN(Fighters, mends_from, SCALAR_U64),
    COLUMN(Fighters, stacks, SCALAR_U16),
    COLUMN(Fighters, wielded, SCALAR_U16),
    COLUMN(Fighters, attack_ready_at, SCALAR_U64),
    COLUMN(Fighters, dodge_ready_at, SCALAR_U64),
    COLUMN(Fighters, throw_ready_at, SCALAR_U64),
    COLUMN(Fighters, calm_at, SCALAR_U64),
    COLUMN(Fighters, shot_at, SCALAR_U32),
    COLUMN(Fighters, shots, SCALAR_U8),
    COLUMN(Fighters, stone_due, SCALAR_U64),
    COLUMN(Fighters, stone_lands, SCALAR_F32),
    COLUMN(Fighters, said, SCALAR_U16),
    COLUMN(Fighters, said_at, SCALAR_U64),
};
static const TableSchema FIGHTERS_SCHEMA = TABLE_SCHEMA(Fighters, "fighters", FIGHTER_COLUMNS);

static const Column ACTION_COLUMNS[] = {
    COLUMN(Actions, name, SCALAR_U16),           COLUMN(Actions, began, SCALAR_U64),
    COLUMN(Actions, duration_ticks, SCALAR_U32), COLUMN(Actions, repeats, SCALAR_U16),
    COLUMN(Actions, outcome, SCALAR_U8),         COLUMN(Actions, target, SCALAR_U32),
    COLUMN(Actions, item, SCALAR_U16),           COLUMN(Actions, due, SCALAR_U64),
    COLUMN(Actions, ticket, SCALAR_U32),         COLUMN(Actions, grip, SCALAR_U8),
    COLUMN(Actions, lag_ticks, SCALAR_U8),       COLUMN(Actions, is_aimed, SCALAR_U8),
    COLUMN(Actions, number, SCALAR_U16),         COLUMN(Actions, point, SCALAR_F32),
};
static const TableSchema ACTIONS_SCHEMA = TABLE_SCHEMA(Actions, "actions", ACTION_COLUMNS);

static const Column GROUND_COLUMNS[] = {
    COLUMN(GroundItems, stack, SCALAR_U16),
    COLUMN(GroundItems, position, SCALAR_F32),
    COLUMN(GroundItems, since, SCALAR_U64),
};
static const TableSchema GROUND_SCHEMA = TABLE_SCHEMA(GroundItems, "ground_items", GROUND_COLUMNS);

static const Column USABLE_COLUMNS[] = {COLUMN(Usables, uses, SCALAR_U32), COLUMN(Usables, used_at, SCALAR_U64)};
static const TableSchema USABLES_SCHEMA = TABLE_SCHEMA(Usables, "usables", USABLE_COLUMNS);

static const Column CLOCK_COLUMNS[] = {COLUMN(CombatClock, next_due, SCALAR_U64)};
static const TableSchema CLOCK_SCHEMA = TABLE_SCHEMA(CombatClock, "combat_clock", CLOCK_COLUMNS);

static const Column HISTORY_COLUMNS[] = {
    COLUMN(History, positions[0], SCALAR_F32), COLUMN(History, positions[1], SCALAR_F32),
    COLUMN(History, positions[2], SCALAR_F32), COLUMN(History, positions[3], SCALAR_F32),
    COLUMN(History, positions[4], SCALAR_F32),
};
static const TableSchema HISTORY_SCHEMA = TABLE_SCHEMA(History, "history", HISTORY_COLUMNS);

static const Column OCCUPANT_COLUMNS[] = {WIDE_COLUMN(Occupants, inside, SCALAR_U8)};
static const TableSchema OCCUPANTS_SCHEMA = TABLE_SCHEMA(Occupants, "trigger_occupants", OCCUPANT_COLUMNS);

static const Column OCCUPANCY_COLUMNS[] = {COLUMN(Occupancy, count, SCALAR_U32)};
static const TableSchema OCCUPANCY_SCHEMA = TABLE_SCHEMA(Occupancy, "trigger_occupancy", OCCUPANCY_COLUMNS);

void combat_init_fixtures(World *world)
{
    Combat *combat = &world->combat;
    const CombatRules *rules = &world->def.combat;
    table_init(&combat->ground.table, &GROUND_SCHEMA, rules->pickup_count + rules->max_dropped_items, 0);
    for (uint32_t pickup = 0; pickup < rules->pickup_count; pickup++)
        ground_stock(world, pickup);
    table_init(&combat->usables.table, &USABLES_SCHEMA, rules->usable_count, 0);
    table_reset(&combat->usables.table, rules->usable_count);
    table_init(&combat->occupants.table, &OCCUPANTS_SCHEMA, world->def.capacity,
               divide_round_up(rules->trigger_count, 8));
    table_init(&combat->occupancy.table, &OCCUPANCY_SCHEMA, rules->trigger_count, 0);
    table_reset(&combat->occupancy.table, rules->trigger_count);
}

void combat_init(World *world)
{
    Combat *combat = &world->combat;
    table_init(&combat->fighters.table, &FIGHTERS_SCHEMA, world->def.capacity, 0);
    table_init(&combat->actions.table, &ACTIONS_SCHEMA, world->def.capacity, 0);
    table_init(&combat->history.table, &HISTORY_SCHEMA, world->def.capacity, 0);
    table_init(&combat->clock.table, &CLOCK_SCHEMA, 1, 0);
    table_use_row(&combat->clock.table, 0);
    *combat->clock.next_due = TICK_NEVER;
    remote_init(&combat->remote, world->def.capacity);
    combat_init_fixtures(world);
}

void combat_release(Combat *combat)
{
    TableSet tables = {0};
    combat_list_tables(combat, &tables);
    for (uint32_t i = 0; i < tables.count; i++)
        table_release(tables.tables[i]);
}

void combat_list_tables(Combat *combat, TableSet *tables)
{
    table_set_add(tables, &combat->fighters.table);
    table_set_add(tables, &combat->actions.table);
    table_set_add(tables, &combat->remote.terms.table);
    table_set_add(tables, &combat->remote.requests.table);
    table_set_add(tables, &combat->history.table);
    table_set_add(tables, &combat->ground.table);
    table_set_add(tables, &combat->usables.table);
    table_set_add(tables, &combat->occupants.table);
    table_set_add(tables, &combat->occupancy.table);
    table_set_add(tables, &combat->clock.table);
}

void combat_make_room(World *world)
{
    table_grow(&world->combat.fighters.table, world->def.capacity);
    table_grow(&world->combat.actions.table, world->def.capacity);
    table_grow(&world->combat.remote.requests.table, world->def.capacity);
    table_grow(&world->combat.history.table, world->def.capacity);
}

void combat_attach(World *world, uint32_t slot)
{
    table_use_row(&world->combat.fighters.table, slot);
    table_use_row(&world->combat.actions.table, slot);
    inventory_equip(world, slot);
    if (world_fighter(world, slot)->max_health > 0.0f)
        history_begin(world, slot);
}

void combat_detach(World *world, uint32_t slot)
{
    table_clear_row(&world->combat.fighters.table, slot);
    table_clear_row(&world->combat.actions.table, slot);
    remote_forget(world, slot);
    if (slot < world->combat.occupants.table.rows)
        table_clear_row(&world->combat.occupants.table, slot);
}
