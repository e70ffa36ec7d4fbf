/* How the server gets a world to run: at the start, and again when it is given a match. */
#include "server/host/allocator.h"
#include "server/host/banner.h"
#include "server/host/files.h"
#include "server/host/server.h"
#include "server/store/level_file.h"

#define LEAST_MATCH_LOAD_S 10.0

/* Until then its players wait, and its pod is held. */
static bool is_match_overdue(const Server *server)
{
    double allowed_s = fmax((double)server->def.match.idle_time_s, LEAST_MATCH_LOAD_S);
    return server_has_match_begun(server) && (double)(uv_hrtime() - server->match->began_ns) / 1e9 > allowed_s;
}

static bool on_tile_baked(void *context, uint32_t tile_count)
{
    (void)tile_count;
    Server *server = context;
    return !atomic_load(&server->should_stop) && !is_match_overdue(server);
}

static bool load_level(Server *server)
{
    BakeProgress progress = {on_tile_baked, server};
    Edition *edition = server->edition;
    if (!level_load(&edition->content->level, &edition->bundle, server->executor, &progress, &server->baked,
                    &server->diagnostics))
        return false;
    admin_survey(&server->admin, &server->baked);
    return true;
}

/* The warm world's bake is kept if it will do, and that is most of what a start costs. */
static bool load_match_world(Server *server)
{
    Edition *warm = server->edition;
    server->edition = edition_load(server->request, &(Bundle){.source = file_read}, &server->diagnostics);
    bool has_content = server->edition->content != NULL;
    bool keeps_bake = has_content && reload_can_share_level(warm, &server->baked, server->edition);
    edition_destroy(warm);
    if (keeps_bake || !has_content)
        return has_content;

    log_info("loading %s, which is not the level that it waited with", server->edition->content->level.path);
    storeys_release(&server->admin.storeys);
    level_release(&server->baked);
    server->baked = (Level){0};
    return load_level(server);
}

/* On a thread of its own, so that probes and signals are answered during a long bake. */
static void load(void *argument)
{
    Server *server = argument;
    Diagnostics *diagnostics = &server->diagnostics;
    bool has_level = server_has_match_begun(server) ? load_match_world(server) : load_level(server);
    if (has_level && edition_bind(server->edition, &server->baked, diagnostics))
        server->sim = keeper_load(server->keeper, server->request, server->edition, server->executor, diagnostics);
    allocator_give_back();
    uv_async_send(&server->loaded);
}

void server_start_loading(Server *server)
{
    server->stage = SERVER_LOADING;
    int failed = uv_thread_create(&server->loader, load, server);
    assert(!failed);
}

static void start_reloader(Server *server)
{
    ReloaderDef def = {server->request, &server->baked, file_read, server->def.watches};
    server->reloader = reloader_start(&def, server->edition);
    if (server->def.watches)
        log_info("watching %s and the files that it names", server->request->world_path);
    if (server->is_reload_owed)
        reloader_request(server->reloader, CAUSE_SIGNAL);
}

/* A match's world may want other limits, and the port is opened with those. */
static bool fit_game_port(Server *server, Problem *problem)
{
    const Settings *settings = &server->edition->content->settings;
    if (!udp_suits(server->udp, settings)) {
        udp_close(server->udp);
        server->udp = udp_open(&server->game_address, settings, problem);
    }
    return server->udp != NULL;
}

static bool open_world(Server *server, Problem *problem)
{
    if (server_has_match_begun(server) && !fit_game_port(server, problem))
        return false;
    server->net = net_create(server->edition->content, &server->sim->published, udp_transport(server->udp),
                             server->executor->workers);
    net_set_credentials(server->net, &server->credentials);
    net_set_date(server->net, time(NULL));
    if (!keeper_start(server->keeper, server->net, server->http, problem))
        return false;
    admin_take_world(&server->admin, server->sim, server->request->world_path);
    return true;
}

static void fail(Server *server, const char *error)
{
    server->has_failed = true;
    if (server_has_match_begun(server))
        match_end(server->match, MATCH_FAILED, NULL, error, uv_hrtime());
    server_finish(server);
}

void server_on_loaded(uv_async_t *async)
{
    Server *server = async->data;
    uv_thread_join(&server->loader);
    if (atomic_load(&server->should_stop)) {
        server_finish(server);
        return;
    }

    Problem problem;
    problem_set(&problem, "%s", diagnostics_first_error(&server->diagnostics));
    if (!server->sim && is_match_overdue(server))
        problem_set(&problem, "its level did not load within --idle-time; bake it, or give it a fleet of its own");
    log_diagnostics(&server->diagnostics);
    if (!server->sim) {
        fail(server, problem.text);
    } else if (!open_world(server, &problem)) {
        log_failure("%s", problem.text);
        fail(server, problem.text);
    } else if (server->match && !server_has_match_begun(server)) {
        server->stage = SERVER_WAITING;
        log_hurry();
        banner_print(server);
    } else {
        server->stage = SERVER_RUNNING;
        link_port_start(server->link_port, server->sim, false, NULL, NULL);
        server_start_ticking(server);
        start_reloader(server);
        if (server->match)
            log_info("open to players after %.0f ms", (double)(uv_hrtime() - server->match->began_ns) / 1e6);
        else
            banner_print(server);
    }
}

/* The warm world has never ticked, so nothing else knows of it. */
static void drop_warm_world(Server *server)
{
    server->admin.sim = NULL;
    control_release(&server->admin.control);
    server->admin.control = (Control){0};
    keeper_destroy(server->keeper);
    net_destroy(server->net);
    sim_destroy(server->sim);
    server->keeper = NULL;
    server->net = NULL;
    server->sim = NULL;
}

bool server_begin_match(Server *server, const MatchTerms *terms, Problem *problem)
{
    Match *match = server->match;
    if (!match_begin(match, terms, &server->edition->content->settings, uv_hrtime(), problem))
        return false;
    log_info("a match begins, in %s", match->request.world_path);
    server_reread_secrets(server);
    drop_warm_world(server);

    KeepingOptions keeping = server->def.keeping;
    keeping.record = match->recording_path;
    keeping.flight_dir = keeping.flight_dir ? keeping.flight_dir : match->options.dir;
    keeping.match_id = match->id;
    server->keeper = keeper_open(&keeping, &server->loop, problem);
    server_start_loading(server);
    return true;
}
