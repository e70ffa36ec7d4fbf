#include "world/change/doors.h"

#include "world/change/repair.h"
#include "world/crowd/planner.h"

#include <string.h>

/* A door does not shut by itself on anyone this near to it. */
#define DOORWAY_MARGIN_M 1.0f

static const Column COLUMNS[] = {
    COLUMN(DoorTable, is_shut, SCALAR_U8),
    COLUMN(DoorTable, is_locked, SCALAR_U8),
    COLUMN(DoorTable, shuts_at, SCALAR_U64),
};
static const TableSchema SCHEMA = TABLE_SCHEMA(DoorTable, "doors", COLUMNS);

static const Place *door_place(const World *world, uint16_t door)
{
    return &world->def.level->places.of[PLACE_DOOR].items[door];
}

static bool holds_key(const Body *body, const Place *door)
{
    for (uint32_t i = 0; body->faction && i < door->door.key_count; i++) {
        if (strcmp(body->faction, door->door.keys[i]) == 0)
            return true;
    }
    return false;
}

static bool is_barred_to(const World *world, uint32_t archetype, uint16_t door)
{
    const DoorTable *state = &world->doors.state;
    const Body *body = &world->def.bodies[archetype];
    bool can_open = body->opens_doors && (!state->is_locked[door] || holds_key(body, door_place(world, door)));
    return state->is_shut[door] && !can_open;
}

/* Tells the planner of each archetype for which the answer changes. Returns whether it now bars any more of them. */
static bool update_barred(World *world, uint16_t door)
{
    const DoorTable *state = &world->doors.state;
    bool bars_more = false;
    for (uint32_t archetype = 0; archetype < world->def.body_count; archetype++) {
        bool is_barred = is_barred_to(world, archetype, door);
        uint8_t *barred = &world->doors.barred[archetype * state->table.rows + door];
        if (*barred != is_barred)
            planner_restart_searches(world, archetype);
        bars_more |= is_barred && !*barred;
        *barred = is_barred;
    }
    return bars_more;
}

void doors_init(World *world)
{
    Doors *doors = &world->doors;
    uint16_t count = (uint16_t)world->def.level->places.of[PLACE_DOOR].count;
    table_init(&doors->state.table, &SCHEMA, count, 0);
    table_reset(&doors->state.table, count);
    doors->barred = memory_alloc((size_t)world->def.body_count * count, 1);
    for (uint16_t door = 0; door < count; door++) {
        doors->state.is_shut[door] = door_place(world, door)->door.state != DOOR_OPEN;
        doors->state.is_locked[door] = door_place(world, door)->door.state == DOOR_LOCKED;
    }
    doors_restore(world);
}

void doors_release(Doors *doors)
{
    table_release(&doors->state.table);
    free(doors->barred);
}

void doors_restore(World *world)
{
    uint16_t count = (uint16_t)world->doors.state.table.rows;
    for (uint32_t archetype = 0; archetype < world->def.body_count; archetype++) {
        for (uint16_t door = 0; door < count; door++)
            world->doors.barred[archetype * count + door] = is_barred_to(world, archetype, door);
    }
}

DoorState doors_state(const Doors *doors, uint16_t door)
{
    if (!doors->state.is_shut[door])
        return DOOR_OPEN;
    return doors->state.is_locked[door] ? DOOR_LOCKED : DOOR_CLOSED;
}

static void change(World *world, uint16_t door, bool is_shut, bool is_locked)
{
    DoorTable *state = &world->doors.state;
    bool shuts = is_shut && !state->is_shut[door];
    state->is_shut[door] = is_shut;
    state->is_locked[door] = is_locked;
    state->shuts_at[door] = 0;
    if (update_barred(world, door) || shuts)
        repair_after_door(world, door);
}

void doors_set(World *world, uint16_t door, DoorState state)
{
    if (door < world->doors.state.table.rows)
        change(world, door, state != DOOR_OPEN, state == DOOR_LOCKED);
}

static void open_on_the_way(World *world, uint32_t slot, uint16_t door)
{
    DoorTable *state = &world->doors.state;
    if (!state->is_shut[door] || is_barred_to(world, world->entities.archetype[slot], door))
        return;
    change(world, door, false, state->is_locked[door]);
    float after_s = door_place(world, door)->door.closes_after_s;
    state->shuts_at[door] = after_s > 0.0f ? world_tick(world) + world_ticks_in(world, (double)after_s) : 0;
}

void doors_work(World *world, uint32_t slot, uint16_t door)
{
    if (world->doors.state.is_shut[door])
        open_on_the_way(world, slot, door);
    else
        change(world, door, true, world->doors.state.is_locked[door]);
}

static bool is_doorway_empty(const World *world, uint16_t door)
{
    Volume doorway = volume_grown(&door_place(world, door)->volume, DOORWAY_MARGIN_M);
    const Grid *grid = &world->grid;
    GridWindow window = grid_window(grid, vec3_ground(doorway.base), doorway.size.x + doorway.size.z);
    for (uint32_t row = window.min_row; row <= window.max_row; row++) {
        RankRun run = grid_row_run(grid, &window, row);
        for (uint32_t rank = run.begin; rank < run.end; rank++) {
            Vec3 knee = vec3_add(world->entities.position[grid->slots[rank]], (Vec3){0.0f, 0.5f, 0.0f});
            if (!world->entities.is_dead[grid->slots[rank]] && volume_contains(&doorway, knee))
                return false;
        }
    }
    return true;
}

void doors_step(World *world)
{
    DoorTable *state = &world->doors.state;
    for (uint32_t slot = 0; state->table.rows > 0 && slot < world->movers.table.rows; slot++) {
        if (world->movers.knocks_at[slot] == 0)
            continue;
        open_on_the_way(world, slot, (uint16_t)(world->movers.knocks_at[slot] - 1));
        world->movers.knocks_at[slot] = 0;
    }
    for (uint16_t door = 0; door < (uint16_t)state->table.rows; door++) {
        if (state->shuts_at[door] != 0 && state->shuts_at[door] <= world_tick(world) && is_doorway_empty(world, door))
            change(world, door, true, state->is_locked[door]);
    }
}
