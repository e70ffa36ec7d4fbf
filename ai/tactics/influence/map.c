#include "ai/tactics/influence/map.h"

#include "ai/ai.h"

/* However far over the budget the readers are, the map is refreshed this long after it was due. */
#define LONGEST_DELAY_S 2.0

enum { CELLS_PER_ENTITY = 32, FEWEST_CELLS = 1 << 14, MOST_CELLS = 1 << 20 };

static const Column CELL_COLUMNS[] = {COLUMN(Cells, key, SCALAR_U32), COLUMN(Cells, value, SCALAR_F32)};
static const TableSchema CELLS_SCHEMA = TABLE_SCHEMA(Cells, "influence_cells", CELL_COLUMNS);

static const Column CLOCK_COLUMNS[] = {
    COLUMN(MapClock, refresh, SCALAR_U32),    COLUMN(MapClock, due_at, SCALAR_U64),
    COLUMN(MapClock, steps_owed, SCALAR_U64), COLUMN(MapClock, obstacles, SCALAR_U64),
    COLUMN(MapClock, calm_from, SCALAR_U64),
};
static const TableSchema CLOCK_SCHEMA = TABLE_SCHEMA(MapClock, "influence_clock", CLOCK_COLUMNS);

InfluenceMap *influence_map_create(const InfluenceDef *def, const WorldDef *world)
{
    if (def->layers.count == 0)
        return NULL;
    uint32_t cell_count = FEWEST_CELLS;
    while (cell_count < MOST_CELLS && cell_count / CELLS_PER_ENTITY < world->capacity)
        cell_count *= 2;

    InfluenceMap *map = memory_alloc(1, sizeof *map);
    sources_init(&map->sources, def, world);
    table_init(&map->cells.table, &CELLS_SCHEMA, cell_count, 0);
    table_use_row(&map->cells.table, cell_count - 1);
    table_init(&map->clock.table, &CLOCK_SCHEMA, 1, 0);
    table_use_row(&map->clock.table, 0);
    *map->clock.refresh = 1;
    return map;
}

void influence_map_destroy(InfluenceMap *map)
{
    if (!map)
        return;
    sources_release(&map->sources);
    table_release(&map->cells.table);
    table_release(&map->clock.table);
    free(map);
}

void influence_map_list_tables(InfluenceMap *map, TableSet *tables)
{
    if (!map)
        return;
    table_set_add(tables, &map->sources.rows.table);
    table_set_add(tables, &map->sources.buckets.table);
    table_set_add(tables, &map->sources.acquaintance.table);
    table_set_add(tables, &map->cells.table);
    table_set_add(tables, &map->clock.table);
}

void influence_map_carry_over(InfluenceMap *to, const InfluenceMap *from, bool has_same_numbers)
{
    if (!to || !from)
        return;
    to->stats = from->stats;
    if (!has_same_numbers || to->cells.table.rows != from->cells.table.rows ||
        to->sources.buckets.table.rows != from->sources.buckets.table.rows ||
        to->sources.rows.table.capacity < from->sources.rows.table.rows)
        return;
    table_copy(&to->sources.rows.table, &from->sources.rows.table);
    table_copy(&to->sources.buckets.table, &from->sources.buckets.table);
    table_copy(&to->sources.acquaintance.table, &from->sources.acquaintance.table);
    table_copy(&to->cells.table, &from->cells.table);
    table_copy(&to->clock.table, &from->clock.table);
}

static Tick period_ticks(const Ai *ai, const World *world)
{
    return world_ticks_in(world, 1.0 / (double)ai->def.influence.rate_hz);
}

static uint64_t hash_obstacles(const World *world)
{
    const ObstacleTable *obstacles = &world->obstacles.state;
    uint64_t hash = 0;
    for (uint32_t row = 0; row < obstacles->table.rows; row++) {
        if (obstacles->is_in_mesh[row])
            hash = (hash + ((uint64_t)obstacles->generation[row] << 32 | (row + 1))) * UINT64_C(0x9E3779B97F4A7C15);
    }
    return hash;
}

static bool someone_has_an_unmapped_target(const InfluenceMap *map, const Ai *ai, const World *world)
{
    const Entities *entities = &world->entities;
    for (uint32_t slot = 0; slot < entities->table.rows; slot++) {
        if (ai->brains.wake_tick[slot] > world_tick(world) || entities->kind[slot] != ENTITY_NPC ||
            entities->is_dead[slot] || !entities->is_on_site[slot] || !ai->def.brains[entities->archetype[slot]].senses)
            continue;
        EntityId target = ai->perceptions.perception[slot].target;
        if (entities_is_alive(entities, target) &&
            world_allegiance(world, slot)->member_of & ~map->sources.acquaintance.known_to[target.slot])
            return true;
    }
    return false;
}

/*
 * Whoever meets an enemy decides at once what to do, and needs them on the map. In a battle someone always has, so
 * only a meeting that ends a calm counts.
 */
static void heed_new_targets(InfluenceMap *map, const Ai *ai, const World *world)
{
    Tick now = world_tick(world);
    if (!someone_has_an_unmapped_target(map, ai, world))
        return;
    if (now >= *map->clock.calm_from && now < *map->clock.due_at)
        *map->clock.due_at = now;
    *map->clock.calm_from = now + period_ticks(ai, world);
}

void influence_map_step(InfluenceMap *map, const Ai *ai, const World *world)
{
    if (!map)
        return;
    heed_new_targets(map, ai, world);
    MapClock *clock = &map->clock;
    Tick now = world_tick(world);
    uint64_t budget = ai->def.influence.budget;
    *clock->steps_owed -= *clock->steps_owed < budget ? *clock->steps_owed : budget;

    /* Tiles that were baked again have other polygons than the sources and the cells name. */
    uint64_t obstacles = hash_obstacles(world);
    if (obstacles == *clock->obstacles) {
        if (now < *clock->due_at)
            return;
        if (*clock->steps_owed > 0 && now < *clock->due_at + world_ticks_in(world, LONGEST_DELAY_S)) {
            map->stats.refreshes_deferred++;
            return;
        }
    }
    *clock->obstacles = obstacles;
    *clock->refresh = max_u32(*clock->refresh + 1, 1);
    *clock->due_at = now + period_ticks(ai, world);
    *clock->steps_owed = sources_gather(&map->sources, ai, world);
    map->stats.counts.steps += *clock->steps_owed;
    map->stats.refreshes++;
}

uint64_t influence_map_keep(InfluenceMap *map, CellNotes *notes)
{
    ReadCounts *total = &map->stats.counts;
    for (uint32_t i = 0; i < notes->count; i++) {
        const CellKey *key = &notes->keys[i];
        uint32_t row = cell_hash(key) & (map->cells.table.rows - 1);
        if (map->cells.key[row].refresh == key->refresh && !cell_key_equal(&map->cells.key[row], key))
            row ^= 1;
        total->cells_not_kept +=
            map->cells.key[row].refresh == key->refresh && !cell_key_equal(&map->cells.key[row], key);
        map->cells.key[row] = *key;
        map->cells.value[row] = notes->values[i];
    }

    uint64_t steps = notes->counts.steps;
    total->reads += notes->counts.reads;
    total->cells += notes->counts.cells;
    total->steps += steps;
    total->cells_not_kept += notes->counts.cells_not_kept;
    total->cut_short += notes->counts.cut_short;
    notes->counts = (ReadCounts){0};
    notes->count = 0;
    return steps;
}

void influence_map_charge(InfluenceMap *map, CellNotes *notes)
{
    if (map)
        *map->clock.steps_owed += influence_map_keep(map, notes);
}
