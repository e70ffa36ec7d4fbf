/* The server's tick: when it comes, what goes into it, and reloads between two. */
#include "server/host/reload_report.h"
#include "server/host/server.h"

#include <sys/timerfd.h>
#include <time.h>

/* Longer than a tick at the slowest rate and speed. */
#define STALLED_AFTER_NS (5 * NS_PER_S)

enum {
    READS_PER_TICK = 4,
    READ_OFTEN_FROM_PEERS = 128, /* with fewer, even the smallest socket buffer holds a tick's input */
};

/* A timerfd takes an absolute time to the nanosecond, and when that has passed the loop still serves its other I/O. */
static void schedule_tick(Server *server)
{
    uint64_t deadline_ns = pacer_deadline_ns(&server->pacer);
    struct itimerspec when = {.it_value = {(time_t)(deadline_ns / NS_PER_S), (long)(deadline_ns % NS_PER_S)}};
    int failed = timerfd_settime(server->tick_timer, TFD_TIMER_ABSTIME, &when, NULL);
    assert(!failed);
}

static void on_read_due(uv_timer_t *timer)
{
    Server *server = timer->data;
    uint64_t began_ns = uv_hrtime();
    udp_receive(server->udp, server->net);
    server->work_between_ticks_ns += uv_hrtime() - began_ns;
}

static void schedule_reads(Server *server)
{
    uint64_t interval_ms = 1000 / (server->pacer.tick_rate * READS_PER_TICK) + 1;
    if (udp_peer_count(server->udp) >= READ_OFTEN_FROM_PEERS)
        uv_timer_start(&server->read_timer, on_read_due, interval_ms, interval_ms);
    else
        uv_timer_stop(&server->read_timer);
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
    admin_take_world(&server->admin, server->sim, server->request->world_path);
    return counts;
}

static void finish_reload(Server *server, const PreparedReload *prepared)
{
    ReloadOutcome outcome = {.prepared = prepared, .tick = world_tick(server->sim->world)};
    ReloadStats *stats = &server->reloads;

    /* Whatever comes of the world's files, so that a mistake in them cannot keep a leaked secret in use. */
    server_reread_secrets(server);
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
    const PreparedReload *prepared = server->stage <= SERVER_DRAINING ? reloader_take(server->reloader) : NULL;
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
    server->last_turn_ns = now_ns;
    server_see_to_stopping(server, now_ns);
    if (server->stage == SERVER_STOPPED)
        return;
    schedule_tick(server);
    schedule_reads(server);
}

void server_start_ticking(Server *server)
{
    server->speed = 1.0f;
    server->last_turn_ns = uv_hrtime();
    pacer_init(&server->pacer, server->edition->content->settings.tick_rate, server->last_turn_ns);
    schedule_tick(server);
    uv_poll_start(&server->tick_due, UV_READABLE, on_tick_due);
    log_hurry();
}

const char *server_why_no_tick(const Server *server)
{
    if (server->stage == SERVER_RUNNING || server->stage == SERVER_DRAINING)
        return NULL;
    return server->stage == SERVER_WAITING ? "the server is waiting for its match" : "the server is stopping";
}

bool server_is_live(const Server *server)
{
    bool should_tick = server->stage >= SERVER_RUNNING && server->stage < SERVER_STOPPED;
    return !should_tick || uv_hrtime() - server->last_turn_ns < STALLED_AFTER_NS;
}
