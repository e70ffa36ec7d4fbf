#include "ai/tactics/spots.h"

#include "ai/tactics/spot_search.h"
#include "world/nav/search.h"

#include <string.h>

#define CELL_M 4.0f

static const Column COLUMNS[] = {
    COLUMN(HeldSpots, is_asking, SCALAR_U8),
    COLUMN(HeldSpots, last_ticket, SCALAR_U32),
    COLUMN(HeldSpots, is_held, SCALAR_U8),
    COLUMN(HeldSpots, ticket, SCALAR_U32),
    COLUMN(HeldSpots, position, SCALAR_F32),
    COLUMN(HeldSpots, yaw, SCALAR_F32),
    COLUMN(HeldSpots, flags, SCALAR_U32),
    COLUMN(HeldSpots, spacing_m, SCALAR_F32),
    COLUMN(HeldSpots, lingers_within_m, SCALAR_F32),
};
static const TableSchema HELD_SCHEMA = TABLE_SCHEMA(HeldSpots, "held_spots", COLUMNS);

static const Column DESK_COLUMNS[] = {COLUMN(QueryDesks, desk, SCALAR_U8)};
static const TableSchema DESK_SCHEMA = TABLE_SCHEMA(QueryDesks, "query_desk", DESK_COLUMNS);

void spots_init(Spots *spots, const AiDef *def, const WorldDef *world)
{
    bool is_used = def->query_budget > 0;
    uint32_t rows = is_used ? world->capacity : 0;
    table_init(&spots->held.table, &HELD_SCHEMA, rows, 0);
    table_reset(&spots->held.table, rows);
    table_init(&spots->desks.table, &DESK_SCHEMA, is_used, 0);
    table_reset(&spots->desks.table, is_used);
    if (!is_used)
        return;

    const Level *level = world->level;
    grid_init(&spots->grid, &level->sizes[0].mesh->bounds, CELL_M, rows);
    spots->given = memory_alloc(rows, sizeof *spots->given);
    spots->routes = search_create(level->sizes[0].mesh);
    for (uint32_t size = 1; size < level->size_count; size++)
        search_set_mesh(spots->routes, level->sizes[size].mesh);
}

void spots_release(Spots *spots)
{
    table_release(&spots->held.table);
    table_release(&spots->desks.table);
    grid_release(&spots->grid);
    free(spots->given);
    search_destroy(spots->routes);
}

void spots_list_tables(Spots *spots, TableSet *tables)
{
    table_set_add(tables, &spots->held.table);
    table_set_add(tables, &spots->desks.table);
}

void spots_carry_over(Spots *to, const Spots *from)
{
    to->stats = from->stats;
    if (to->desks.table.rows == 0 || from->desks.table.rows == 0)
        return;
    assert(to->held.table.rows >= from->held.table.rows);
    for (const Column *column = COLUMNS; column < COLUMNS + COUNT_OF(COLUMNS); column++)
        memcpy(table_column_data(&to->held.table, column), table_column_data(&from->held.table, column),
               from->held.table.rows * column->cell_bytes);
    *to->desks.desk = *from->desks.desk;
}

bool spot_held(const Mind *mind, CoverPoint *out)
{
    const HeldSpots *held = mind->held_spots;
    uint32_t slot = mind->self.slot;
    if (slot >= held->table.rows || !held->is_held[slot])
        return false;
    *out = (CoverPoint){held->position[slot], held->yaw[slot], held->flags[slot]};
    return true;
}

void spot_give_back(Mind *mind, uint32_t ticket)
{
    if (mind->held_spots->ticket[mind->self.slot] == ticket)
        mind->held_spots->is_held[mind->self.slot] = false;
}

void spot_let_linger(Mind *mind, uint32_t ticket, float within_m)
{
    if (mind->held_spots->ticket[mind->self.slot] == ticket)
        mind->held_spots->lingers_within_m[mind->self.slot] = within_m;
}

SpotPin spot_pin(Mind *mind)
{
    const HeldSpots *held = mind->held_spots;
    SpotPin pin = {held->ticket[mind->self.slot], held->lingers_within_m[mind->self.slot]};
    held->lingers_within_m[mind->self.slot] = 0.0f;
    return pin;
}

void spot_unpin(Mind *mind, SpotPin pin)
{
    if (pin.lingered_within_m > 0.0f)
        spot_let_linger(mind, pin.ticket, pin.lingered_within_m);
}

void spots_drop(Spots *spots, uint32_t slot)
{
    if (slot < spots->held.table.rows)
        spots->held.is_held[slot] = false;
}

void spots_drop_those_left(Spots *spots, const World *world)
{
    HeldSpots *held = &spots->held;
    const Entities *entities = &world->entities;
    for (uint32_t slot = 0; slot < entities->table.rows; slot++) {
        if (!held->is_held[slot] || held->lingers_within_m[slot] == 0.0f)
            continue;
        held->is_held[slot] =
            entities->is_on_site[slot] &&
            vec3_distance_sq(entities->position[slot], held->position[slot]) <= square(held->lingers_within_m[slot]);
    }
}

uint32_t spots_held_count(const Spots *spots)
{
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < spots->held.table.rows; slot++)
        count += spots->held.is_held[slot];
    return count;
}

void spots_index(Spots *spots, const World *world)
{
    const HeldSpots *held = &spots->held;
    grid_build(&spots->grid, held->position, held->is_held, world->entities.table.rows, NULL);
    spots->given_count = 0;
    spots->widest_spacing_m = 0.0f;
    for (uint32_t rank = 0; rank < spots->grid.count; rank++)
        spots->widest_spacing_m = max_f32(spots->widest_spacing_m, held->spacing_m[spots->grid.slots[rank]]);
}

void spots_give(Spots *spots, uint32_t slot, uint32_t ticket, const CoverPoint *point, float spacing_m)
{
    HeldSpots *held = &spots->held;
    assert(spots->given_count < held->table.rows);
    spots->given[spots->given_count++] = slot;
    held->is_held[slot] = true;
    held->ticket[slot] = ticket;
    held->position[slot] = point->position;
    held->yaw[slot] = point->yaw;
    held->flags[slot] = point->flags;
    held->spacing_m[slot] = spacing_m;
    held->lingers_within_m[slot] = 0.0f;
}

typedef struct {
    const HeldSpots *held;
    uint32_t slot;
    Vec3 position;
    float spacing_m;
    const World *world;

    bool is_taken;
    float nearest_sq;
} Neighbours;

typedef void (*HolderVisitor)(Neighbours *neighbours, uint32_t holder);

/* One who has been given another spot in this tick may be visited twice, and both times its row is up to date. */
static inline void visit_holders(const Spots *spots, float range_m, HolderVisitor visit, Neighbours *neighbours)
{
    GridWindow window = grid_window(&spots->grid, vec3_ground(neighbours->position), range_m);
    for (uint32_t row = window.min_row; row <= window.max_row; row++) {
        RankRun run = grid_row_run(&spots->grid, &window, row);
        for (uint32_t rank = run.begin; rank < run.end; rank++)
            visit(neighbours, spots->grid.slots[rank]);
    }
    for (uint32_t i = 0; i < spots->given_count; i++)
        visit(neighbours, spots->given[i]);
}

static void note_if_too_close(Neighbours *neighbours, uint32_t holder)
{
    const HeldSpots *held = neighbours->held;
    float spacing_m = max_f32(neighbours->spacing_m, held->spacing_m[holder]);
    if (vec3_distance_sq(held->position[holder], neighbours->position) < square(spacing_m))
        neighbours->is_taken |= holder != neighbours->slot;
}

bool spots_is_taken(const Spots *spots, uint32_t slot, Vec3 position, float spacing_m)
{
    Neighbours neighbours = {&spots->held, slot, position, spacing_m};
    visit_holders(spots, max_f32(spacing_m, spots->widest_spacing_m), note_if_too_close, &neighbours);
    return neighbours.is_taken;
}

static void note_if_nearest(Neighbours *neighbours, uint32_t holder)
{
    const World *world = neighbours->world;
    float distance_sq = vec3_distance_sq(neighbours->held->position[holder], neighbours->position);
    if (distance_sq < neighbours->nearest_sq && holder != neighbours->slot &&
        !are_enemies(world_allegiance(world, neighbours->slot), world_allegiance(world, holder)))
        neighbours->nearest_sq = distance_sq;
}

float spots_distance_m(const Spots *spots, const World *world, uint32_t slot, Vec3 position, float range_m)
{
    Neighbours neighbours = {&spots->held, slot, position, .world = world, .nearest_sq = INFINITY};
    visit_holders(spots, range_m, note_if_nearest, &neighbours);
    return neighbours.nearest_sq <= square(range_m) ? sqrtf(neighbours.nearest_sq) : INFINITY;
}
