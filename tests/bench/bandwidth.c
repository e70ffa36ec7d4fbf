/* What one player is sent, and how true its picture is, with 100 NPCs walking in view over a simulated link. */
#include "tests/bench/bench.h"
#include "tests/support/wire.h"

#include <stdlib.h>

#define WORLD                                                                                                  \
    "settings: {view_distance: 100}\nmachines: {roam: {do: {Wander: {min_distance: 10, max_distance: 60}}}}\n" \
    "archetypes: {walker: {brain: roam, speed: {walk: 1.5}}}\nspawns: [{archetype: walker, count: 100}]"

enum {
    NPCS = 100,
    TICK_RATE = 30,
    WARM_UP_TICKS = 5 * TICK_RATE,
    TICKS = 60 * TICK_RATE,
    FRAMES_PER_TICK = 2,
    DATAGRAM_HEADER_BYTES = 28 + 12, /* IP and UDP; ENet's header and its command */
    KEEP_ALIVE_BYTES_S = 100,        /* ENet's pings, and its answers to the client's */
    SEALING_BYTES = 1 + 2 + 16,
    SNAPSHOT_HEADER_BYTES = 12 + 26, /* its counters and the avatar's pose */
};

typedef struct {
    Wire *wire;
    NpcdSession *session;
    Vec3 (*truth)[NPCS]; /* by tick */
    float *errors_m;
    size_t error_count;
    double most_behind_s, delta_bytes, metres;
} Run;

static uint32_t delta_bytes(float from_m, float to_m)
{
    return labs(lroundf(to_m * 100.0f) - lroundf(from_m * 100.0f)) < 64 ? 1 : 2;
}

/* The best case for them: packed columns of differences from the tick before, which is taken to have arrived. */
static void count_per_tick_deltas(Run *run, Tick tick)
{
    run->delta_bytes += DATAGRAM_HEADER_BYTES + SEALING_BYTES + SNAPSHOT_HEADER_BYTES;
    const Published *published = &run->wire->scene->sim->published;
    for (uint32_t slot = 0; slot < NPCS; slot++) {
        Vec3 from = run->truth[tick - 1][slot], to = run->truth[tick][slot];
        run->metres += (double)vec3_distance(from, to);
        if (vec3_distance(from, to) > 0.0f)
            run->delta_bytes += 2 + delta_bytes(from.x, to.x) + delta_bytes(from.y, to.y) + delta_bytes(from.z, to.z);
        run->delta_bytes += published->group_changed[slot][NPCD_GROUP_FACING] == (uint32_t)tick;
    }
}

static void draw_frame(Run *run, double now_s)
{
    NpcdSample samples[NPCS + 1];
    npcd_session_set_time(run->session, now_s);
    uint32_t count = npcd_session_sample(run->session, samples, COUNT_OF(samples));
    double shown = npcd_session_shown_tick(run->session);
    Tick before = (Tick)shown;
    assert(count == NPCS + 1 && before < run->wire->scene->sim->published.tick + 1);
    run->most_behind_s = fmax(run->most_behind_s, ((double)npcd_session_tick(run->session) - shown) / TICK_RATE);

    Tick after = before < run->wire->scene->sim->published.tick ? before + 1 : before;
    for (uint32_t slot = 0; slot < NPCS; slot++) {
        Vec3 truth = vec3_lerp(run->truth[before][slot], run->truth[after][slot], (float)(shown - (double)before));
        const float *drawn = samples[slot].position;
        run->errors_m[run->error_count++] = vec3_distance((Vec3){drawn[0], drawn[1], drawn[2]}, truth);
    }
}

static Tick step(Run *run)
{
    wire_run(run->wire, 1);
    const World *world = run->wire->scene->sim->world;
    for (uint32_t slot = 0; slot < NPCS; slot++)
        run->truth[world_tick(world)][slot] = world->entities.position[slot];
    return world_tick(world);
}

static int compare_floats(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static double kbit_s(double bytes)
{
    return (bytes * TICK_RATE / TICKS + KEEP_ALIVE_BYTES_S) * 8.0 / 1000.0;
}

static json_t *measure(float loss, uint32_t min_delay_ticks, uint32_t max_delay_ticks)
{
    Wire *wire = wire_create(scene_town(64), WORLD, 1);
    Run run = {wire, wire_join_with(wire, 0, &(NpcdOptions){.server_key = wire_encrypt(wire)}),
               memory_alloc(WARM_UP_TICKS + TICKS + 1, sizeof *run.truth),
               memory_alloc((size_t)TICKS * FRAMES_PER_TICK * NPCS, sizeof(float))};
    WireClient *client = &wire->clients[0];
    npcd_session_predict(run.session, NULL, NULL);
    client->wants_no_checks = true;
    wire->loss = loss;
    wire->min_delay_ticks = min_delay_ticks;
    wire->max_delay_ticks = max_delay_ticks;
    while (step(&run) < WARM_UP_TICKS)
        continue;

    client->bytes_received = 0;
    client->packets_received = 0;
    for (uint32_t i = 0; i < TICKS; i++) {
        client->input = (NpcdInput){.move_x = i / 150 % 2 ? 1.0f : -1.0f};
        count_per_tick_deltas(&run, step(&run));
        for (int frame = 0; frame < FRAMES_PER_TICK; frame++)
            draw_frame(&run, wire_now_s(wire) + (double)frame / (FRAMES_PER_TICK * TICK_RATE));
    }

    qsort(run.errors_m, run.error_count, sizeof(float), compare_floats);
    json_t *result = json_object();
    bench_set(result, "kbit_s",
              kbit_s((double)(client->bytes_received + client->packets_received * DATAGRAM_HEADER_BYTES)));
    bench_set(result, "per_tick_deltas_kbit_s", kbit_s(run.delta_bytes));
    bench_set(result, "error_p50_cm", 100.0 * (double)run.errors_m[run.error_count / 2]);
    bench_set(result, "error_p99_cm", 100.0 * (double)run.errors_m[run.error_count * 99 / 100]);
    bench_set(result, "error_most_cm", 100.0 * (double)run.errors_m[run.error_count - 1]);
    bench_set(result, "most_behind_newest_ms", 1000.0 * run.most_behind_s);
    bench_set(result, "mean_speed_m_s", run.metres * TICK_RATE / TICKS / NPCS);
    free(run.truth);
    free(run.errors_m);
    wire_destroy(wire);
    return result;
}

json_t *bench_bandwidth(void)
{
    json_t *result = json_object();
    json_object_set_new(result, "perfect_link", measure(0.0f, 0, 0));

    /* One or two ticks each way, at random, which is 100 ms there and back. */
    json_object_set_new(result, "5%_loss_100_ms", measure(0.05f, 1, 2));
    return result;
}
