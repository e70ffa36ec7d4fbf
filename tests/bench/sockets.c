/*
 * What a tick's datagrams for 1,000 players cost the server, beside bare ENet moving the same ones in the same tick.
 * The clients are in this process, and run between the parts that are timed.
 */
#include "proto/client/client.h"
#include "proto/client/internal.h"
#include "server/host/udp.h"
#include "server/net/interest.h"
#include "tests/bench/bare_enet.h"
#include "tests/bench/bench.h"
#include "tests/support/scenes.h"
#include "world/core/angle.h"

#include <string.h>
#include <sys/resource.h>
#include <uv.h>

#define WORLD                                                                                               \
    "settings: {max_players: 1000, send_rate: 15}\nmachines: {roam: {do: {Wander: {max_distance: 150}}}}\n" \
    "archetypes: {walker: {brain: roam, detail: {full_within: 25}}}\nspawns: [{archetype: walker, count: 20000}]"

enum {
    PLAYERS = 1000,
    TOWN_SIDE = 720,
    TICK_RATE = 30,
    TICKS_PER_INPUT = 2,
    INPUT_BYTES = 24, /* about what the clients send; the size makes no difference to the time */
    JOINS_PER_TICK = 25,
    WARM_UP_TICKS = 120,
    ROUNDS = 7,
    TICKS_PER_ROUND = 30,
};

typedef struct {
    uint32_t peer;
    uint8_t channel;
    Bytes bytes;
} Packet;

typedef enum { NPCD_SOCKETS, BARE_SOCKETS, INTEREST, ENCODING, PART_COUNT } Part;

typedef struct {
    Scene *scene;
    Address address;
    Udp *udp;
    Net *net;
    NpcdClient *clients[PLAYERS];
    BareEnet *bare;

    /* What the Net has sent in this tick. Both servers then send it. */
    ARRAY_OF(Packet) packets;
    Arena packet_bytes;

    double seconds[PART_COUNT];
    uint64_t packets_out, packets_in;
} Run;

/* The linker sends the Net's calls here, so that interest can be timed apart from encoding. */
static uint64_t interest_ns;
void timed_interest_refresh(View *view, const Published *published, const Eye *eye, float view_distance_m,
                            InterestScratch *scratch) __asm__("__wrap_interest_refresh");
void true_interest_refresh(View *view, const Published *published, const Eye *eye, float view_distance_m,
                           InterestScratch *scratch) __asm__("__real_interest_refresh");

void timed_interest_refresh(View *view, const Published *published, const Eye *eye, float view_distance_m,
                            InterestScratch *scratch)
{
    uint64_t began_ns = uv_hrtime();
    true_interest_refresh(view, published, eye, view_distance_m, scratch);
    interest_ns += uv_hrtime() - began_ns;
}

static void keep_packet(void *context, uint32_t peer, uint8_t channel, Bytes packet)
{
    Run *run = context;
    Bytes copy = {arena_copy(&run->packet_bytes, packet.data, packet.size, 1), packet.size};
    ARRAY_PUSH(&run->packets, ((Packet){peer, channel, copy}));
}

static void close_peer(void *context, uint32_t peer)
{
    Transport real = udp_transport(((Run *)context)->udp);
    real.close(real.context, peer);
}

static uint32_t count_backlog(void *context, uint32_t peer)
{
    Transport real = udp_transport(((Run *)context)->udp);
    return real.backlog(real.context, peer);
}

static bool sends_input(const Run *run, uint32_t player)
{
    return (world_tick(run->scene->sim->world) + player) % TICKS_PER_INPUT == 0;
}

static void run_clients(Run *run)
{
    Tick tick = world_tick(run->scene->sim->world);
    for (uint32_t i = 0; i < PLAYERS && i < (tick + 1) * JOINS_PER_TICK; i++) {
        if (!run->clients[i])
            run->clients[i] = npcd_client_connect(run->address.host, run->address.port, &(NpcdOptions){0});
        Random random = random_for(1, (EntityId){i, 0}, tick / TICK_RATE, 0);
        float yaw = random_between(&random, -PI, PI);
        npcd_client_poll_after(run->clients[i], 1.0 / TICK_RATE);
        if (sends_input(run, i))
            npcd_client_send_input(run->clients[i], &(NpcdInput){yaw_direction(yaw).x, yaw_direction(yaw).z, yaw});
    }
}

/* Adds the time since `*since` to a part, and begins the next. */
static void lap(Run *run, Part part, double *since)
{
    double now = bench_seconds();
    run->seconds[part] += now - *since;
    *since = now;
}

static void tick_npcd(Run *run)
{
    run_clients(run);
    double since = bench_seconds();
    udp_receive(run->udp, run->net);
    udp_drop_lingerers(run->udp, run->net);
    lap(run, NPCD_SOCKETS, &since);
    sim_step(run->scene->sim, net_take_inputs(run->net), NULL);

    interest_ns = 0;
    since = bench_seconds();
    net_send(run->net, NULL);
    lap(run, ENCODING, &since);
    run->seconds[ENCODING] -= (double)interest_ns / 1e9;
    run->seconds[INTEREST] += (double)interest_ns / 1e9;

    Transport real = udp_transport(run->udp);
    for (const Packet *packet = run->packets.items; packet < run->packets.items + run->packets.count; packet++)
        real.send(real.context, packet->peer, packet->channel, packet->bytes);
    udp_flush(run->udp);
    lap(run, NPCD_SOCKETS, &since);
}

static void tick_bare(Run *run)
{
    for (uint32_t i = 0; i < PLAYERS; i++)
        bare_enet_run_client(run->bare, i, sends_input(run, i) ? INPUT_BYTES : 0);
    double since = bench_seconds();
    run->packets_in += bare_enet_receive(run->bare);
    for (const Packet *packet = run->packets.items; packet < run->packets.items + run->packets.count; packet++)
        bare_enet_send(run->bare, packet->peer % PLAYERS, packet->channel, packet->bytes);
    bare_enet_flush(run->bare);
    lap(run, BARE_SOCKETS, &since);
}

static void run_ticks(Run *run, uint32_t count)
{
    memset(run->seconds, 0, sizeof run->seconds);
    run->packets_in = run->packets_out = 0;
    for (uint32_t i = 0; i < count; i++) {
        tick_npcd(run);
        tick_bare(run);
        run->packets_out += run->packets.count;
        run->packets.count = 0;
        arena_release(&run->packet_bytes);
    }
}

static void begin(Run *run)
{
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);

    char *town = scene_town(TOWN_SIDE);
    run->scene = scene_create(town, WORLD, NULL);
    free(town);
    Problem problem;
    const Sim *sim = run->scene->sim;
    address_parse("127.0.0.1:0", &run->address, &problem);
    run->udp = udp_open(&run->address, &sim->content->settings, &problem);
    assert(run->udp);
    run->net = net_create(sim->content, &sim->published, (Transport){run, keep_packet, close_peer, count_backlog}, 1);
    run->bare = bare_enet_create(PLAYERS);
}

static void end(Run *run)
{
    for (uint32_t i = 0; i < PLAYERS; i++)
        npcd_client_destroy(run->clients[i]);
    bare_enet_destroy(run->bare);
    net_destroy(run->net);
    udp_close(run->udp);
    scene_destroy(run->scene);
    free(run->packets.items);
}

json_t *bench_sockets(void)
{
    static const char *const NAMES[PART_COUNT] = {"npcd_sockets_ms", "bare_enet_ms", "interest_ms", "encoding_ms"};
    Run run = {0};
    begin(&run);
    run_ticks(&run, WARM_UP_TICKS);

    double ms[PART_COUNT][ROUNDS], ratios[ROUNDS];
    for (uint32_t round = 0; round < ROUNDS; round++) {
        run_ticks(&run, TICKS_PER_ROUND);
        for (Part part = 0; part < PART_COUNT; part++)
            ms[part][round] = run.seconds[part] * 1000.0 / TICKS_PER_ROUND;
        ratios[round] = run.seconds[NPCD_SOCKETS] / run.seconds[BARE_SOCKETS];
    }

    json_t *result = json_object();
    for (Part part = 0; part < PART_COUNT; part++)
        bench_set_spread(result, NAMES[part], ms[part], ROUNDS);
    bench_set_spread(result, "times_bare", ratios, ROUNDS);
    bench_set(result, "players", run.scene->sim->published.player_count);
    bench_set(result, "packets_out_per_tick", (double)run.packets_out / TICKS_PER_ROUND);
    bench_set(result, "packets_in_per_tick", (double)run.packets_in / TICKS_PER_ROUND);
    end(&run);
    return result;
}
