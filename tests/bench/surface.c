/* A tick's worth of movement for many agents, by our own query and by Detour's, on the same tiles and by turns. */
#include "tests/bench/bench.h"
#include "tests/support/measure.h"
#include "tests/support/scenes.h"
#include "world/core/angle.h"

#define STEP_M 0.12f

enum { TOWN_SIDE = 512, AGENTS = 10000, ROUNDS = 10, STEPS_PER_ROUND = 20 };

typedef struct {
    Vec2 step;
    NavPoint ours;
    Vec3 position;
    PeerPoly poly;
} Walker;

/* Each of these moves every walker once, and returns the time for one. */
static double step_ours_ns(const NavMesh *mesh, Walker *walkers)
{
    double began = bench_seconds();
    for (Walker *walker = walkers; walker < walkers + AGENTS; walker++) {
        NavCrossings crossings;
        Vec2 to = vec2_add(vec3_ground(walker->ours.position), walker->step);
        walker->ours = nav_slide(mesh, walker->ours, to, NULL, &crossings);
    }
    return (bench_seconds() - began) * 1e9 / AGENTS;
}

static double step_detour_ns(const DetourPeer *peer, Walker *walkers)
{
    double began = bench_seconds();
    for (Walker *walker = walkers; walker < walkers + AGENTS; walker++) {
        Vec3 to = vec3_add(walker->position, vec3_at_height(walker->step, 0.0f));
        detour_peer_slide(peer, &walker->poly, &walker->position.x, &to.x);
    }
    return (bench_seconds() - began) * 1e9 / AGENTS;
}

json_t *bench_surface(void)
{
    char *town = scene_town(TOWN_SIDE);
    Level *baked = scene_bake(town, 0.5f);
    const NavMesh *mesh = baked->sizes[0].mesh;
    DetourPeer *peer = peer_of(mesh);
    NavSampler sampler;
    nav_sampler_init(&sampler, mesh, mesh->largest_island);
    Walker *walkers = memory_alloc(AGENTS, sizeof *walkers);
    Random random = {1};
    for (Walker *walker = walkers; walker < walkers + AGENTS; walker++) {
        NavPoint start = nav_sampler_draw(&sampler, mesh, &random);
        Vec2 step = vec2_scale(yaw_direction(random_between(&random, -PI, PI)), STEP_M);
        *walker = (Walker){step, start, start.position, peer_poly(mesh, start.poly)};
    }

    double ours_ns[ROUNDS] = {0}, detour_ns[ROUNDS] = {0}, speedups[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        for (int step = 0; step < STEPS_PER_ROUND; step++) {
            ours_ns[round] += step_ours_ns(mesh, walkers) / STEPS_PER_ROUND;
            detour_ns[round] += step_detour_ns(peer, walkers) / STEPS_PER_ROUND;
        }
        speedups[round] = detour_ns[round] / ours_ns[round];
    }

    json_t *result = json_pack("{s:{},s:{}}", "npcd", "detour");
    bench_set_spread(json_object_get(result, "npcd"), "ns_per_move", ours_ns, ROUNDS);
    bench_set_spread(json_object_get(result, "detour"), "ns_per_move", detour_ns, ROUNDS);
    bench_set_spread(result, "speedup", speedups, ROUNDS);

    free(walkers);
    nav_sampler_release(&sampler);
    detour_peer_destroy(peer);
    scene_free_level(baked);
    free(town);
    return result;
}
