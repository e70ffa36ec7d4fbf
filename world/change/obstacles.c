#include "world/change/obstacles.h"

#include "world/change/rebuild.h"

const char *const OBSTACLE_RESULT_NAMES[OBSTACLE_RESULT_COUNT] = {"added", "bad_shape", "outside_level", "no_room",
                                                                  "no_triangles"};

static const Column COLUMNS[] = {
    COLUMN(ObstacleTable, generation, SCALAR_U32), COLUMN(ObstacleTable, volume, SCALAR_F32),
    COLUMN(ObstacleTable, is_present, SCALAR_U8),  COLUMN(ObstacleTable, is_in_batch, SCALAR_U8),
    COLUMN(ObstacleTable, is_in_mesh, SCALAR_U8),  COLUMN(ObstacleTable, goes_at, SCALAR_U64),
};
static const TableSchema SCHEMA = TABLE_SCHEMA(ObstacleTable, "obstacles", COLUMNS);

static uint32_t named_count(const World *world)
{
    return world->def.level->places.of[PLACE_OBSTACLE].count;
}

void obstacles_init(World *world)
{
    ObstacleTable *state = &world->obstacles.state;
    table_init(&state->table, &SCHEMA, named_count(world) + world->def.max_obstacles, 0);
    table_reset(&state->table, named_count(world));
    for (uint32_t i = 0; i < named_count(world); i++) {
        const Place *place = &world->def.level->places.of[PLACE_OBSTACLE].items[i];
        state->generation[i] = 1;
        state->volume[i] = place->volume;
        state->is_present[i] = place->obstacle.is_present;
    }
    obstacles_make_room(world);
    if (world->obstacles.rebuild)
        rebuild_step(world, UINT32_MAX, NULL);
}

void obstacles_make_room(World *world)
{
    Obstacles *obstacles = &world->obstacles;
    table_grow(&obstacles->state.table, named_count(world) + world->def.max_obstacles);
    if (!obstacles->rebuild && obstacles->state.table.capacity > 0 && world->def.level->sizes[0].baker)
        obstacles->rebuild = rebuild_create(world);
}

void obstacles_release(Obstacles *obstacles)
{
    rebuild_destroy(obstacles->rebuild);
    table_release(&obstacles->state.table);
}

static bool is_well_shaped(const Volume *volume)
{
    Vec2 widths =
        volume->radius_m > 0.0f ? (Vec2){2.0f * volume->radius_m, 2.0f * volume->radius_m} : vec3_ground(volume->size);
    return vec3_is_finite(volume->base) && vec3_is_finite(volume->size) && isfinite(volume->yaw) &&
           volume->radius_m >= 0.0f && volume->size.y > 0.0f && min_f32(widths.x, widths.z) > 0.0f &&
           max_f32(widths.x, widths.z) <= MAX_OBSTACLE_WIDTH_M;
}

static ObstacleResult find_row(const World *world, const Volume *volume, uint32_t *row)
{
    const ObstacleTable *state = &world->obstacles.state;
    const NavBaker *baker = world->def.level->sizes[0].baker;
    if (!baker)
        return OBSTACLE_NO_TRIANGLES;
    if (!is_well_shaped(volume))
        return OBSTACLE_BAD_SHAPE;
    Bounds bounds = volume_bounds(volume);
    if (!nav_baker_squares(baker, &bounds, &(NavSquares){0}))
        return OBSTACLE_OUTSIDE_LEVEL;

    for (*row = named_count(world); *row < state->table.capacity; (*row)++) {
        if (!state->is_present[*row] && !state->is_in_batch[*row] && !state->is_in_mesh[*row])
            return OBSTACLE_ADDED;
    }
    return OBSTACLE_NO_ROOM;
}

ObstacleResult obstacles_add(World *world, const Volume *volume, float lasts_s, EntityId *id)
{
    ObstacleTable *state = &world->obstacles.state;
    uint32_t row;
    ObstacleResult result = find_row(world, volume, &row);
    world->obstacles.results[result]++;
    if (result != OBSTACLE_ADDED)
        return result;

    table_use_row(&state->table, row);
    state->generation[row] = max_u32(state->generation[row] + 1, 1);
    state->volume[row] = *volume;
    state->is_present[row] = true;
    state->goes_at[row] = lasts_s > 0.0f ? world_tick(world) + world_ticks_in(world, (double)lasts_s) : 0;
    if (id)
        *id = (EntityId){row, state->generation[row]};
    return result;
}

void obstacles_remove(World *world, EntityId id)
{
    ObstacleTable *state = &world->obstacles.state;
    if (id.slot < state->table.rows && state->generation[id.slot] == id.generation)
        state->is_present[id.slot] = false;
}

void obstacles_set_named(World *world, uint16_t number, bool is_present)
{
    if (number < named_count(world))
        world->obstacles.state.is_present[number] = is_present;
}

void obstacles_step(World *world, Executor *executor)
{
    ObstacleTable *state = &world->obstacles.state;
    for (uint32_t row = named_count(world); row < state->table.rows; row++) {
        if (state->goes_at[row] != 0 && state->goes_at[row] <= world_tick(world))
            state->is_present[row] = false;
    }
    if (world->obstacles.rebuild)
        rebuild_step(world, max_u32(world->def.tile_budget, 1), executor);
}

bool obstacles_are_settled(const Obstacles *obstacles)
{
    const ObstacleTable *state = &obstacles->state;
    for (uint32_t row = 0; row < state->table.rows; row++) {
        if (state->is_present[row] != state->is_in_mesh[row] || state->is_in_batch[row] != state->is_in_mesh[row])
            return false;
    }
    return true;
}
