#include "server/host/server.h"

#include "server/host/chore.h"
#include "server/host/files.h"
#include "server/host/stop_signals.h"
#include "server/host/thread_pool.h"

#include <signal.h>
#include <sys/timerfd.h>
#include <unistd.h>

enum { BUFFER_BYTES_PER_PLAYER = 1024 }; /* what the kernel charges for one small datagram, roughly */

const char *const SERVER_STAGE_NAMES[] = {
    [SERVER_LOADING] = "loading",   [SERVER_WAITING] = "waiting",   [SERVER_RUNNING] = "running",
    [SERVER_DRAINING] = "draining", [SERVER_STOPPING] = "stopping", [SERVER_STOPPED] = "stopped",
};

/* False if it would let anyone in, without having been told to. */
static bool check_admission(const Server *server, Problem *problem)
{
    const Settings *settings = &server->edition->content->settings;
    if (server->credentials.secrets.count > 0 || settings->allow_anonymous)
        return true;
    if (server->match)
        return problem_set(problem, "a match takes only those who have a token for it; give --token-secret-file, or "
                                    "to let anyone in, add --allow-anonymous");
    return address_is_loopback(&server->game_address) ||
           problem_set(problem,
                       "anyone who can reach %s could join; give --token-secret-file, or if that is meant, add "
                       "--allow-anonymous",
                       settings->listen);
}

void server_reread_secrets(Server *server)
{
    Problem problem;
    if (!credentials_read_admin_tokens(server->def.secrets.admin_token_file, &server->admin.access.tokens, &problem))
        log_warning("the old admin token is kept, as %s", problem.text);
    if (!credentials_read(&server->def.secrets, &server->credentials, &problem))
        log_warning("the old secrets are kept, as %s", problem.text);
    if (server->match)
        match_fix_key(server->match, &server->credentials);
    net_set_credentials(server->net, &server->credentials);
    if (!link_port_reread_secrets(server->link_port, &problem))
        log_warning("the link's old secrets are kept, as %s", problem.text);
    if (!talk_desk_reread_key(server->talk_desk, &problem))
        log_warning("the model's old key is kept, as %s", problem.text);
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
    if (server->match)
        match_fix_key(server->match, &server->credentials);
    if (!check_admission(server, problem))
        return false;

    server->talk_desk = talk_desk_open(&server->def.model, problem);
    server->udp = server->talk_desk ? udp_open(&server->game_address, settings, problem) : NULL;
    server->link_port = server->udp ? link_port_open(&server->def.link, &server->loop, problem) : NULL;
    if (server->link_port)
        server->http = http_open(&server->loop, &server->admin_address, admin_answer, &server->admin, problem);
    if (!server->http)
        return false;

    bool is_public = !address_is_loopback(&server->game_address);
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

static void on_hangup(uv_signal_t *handle, int number)
{
    (void)number;
    Server *server = handle->data;
    if (!server_why_no_tick(server))
        reloader_request(server->reloader, CAUSE_SIGNAL);
    else if (server->stage == SERVER_WAITING)
        server_reread_secrets(server);
    else if (server->stage == SERVER_LOADING)
        server->is_reload_owed = true;
}

static void open_loop(Server *server)
{
    uv_loop_t *loop = &server->loop;
    server->tick_timer = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
    assert(server->tick_timer >= 0);
    uv_poll_init(loop, &server->tick_due, server->tick_timer);
    uv_timer_init(loop, &server->read_timer);
    uv_async_init(loop, &server->loaded, server_on_loaded);
    uv_signal_init(loop, &server->hangup);
    uv_poll_init(loop, &server->stop_signals, server->signal_pipe);
    server->tick_due.data = server;
    server->read_timer.data = server;
    server->loaded.data = server;
    server->hangup.data = server;
    server->stop_signals.data = server;
    uv_signal_start(&server->hangup, on_hangup, SIGHUP);
    uv_poll_start(&server->stop_signals, UV_READABLE, server_on_stop_signal);
}

/* The result comes after the recording, so that whoever sees the one can read the other. */
static void close_loop(Server *server)
{
    chores_finish(&server->loop);
    server->has_failed |= server->keeper && keeper_has_failed(server->keeper);
    if (server_has_match_begun(server)) {
        match_end(server->match, MATCH_STOPPED, NULL, NULL, uv_hrtime());
        server->has_failed |=
            !match_report(server->match, server->keeper ? keeper_recording(server->keeper) : (Recorded){0});
    }
    supervisors_stop(server);
    reloader_stop(server->reloader);
    link_port_close(server->link_port);
    http_close(server->http);
    uv_close((uv_handle_t *)&server->stop_signals, NULL);
    uv_close((uv_handle_t *)&server->hangup, NULL);
    signal(SIGHUP, SIG_IGN);
    uv_run(&server->loop, UV_RUN_DEFAULT);
    close(server->tick_timer);
}

/* A warm world keeps nothing, as it never runs. */
static bool open_all(Server *server, Problem *problem)
{
    const KeepingOptions *keeping = &server->def.keeping;
    server->keeper = keeper_open(server->match ? &(KeepingOptions){.flight_dir = keeping->flight_dir} : keeping,
                                 &server->loop, problem);
    return server->keeper && supervisors_read_port(&server->supervisors, problem) && open_ports(server, problem);
}

static void serve(Server *server)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); /* a file that reaches its limit is an error like a full disk */
    int failed = uv_loop_init(&server->loop);
    assert(!failed);

    Problem problem;
    if (open_all(server, &problem)) {
        open_loop(server);
        supervisors_start(server);
        log_info("loading %s", server->edition->content->level.path);
        server->executor = thread_pool_create(server->edition->content->settings.threads);
        server_start_loading(server);
        uv_run(&server->loop, UV_RUN_DEFAULT);
        close_loop(server);
    } else {
        log_failure("%s", problem.text);
        server->has_failed = true;
        link_port_close(server->link_port);
        uv_run(&server->loop, UV_RUN_NOWAIT);
    }
    log_report_omitted();
    if (server->net)
        log_info("stopped after %llu ticks", (unsigned long long)server->pacer.ticks);

    link_port_destroy(server->link_port);
    talk_desk_destroy(server->talk_desk);
    keeper_destroy(server->keeper);
    admin_release(&server->admin);
    json_decref(server->reloads.last);
    free(server->inputs.items);
    http_destroy(server->http);
    udp_close(server->udp);
    net_destroy(server->net);
    sim_destroy(server->sim);
    thread_pool_destroy(server->executor);
    uv_loop_close(&server->loop);
}

bool server_run(const ServerDef *def)
{
    Server server = {.def = *def, .request = def->request, .started_ns = uv_hrtime()};
    server.signal_pipe = stop_signals_catch(); /* at once, since process 1 never gets a signal that it does not catch */
    server.admin.server = &server;
    if (def->match.is_on) {
        Problem problem;
        server.match = match_create(&def->match, def->request, &problem);
        if (!server.match) {
            log_failure("%s", problem.text);
            return false;
        }
        server.request = &server.match->request;
    }

    server.edition = edition_load(server.request, &(Bundle){.source = file_read}, &server.diagnostics);
    log_diagnostics(&server.diagnostics);
    server.has_failed = !server.edition->content;
    if (!server.has_failed)
        serve(&server);

    edition_destroy(server.edition);
    level_release(&server.baked);
    diagnostics_release(&server.diagnostics);
    match_destroy(server.match);
    return !server.has_failed;
}
