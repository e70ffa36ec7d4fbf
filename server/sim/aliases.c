#include "server/sim/aliases.h"

#define GOLDEN_RATIO 0x9E3779B97F4A7C15u

enum { SLOTS_PER_BUCKET = 2 };

static const Column COLUMNS[] = {COLUMN(AliasRows, game_id, SCALAR_U64), COLUMN(AliasRows, generation, SCALAR_U32)};
static const TableSchema ENTITIES_SCHEMA = TABLE_SCHEMA(AliasRows, "entity_aliases", COLUMNS);
static const TableSchema OBSTACLES_SCHEMA = TABLE_SCHEMA(AliasRows, "obstacle_aliases", COLUMNS);

void aliases_init(Aliases *aliases)
{
    *aliases = (Aliases){0};
    table_init(&aliases->entities.table, &ENTITIES_SCHEMA, 0, 0);
    table_init(&aliases->obstacles.table, &OBSTACLES_SCHEMA, 0, 0);
}

void aliases_release(Aliases *aliases)
{
    table_release(&aliases->entities.table);
    table_release(&aliases->obstacles.table);
    free(aliases->first);
    free(aliases->next);
}

void aliases_list_tables(Aliases *aliases, TableSet *tables)
{
    table_set_add(tables, &aliases->entities.table);
    table_set_add(tables, &aliases->obstacles.table);
}

static uint32_t *bucket_of(const Aliases *aliases, uint64_t game_id)
{
    return &aliases->first[(game_id * GOLDEN_RATIO >> 32) % aliases->bucket_count];
}

static void chain(Aliases *aliases, uint32_t slot)
{
    uint32_t *first = bucket_of(aliases, aliases->entities.game_id[slot]);
    aliases->next[slot] = *first;
    *first = slot + 1;
}

static void unchain(Aliases *aliases, uint32_t slot)
{
    uint32_t *place = bucket_of(aliases, aliases->entities.game_id[slot]);
    while (*place != slot + 1)
        place = &aliases->next[*place - 1];
    *place = aliases->next[slot];
}

void aliases_restore(Aliases *aliases, const World *world)
{
    table_grow(&aliases->entities.table, world->def.capacity);
    table_grow(&aliases->obstacles.table, world->obstacles.state.table.capacity);
    free(aliases->first);
    free(aliases->next);
    aliases->bucket_count = world->def.capacity / SLOTS_PER_BUCKET + 1;
    aliases->first = memory_alloc(aliases->bucket_count, sizeof *aliases->first);
    aliases->next = memory_alloc(world->def.capacity, sizeof *aliases->next);
    for (uint32_t slot = 0; slot < aliases->entities.table.rows; slot++) {
        if (aliases->entities.game_id[slot] != 0)
            chain(aliases, slot);
    }
}

EntityId aliases_find_entity(const Aliases *aliases, const World *world, uint64_t game_id)
{
    const AliasRows *rows = &aliases->entities;
    for (uint32_t next = *bucket_of(aliases, game_id); next != 0; next = aliases->next[next - 1]) {
        EntityId id = {next - 1, rows->generation[next - 1]};
        if (rows->game_id[id.slot] == game_id && entities_exists(&world->entities, id))
            return id;
    }
    return NOBODY;
}

uint64_t alias_of_obstacle(const Aliases *aliases, const World *world, uint32_t row)
{
    const ObstacleTable *state = &world->obstacles.state;
    return state->is_present[row] ? alias_of(&aliases->obstacles, (EntityId){row, state->generation[row]}) : 0;
}

EntityId aliases_find_obstacle(const Aliases *aliases, const World *world, uint64_t game_id)
{
    for (uint32_t row = 0; row < aliases->obstacles.table.rows && game_id != 0; row++) {
        if (alias_of_obstacle(aliases, world, row) == game_id)
            return (EntityId){row, aliases->obstacles.generation[row]};
    }
    return NOBODY;
}

static void name(AliasRows *rows, EntityId id, uint64_t game_id)
{
    table_use_row(&rows->table, id.slot);
    rows->game_id[id.slot] = game_id;
    rows->generation[id.slot] = id.generation;
}

void aliases_name_entity(Aliases *aliases, EntityId id, uint64_t game_id)
{
    assert(game_id != 0);
    if (aliases->entities.game_id[id.slot] != 0)
        unchain(aliases, id.slot);
    name(&aliases->entities, id, game_id);
    chain(aliases, id.slot);
}

void aliases_name_obstacle(Aliases *aliases, EntityId id, uint64_t game_id)
{
    name(&aliases->obstacles, id, game_id);
}
