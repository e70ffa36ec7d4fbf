#include "world/change/redefine.h"

#include "world/change/outside.h"
#include "world/change/repair.h"
#include "world/combat/carry.h"
#include "world/crowd/crowd.h"
#include "world/crowd/move.h"
#include "world/crowd/planner.h"

typedef struct {
    World *world;
    WorldDef old;
    const uint8_t *was_barred; /* by old archetype, then door */
    const uint16_t *archetypes;
} Redefinition;

/* How one old archetype has changed. */
typedef struct {
    bool is_in_use;
    bool has_new_costs;
} Difference;

bool body_keeps_moves(const Body *before, const Body *after)
{
    return before->size == after->size && before->is_stationary == after->is_stationary;
}

static bool has_same_costs(const Body *before, const Body *after)
{
    for (uint32_t type = 0; type < MAX_AREA_TYPES; type++) {
        if (before->extra_area_costs[type] != after->extra_area_costs[type])
            return false;
    }
    return true;
}

static void make_room(World *world)
{
    const WorldDef *def = &world->def;
    table_grow(&world->entities.table, def->capacity);
    table_grow(&world->movers.table, def->capacity);
    table_grow(&world->poses.table, def->capacity);
    happenings_reserve(&world->happenings, def->capacity);
    obstacles_make_room(world);
    combat_make_room(world);
    planner_make_room(world);

    crowd_destroy(world->crowd);
    grid_release(&world->grid);
    crowd_init_grid(&world->grid, def);
    world->crowd = crowd_create(def, &world->grid);
}

/* Its polygon and portals may be those of another navmesh, or it may have stood where there is none. */
static void set_down_afresh(World *world, uint32_t slot)
{
    Movers *movers = &world->movers;
    if (movers->status[slot] == MOVE_RUNNING)
        move_end(world, slot, MOVE_CANCELLED);
    movers->corridor[slot] = (Corridor){0};
    movers->outlook[slot] = (Outlook){0};
    movers->link_ahead[slot] = 0;
    movers->door_ahead[slot] = 0;
    world->entities.velocity[slot] = (Vec2){0};
    repair_footing(world, slot);
}

/* A move remembers its speed and not its gait. */
static void keep_gait(Movers *movers, uint32_t slot, const Body *before, const Body *after)
{
    for (Gait gait = 0; gait < GAIT_COUNT; gait++) {
        if (movers->speed_m_s[slot] != before->speed_m_s[gait] * (1.0f + movers->haste[slot]))
            continue;
        if (before->speed_m_s[gait] != after->speed_m_s[gait])
            movers->leg_ticks[slot] = 0;
        movers->speed_m_s[slot] = after->speed_m_s[gait] * (1.0f + movers->haste[slot]);
        movers->steered_velocity[slot] =
            vec2_scale(movers->steered_velocity[slot], after->speed_m_s[gait] / before->speed_m_s[gait]);
        return;
    }
}

/* If that faction is gone, it goes back to its archetype's. */
static void keep_faction(World *world, uint32_t slot, Factions before)
{
    uint8_t faction = world->entities.faction[slot];
    if (faction != 0 && !outside_set_faction(world, slot, before.items[faction - 1].name))
        outside_set_faction(world, slot, "");
}

static void change_bodies(const Redefinition *change, const Difference *differences)
{
    World *world = change->world;
    for (uint32_t slot = 0; slot < world->entities.table.rows; slot++) {
        if (world->entities.kind[slot] == ENTITY_NONE)
            continue;
        uint16_t old_number = world->entities.archetype[slot];
        world->entities.archetype[slot] = change->archetypes[old_number];

        const Body *before = &change->old.bodies[old_number];
        const Body *after = world_body(world, slot);
        keep_gait(&world->movers, slot, before, after);
        keep_faction(world, slot, change->old.factions);
        if (!body_keeps_moves(before, after))
            set_down_afresh(world, slot);
        else if (differences[old_number].has_new_costs && world->movers.drive[slot] == DRIVE_ROUTE)
            world->movers.wants_route[slot] = true;
    }
}

static Difference *find_differences(const Redefinition *change)
{
    const World *world = change->world;
    Difference *differences = memory_alloc(change->old.body_count, sizeof *differences);
    for (uint32_t slot = 0; slot < world->entities.table.rows; slot++) {
        if (world->entities.kind[slot] != ENTITY_NONE)
            differences[world->entities.archetype[slot]].is_in_use = true;
    }
    for (uint32_t old = 0; old < change->old.body_count; old++) {
        if (!differences[old].is_in_use)
            continue;
        assert(change->archetypes[old] < world->def.body_count);
        differences[old].has_new_costs =
            !has_same_costs(&change->old.bodies[old], &world->def.bodies[change->archetypes[old]]);
    }
    return differences;
}

/* Marks the doors that now bar it and did not before. Returns whether any door treats it differently. */
static bool compare_doors(const Redefinition *change, uint32_t old_number, bool *bars_more)
{
    uint32_t door_count = change->world->doors.state.table.rows;
    const uint8_t *before = &change->was_barred[(size_t)old_number * door_count];
    const uint8_t *after = doors_barred_to(&change->world->doors, change->archetypes[old_number]);
    bool differs = false;
    for (uint32_t door = 0; door < door_count; door++) {
        differs |= before[door] != after[door];
        bars_more[door] |= after[door] && !before[door];
    }
    return differs;
}

static void apply_new_rules(const Redefinition *change, const Difference *differences)
{
    World *world = change->world;
    uint16_t door_count = (uint16_t)world->doors.state.table.rows;
    bool *bars_more = memory_alloc(door_count, sizeof *bars_more);
    for (uint32_t old = 0; old < change->old.body_count; old++) {
        if (!differences[old].is_in_use)
            continue;
        uint16_t archetype = change->archetypes[old];
        if (compare_doors(change, old, bars_more) || differences[old].has_new_costs ||
            change->old.path_weight != world->def.path_weight ||
            !body_keeps_moves(&change->old.bodies[old], &world->def.bodies[archetype]))
            planner_restart_searches(world, archetype);
    }
    for (uint16_t door = 0; door < door_count; door++) {
        if (bars_more[door])
            repair_after_door(world, door);
    }
    free(bars_more);
}

/* A door or an obstacle whose state at the start was edited takes that state now. The others stay as they are. */
static void apply_new_starting_states(World *world, const Places *before)
{
    const Places *after = &world->def.level->places;
    for (uint16_t door = 0; door < after->of[PLACE_DOOR].count; door++) {
        DoorState state = after->of[PLACE_DOOR].items[door].door.state;
        if (state != before->of[PLACE_DOOR].items[door].door.state)
            doors_set(world, door, state);
    }
    for (uint16_t number = 0; number < after->of[PLACE_OBSTACLE].count; number++) {
        bool is_present = after->of[PLACE_OBSTACLE].items[number].obstacle.is_present;
        if (is_present != before->of[PLACE_OBSTACLE].items[number].obstacle.is_present)
            obstacles_set_named(world, number, is_present);
    }
}

void world_redefine(World *world, const WorldDef *def, const uint16_t *archetypes)
{
    Redefinition change = {world, world->def, world->doors.barred, archetypes};
    assert(def->level->sizes[0].mesh == change.old.level->sizes[0].mesh);
    assert(def->seed == change.old.seed && def->tick_rate == change.old.tick_rate);
    assert(def->capacity <= MAX_ENTITIES && kernel_is_available(def->kernel));

    world->def = *def;
    make_room(world);
    world->doors.barred = memory_alloc((size_t)def->body_count * world->doors.state.table.rows, 1);
    doors_restore(world);

    combat_carry_over(world, &change.old, archetypes);
    Difference *differences = find_differences(&change);
    change_bodies(&change, differences);
    apply_new_rules(&change, differences);
    apply_new_starting_states(world, &change.old.level->places);
    lights_redefine(world, &change.old.level->places);
    free(differences);
    free((void *)change.was_barred);

    /* The searches that go on point to the old rules. */
    planner_restore(world);
    world_sort_into_grid(world, NULL);
}
