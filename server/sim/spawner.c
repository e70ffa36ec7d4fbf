#include "server/sim/spawner.h"

#include "ai/reload.h"
#include "world/core/angle.h"

enum { PURPOSE_NPC_SPAWN = 1, PURPOSE_PLAYER_SPAWN, PURPOSE_SQUAD_SPAWN };

static const Column SEAT_COLUMNS[] = {
    COLUMN(Seats, holder, SCALAR_U32),
    COLUMN(Seats, left_at, SCALAR_U64),
    COLUMN(Seats, respawns, SCALAR_U32),
};
static const TableSchema SEATS_SCHEMA = TABLE_SCHEMA(Seats, "seats", SEAT_COLUMNS);

static const Column WATCH_COLUMNS[] = {
    COLUMN(SeatWatch, departures_seen, SCALAR_U64),
    COLUMN(SeatWatch, next_due, SCALAR_U64),
};
static const TableSchema WATCH_SCHEMA = TABLE_SCHEMA(SeatWatch, "seat_watch", WATCH_COLUMNS);

static const Column EXTRA_COLUMNS[] = {COLUMN(Extras, holder, SCALAR_U32)};
static const TableSchema EXTRAS_SCHEMA = TABLE_SCHEMA(Extras, "extras", EXTRA_COLUMNS);

static void seats_init(Seats *seats, const Content *content)
{
    table_init(&seats->table, &SEATS_SCHEMA, content->npc_count, 0);
    table_reset(&seats->table, content->npc_count);
}

void spawner_init(Spawner *spawner, const Content *content, World *world, Ai *ai)
{
    *spawner = (Spawner){.content = content, .world = world, .ai = ai};
    placement_init(&spawner->placement, world->def.level);
    seats_init(&spawner->seats, content);
    table_init(&spawner->extras.table, &EXTRAS_SCHEMA, content->settings.max_spawned, 0);
    table_init(&spawner->watch.table, &WATCH_SCHEMA, 1, 0);
    table_use_row(&spawner->watch.table, 0);
    *spawner->watch.next_due = TICK_NEVER;
}

void spawner_release(Spawner *spawner)
{
    placement_release(&spawner->placement);
    table_release(&spawner->seats.table);
    table_release(&spawner->watch.table);
    table_release(&spawner->extras.table);
}

void spawner_list_tables(Spawner *spawner, TableSet *tables)
{
    table_set_add(tables, &spawner->seats.table);
    table_set_add(tables, &spawner->watch.table);
    table_set_add(tables, &spawner->extras.table);
}

static EntityId create(Spawner *spawner, const SpawnDef *spawn, uint32_t squad, NavPoint place, Random *random)
{
    EntityKind kind = spawn->archetype == PLAYER_ARCHETYPE ? ENTITY_PLAYER : ENTITY_NPC;
    float yaw = spawn->has_yaw ? spawn->yaw : random_between(random, -PI, PI);
    EntityId id = world_spawn(spawner->world, kind, spawn->archetype, place, yaw);
    assert(!entity_id_is_nobody(id) && "the world has room for every NPC and player");
    ai_attach(spawner->ai, spawner->world, id, squad);
    return id;
}

EntityId spawner_create_npc(Spawner *spawner, uint32_t spawn_number, uint32_t index)
{
    const World *world = spawner->world;
    const SpawnDef *spawn = &spawner->content->npc_spawns.items[spawn_number];
    Random random = random_for(world->def.seed, (EntityId){index, spawn_number}, world_tick(world), PURPOSE_NPC_SPAWN);
    uint32_t squad = spawn_squad(spawn, index);
    if (spawn->squad_size == 0)
        return create(spawner, spawn, squad, placement_at(&spawner->placement, world, spawn, &random), &random);

    /* These draws are the same for all of a squad, whichever spawn they are of and whenever they appear. */
    Random of_squad = random_for(world->def.seed, (EntityId){squad, 0}, 0, PURPOSE_SQUAD_SPAWN);
    NavPoint middle = placement_at(&spawner->placement, world, spawn, &of_squad);
    return create(spawner, spawn, squad, placement_in_squad(world, spawn, middle, &random), &random);
}

EntityId spawner_add_extra(Spawner *spawner, uint16_t archetype, NavPoint place, float yaw)
{
    Extras *extras = &spawner->extras;
    uint64_t departures = *spawner->world->globals.departures;
    uint32_t row = departures == spawner->held_at_departures ? spawner->extras_held : 0;
    while (row < extras->table.rows && entities_exists(&spawner->world->entities, extras->holder[row]))
        row++;
    spawner->held_at_departures = departures;
    spawner->extras_held = row;
    if (row >= spawner->content->settings.max_spawned)
        return NOBODY;
    table_use_row(&extras->table, row);
    extras->holder[row] =
        create(spawner, &(SpawnDef){.archetype = archetype, .has_yaw = true, .yaw = yaw}, 0, place, NULL);
    return extras->holder[row];
}

void spawner_populate(Spawner *spawner)
{
    const Content *content = spawner->content;
    uint32_t seat = 0;
    for (uint32_t s = 0; s < content->npc_spawns.count; s++) {
        for (uint32_t i = 0; i < content->npc_spawns.items[s].count; i++)
            spawner->seats.holder[seat++] = spawner_create_npc(spawner, s, i);
    }
}

/* Returns when the seat next needs tending. */
static Tick tend_seat(Spawner *spawner, uint32_t seat, uint32_t spawn_number, uint32_t index)
{
    const World *world = spawner->world;
    const SpawnDef *spawn = &spawner->content->npc_spawns.items[spawn_number];
    Seats *seats = &spawner->seats;
    if (entities_exists(&world->entities, seats->holder[seat]))
        return TICK_NEVER;
    if (!entity_id_is_nobody(seats->holder[seat])) {
        seats->holder[seat] = NOBODY;
        seats->left_at[seat] = world_tick(world);
    }
    if (seats->respawns[seat] >= spawn->max_respawns)
        return TICK_NEVER;

    Tick due = seats->left_at[seat] + world_ticks_in(world, (double)spawn->respawn_s);
    if (due > world_tick(world))
        return due;
    seats->holder[seat] = spawner_create_npc(spawner, spawn_number, index);
    seats->respawns[seat]++;
    return TICK_NEVER;
}

static void tend_seats(Spawner *spawner)
{
    const Content *content = spawner->content;
    Tick next_due = TICK_NEVER;
    uint32_t seat = 0;
    for (uint32_t s = 0; s < content->npc_spawns.count; s++) {
        for (uint32_t i = 0; i < content->npc_spawns.items[s].count; i++) {
            Tick due = tend_seat(spawner, seat++, s, i);
            next_due = due < next_due ? due : next_due;
        }
    }
    *spawner->watch.next_due = next_due;
    *spawner->watch.departures_seen = *spawner->world->globals.departures;
}

void spawner_step(Spawner *spawner)
{
    const World *world = spawner->world;
    if (*spawner->watch.departures_seen != *world->globals.departures || *spawner->watch.next_due <= world_tick(world))
        tend_seats(spawner);
}

EntityId spawner_add_player(Spawner *spawner, uint32_t player, uint32_t wanted)
{
    static const SpawnDef AMONG_NPCS = {.archetype = PLAYER_ARCHETYPE};
    const Content *content = spawner->content;
    const World *world = spawner->world;
    Random random = random_for(world->def.seed, (EntityId){player, 0}, world_tick(world), PURPOSE_PLAYER_SPAWN);
    uint32_t open_count = content->player_spawns.count - content->reserved_player_spawns;
    if (wanted == 0 && open_count == 0)
        return create(spawner, &AMONG_NPCS, 0, placement_among_npcs(&spawner->placement, world, &random), &random);

    assert(wanted <= content->player_spawns.count);
    uint32_t number = wanted > 0 ? wanted - 1 : random_below(&random, open_count);
    const SpawnDef *spawn = &content->player_spawns.items[number];
    return create(spawner, spawn, 0, placement_at(&spawner->placement, world, spawn, &random), &random);
}

/* A restart can change max_spawned. */
static void dismiss_extras(Spawner *spawner, const Content *next, const Pairing *pairing)
{
    const Entities *entities = &spawner->world->entities;
    Table *table = &spawner->extras.table;
    for (uint32_t row = 0; row < table->rows; row++) {
        EntityId id = spawner->extras.holder[row];
        if (entities_exists(entities, id) &&
            (row >= next->settings.max_spawned || pairing->archetypes[entities->archetype[id.slot]] == NAME_UNKNOWN))
            ai_despawn(spawner->ai, spawner->world, id);
    }
    while (table->rows > next->settings.max_spawned) {
        table_clear_row(table, table->rows - 1);
        table->rows--;
    }
    table_grow(table, max_u32(table->capacity, next->settings.max_spawned));
}

void spawner_dismiss(Spawner *spawner, const Content *next, const Pairing *pairing)
{
    dismiss_extras(spawner, next, pairing);
    const Content *content = spawner->content;
    const EntityId *holders = spawner->seats.holder;
    for (uint32_t s = 0; s < content->npc_spawns.count; s++) {
        uint32_t count = content->npc_spawns.items[s].count;
        uint32_t kept = pairing->spawns[s] == UNPAIRED ? 0 : next->npc_spawns.items[pairing->spawns[s]].count;
        for (uint32_t i = kept; i < count; i++) {
            if (entities_exists(&spawner->world->entities, holders[i]))
                ai_despawn(spawner->ai, spawner->world, holders[i]);
        }
        holders += count;
    }
}

uint32_t *spawner_list_first_seats(const Content *content)
{
    uint32_t *first_seats = memory_alloc(content->npc_spawns.count, sizeof *first_seats);
    for (uint32_t s = 1; s < content->npc_spawns.count; s++)
        first_seats[s] = first_seats[s - 1] + content->npc_spawns.items[s - 1].count;
    return first_seats;
}

static void move_seat(Spawner *spawner, uint32_t seat, const Seats *old, uint32_t old_seat, uint32_t squad)
{
    Seats *seats = &spawner->seats;
    seats->holder[seat] = old->holder[old_seat];
    seats->left_at[seat] = old->left_at[old_seat];
    seats->respawns[seat] = old->respawns[old_seat];
    if (entities_exists(&spawner->world->entities, seats->holder[seat]))
        ai_change_squad(spawner->ai, spawner->world, seats->holder[seat], squad);
}

void spawner_reload(Spawner *spawner, const Content *content, Ai *ai, const Pairing *pairing)
{
    const Content *old_content = spawner->content;
    uint32_t *old_first_seats = spawner_list_first_seats(old_content);
    Seats old_seats = spawner->seats;
    spawner->content = content;
    spawner->ai = ai;
    seats_init(&spawner->seats, content);

    uint32_t seat = 0;
    for (uint32_t s = 0; s < content->npc_spawns.count; s++) {
        const SpawnDef *spawn = &content->npc_spawns.items[s];
        uint32_t old = pairing->old_spawns[s];
        const SpawnDef *before = old == UNPAIRED ? NULL : &old_content->npc_spawns.items[old];
        for (uint32_t i = 0; i < spawn->count; i++, seat++) {
            if (before && i < before->count)
                move_seat(spawner, seat, &old_seats, old_first_seats[old] + i, spawn_squad(spawn, i));
            else
                spawner->seats.holder[seat] = spawner_create_npc(spawner, s, i);
        }
        if (before && (before->respawn_s != spawn->respawn_s || before->max_respawns != spawn->max_respawns))
            *spawner->watch.next_due = world_tick(spawner->world);
    }
    table_release(&old_seats.table);
    free(old_first_seats);
}
