#include "server/host/supervisors.h"

#include "server/host/log.h"
#include "server/host/monotonic.h"
#include "server/host/server.h"
#include "server/host/stop_signals.h"
#include "server/host/systemd.h"

#define INSTANCE_ANNOTATION "npcd-instance"
#define BEAT_NS (2 * NS_PER_S)
#define LOG_REPORT_NS (10 * NS_PER_S)

/* After a signal the pod is on its way out in any case, and its sidecar may have gone. */
#define SHUTDOWN_PATIENCE_S 10.0
#define SHUTDOWN_PATIENCE_AFTER_SIGNAL_S 1.0

enum { TEND_MS = 100, SHUTDOWN_POLL_MS = 10 };

/* A reload can change either. */
static void publish_admission(const Server *server)
{
    char key[NPCD_KEY_TEXT_BYTES];
    credentials_public_key(&server->credentials, key);
    agones_annotate(server->supervisors.agones, INSTANCE_ANNOTATION, server->edition->content->settings.audience);
    if (server->credentials.has_key)
        agones_annotate(server->supervisors.agones, "npcd-public-key", key);
}

static void say_ready(Server *server)
{
    Agones *agones = server->supervisors.agones;
    server->supervisors.has_said_ready = true;
    systemd_notify("READY=1");
    if (!agones)
        return;
    publish_admission(server);
    if (!server_has_match_begun(server) && !agones_news(agones).is_allocated)
        agones_enter(agones, AGONES_READY);
}

/* While it takes nobody new it has no room, so that allocations go elsewhere. */
static void count_players(const Server *server)
{
    const Published *published = &server->sim->published;
    uint32_t most = server->edition->content->settings.max_players;
    uint32_t count = min_u32(published->player_count, most);
    bool takes_players = server->stage <= SERVER_RUNNING && published->load < LOAD_NO_JOINS;
    agones_count_players(server->supervisors.agones, count, takes_players ? most : count);
}

/* Agones may delete a server that is only Ready, and never deletes one that is Allocated. */
static void hold_while_played(Server *server, AgonesNews news, uint64_t now_ns)
{
    Supervisors *supervisors = &server->supervisors;
    bool has_players = server->sim->published.player_count > 0;
    if (has_players && !supervisors->had_players)
        agones_enter(supervisors->agones, AGONES_ALLOCATED);
    supervisors->had_players = has_players;

    if (has_players || server->match || !news.is_allocated) {
        supervisors->idle_since_ns = 0;
    } else if (supervisors->idle_since_ns == 0 || supervisors->allocations != news.allocations) {
        supervisors->allocations = news.allocations;
        supervisors->idle_since_ns = now_ns;
    } else if ((double)(now_ns - supervisors->idle_since_ns) / 1e9 > (double)server->def.match.idle_time_s) {
        log_info("nobody is playing, so it is Ready again");
        agones_enter(supervisors->agones, AGONES_READY);
        supervisors->idle_since_ns = 0;
    }
}

/* A container that is started again finds its GameServer as the last process left it. */
static bool check_is_for_us(const Server *server, const json_t *first_seen, Problem *problem)
{
    const char *instance = game_server_annotation(first_seen, AGONES_ANNOTATION_PREFIX INSTANCE_ANNOTATION);
    return !game_server_is_allocated(first_seen) || !instance || texts_are_equal(instance, server->match->instance) ||
           problem_set(problem, "the match was given to the instance %.64s, which ended without a result", instance);
}

static void take_allocation(Server *server)
{
    json_t *first_seen, *seen;
    agones_copy_game_server(server->supervisors.agones, &first_seen, &seen);
    const char *id = game_server_annotation(seen, "npcd/match-id");
    MatchTerms terms = {
        .id = id ? id : game_server_name(seen),
        .world = game_server_annotation(seen, "npcd/world"),
        .seed = game_server_annotation(seen, "npcd/seed"),
        .players = game_server_annotation(seen, "npcd/players"),
    };
    Problem problem;
    if (!check_is_for_us(server, first_seen, &problem) || !server_begin_match(server, &terms, &problem)) {
        match_refuse(server->match, &terms, problem.text, uv_hrtime());
        server->has_failed = true;
        server_finish(server);
    }
    json_decref(first_seen);
    json_decref(seen);
}

static void tend_agones(Server *server, uint64_t now_ns)
{
    AgonesNews news = agones_news(server->supervisors.agones);
    count_players(server);
    if (server->stage == SERVER_RUNNING)
        hold_while_played(server, news, now_ns);
    else if (server->stage == SERVER_WAITING && news.is_allocated)
        take_allocation(server);
}

/* On the loop, so whatever holds up a tick for good stops these too. */
static void tend(uv_timer_t *timer)
{
    Server *server = timer->data;
    Supervisors *supervisors = &server->supervisors;
    uint64_t now_ns = uv_hrtime();
    if (now_ns >= supervisors->next_beat_ns && server_is_live(server)) {
        supervisors->next_beat_ns = now_ns + BEAT_NS;
        systemd_notify("WATCHDOG=1");
        if (supervisors->agones)
            agones_beat(supervisors->agones);
        if (supervisors->agones && server->stage == SERVER_RUNNING)
            publish_admission(server);
    }
    if (now_ns >= supervisors->next_log_report_ns) {
        supervisors->next_log_report_ns = now_ns + LOG_REPORT_NS;
        log_report_omitted();
    }

    if (server->stage == SERVER_LOADING || server->stage == SERVER_STOPPED)
        return;
    if (!supervisors->has_said_ready && server->stage <= SERVER_RUNNING)
        say_ready(server);
    if (supervisors->agones)
        tend_agones(server, now_ns);
}

bool supervisors_read_port(Supervisors *supervisors, Problem *problem)
{
    static const Field PORT = {"port", FIELD_COUNT, .min = 1, .max = UINT16_MAX};
    const char *text = getenv(AGONES_PORT_VARIABLE);
    Problem cause;
    return !text || !text[0] || field_parse(&PORT, text, &supervisors->agones_port, &cause) ||
           problem_set(problem, AGONES_PORT_VARIABLE " %s", cause.text);
}

void supervisors_start(Server *server)
{
    Supervisors *supervisors = &server->supervisors;
    if (supervisors->agones_port != 0)
        supervisors->agones = agones_start((uint16_t)supervisors->agones_port);
    uv_timer_init(&server->loop, &supervisors->timer);
    supervisors->timer.data = server;
    uv_timer_start(&supervisors->timer, tend, 0, TEND_MS);
}

/* If the container ended before Agones had taken in the Shutdown, it would be found unhealthy. */
static void await_shutdown(Server *server)
{
    Agones *agones = server->supervisors.agones;
    double began_s = monotonic_s();
    agones_enter(agones, AGONES_SHUTDOWN);
    while (!agones_news(agones).is_settled) {
        server->signal_count += stop_signals_take() != 0;
        if (monotonic_s() - began_s >
            (server->signal_count > 0 ? SHUTDOWN_PATIENCE_AFTER_SIGNAL_S : SHUTDOWN_PATIENCE_S))
            break;
        uv_sleep(SHUTDOWN_POLL_MS);
    }
    if (!agones_news(agones).is_acknowledged)
        log_warning("Agones did not hear that the server has shut down");
}

/* One that could not start is left for Agones to find unhealthy, which an operator can see. */
void supervisors_stop(Server *server)
{
    Supervisors *supervisors = &server->supervisors;
    uv_close((uv_handle_t *)&supervisors->timer, NULL);
    if (!supervisors->agones)
        return;
    if (supervisors->has_said_ready || server_has_match_begun(server) || !server->has_failed)
        await_shutdown(server);
    agones_stop(supervisors->agones);
    supervisors->agones = NULL;
}
