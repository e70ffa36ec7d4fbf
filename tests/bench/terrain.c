/*
 * A large outdoor level, baked beside loaded from its baked file, and then run with wanderers. Each of the two stages
 * has a process of its own, so that its peak memory is its own. Times are by the clock, as the work is on all cores.
 */
#include "server/host/files.h"
#include "server/host/log.h"
#include "server/host/thread_pool.h"
#include "server/sim/sim.h"
#include "server/store/baked_level.h"
#include "server/store/level_file.h"
#include "tests/bench/bench.h"

#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>

enum { SIDE_M = 4000, QUAD_M = 4, M2_PER_ROCK = 800, NPCS = 10000, SECONDS = 10, MAX_PATH_BYTES = 4096 };

typedef struct {
    char path[MAX_PATH_BYTES];
    double bake_s, save_s, load_s, spawn_s;
    double mean_tick_ms, worst_tick_ms, mean_walked_m;
    double file_mb;
    uint32_t threads, triangles, tiles, baked_polygons, loaded_polygons;
} Figures;

static double clock_s(void)
{
    return (double)uv_hrtime() * 1e-9;
}

/* Hills some 400 m apart, with smaller folds on them. No slope reaches 30 degrees. */
static float ground_height(float x, float z)
{
    return 14.0f * sinf(x / 67.0f) * cosf(z / 59.0f) + 3.0f * sinf(x / 23.0f + z / 31.0f) +
           0.6f * sinf(x / 7.3f) * sinf(z / 8.9f);
}

static void add_ground(Geometry *geometry)
{
    uint32_t quads = SIDE_M / QUAD_M;
    for (uint32_t row = 0; row <= quads; row++) {
        for (uint32_t column = 0; column <= quads; column++) {
            Vec2 at = {(float)(column * QUAD_M), (float)(row * QUAD_M)};
            ARRAY_PUSH(&geometry->vertices, vec3_at_height(at, ground_height(at.x, at.z)));
        }
    }
    for (uint32_t row = 0; row < quads; row++) {
        for (uint32_t column = 0; column < quads; column++) {
            uint32_t near = row * (quads + 1) + column;
            uint32_t far = near + quads + 1;
            ARRAY_PUSH(&geometry->triangles, ((Triangle){{near, far, far + 1}}));
            ARRAY_PUSH(&geometry->triangles, ((Triangle){{near, far + 1, near + 1}}));
        }
    }
}

/* A steep pyramid, sunk into the ground. */
static void add_rock(Geometry *geometry, Random *random)
{
    float x = random_between(random, 5.0f, SIDE_M - 5.0f);
    float z = random_between(random, 5.0f, SIDE_M - 5.0f);
    float width_m = random_between(random, 1.0f, 2.5f);
    Volume rock = {{x, ground_height(x, z) - 1.0f, z}, {width_m, 4.0f, width_m}, random_between(random, 0.0f, 1.5f)};
    Vec2 corners[4];
    volume_corners(&rock, corners);

    uint32_t peak = geometry->vertices.count;
    ARRAY_PUSH(&geometry->vertices, ((Vec3){x, rock.base.y + rock.size.y, z}));
    for (uint32_t i = 0; i < 4; i++) {
        ARRAY_PUSH(&geometry->vertices, vec3_at_height(corners[i], rock.base.y));
        ARRAY_PUSH(&geometry->triangles,
                   ((Triangle){{peak, peak + 1 + i, peak + 1 + (i + 1) % 4}, TRIANGLE_UNWALKABLE}));
    }
}

static bool bake(Figures *figures, Executor *executor)
{
    Level level = {.sizes = {{"default", NAV_DEFAULT_AGENT}}, .size_count = 1};
    Random random = {1};
    add_ground(&level.geometry);
    for (uint32_t i = 0; i < SIDE_M * SIDE_M / M2_PER_ROCK; i++)
        add_rock(&level.geometry, &random);

    Problem problem;
    Bytes file = {0};
    double began_s = clock_s();
    bool is_done = level_prepare(&level, executor, NULL, &problem);
    figures->bake_s = clock_s() - began_s;
    is_done = is_done && baked_level_write(&level, &(LevelImport){UP_Y, 1.0f}, &file, &problem) &&
              file_replace(figures->path, file, &problem);
    figures->save_s = clock_s() - began_s - figures->bake_s;
    if (is_done) {
        figures->threads = executor->workers;
        figures->triangles = level.geometry.triangles.count;
        figures->tiles = level.sizes[0].mesh->tile_count;
        figures->baked_polygons = level.sizes[0].mesh->poly_count;
        figures->file_mb = (double)file.size / (1 << 20);
    } else {
        log_failure("%s", problem.text);
    }
    free((void *)file.data);
    level_release(&level);
    return is_done;
}

static void simulate(Figures *figures, Sim *sim, Executor *executor)
{
    const Vec3 *positions = sim->world->entities.position;
    Vec3 *starts = memory_copy(positions, NPCS, sizeof(Vec3));
    uint32_t ticks = SECONDS * sim->content->settings.tick_rate;
    for (uint32_t tick = 0; tick < ticks; tick++) {
        double began_s = clock_s();
        sim_step(sim, (Inputs){0}, executor);
        double tick_ms = (clock_s() - began_s) * 1e3;
        figures->mean_tick_ms += tick_ms / ticks;
        figures->worst_tick_ms = fmax(figures->worst_tick_ms, tick_ms);
    }
    for (uint32_t i = 0; i < NPCS; i++)
        figures->mean_walked_m += (double)vec3_distance(starts[i], positions[i]) / NPCS;
    free(starts);
}

static bool serve(Figures *figures, Executor *executor)
{
    Bundle bundle = {.source = file_read};
    Diagnostics diagnostics = {0};
    Level level = {0};
    ContentRequest request = {.world_path = CROWD_WORLD, .level_path = figures->path, .npc_count = &(uint32_t){NPCS}};
    Content *content = content_load(&request, &bundle, &diagnostics);

    double began_s = clock_s();
    bool is_loaded = content && level_load(&content->level, &bundle, executor, NULL, &level, &diagnostics) &&
                     content_bind(content, &level, &diagnostics);
    figures->load_s = clock_s() - began_s;
    Sim *sim = is_loaded ? sim_create(content, &level, &diagnostics) : NULL;
    figures->spawn_s = clock_s() - began_s - figures->load_s;
    log_diagnostics(&diagnostics);

    bool is_done = sim != NULL;
    if (is_done) {
        figures->loaded_polygons = level.sizes[0].mesh->poly_count;
        simulate(figures, sim, executor);
    }
    sim_destroy(sim);
    level_release(&level);
    content_destroy(content);
    bundle_release(&bundle);
    return is_done;
}

/* Its peak resident memory in megabytes, or 0 if it failed. */
static double run_apart(bool (*stage)(Figures *figures, Executor *executor), Figures *figures)
{
    pid_t child = fork();
    assert(child >= 0);
    if (child == 0) {
        Executor *executor = thread_pool_create(0);
        bool is_done = stage(figures, executor);
        thread_pool_destroy(executor);
        _exit(is_done ? 0 : 1);
    }
    int status;
    struct rusage usage;
    return wait4(child, &status, 0, &usage) == child && status == 0 ? (double)usage.ru_maxrss / 1024.0 : 0.0;
}

static json_t *contender(double seconds, double peak_mb, uint32_t polygons)
{
    json_t *object = json_object();
    bench_set(object, "seconds", seconds);
    bench_set(object, "peak_memory_mb", peak_mb);
    bench_set(object, "polygons", polygons);
    return object;
}

json_t *bench_terrain(void)
{
    Figures *figures = mmap(NULL, sizeof *figures, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    assert(figures != MAP_FAILED);
    snprintf(figures->path, sizeof figures->path, "%s/npcd-terrain-XXXXXX",
             getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    int file = mkstemp(figures->path);
    assert(file >= 0);
    close(file);
    double bake_mb = run_apart(bake, figures);
    double serve_mb = bake_mb > 0.0 ? run_apart(serve, figures) : 0.0;
    unlink(figures->path);
    assert(serve_mb > 0.0);

    json_t *result = json_object();
    json_object_set_new(result, "baked_file", contender(figures->load_s, serve_mb, figures->loaded_polygons));
    json_object_set_new(result, "baking", contender(figures->bake_s, bake_mb, figures->baked_polygons));
    bench_set(result, "speedup", figures->bake_s / figures->load_s);
    bench_set(result, "side_m", SIDE_M);
    bench_set(result, "threads", figures->threads);
    bench_set(result, "triangles", figures->triangles);
    bench_set(result, "tiles", figures->tiles);
    bench_set(result, "file_mb", figures->file_mb);
    bench_set(result, "save_s", figures->save_s);
    bench_set(result, "npcs", NPCS);
    bench_set(result, "spawn_s", figures->spawn_s);
    bench_set(result, "mean_tick_ms", figures->mean_tick_ms);
    bench_set(result, "worst_tick_ms", figures->worst_tick_ms);
    bench_set(result, "mean_walked_m", figures->mean_walked_m);
    munmap(figures, sizeof *figures);
    return result;
}
