#include "world/world.h"

#include "world/change/rebuild.h"
#include "world/combat/deeds.h"
#include "world/crowd/crowd.h"
#include "world/crowd/move.h"
#include "world/crowd/planner.h"
#include "world/sight/sight.h"

static const Column GLOBAL_COLUMNS[] = {
    COLUMN(WorldGlobals, tick, SCALAR_U64),       COLUMN(WorldGlobals, first_free, SCALAR_U32),
    COLUMN(WorldGlobals, population, SCALAR_U32), COLUMN(WorldGlobals, load, SCALAR_U8),
    COLUMN(WorldGlobals, turncoats, SCALAR_U32),  COLUMN(WorldGlobals, departures, SCALAR_U64),
};
static const TableSchema GLOBALS_SCHEMA = TABLE_SCHEMA(WorldGlobals, "world", GLOBAL_COLUMNS);

World *world_create(const WorldDef *def)
{
    assert(def->capacity <= MAX_ENTITIES && def->tick_rate > 0 && kernel_is_available(def->kernel));

    World *world = memory_alloc(1, sizeof *world);
    world->def = *def;
    world->tick_s = 1.0f / (float)def->tick_rate;
    table_init(&world->globals.table, &GLOBALS_SCHEMA, 1, 0);
    table_use_row(&world->globals.table, 0);
    entities_init(&world->entities, def->capacity);
    movers_init(&world->movers, def->capacity);
    poses_init(&world->poses, def->capacity);
    happenings_reserve(&world->happenings, def->capacity);

    for (uint32_t i = 0; i < def->level->size_count; i++)
        world->meshes[i] = def->level->sizes[i].mesh;

    crowd_init_grid(&world->grid, def);
    world->crowd = crowd_create(def, &world->grid);
    doors_init(world);
    lights_init(world);
    obstacles_init(world);
    combat_init(world);
    world->planner = planner_create(world);
    return world;
}

void world_destroy(World *world)
{
    if (!world)
        return;
    crowd_destroy(world->crowd);
    grid_release(&world->grid);
    planner_destroy(world->planner);
    obstacles_release(&world->obstacles);
    doors_release(&world->doors);
    combat_release(&world->combat);
    happenings_release(&world->happenings);
    table_release(&world->lights.table);
    table_release(&world->poses.table);
    table_release(&world->movers.table);
    table_release(&world->entities.table);
    table_release(&world->globals.table);
    free(world);
}

void world_list_tables(World *world, TableSet *tables)
{
    table_set_add(tables, &world->globals.table);
    table_set_add(tables, &world->entities.table);
    table_set_add(tables, &world->movers.table);
    table_set_add(tables, &world->poses.table);
    table_set_add(tables, &world->doors.state.table);
    table_set_add(tables, &world->lights.table);
    table_set_add(tables, &world->obstacles.state.table);
    if (world->obstacles.rebuild)
        rebuild_list_tables(world->obstacles.rebuild, tables);
    planner_list_tables(world->planner, tables);
    combat_list_tables(&world->combat, tables);
}

void world_restore(World *world)
{
    doors_restore(world);
    if (world->obstacles.rebuild)
        rebuild_restore(world);
    planner_restore(world);
}

EntityId world_spawn(World *world, EntityKind kind, uint16_t archetype, NavPoint place, float yaw)
{
    assert(kind != ENTITY_NONE && archetype < world->def.body_count);
    Entities *entities = &world->entities;
    uint32_t *first_free = world->globals.first_free;
    uint32_t slot = *first_free ? *first_free - 1 : entities->table.rows;
    if (slot == entities->table.capacity)
        return NOBODY;

    table_use_row(&entities->table, slot);
    table_use_row(&world->movers.table, slot);
    table_use_row(&world->poses.table, slot);
    *first_free = entities->next_free[slot];
    entities->next_free[slot] = 0;
    entities->generation[slot] = max_u32(entities->generation[slot] + 1, 1);
    entities->kind[slot] = (uint8_t)kind;
    entities->is_on_site[slot] = true;
    entities->archetype[slot] = archetype;
    entities->position[slot] = place.position;
    entities->poly[slot] = place.poly;
    entities->yaw[slot] = yaw;
    (*world->globals.population)[kind]++;
    combat_attach(world, slot);
    return entities_id(entities, slot);
}

void world_despawn(World *world, EntityId id)
{
    Entities *entities = &world->entities;
    if (!entities_exists(entities, id))
        return;

    (*world->globals.population)[entities->kind[id.slot]]--;
    (*world->globals.departures)++;
    *world->globals.turncoats -= entities->faction[id.slot] != 0;
    combat_detach(world, id.slot);
    table_clear_row(&world->movers.table, id.slot);
    table_clear_row(&world->poses.table, id.slot);
    table_clear_row(&entities->table, id.slot);
    entities->generation[id.slot] = id.generation;
    entities->next_free[id.slot] = *world->globals.first_free;
    *world->globals.first_free = id.slot + 1;
}

void world_set_on_site(World *world, uint32_t slot, bool is_on_site)
{
    Entities *entities = &world->entities;
    if (entities->kind[slot] == ENTITY_NONE || entities->is_on_site[slot] == is_on_site)
        return;
    entities->is_on_site[slot] = is_on_site;
    entities->velocity[slot] = (Vec2){0};
    movers_look_afresh(&world->movers, slot);

    /* Its brain may have put things off until it was back. */
    if (is_on_site)
        entities->stirred_until[slot] = world_tick(world) + 2;
}

void world_set_detail(World *world, uint32_t slot, Detail detail)
{
    Entities *entities = &world->entities;
    entities->detail[slot] = (uint8_t)detail;
    if (entities->stirred_until[slot] <= world_tick(world))
        entities->stirred_until[slot] = world_tick(world) + 1;
    movers_look_afresh(&world->movers, slot);
}

/* A cue is let through, as all that it does is take time. A move is too, and ends as unreachable. */
static bool needs_presence(const Command *command)
{
    return command->kind == COMMAND_SAY || command->kind == COMMAND_NOISE ||
           (command->kind == COMMAND_DEED && command->deed.kind != DEED_PLAY);
}

void world_apply(World *world, const Command *command)
{
    if (!entities_is_alive(&world->entities, command->actor))
        return;
    if (!world->entities.is_on_site[command->actor.slot] && needs_presence(command)) {
        /* The task that asked for a deed must hear that it was refused. */
        if (command->kind == COMMAND_DEED)
            world->entities.stirred_until[command->actor.slot] = world_tick(world) + 2;
        return;
    }

    switch (command->kind) {
    case COMMAND_MOVE:
        move_begin(world, command);
        break;
    case COMMAND_STOP:
        move_cancel(world, command);
        break;
    case COMMAND_PACE:
        move_set_pace(world, command);
        break;
    case COMMAND_STEER:
        move_steer(world, command);
        break;
    case COMMAND_DRIFT:
        move_drift(world, command);
        break;
    case COMMAND_FACE:
        move_face(world, command);
        break;
    case COMMAND_STANCE:
        pose_take_stance(world, command);
        break;
    case COMMAND_LOOK:
        pose_look(world, command);
        break;
    case COMMAND_LOOK_AHEAD:
        pose_look_ahead(world, command);
        break;
    case COMMAND_DEED:
        deeds_begin(world, &(DeedRequest){command->actor, command->deed, command->ticket});
        break;
    case COMMAND_CANCEL_DEED:
        deeds_cancel(world, command->actor.slot, command->ticket);
        break;
    case COMMAND_SAY:
        deeds_say(world, command->actor.slot, command->line);
        break;
    case COMMAND_NOISE:
        happenings_add(&world->happenings, (Happening){HAPPENED_NOISE, command->actor, .position = command->noise.at,
                                                       .amount = command->noise.radius_m});
        break;
    case COMMAND_SET_LIGHT:
        lights_set(world, command->light.number, command->light.is_on);
        break;
    case COMMAND_SET_DOOR:
        doors_set(world, command->door.number, command->door.state);
        break;
    case COMMAND_SET_OBSTACLE:
        obstacles_set_named(world, command->obstacle.number, command->obstacle.is_present);
        break;
    case COMMAND_DROP_OBSTACLE:
        obstacles_add(world, &command->drop.volume, command->drop.lasts_s, NULL);
        break;
    }
}

void world_sort_into_grid(World *world, Executor *executor)
{
    grid_build(&world->grid, world->entities.position, world->entities.is_on_site, world->entities.table.rows,
               executor);
}

void world_begin_tick(World *world, Executor *executor)
{
    obstacles_step(world, executor);
    world_sort_into_grid(world, executor);
}

void world_plan_paths(World *world, Executor *executor)
{
    planner_step(world, executor);
}

void world_move(World *world, Executor *executor)
{
    crowd_step(world, executor);
    poses_step(world, executor);
    doors_step(world);
}

void world_resolve(World *world)
{
    deeds_step(world);
    triggers_step(world);
}

void world_finish_tick(World *world)
{
    (*world->globals.tick)++;
    history_record(world);
}

Tick world_ticks_in(const World *world, double seconds)
{
    /* The allowance keeps 0.1 s at 30 Hz from becoming four ticks through rounding. */
    return seconds > 0.0 ? (Tick)ceil(seconds * world->def.tick_rate - 1e-4) : 0;
}

bool world_sight_is_clear(const World *world, Vec3 from, Vec3 to)
{
    for (uint32_t door = 0; door < world->doors.state.table.rows; door++) {
        const Volume *volume = &world->def.level->places.of[PLACE_DOOR].items[door].volume;
        if (world->doors.state.is_shut[door] && volume_blocks(volume, from, to))
            return false;
    }
    const ObstacleTable *obstacles = &world->obstacles.state;
    for (uint32_t row = 0; row < obstacles->table.rows; row++) {
        if (obstacles->is_present[row] && volume_blocks(&obstacles->volume[row], from, to))
            return false;
    }
    return sight_is_clear(world->def.level->sight, from, to);
}
