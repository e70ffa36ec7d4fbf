/* What a battle costs, and what health costs those who never fight. */
#include "tests/bench/bench.h"
#include "tests/support/scenes.h"

#include <stdio.h>

enum { FIELD_SIDE = 200, TICKS = 600 };

static const char WORLD[] = "weapons: {bow: {damage: 10, ranged: true, accuracy: 0.5}}\n"
                            "archetypes:\n"
                            "  archer: {health: %d, weapon: bow, body_lasts: 1s, brain: tree.xml}\n"
                            "spawns: [{archetype: archer, count: 5000, respawn: 1s}]\n";

static const char FIGHT[] = "<root><BehaviorTree><Attack target='archer' range='10'/></BehaviorTree></root>";
static const char STROLL[] = "<root><BehaviorTree><Wander/></BehaviorTree></root>";

static json_t *time_world(int health, const char *tree)
{
    char world[sizeof WORLD + 16];
    snprintf(world, sizeof world, WORLD, health);
    char *field = scene_field(FIELD_SIDE);
    Scene *scene = scene_create(field, world, tree);
    scene_run(scene, TICKS);

    double resolving_s = 0.0;
    uint64_t hits = 0;
    double began = bench_seconds();
    for (int tick = 0; tick < TICKS; tick++) {
        /* What has landed here is not due again in the step that follows. */
        double resolve_began = bench_seconds();
        world_resolve(scene->sim->world);
        resolving_s += bench_seconds() - resolve_began;
        const Happenings *happenings = &scene->sim->world->happenings;
        for (uint32_t i = 0; i < happenings->count; i++)
            hits += happenings->items[i].kind == HAPPENED_HIT;
        sim_step(scene->sim, (Inputs){0}, NULL);
    }

    json_t *figures = json_object();
    bench_set(figures, "ms_per_tick", (bench_seconds() - began) * 1e3 / TICKS);
    bench_set(figures, "resolving_ms_per_tick", resolving_s * 1e3 / TICKS);
    bench_set(figures, "hits_per_tick", (double)hits / TICKS);
    scene_destroy(scene);
    free(field);
    return figures;
}

json_t *bench_combat(void)
{
    json_t *result = json_object();
    json_object_set_new(result, "fighting", time_world(100, FIGHT));
    json_object_set_new(result, "at_peace", time_world(100, STROLL));
    json_object_set_new(result, "no_health", time_world(0, STROLL));
    return result;
}
