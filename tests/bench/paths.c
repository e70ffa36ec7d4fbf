/*
 * Long string-pulled routes by our search and by Detour's, on the same tiles and with no cache of results; and a crowd
 * finding its way through a tower. The contenders take turns, a batch of queries at a time, and a round is every
 * query once.
 */
#include "server/host/files.h"
#include "tests/bench/bench.h"
#include "tests/support/measure.h"
#include "tests/support/scenes.h"
#include "tests/support/tower.h"
#include "world/crowd/planner.h"

#include <stdio.h>

#define LONG_M 200.0f

enum { QUERIES = 2000, BATCH = 100, ROUNDS = 9, TOWN_SIDE = 512, STOREYS = 100, TOWER_AGENTS = 1000, TICK_RATE = 30 };

typedef struct {
    NavPoint start, goal;
} Query;

typedef struct {
    double seconds, length_m;
    uint32_t failures; /* partial, or not found */
} Tally;

static void count_route(Tally *tally, float length_m)
{
    tally->failures += length_m < 0.0f;
    tally->length_m += length_m < 0.0f ? 0.0 : (double)length_m;
}

static void draw_queries(const NavMesh *mesh, float least_m, Query *queries, uint32_t count)
{
    NavSampler sampler;
    nav_sampler_init(&sampler, mesh, mesh->largest_island);
    Random random = {1};
    for (Query *query = queries; query < queries + count; query++) {
        do {
            query->start = nav_sampler_draw(&sampler, mesh, &random);
            query->goal = nav_sampler_draw(&sampler, mesh, &random);
        } while (vec3_distance(query->start.position, query->goal.position) < least_m);
    }
    nav_sampler_release(&sampler);
}

/* The tallies' seconds are of this round alone; their other members add up. */
static void race_round(const NavMesh *mesh, Search *search, const DetourPeer *peer, const Query *queries,
                       uint32_t count, Tally *ours, Tally *theirs)
{
    ours->seconds = 0.0;
    theirs->seconds = 0.0;
    for (const Query *batch = queries; batch < queries + count; batch += BATCH) {
        double began = bench_seconds();
        for (const Query *query = batch; query < batch + BATCH; query++)
            count_route(ours, measure_route_m(search, mesh, query->start, query->goal));
        double between = bench_seconds();
        for (const Query *query = batch; query < batch + BATCH; query++)
            count_route(theirs,
                        detour_peer_path_length(peer, peer_poly(mesh, query->start.poly), &query->start.position.x,
                                                peer_poly(mesh, query->goal.poly), &query->goal.position.x));
        ours->seconds += between - began;
        theirs->seconds += bench_seconds() - between;
    }
}

static json_t *race(const NavMesh *mesh, const Query *queries, uint32_t count)
{
    DetourPeer *peer = peer_of(mesh);
    Search *search = search_create(mesh);
    Tally ours = {0};
    Tally theirs = {0};
    double ours_us[ROUNDS], theirs_us[ROUNDS], speedups[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        race_round(mesh, search, peer, queries, count, &ours, &theirs);
        ours_us[round] = ours.seconds * 1e6 / count;
        theirs_us[round] = theirs.seconds * 1e6 / count;
        speedups[round] = theirs.seconds / ours.seconds;
    }
    search_destroy(search);
    detour_peer_destroy(peer);

    json_t *figures = json_object();
    bench_set(figures, "polygons", mesh->poly_count);
    bench_set_spread(figures, "npcd_us", ours_us, ROUNDS);
    bench_set_spread(figures, "detour_us", theirs_us, ROUNDS);
    bench_set_spread(figures, "speedup", speedups, ROUNDS);
    bench_set(figures, "npcd_mean_m", ours.length_m / (ROUNDS * count - ours.failures));
    bench_set(figures, "detour_mean_m", theirs.length_m / (ROUNDS * count - theirs.failures));
    bench_set(figures, "npcd_partial", (double)ours.failures / ROUNDS);
    bench_set(figures, "detour_partial", (double)theirs.failures / ROUNDS);
    return figures;
}

static json_t *race_on_map(char *map, float agent_radius_m)
{
    Level *level = scene_bake(map, agent_radius_m);
    Query *queries = memory_alloc(QUERIES, sizeof *queries);
    draw_queries(level->sizes[0].mesh, LONG_M, queries, QUERIES);
    json_t *figures = race(level->sizes[0].mesh, queries, QUERIES);
    free(queries);
    scene_free_level(level);
    free(map);
    return figures;
}

/* NULL if the public maps are absent. */
static char *read_city(void)
{
    Bytes bytes;
    Problem problem;
    if (!file_read(TEST_DATA "/movingai/Paris_1_512.map", &bytes, &problem)) {
        fprintf(stderr, "The city is skipped: there is no movingai/Paris_1_512.map in %s\n", TEST_DATA);
        return NULL;
    }
    char *text = memory_alloc(bytes.size + 1, 1);
    for (size_t i = 0; i < bytes.size; i++)
        text[i] = (char)bytes.data[i];
    free((void *)bytes.data);
    return text;
}

/* Everyone sets off in one tick, under the default budget, and walks until their move ends. */
static void walk_tower(const Level *level, const Query *queries, json_t *result)
{
    static const Body BODY = {0.4f, {1.5f, 1.5f}, 8.0f, 360.0f};
    World *world = world_create(&(WorldDef){level, &BODY, 1, TOWER_AGENTS, TICK_RATE, 1, 100000, KERNEL_AUTO, 1.02f});
    for (const Query *query = queries; query < queries + TOWER_AGENTS; query++) {
        EntityId id = world_spawn(world, ENTITY_NPC, 0, query->start, 0.0f);
        world_apply(world, &(Command){.kind = COMMAND_MOVE, .actor = id, .move = {query->goal, 1.0f}});
    }

    uint32_t counts[MOVE_CANCELLED + 1] = {[MOVE_RUNNING] = 1};
    double began = bench_seconds();
    while (counts[MOVE_RUNNING] > 0) {
        scene_step_world(world, NULL);
        for (size_t i = 0; i < COUNT_OF(counts); i++)
            counts[i] = 0;
        for (uint32_t slot = 0; slot < TOWER_AGENTS; slot++)
            counts[world->movers.status[slot]]++;
    }
    bench_set(result, "tower_ms_per_tick", (bench_seconds() - began) * 1000.0 / (double)world_tick(world));
    bench_set(result, "tower_arrived", counts[MOVE_ARRIVED]);
    bench_set(result, "tower_ground_to_top_arrived", world->movers.status[0] == MOVE_ARRIVED);
    bench_set(result, "tower_last_arrival_s", (double)world_tick(world) / TICK_RATE);
    bench_set(result, "tower_longest_wait_s", (double)planner_stats(world->planner).longest_wait_ticks / TICK_RATE);
    world_destroy(world);
}

static void route_tower(json_t *result)
{
    char *obj = tower_obj(STOREYS);
    Level *level = scene_bake(obj, 0.4f);
    const NavMesh *mesh = level->sizes[0].mesh;
    Query *queries = memory_alloc(TOWER_AGENTS, sizeof *queries);
    draw_queries(mesh, 0.0f, queries, TOWER_AGENTS);
    queries[0] =
        (Query){scene_point(mesh, 28.0f, 0.0f, 2.0f), scene_point(mesh, 28.0f, (STOREYS - 1) * TOWER_STOREY_M, 2.0f)};
    json_object_set_new(result, "tower", race(mesh, queries, TOWER_AGENTS));
    walk_tower(level, queries, result);
    free(queries);
    scene_free_level(level);
    free(obj);
}

json_t *bench_paths(void)
{
    json_t *result = json_object();
    json_t *town = race_on_map(scene_town(TOWN_SIDE), 0.5f);
    json_object_set_new(result, "town", town);
    double least_speedup = json_number_value(json_object_get(town, "speedup"));

    char *map = read_city();
    if (map) {
        json_t *city = race_on_map(map, 0.4f);
        json_object_set_new(result, "city", city);
        least_speedup = fmin(least_speedup, json_number_value(json_object_get(city, "speedup")));
    }
    route_tower(result);
    bench_set(result, "speedup", least_speedup);
    return result;
}
