/*
 * A game's server on a thread of its own mirrors its players at every tick, over TCP on loopback, and is told of every
 * NPC. Half way, it drops the connection and comes back knowing nothing. The baseline is the same world with no game.
 */
#include "server/host/link_port.h"
#include "server/host/pacer.h"
#include "tests/bench/bench.h"
#include "tests/bench/real_time.h"
#include "tests/support/kept.h"
#include "tests/support/link_game.h"
#include "tests/support/scenes.h"
#include "world/core/angle.h"

#include <netinet/tcp.h>
#include <poll.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

enum { NPCS = 30000, PLAYERS = 2000, TOWN_SIDE = 896, STREET_EVERY_M = 16, SETTLING_TICKS = 240, TICKS = 900 };

#define PLAYER_SPEED_M_S 4.0f

/* One in five looks out for players, and asks the game to shoot those that it sees. */
static const char WORLD[] = "level: town.map\n"
                            "settings: {max_mirrored: 2000, max_players: 1}\n"
                            "factions: {watch: {enemies: player}}\n"
                            "machines:\n"
                            "  guard:\n"
                            "    states:\n"
                            "      roam: {do: Wander, to: [{shoot: sees_target}]}\n"
                            "      shoot: {do: [{Remote: {action: shoot, target: {target}}}, {Sleep: 1s}], to: roam}\n"
                            "archetypes:\n"
                            "  walker: {brain: 'builtin:demo/trees/wanderer.xml'}\n"
                            "  guard: {brain: guard, faction: watch, sight: {range: 15}}\n"
                            "spawns: [{archetype: walker, count: 24000}, {archetype: guard, count: 6000}]\n";

typedef struct {
    Npcd__Link__Order order;
    union {
        Npcd__Link__Mirror mirror;
        Npcd__Link__Answer answer;
    };
    Npcd__Link__Vec3 position, velocity;
} OrderParts;

typedef struct {
    Address address;
    atomic_bool should_reconnect, should_stop, has_stopped;

    int socket;
    Stream received, unsent;
    OrderParts parts[PLAYERS];
    Npcd__Link__Order *pointers[PLAYERS];

    /* Of the latest connection. */
    uint64_t connected_ns;
    double sync_ms;
    uint32_t held, mirrored_in_welcome;
    uint64_t changes;
} Game;

static void flush(Game *game)
{
    for (size_t sent = 0; sent < game->unsent.count;) {
        ssize_t count = write(game->socket, game->unsent.items + sent, game->unsent.count - sent);
        assert(count > 0);
        sent += (size_t)count;
    }
    game->unsent.count = 0;
}

static void send_orders(Game *game, uint32_t count)
{
    Npcd__Link__Orders orders = NPCD__LINK__ORDERS__INIT;
    orders.n_orders = count;
    orders.orders = game->pointers;
    for (uint32_t i = 0; i < count; i++)
        game->pointers[i] = &game->parts[i].order;
    Npcd__Link__ToNpcd message = NPCD__LINK__TO_NPCD__INIT;
    message.body_case = NPCD__LINK__TO_NPCD__BODY_ORDERS;
    message.orders = &orders;
    stream_add_message(&game->unsent, &message);
}

/* Each runs along a street, and comes in again at its other end. */
static void mirror_players(Game *game, uint64_t tick)
{
    for (uint32_t i = 0; i < PLAYERS; i++) {
        OrderParts *parts = &game->parts[i];
        *parts = (OrderParts){NPCD__LINK__ORDER__INIT, .mirror = NPCD__LINK__MIRROR__INIT, NPCD__LINK__VEC3__INIT,
                              NPCD__LINK__VEC3__INIT};
        parts->position.x = 1.0f + fmodf((float)i * 37.7f + (float)tick * PLAYER_SPEED_M_S / 30.0f, TOWN_SIDE - 2);
        parts->position.z = (float)(1 + i * STREET_EVERY_M % TOWN_SIDE);
        parts->velocity.x = PLAYER_SPEED_M_S;
        parts->mirror.game_id = i + 1;
        parts->mirror.position = &parts->position;
        parts->mirror.velocity = &parts->velocity;
        parts->mirror.yaw = PI / 2.0f;
        parts->mirror.gait = NPCD__LINK__GAIT__RUN;
        parts->order.body_case = NPCD__LINK__ORDER__BODY_MIRROR;
        parts->order.mirror = &parts->mirror;
    }
    send_orders(game, PLAYERS);
}

static void answer_requests(Game *game, const Npcd__Link__Update *update)
{
    uint32_t count = min_u32((uint32_t)update->n_requests, PLAYERS);
    for (uint32_t i = 0; i < count; i++) {
        OrderParts *parts = &game->parts[i];
        *parts = (OrderParts){NPCD__LINK__ORDER__INIT, .answer = NPCD__LINK__ANSWER__INIT};
        parts->answer.request = update->requests[i]->id;
        parts->answer.success = true;
        parts->order.body_case = NPCD__LINK__ORDER__BODY_ANSWER;
        parts->order.answer = &parts->answer;
    }
    send_orders(game, count);
}

static void take_message(Game *game, const Npcd__Link__FromNpcd *message)
{
    assert(message->body_case != NPCD__LINK__FROM_NPCD__BODY_GOODBYE);
    if (message->body_case == NPCD__LINK__FROM_NPCD__BODY_CHALLENGE) {
        stream_add_hello(&game->unsent, message->challenge, 1);
    } else if (message->body_case == NPCD__LINK__FROM_NPCD__BODY_WELCOME) {
        game->mirrored_in_welcome = (uint32_t)message->welcome->n_mirrored;
        stream_add_subscription_to_all(&game->unsent);
        mirror_players(game, message->welcome->tick);
    } else {
        const Npcd__Link__Update *update = message->update;
        for (size_t i = 0; i < update->n_entities; i++)
            game->held += update->entities[i]->identity != NULL;
        game->changes += update->n_entities;
        if (game->held == NPCS + PLAYERS && game->sync_ms == 0.0)
            game->sync_ms = (double)(uv_hrtime() - game->connected_ns) / 1e6;
        answer_requests(game, update);
        mirror_players(game, update->tick);
    }
}

static void play_one_connection(Game *game)
{
    game->connected_ns = uv_hrtime();
    game->sync_ms = 0.0;
    game->held = 0;
    game->received.count = 0;
    game->socket = socket(AF_INET, SOCK_STREAM, 0);
    setsockopt(game->socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    int failed = connect(game->socket, (struct sockaddr *)&game->address.socket, sizeof game->address.socket);
    assert(!failed);

    while (!atomic_load(&game->should_stop) && !atomic_exchange(&game->should_reconnect, false)) {
        uint8_t bytes[1 << 16];
        if (poll(&(struct pollfd){game->socket, POLLIN}, 1, 50) <= 0)
            continue;
        ssize_t count = read(game->socket, bytes, sizeof bytes);
        assert(count > 0);
        stream_add(&game->received, (Bytes){bytes, (size_t)count});
        for (Npcd__Link__FromNpcd *message; (message = stream_take_message(&game->received));) {
            take_message(game, message);
            npcd__link__from_npcd__free_unpacked(message, NULL);
        }
        flush(game);
    }
    close(game->socket);
}

static void play(void *context)
{
    Game *game = context;
    while (!atomic_load(&game->should_stop))
        play_one_connection(game);
    atomic_store(&game->has_stopped, true);
}

/* `game` is NULL for the baseline. The link's time is all that the loop's thread spends on it, sockets included. */
static json_t *run_ticks(Kept *kept, LinkPort *port, Game *game)
{
    static double ticks_ms[TICKS];
    double link_s = 0.0, inputs_s = 0.0;
    Pacer pacer;
    pacer_init(&pacer, kept->sim->world->def.tick_rate, uv_hrtime());
    for (int tick = 0; tick < TICKS; tick++) {
        if (game && tick == TICKS / 2)
            atomic_store(&game->should_reconnect, true);
        link_s += bench_serve_until(&kept->loop, pacer_deadline_ns(&pacer));

        uint64_t began_ns = uv_hrtime();
        double began_s = bench_seconds();
        Inputs inputs = link_port_add_inputs(port, (Inputs){0});
        link_s += bench_seconds() - began_s;
        began_s = bench_seconds();
        keeper_before_tick(kept->keeper, inputs);
        for (uint32_t i = 0; i < inputs.count; i++)
            sim_apply(kept->sim, &inputs.items[i]);
        inputs_s += bench_seconds() - began_s;

        sim_step(kept->sim, (Inputs){0}, kept->executor);
        began_s = bench_seconds();
        link_send(link_port_server(port));
        link_port_tend(port);
        link_s += bench_seconds() - began_s;
        keeper_after_tick(kept->keeper);
        uint64_t now_ns = uv_hrtime();
        ticks_ms[tick] = (double)(now_ns - began_ns) / 1e6;
        pacer_finish_tick(&pacer, now_ns, now_ns - began_ns);
    }

    json_t *figures = json_object();
    bench_set(figures, "median_tick_ms", bench_percentile(ticks_ms, TICKS, 50));
    bench_set(figures, "p99_tick_ms", bench_percentile(ticks_ms, TICKS, 99));
    bench_set(figures, "late_ticks", (double)pacer.late_ticks);
    bench_set(figures, "link_ms_per_tick", link_s * 1e3 / TICKS);
    bench_set(figures, "orders_ms_per_tick", inputs_s * 1e3 / TICKS);
    return figures;
}

static void describe_traffic(json_t *result, const Game *game, LinkStats stats)
{
    double seconds = TICKS / 30.0;
    bench_set(result, "held_after_resync", game->held);
    bench_set(result, "mirrored_kept_meanwhile", game->mirrored_in_welcome);
    bench_set(result, "resync_ms", game->sync_ms);
    bench_set(result, "orders_per_s", (double)stats.orders / seconds);
    bench_set(result, "entity_changes_per_s", (double)game->changes / seconds);
    bench_set(result, "requests_per_s", (double)stats.requests / seconds);
    bench_set(result, "requests_timed_out", (double)stats.timeouts);
    bench_set(result, "updates_withheld", (double)stats.updates_withheld);
    bench_set(result, "mb_per_s_in", (double)stats.bytes_received / 1e6 / seconds);
    bench_set(result, "mb_per_s_out", (double)stats.bytes_sent / 1e6 / seconds);
}

json_t *bench_link(void)
{
    ContentRequest request = {"world.yaml"};
    Bundle files = scene_town_file("town.map", TOWN_SIDE);
    bundle_add(&files, request.world_path, bytes_of(WORLD));
    Kept kept;
    KeepingOptions options = kept_options();
    kept_open(&kept, &request, &files, &options, 0);
    for (int tick = 0; tick < SETTLING_TICKS; tick++)
        kept_step(&kept, (Inputs){0});

    Problem problem;
    setenv(GAME_SECRET_VARIABLE, LINK_GAME_SECRET, true);
    LinkPort *port = link_port_open(&(LinkOptions){"127.0.0.1:0"}, &kept.loop, &problem);
    assert(port);
    link_port_start(port, kept.sim, false, NULL, NULL);
    json_t *result = json_object();
    json_object_set_new(result, "no_game", run_ticks(&kept, port, NULL));

    Game *game = memory_alloc(1, sizeof *game);
    game->address = *link_port_address(port);
    uv_thread_t thread;
    int failed = uv_thread_create(&thread, play, game);
    assert(!failed);
    json_object_set_new(result, "linked", run_ticks(&kept, port, game));
    atomic_store(&game->should_stop, true);
    while (!atomic_load(&game->has_stopped))
        uv_run(&kept.loop, UV_RUN_NOWAIT);
    uv_thread_join(&thread);
    describe_traffic(result, game, link_stats(link_port_server(port)));

    link_port_close(port);
    kept_close(&kept);
    link_port_destroy(port);
    free(game->received.items);
    free(game->unsent.items);
    free(game);
    return result;
}
