/* What it costs a crowd to wait for an alarm: by watching the key, beside asking at the think rate. */
#include "tests/bench/bench.h"
#include "tests/support/scenes.h"

#include <stdio.h>

enum { AGENTS = 10000, FIELD_SIDE = 256, TICK_RATE = 30, SECONDS = 30 };

static const char WORLD[] = "blackboard: {alarm: {type: bool, scope: world, external: true}}\n"
                            "archetypes: {sentry: {brain: tree.xml}}\n"
                            "spawns: [{archetype: sentry, count: 10000}]\n";

static json_t *measure(const char *condition)
{
    char tree[512];
    snprintf(tree, sizeof tree,
             "<root><BehaviorTree><Fallback><Observe if='%s'><Wander gait='run'/></Observe><Sleep msec='1h'/>"
             "</Fallback></BehaviorTree></root>",
             condition);
    char *field = scene_field(FIELD_SIDE);
    Scene *scene = scene_create(field, WORLD, tree);
    Sim *sim = scene->sim;
    scene_run(scene, TICK_RATE);

    uint64_t thoughts_before = ai_stats(sim->ai).thoughts;
    double began = bench_seconds();
    for (int tick = 0; tick < SECONDS * TICK_RATE; tick++) {
        ai_think(sim->ai, sim->world, NULL);
        ai_apply_commands(sim->ai, sim->world);
        world_finish_tick(sim->world);
    }
    double seconds = bench_seconds() - began;

    json_t *figures = json_object();
    bench_set(figures, "ns_per_agent_tick", seconds * 1e9 / (AGENTS * SECONDS * TICK_RATE));
    bench_set(figures, "turns_per_agent_second",
              (double)(ai_stats(sim->ai).thoughts - thoughts_before) / (AGENTS * SECONDS));
    scene_destroy(scene);
    free(field);
    return figures;
}

json_t *bench_waiting(void)
{
    /* `time` changes though no key does, so the second must keep asking. */
    return json_pack("{so so}", "watching", measure("alarm"), "asking", measure("alarm || time < 0"));
}
