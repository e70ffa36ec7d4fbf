#include "world/combat/history.h"

#include "world/world.h"

#include <string.h>

static uint32_t most_lag_ticks(const World *world)
{
    return world->def.tick_rate * MAX_REWIND_MS / 1000;
}

static uint32_t stride_ticks(const World *world)
{
    return max_u32(divide_round_up(most_lag_ticks(world), HISTORY_SAMPLES - 1), 1);
}

void history_begin(World *world, uint32_t slot)
{
    History *history = &world->combat.history;
    table_use_row(&history->table, slot);
    for (uint32_t i = 0; i < HISTORY_SAMPLES; i++)
        history->positions[i][slot] = world->entities.position[slot];
}

void history_record(World *world)
{
    History *history = &world->combat.history;
    if (world_tick(world) % stride_ticks(world) != 0)
        return;
    Tick sample = world_tick(world) / stride_ticks(world) % HISTORY_SAMPLES;
    memcpy(history->positions[sample], world->entities.position, history->table.rows * sizeof(Vec3));
}

uint32_t history_lag_ticks(const World *world, Tick seen)
{
    if (seen == 0 || seen >= world_tick(world))
        return 0;
    Tick lag_ticks = world_tick(world) - seen;
    return lag_ticks < most_lag_ticks(world) ? (uint32_t)lag_ticks : most_lag_ticks(world);
}

Vec3 history_position(const World *world, uint32_t slot, uint32_t lag_ticks, bool has_moved)
{
    Vec3 current = world->entities.position[slot];
    if (lag_ticks == 0)
        return current;

    Vec3 *const *samples = world->combat.history.positions;
    Tick stride = stride_ticks(world);
    Tick present = world_tick(world) + has_moved;
    Tick wanted = present - lag_ticks;
    Tick earlier = wanted - wanted % stride;
    bool is_newest = earlier + stride > world_tick(world);
    Tick later = is_newest ? present : earlier + stride;
    return vec3_lerp(samples[earlier / stride % HISTORY_SAMPLES][slot],
                     is_newest ? current : samples[later / stride % HISTORY_SAMPLES][slot],
                     (float)(wanted - earlier) / (float)(later - earlier));
}
