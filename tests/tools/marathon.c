/*
 * npcd-marathon SEED STATE_DIR TICK [WORLD]: plays a world, or the demo, at full speed, from the folder's checkpoint if
 * it has one, up to a tick, and saves there. It prints the state's hash, and how many NPCs were then in a chase or a
 * cooldown.
 *
 * Its players pick fights. What they do follows from the state, so they do the same whether or not it was stopped.
 */
#include "server/host/files.h"
#include "tests/support/kept.h"
#include "world/core/angle.h"

#include <inttypes.h>
#include <stdio.h>

enum { PLAYERS = 6, TICKS_BETWEEN_DEEDS = 20, TICKS_PER_QUARRY = 600 };

/* The `wanted`th of the living NPCs that are armed, counting round. */
static EntityId pick_quarry(const Sim *sim, uint32_t wanted)
{
    const Entities *entities = &sim->world->entities;
    EntityId armed[64];
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < entities->table.rows && count < COUNT_OF(armed); slot++) {
        if (entities->kind[slot] == ENTITY_NPC && !entities->is_dead[slot] && sim->world->combat.fighters.wielded[slot])
            armed[count++] = entities_id(entities, slot);
    }
    return count > 0 ? armed[wanted % count] : NOBODY;
}

static uint32_t decide(const Sim *sim, uint32_t player, Input *inputs)
{
    const World *world = sim->world;
    Tick now = world_tick(world);
    if (now == 0) {
        inputs[0] = (Input){INPUT_JOIN, player};
        return 1;
    }

    Random random = random_for(world->def.seed, (EntityId){player, 0}, now / TICKS_PER_QUARRY, 0);
    EntityId quarry = pick_quarry(sim, random_below(&random, UINT16_MAX));
    const Vec3 *positions = world->entities.position;
    Vec2 towards = vec3_ground(vec3_sub(positions[quarry.slot], positions[sim->players.avatar[player].slot]));
    float yaw = yaw_of(towards);
    inputs[0] = (Input){INPUT_STEER, player, yaw_direction(yaw), yaw, GAIT_RUN};

    random = random_for(world->def.seed, (EntityId){player, 0}, now, 1);
    DeedKind kind = random_below(&random, 2) ? DEED_ATTACK : (DeedKind)(1 + random_below(&random, DEED_USE_DOOR));
    inputs[1] = (Input){INPUT_DEED, player, .deed = {kind, quarry, positions[quarry.slot]}};
    return random_below(&random, TICKS_BETWEEN_DEEDS) == 0 ? 2 : 1;
}

static void report(const Sim *sim)
{
    const World *world = sim->world;
    uint32_t chasing = 0, cooling = 0;
    for (uint32_t slot = 0; slot < world->entities.table.rows; slot++) {
        if (world->entities.kind[slot] != ENTITY_NPC)
            continue;
        chasing += !entity_id_is_nobody(ai_target(sim->ai, slot)) && world->movers.status[slot] == MOVE_RUNNING;
        cooling += world->combat.fighters.attack_ready_at[slot] > world_tick(world);
    }
    printf("{\"hash\": \"%016" PRIx64 "\", \"chasing\": %u, \"cooling\": %u}\n", sim_hash(sim), chasing, cooling);
}

int main(int argc, char **argv)
{
    if (argc != 4 && argc != 5) {
        fputs("Usage: npcd-marathon SEED STATE_DIR TICK [WORLD]\n", stderr);
        return 2;
    }
    Override seed = {fields_find(SETTINGS_FIELDS, "seed"), argv[1]};
    ContentRequest request = {argc == 5 ? argv[4] : DEMO_WORLD, .overrides = &seed, .override_count = 1};
    KeepingOptions options = kept_options();
    options.state_dir = argv[2];

    Kept kept;
    kept_open(&kept, &request, &(Bundle){.source = file_read}, &options, 1);
    for (Tick end = strtoull(argv[3], NULL, 10); world_tick(kept.sim->world) < end;) {
        Input inputs[2 * PLAYERS];
        uint32_t count = 0;
        for (uint32_t player = 0; player < PLAYERS; player++)
            count += decide(kept.sim, player, &inputs[count]);
        kept_step(&kept, (Inputs){inputs, count});
    }
    report(kept.sim);
    kept_close(&kept);
    return 0;
}
