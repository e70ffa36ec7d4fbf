/* What it costs to look out for enemies, and what a ray costs beside a test of every triangle. */
#include "ai/sense/senses.h"
#include "tests/bench/bench.h"
#include "tests/support/brute_sight.h"
#include "tests/support/scenes.h"
#include "world/sight/sight.h"

enum { TOWN_SIDE = 512, AGENTS = 5000, TICKS = 300, RAYS = 200000, BRUTE_RAYS = 500 };

static const char WORLD[] = "factions: {red: {enemies: blue}}\n"
                            "archetypes:\n"
                            "  red: {faction: red, brain: 'builtin:demo/trees/wanderer.xml', meters: {alert: {}}}\n"
                            "  blue: {extends: red, faction: blue}\n"
                            "spawns: [{archetype: red, count: 2500}, {archetype: blue, count: 2500}]\n";

static void time_looks(Sim *sim, json_t *result)
{
    SenseStats before = sim->ai->sense_stats;
    double seconds = 0.0;
    for (int tick = 0; tick < TICKS; tick++) {
        /* Those who have looked are not due again in the step that follows. */
        double began = bench_seconds();
        senses_look(sim->ai, sim->world, NULL);
        seconds += bench_seconds() - began;
        sim_step(sim, (Inputs){0}, NULL);
    }

    uint32_t seeing = 0;
    for (uint32_t slot = 0; slot < AGENTS; slot++)
        seeing += ai_sees_target(sim->ai, slot);
    double looks = (double)(sim->ai->sense_stats.looks - before.looks);
    bench_set(result, "ms_per_tick", seconds * 1e3 / TICKS);
    bench_set(result, "ns_per_look", seconds * 1e9 / looks);
    bench_set(result, "rays_per_look", (double)(sim->ai->sense_stats.rays - before.rays) / looks);
    bench_set(result, "share_who_see_a_target", (double)seeing / AGENTS);
}

/* Up to 20 m from someone's eyes, in any direction. */
static json_t *time_rays(const Scene *scene, uint32_t count, bool is_brute)
{
    Random random = {1};
    uint32_t clear = 0;
    double began = bench_seconds();
    for (uint32_t i = 0; i < count; i++) {
        Vec3 from = world_eyes(scene->sim->world, i % AGENTS);
        float x = random_between(&random, -14.0f, 14.0f);
        Vec3 to = vec3_add(from, (Vec3){x, 0.0f, random_between(&random, -14.0f, 14.0f)});
        clear += is_brute ? brute_sight_depth(&scene->level.geometry, from, to) < 0.0
                          : sight_is_clear(scene->level.sight, from, to);
    }
    json_t *figures = json_object();
    bench_set(figures, "ns_per_ray", (bench_seconds() - began) * 1e9 / count);
    bench_set(figures, "share_clear", (double)clear / count);
    return figures;
}

json_t *bench_senses(void)
{
    char *town = scene_town(TOWN_SIDE);
    Scene *scene = scene_create(town, WORLD, NULL);
    scene_run(scene, TICKS);

    json_t *result = json_object();
    json_object_set_new(result, "npcd", time_rays(scene, RAYS, false));
    json_object_set_new(result, "every_triangle", time_rays(scene, BRUTE_RAYS, true));
    time_looks(scene->sim, result);
    scene_destroy(scene);
    free(town);
    return result;
}
