#include "world/pose.h"

#include "world/core/angle.h"
#include "world/world.h"

#define HEAD_TURNS_FASTER 1.5f /* than the body */

enum { POSES_PER_CHUNK = 8192 };

static const Column COLUMNS[] = {
    COLUMN(Poses, gait, SCALAR_U8),  COLUMN(Poses, head_turn, SCALAR_F32),  COLUMN(Poses, look_ticket, SCALAR_U32),
    COLUMN(Poses, look, SCALAR_F32), COLUMN(Poses, look_began, SCALAR_U64),
};
static const TableSchema SCHEMA = TABLE_SCHEMA(Poses, "poses", COLUMNS);

void poses_init(Poses *poses, uint32_t capacity)
{
    table_init(&poses->table, &SCHEMA, capacity, 0);
}

void pose_take_stance(World *world, const Command *command)
{
    if (world->movers.status[command->actor.slot] != MOVE_RUNNING)
        world->poses.gait[command->actor.slot] = (uint8_t)command->gait;
}

void pose_look(World *world, const Command *command)
{
    Poses *poses = &world->poses;
    uint32_t slot = command->actor.slot;
    if (poses->look_ticket[slot] != command->ticket)
        poses->look_began[slot] = world_tick(world);
    poses->look_ticket[slot] = command->ticket;
    poses->look[slot] = command->look;
}

void pose_look_ahead(World *world, const Command *command)
{
    if (world->poses.look_ticket[command->actor.slot] == command->ticket)
        world->poses.look_ticket[command->actor.slot] = 0;
}

/* From the middle to one side, across to the other, and back. */
static float sweep_offset(const Look *look, Tick elapsed, uint32_t tick_rate)
{
    if (look->sweep == 0.0f)
        return 0.0f;
    double sweeps = (double)elapsed / tick_rate / (double)look->period_s;
    return 0.5f * look->sweep * angle_sin(2.0f * PI * (float)(sweeps - floor(sweeps)));
}

static void turn_head(World *world, uint32_t slot)
{
    Poses *poses = &world->poses;
    const Look *look = &poses->look[slot];
    float wanted = 0.0f;
    if (poses->look_ticket[slot] != 0) {
        wanted = sweep_offset(look, world_tick(world) - poses->look_began[slot], world->def.tick_rate);
        wanted += look->yaw - look->anchoring * world->entities.yaw[slot];
    }

    float max_turn =
        HEAD_TURNS_FASTER * world_body(world, slot)->turn_rate_degrees_s * RADIANS_PER_DEGREE * world->tick_s;
    bool arrives = fabsf(angle_wrap(wanted - poses->head_turn[slot])) <= max_turn;
    poses->head_turn[slot] = arrives ? angle_wrap(wanted) : yaw_turn_towards(poses->head_turn[slot], wanted, max_turn);
}

static void turn_heads(void *context, Chunk slots)
{
    World *world = context;
    for (uint32_t slot = slots.begin; slot < slots.end; slot++) {
        bool is_at_rest = world->poses.look_ticket[slot] == 0 && world->poses.head_turn[slot] == 0.0f;
        if (!is_at_rest && !world->entities.is_dead[slot])
            turn_head(world, slot);
    }
}

void poses_step(World *world, Executor *executor)
{
    parallel_for(executor, world->poses.table.rows, POSES_PER_CHUNK, turn_heads, world);
}
