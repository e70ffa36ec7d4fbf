#include "tests/unit/yard.h"

enum { CAPACITY = 1200, PATH_BUDGET = 100000 };

static const Body BODY = {YARD_RADIUS_M, {YARD_WALK_M_S, YARD_RUN_M_S}, YARD_ACCELERATION, 360.0f};

World *yard_create_with_budget(char *level, uint32_t path_budget)
{
    Level *baked = scene_bake(level, YARD_RADIUS_M);

    free(level);
    return world_create(&(WorldDef){baked, &BODY, 1, CAPACITY, YARD_TICK_RATE, 1, path_budget, KERNEL_AUTO});
}

World *yard_create(char *level)
{
    return yard_create_with_budget(level, PATH_BUDGET);
}

void yard_destroy(World *world)
{
    Level *baked = (Level *)world->def.level;
    world_destroy(world);
    scene_free_level(baked);
}

EntityId yard_spawn(World *world, float x, float y, float z)
{
    return world_spawn(world, ENTITY_NPC, 0, scene_point(world->meshes[0], x, y, z), 0.0f);
}

void yard_send(World *world, EntityId id, float x, float y, float z, float arrive_m)
{
    NavPoint goal = scene_point(world->meshes[0], x, y, z);
    uint32_t ticket = world->movers.ticket[id.slot] + 1;
    world_apply(world, &(Command){.kind = COMMAND_MOVE, .actor = id, .ticket = ticket, .move = {goal, arrive_m}});
}

uint32_t yard_count(const World *world, MoveStatus status)
{
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < world->movers.table.rows; slot++)
        count += world->movers.status[slot] == status;
    return count;
}

float yard_finish_moves(World *world, float limit_s)
{
    uint32_t ticks = 0;
    for (; yard_count(world, MOVE_RUNNING) > 0; ticks++) {
        EXPECT((float)ticks < limit_s * YARD_TICK_RATE, "%u moves still run", yard_count(world, MOVE_RUNNING));
        scene_step_world(world, NULL);
    }
    return (float)ticks / YARD_TICK_RATE;
}
