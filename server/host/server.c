#include "server/host/server.h"

#include "server/host/allocator.h"
#include "server/host/banner.h"
#include "server/host/chore.h"
#include "server/host/files.h"
#include "server/host/log.h"
#include "server/host/reload_report.h"
#include "server/host/thread_pool.h"
#include "server/store/level_file.h"

#include <signal.h>
#include <sys/timerfd.h>
#include <time.h>
#include <unistd.h>

#define NS_PER_S 1000000000u

enum {
    GOODBYE_WAIT_NS = NS_PER_S,
    DRAINS_PER_TICK = 4,
    DRAIN_FROM_PEERS = 128,         /* with fewer, even the smallest socket buffer holds a tick's input */
    BUFFER_BYTES_PER_PLAYER = 1024, /* what the kernel charges for one small datagram, roughly */
};

static void finish(Server *server)
{
    server->stage = SERVER_STOPPED;
    keeper_stop(server->keeper);
    http_refuse_all(server->http);
    uv_close((uv_handle_t *)&server->loaded, NULL);
    uv_close((uv_handle_t *)&server->tick_due, NULL);
    uv_close((uv_handle_t *)&server->drain_timer, NULL);
    uv_stop(&server->loop);
}

/* Signals are caught until the files are written, or one more would kill the process in its last checkpoint. */
static void close_loop(Server *server)
{
    chores_finish(&server->loop);
    reloader_stop(server->reloader);
    link_port_close(server->link_port);
    http_close(server->http);
    for (size_t i = 0; i < COUNT_OF(server->signals); i++)
        uv_close((uv_handle_t *)&server->signals[i], NULL);
    uv_run(&server->loop, UV_RUN_DEFAULT);
}

/* A timerfd takes an absolute time to the nanosecond, and when that has passed the loop still serves its other I/O. */
static void schedule_tick(Server *server)
{
    uint64_t deadline_ns = pacer_deadline_ns(&server->pacer);
    struct itimerspec when = {.it_value = {(time_t)(deadline_ns / NS_PER_S), (long)(deadline_ns % NS_PER_S)}};
    int failed = timerfd_settime(server->tick_timer, TFD_TIMER_ABSTIME, &when, NULL);
    assert(!failed);
}

static void on_drain_due(uv_timer_t *timer)
{
    Server *server = timer->data;
    uint64_t began_ns = uv_hrtime();
    udp_receive(server->udp, server->net);
    server->work_between_ticks_ns += uv_hrtime() - began_ns;
}

static void schedule_drains(Server *server)
{
    uint64_t interval_ms = 1000 / (server->pacer.tick_rate * DRAINS_PER_TICK) + 1;
    if (udp_peer_count(server->udp) >= DRAIN_FROM_PEERS)
        uv_timer_start(&server->drain_timer, on_drain_due, interval_ms, interval_ms);
    else
        uv_timer_stop(&server->drain_timer);
}

/* Leaves the old edition in the reload, to be destroyed off this thread. */
static SwapCounts swap_editions(Server *server, Reload *reload)
{
    Edition *edition = reload->edition;
    keeper_before_reload(server->keeper, edition);
    SwapCounts counts = sim_reload(server->sim, edition->content, &edition->level, &reload->pairing);
    net_reload(server->net, edition->content);
    reload->edition = server->edition;
    server->edition = edition;
    admin_take_world(&server->admin, server->sim, server->def.request->world_path);
    return counts;
}

/* Whatever comes of the world's files, so that a mistake in them cannot keep a leaked secret in use. */
static void reread_secrets(Server *server)
{
    Problem problem;
    if (!credentials_read_admin_tokens(server->def.secrets.admin_token_file, &server->admin.access.tokens, &problem))
        log_warning("the old admin token is kept, as %s", problem.text);
    if (credentials_read(&server->def.secrets, &server->credentials, &problem))
        net_set_credentials(server->net, &server->credentials);
    else
        log_warning("the old secrets are kept, as %s", problem.text);
    if (!link_port_reread_secrets(server->link_port, &problem))
        log_warning("the link's old secrets are kept, as %s", problem.text);
    if (!talk_desk_reread_key(server->talk_desk, &problem))
        log_warning("the model's old key is kept, as %s", problem.text);
}

static void finish_reload(Server *server, const PreparedReload *prepared)
{
    ReloadOutcome outcome = {.prepared = prepared, .tick = world_tick(server->sim->world)};
    ReloadStats *stats = &server->reloads;
    reread_secrets(server);
    stats->last_was_refused = prepared->reload->verdict != RELOAD_FITS;
    if (stats->last_was_refused) {
        stats->refused++;
    } else {
        uint64_t began_ns = uv_hrtime();
        outcome.npcs = swap_editions(server, prepared->reload);
        outcome.swap_ns = uv_hrtime() - began_ns;
        stats->applied++;
    }

    HttpResponse response = reload_describe(&outcome);
    json_decref(stats->last);
    stats->last = json_incref(response.body);
    reload_log(&outcome);
    http_answer_waiting(server->http, (HttpTicket){TOPIC_RELOAD, prepared->number}, response);
    reloader_finish(server->reloader, server->edition);
}

/* It compares with the world, which may have come from a checkpoint that was saved under load. */
static Inputs add_load_step(Server *server, Inputs inputs)
{
    LoadStep was = *server->sim->world->globals.load;
    LoadStep step = server->overload.step;
    if (step == was)
        return inputs;
    if (step > was)
        log_warning("ticks are running long; load is now '%s'", LOAD_STEP_NAMES[step]);
    else
        log_info("ticks have room again; load is now '%s'", LOAD_STEP_NAMES[step]);

    server->inputs.count = 0;
    ARRAY_PUSH(&server->inputs, ((Input){INPUT_LOAD, .load = step}));
    for (uint32_t i = 0; i < inputs.count; i++)
        ARRAY_PUSH(&server->inputs, inputs.items[i]);
    return (Inputs){server->inputs.items, server->inputs.count};
}

/* Against the tick's own period: a world that an operator has speeded up is not overloaded for that. */
static void weigh_tick(Server *server, uint64_t work_ns)
{
    const Settings *settings = &server->edition->content->settings;
    if (settings->sheds_load)
        overload_note_tick(&server->overload, (double)work_ns * settings->tick_rate / NS_PER_S, settings->tick_rate);
    else
        server->overload.step = LOAD_NORMAL;
}

static void run_tick(Server *server)
{
    Admin *admin = &server->admin;
    Stopwatch *stopwatch = &admin->stopwatch;
    uint64_t began_ns = uv_hrtime();
    Inputs inputs = edit_queue_add_to(&admin->edits, net_take_inputs(server->net));
    inputs = link_port_add_inputs(server->link_port, inputs);
    inputs = talk_desk_add_to(server->talk_desk, server->sim, server->net, inputs);
    inputs = add_load_step(server, inputs);
    keeper_before_tick(server->keeper, inputs);
    stopwatch->network_ns += uv_hrtime() - began_ns;

    admin_before_tick(admin);
    sim_step(server->sim, inputs, server->executor);
    admin_after_tick(admin);

    began_ns = uv_hrtime();
    net_send(server->net, server->executor);
    udp_flush(server->udp);
    link_send(link_port_server(server->link_port));
    talk_desk_ask(server->talk_desk, server->sim);
    stopwatch->network_ns += uv_hrtime() - began_ns;
    edit_queue_answer(&admin->edits, world_tick(server->sim->world), server->http);
    fault_log_update(&server->faults, server->sim);
}

/* False if the world stands still. A reload or an edit needs a tick even then. */
static bool take_turn(Server *server)
{
    const PreparedReload *prepared = server->stage == SERVER_RUNNING ? reloader_take(server->reloader) : NULL;
    bool runs = control_wants_tick(&server->admin.control) || server->admin.edits.count > 0 ||
                (prepared && prepared->reload->verdict == RELOAD_FITS);
    if (prepared)
        finish_reload(server, prepared);
    if (runs) {
        run_tick(server);
    } else {
        net_hold(server->net);
        udp_flush(server->udp);
        link_hold(link_port_server(server->link_port));
    }
    link_port_tend(server->link_port);

    uint64_t began_ns = uv_hrtime();
    keeper_after_tick(server->keeper);
    server->admin.stopwatch.keeping_ns += runs ? uv_hrtime() - began_ns : 0;
    return runs;
}

/* While the world stands still, players are served at the usual rate, whatever its speed will be. */
static void follow_speed(Server *server, uint64_t now_ns)
{
    const Control *control = &server->admin.control;
    float speed = control_wants_tick(control) ? control_speed(control) : 1.0f;
    if (server->speed != speed) {
        server->speed = speed;
        pacer_set_speed(&server->pacer, speed, now_ns);
    }
}

static void on_tick_due(uv_poll_t *poll, int status, int events)
{
    (void)status, (void)events;
    Server *server = poll->data;
    uint64_t began_ns = uv_hrtime();
    net_set_date(server->net, time(NULL));
    net_set_speed(server->net, control_speed(&server->admin.control));
    udp_receive(server->udp, server->net);
    udp_drop_lingerers(server->udp, server->net);
    uint64_t receiving_ns = uv_hrtime() - began_ns + server->work_between_ticks_ns;
    bool has_run = take_turn(server);

    uint64_t now_ns = uv_hrtime();
    if (has_run) {
        server->admin.stopwatch.network_ns += receiving_ns;
        uint64_t work_ns = now_ns - began_ns + server->work_between_ticks_ns;
        pacer_finish_tick(&server->pacer, now_ns, work_ns);
        weigh_tick(server, work_ns);
    } else {
        pacer_pass(&server->pacer, now_ns);
    }
    follow_speed(server, now_ns);
    server->work_between_ticks_ns = 0;
    uint32_t peer_count = udp_peer_count(server->udp) + link_port_peer_count(server->link_port);
    if (server->stage == SERVER_STOPPING && (peer_count == 0 || now_ns > server->stop_by_ns)) {
        finish(server);
        return;
    }
    schedule_tick(server);
    schedule_drains(server);
}

static void on_hangup(uv_signal_t *handle, int number)
{
    (void)number;
    Server *server = handle->data;
    if (server->stage == SERVER_RUNNING)
        reloader_request(server->reloader, CAUSE_SIGNAL);
    else if (server->stage == SERVER_LOADING)
        server->is_reload_owed = true;
}

static void on_signal(uv_signal_t *handle, int number)
{
    Server *server = handle->data;
    if (server->stage == SERVER_STOPPED) {
        log_info("still writing its files; only SIGKILL ends that");
        return;
    }
    bool is_repeat = atomic_exchange(&server->should_stop, true);
    log_info("%s: stopping%s", number == SIGINT ? "SIGINT" : "SIGTERM", is_repeat ? " now" : "");
    if (server->stage == SERVER_RUNNING) {
        server->stage = SERVER_STOPPING;
        server->stop_by_ns = uv_hrtime() + GOODBYE_WAIT_NS;
        keeper_save_for_good(server->keeper);
        net_shut_down(server->net);
        link_shut_down(link_port_server(server->link_port));
        for (HttpTopic topic = 0; topic < TOPIC_COUNT; topic++)
            http_answer_waiting(server->http, (HttpTicket){topic, UINT64_MAX},
                                http_error(HTTP_UNAVAILABLE, "the server is stopping"));
    } else if (server->stage == SERVER_STOPPING) {
        finish(server);
    }
}

static bool on_tile_baked(void *context, uint32_t tile_count)
{
    (void)tile_count;
    return !atomic_load(&((Server *)context)->should_stop);
}

/* On a thread of its own, so that probes and signals are answered during a long bake. */
static void load(void *argument)
{
    Server *server = argument;
    BakeProgress progress = {on_tile_baked, server};
    Diagnostics *diagnostics = &server->diagnostics;
    Edition *edition = server->edition;
    if (level_load(&edition->content->level, &edition->bundle, server->executor, &progress, &server->baked,
                   diagnostics) &&
        edition_bind(edition, &server->baked, diagnostics))
        server->sim = keeper_load(server->keeper, server->def.request, edition, server->executor, diagnostics);
    if (server->sim)
        admin_survey(&server->admin, &server->baked);
    allocator_give_back();
    uv_async_send(&server->loaded);
}

static void start_reloader(Server *server)
{
    ReloaderDef def = {server->def.request, &server->baked, file_read, server->def.watches};
    server->reloader = reloader_start(&def, server->edition);
    if (server->def.watches)
        log_info("watching %s and the files that it names", server->def.request->world_path);
    if (server->is_reload_owed)
        reloader_request(server->reloader, CAUSE_SIGNAL);
}

static void on_loaded(uv_async_t *async)
{
    Server *server = async->data;
    uv_thread_join(&server->loader);
    if (!atomic_load(&server->should_stop)) {
        log_diagnostics(&server->diagnostics);
        server->has_failed = !server->sim;
    }
    if (atomic_load(&server->should_stop) || server->has_failed) {
        finish(server);
        return;
    }

    server->net = net_create(server->edition->content, &server->sim->published, udp_transport(server->udp),
                             server->executor->workers);
    net_set_credentials(server->net, &server->credentials);
    net_set_date(server->net, time(NULL));
    Problem problem;
    if (!keeper_start(server->keeper, server->net, server->http, &problem)) {
        log_failure("%s", problem.text);
        server->has_failed = true;
        finish(server);
        return;
    }

    link_port_start(server->link_port, server->sim, false, NULL, NULL);
    server->stage = SERVER_RUNNING;
    server->speed = 1.0f;
    admin_take_world(&server->admin, server->sim, server->def.request->world_path);
    pacer_init(&server->pacer, server->edition->content->settings.tick_rate, uv_hrtime());
    schedule_tick(server);
    uv_poll_start(&server->tick_due, UV_READABLE, on_tick_due);
    start_reloader(server);
    banner_print(server);
}

static bool open_ports(Server *server, Problem *problem)
{
    const Settings *settings = &server->edition->content->settings;
    if (!address_parse(settings->listen, &server->game_address, problem) ||
        !address_parse(settings->admin, &server->admin_address, problem))
        return false;
    Access *access = &server->admin.access;
    access->is_public = !address_is_loopback(&server->admin_address);
    if (!credentials_read(&server->def.secrets, &server->credentials, problem) ||
        !credentials_read_admin_tokens(server->def.secrets.admin_token_file, &access->tokens, problem))
        return false;
    bool is_public = !address_is_loopback(&server->game_address);
    if (is_public && server->credentials.secrets.count == 0 && !settings->allow_anonymous)
        return problem_set(problem,
                           "anyone who can reach %s could join; give --token-secret-file, or if that is meant, add "
                           "--allow-anonymous",
                           settings->listen);

    server->talk_desk = talk_desk_open(&server->def.model, problem);
    server->udp = server->talk_desk ? udp_open(&server->game_address, settings, problem) : NULL;
    server->link_port = server->udp ? link_port_open(&server->def.link, &server->loop, problem) : NULL;
    if (server->link_port)
        server->http = http_open(&server->loop, &server->admin_address, admin_answer, &server->admin, problem);
    if (!server->http)
        return false;

    if (access->is_public && access->tokens.count == 0)
        log_warning(
            "%s is not on loopback, so it serves only probes; for the API and the inspector, give --admin-token-file",
            settings->admin);
    if (is_public && server->credentials.secrets.count > 0 &&
        (!server->credentials.has_key || settings->allow_unencrypted))
        log_warning("tokens may travel in clear; give --server-key-file, and leave out --allow-unencrypted");
    uint32_t players_buffered = udp_receive_buffer_bytes(server->udp) / BUFFER_BYTES_PER_PLAYER;
    if (players_buffered < settings->max_players && is_public)
        log_warning("the UDP buffer may lose input beyond %u players; raise net.core.rmem_max to 4194304",
                    players_buffered);
    return true;
}

static void start_loading(Server *server)
{
    static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};
    uv_loop_t *loop = &server->loop;
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++) {
        uv_signal_init(loop, &server->signals[i]);
        server->signals[i].data = server;
        uv_signal_start(&server->signals[i], SIGNALS[i] == SIGHUP ? on_hangup : on_signal, SIGNALS[i]);
    }

    server->tick_timer = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
    assert(server->tick_timer >= 0);
    uv_poll_init(loop, &server->tick_due, server->tick_timer);
    uv_timer_init(loop, &server->drain_timer);
    uv_async_init(loop, &server->loaded, on_loaded);
    server->tick_due.data = server;
    server->drain_timer.data = server;
    server->loaded.data = server;

    log_info("loading %s", server->edition->content->level.path);
    server->executor = thread_pool_create(server->edition->content->settings.threads);
    int failed = uv_thread_create(&server->loader, load, server);
    assert(!failed);
}

bool server_run(const ServerDef *def)
{
    Server server = {.def = *def, .started_ns = uv_hrtime()};
    server.admin.server = &server;
    server.edition = edition_load(def->request, &(Bundle){.source = file_read}, &server.diagnostics);
    log_diagnostics(&server.diagnostics);
    if (!server.edition->content) {
        edition_destroy(server.edition);
        return false;
    }

    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); /* a file that reaches its limit is an error like a full disk */
    int failed = uv_loop_init(&server.loop);
    assert(!failed);

    Problem problem;
    server.keeper = keeper_open(&def->keeping, &server.loop, &problem);
    if (server.keeper && open_ports(&server, &problem)) {
        start_loading(&server);
        uv_run(&server.loop, UV_RUN_DEFAULT);
        close_loop(&server);
        close(server.tick_timer);
        server.has_failed |= keeper_has_failed(server.keeper);
    } else {
        log_failure("%s", problem.text);
        server.has_failed = true;
        link_port_close(server.link_port);
        uv_run(&server.loop, UV_RUN_NOWAIT);
    }
    if (server.net)
        log_info("stopped after %llu ticks", (unsigned long long)server.pacer.ticks);

    link_port_destroy(server.link_port);
    talk_desk_destroy(server.talk_desk);
    keeper_destroy(server.keeper);
    admin_release(&server.admin);
    json_decref(server.reloads.last);
    free(server.inputs.items);
    http_destroy(server.http);
    udp_close(server.udp);
    net_destroy(server.net);
    sim_destroy(server.sim);
    edition_destroy(server.edition);
    level_release(&server.baked);
    diagnostics_release(&server.diagnostics);
    thread_pool_destroy(server.executor);
    uv_loop_close(&server.loop);
    return !server.has_failed;
}
