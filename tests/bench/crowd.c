/*
 * Our crowd step beside DetourCrowd's, with the same tiles, starts, goals and corridors. Goals are too far away to be
 * reached, so everyone walks for the whole run. The contenders take turns, in rounds of one simulated second.
 */
#include "tests/bench/bench.h"
#include "tests/support/measure.h"
#include "tests/support/scenes.h"
#include "world/crowd/planner.h"

#define RADIUS_M 0.5f
#define SPEED_M_S 3.5f
#define ACCELERATION_M_S2 8.0f
#define NEAREST_GOAL_M 120.0f
#define FARTHEST_GOAL_M 200.0f
#define OFF_MESH_M 0.01f

enum { TOWN_SIDE = 512, AGENTS = 10000, TICK_RATE = 30, SECONDS = 30, SETTLING_SECONDS = 5 };

static const Body BODY = {RADIUS_M, {SPEED_M_S, SPEED_M_S}, ACCELERATION_M_S2, 360.0f};

typedef struct {
    const Level *level;
    const NavMesh *mesh;
    DetourPeer *peer;
    Search *search;
    NavPoint starts[AGENTS], goals[AGENTS];
    Vec3 positions[AGENTS];
} Course;

typedef struct {
    World *world;                 /* NULL for DetourCrowd */
    double us_per_agent[SECONDS]; /* in a tick, by round */
    uint64_t overlaps;
    uint32_t off_mesh;
} Contender;

static void plan_course(Course *course)
{
    NavSampler sampler;
    nav_sampler_init(&sampler, course->mesh, course->mesh->largest_island);
    Random random = {1};
    for (uint32_t i = 0; i < AGENTS; i++) {
        course->starts[i] = nav_sampler_draw(&sampler, course->mesh, &random);
        float distance_m = 0.0f;
        while (distance_m < NEAREST_GOAL_M || distance_m > FARTHEST_GOAL_M) {
            course->goals[i] = nav_sampler_draw(&sampler, course->mesh, &random);
            distance_m = vec3_distance(course->starts[i].position, course->goals[i].position);
        }
    }
    nav_sampler_release(&sampler);
}

static World *start_ours(const Course *course, Kernel kernel)
{
    World *world = world_create(&(WorldDef){course->level, &BODY, 1, AGENTS, TICK_RATE, 1, UINT32_MAX, kernel});
    for (uint32_t i = 0; i < AGENTS; i++) {
        EntityId id = world_spawn(world, ENTITY_NPC, 0, course->starts[i], 0.0f);
        world_apply(world, &(Command){.kind = COMMAND_MOVE, .actor = id, .move = {course->goals[i], 0.5f}});
    }
    world_plan_paths(world, NULL);
    assert(planner_stats(world->planner).searches == AGENTS);
    return world;
}

static void start_detour(const Course *course, const World *ours)
{
    const NavMesh *mesh = course->mesh;
    detour_peer_start_crowd(course->peer, AGENTS, RADIUS_M, SPEED_M_S, ACCELERATION_M_S2);
    for (uint32_t i = 0; i < AGENTS; i++) {
        const Corridor *corridor = &ours->movers.corridor[i];
        assert(!corridor->is_partial);
        PeerPoly polys[CORRIDOR_CAPACITY + 1] = {peer_poly(mesh, course->starts[i].poly)};
        uint32_t count = 1;
        for (uint32_t p = corridor->first; p < corridor->end; p++)
            polys[count++] = peer_poly(mesh, nav_edge(mesh, corridor->portals[p])->neighbour);
        detour_peer_add_agent(course->peer, &course->starts[i].position.x, &course->goals[i].position.x, polys, count);
    }
}

static void read_positions(Course *course, const Contender *contender)
{
    for (uint32_t i = 0; i < AGENTS; i++) {
        if (contender->world)
            course->positions[i] = contender->world->entities.position[i];
        else
            detour_peer_agent_position(course->peer, i, &course->positions[i].x);
    }
}

static void run_one_second(Course *course, Contender *contender, int second)
{
    double seconds = 0.0;
    for (int tick = 0; tick < TICK_RATE; tick++) {
        double began = bench_seconds();
        if (contender->world)
            scene_step_world(contender->world, NULL);
        else
            detour_peer_step_crowd(course->peer, 1.0f / TICK_RATE);
        seconds += bench_seconds() - began;

        read_positions(course, contender);
        if (second >= SETTLING_SECONDS)
            contender->overlaps += measure_overlaps(course->positions, AGENTS, RADIUS_M);
    }
    contender->us_per_agent[second] = seconds * 1e6 / TICK_RATE / AGENTS;
    for (uint32_t i = 0; i < AGENTS; i++)
        contender->off_mesh += detour_peer_distance_to_mesh(course->peer, &course->positions[i].x, NULL) > OFF_MESH_M;
}

/* How much shorter the way to the goal has become, on average. */
static double mean_progress_m(Course *course, const Contender *contender)
{
    read_positions(course, contender);
    double total_m = 0.0;
    for (uint32_t i = 0; i < AGENTS; i++) {
        Vec3 at = course->positions[i];
        float before_m = measure_route_m(course->search, course->mesh, course->starts[i], course->goals[i]);
        float after_m = measure_route_m(course->search, course->mesh, scene_point(course->mesh, at.x, at.y, at.z),
                                        course->goals[i]);
        total_m += (double)(before_m - after_m);
    }
    return total_m / AGENTS;
}

static json_t *report(Course *course, const Contender *contender)
{
    json_t *figures = json_object();
    double overlaps = (double)contender->overlaps / ((SECONDS - SETTLING_SECONDS) * TICK_RATE);
    bench_set_spread(figures, "us_per_agent", contender->us_per_agent, SECONDS);
    bench_set(figures, "progress_m", mean_progress_m(course, contender));
    bench_set(figures, "overlaps_per_1000", overlaps * 1000.0 / AGENTS);
    bench_set(figures, "off_mesh", contender->off_mesh);
    return figures;
}

static void report_speedup(json_t *result, const char *name, const Contender *ours, const Contender *detour)
{
    double speedups[SECONDS];
    for (int second = 0; second < SECONDS; second++)
        speedups[second] = detour->us_per_agent[second] / ours->us_per_agent[second];
    bench_set_spread(result, name, speedups, SECONDS);
}

json_t *bench_crowd(void)
{
    char *town = scene_town(TOWN_SIDE);
    Level *baked = scene_bake(town, RADIUS_M);
    const NavMesh *mesh = baked->sizes[0].mesh;
    Course *course = memory_alloc(1, sizeof *course);
    course->level = baked;
    course->mesh = mesh;
    course->peer = peer_of(mesh);
    course->search = search_create(mesh);
    plan_course(course);

    Contender ours = {.world = start_ours(course, KERNEL_AUTO)};
    Contender portable = {.world = start_ours(course, KERNEL_PORTABLE)};
    Contender detour = {0};
    start_detour(course, ours.world);
    for (int second = 0; second < SECONDS; second++) {
        run_one_second(course, &ours, second);
        run_one_second(course, &portable, second);
        run_one_second(course, &detour, second);
    }

    json_t *result = json_object();
    json_object_set_new(result, "npcd", report(course, &ours));
    json_object_set_new(result, "npcd_portable", report(course, &portable));
    json_object_set_new(result, "detour_crowd", report(course, &detour));
    bench_set(result, "polygons", mesh->poly_count);
    report_speedup(result, "speedup", &ours, &detour);
    report_speedup(result, "portable_speedup", &portable, &detour);

    world_destroy(ours.world);
    world_destroy(portable.world);
    search_destroy(course->search);
    detour_peer_destroy(course->peer);
    free(course);
    scene_free_level(baked);
    free(town);
    return result;
}
