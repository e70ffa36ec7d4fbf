#include "server/host/supervisors.h"

#include "server/host/log.h"
#include "server/host/server.h"
#include "server/host/systemd.h"

#define BEAT_NS (2 * NS_PER_S)
#define LOG_REPORT_NS (10 * NS_PER_S)

/* After a signal the pod is on its way out in any case, and its sidecar may have gone. */
#define SHUTDOWN_PATIENCE_S 10.0f
#define SHUTDOWN_PATIENCE_AFTER_SIGNAL_S 1.0f

enum { TEND_MS = 100 };

static void say_ready(Server *server)
{
    Agones *agones = server->supervisors.agones;
    server->supervisors.has_said_ready = true;
    systemd_notify("READY=1");
    if (!agones)
        return;

    const Settings *settings = &server->edition->content->settings;
    char key[NPCD_KEY_TEXT_BYTES];
    credentials_public_key(&server->credentials, key);
    agones_annotate(agones, "npcd-instance", settings->audience);
    if (server->credentials.has_key)
        agones_annotate(agones, "npcd-public-key", key);
    if (!agones_is_allocated(agones))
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
static void hold_while_played(Server *server, uint64_t now_ns)
{
    Supervisors *supervisors = &server->supervisors;
    bool has_players = server->sim->published.player_count > 0;
    if (has_players && !supervisors->had_players)
        agones_enter(supervisors->agones, AGONES_ALLOCATED);
    supervisors->had_players = has_players;

    if (has_players || server->match || !agones_is_allocated(supervisors->agones)) {
        supervisors->idle_since_ns = 0;
    } else if (supervisors->idle_since_ns == 0) {
        supervisors->idle_since_ns = now_ns;
    } else if ((double)(now_ns - supervisors->idle_since_ns) / 1e9 > (double)server->def.match.idle_time_s) {
        log_info("nobody is playing, so it is Ready again");
        agones_enter(supervisors->agones, AGONES_READY);
        supervisors->idle_since_ns = 0;
    }
}

/* NULL if it is absent or empty. */
static const char *text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text && text[0] ? text : NULL;
}

static void take_allocation(Server *server)
{
    json_t *metadata = agones_metadata(server->supervisors.agones);
    const json_t *annotations = json_object_get(metadata, "annotations");
    const char *id = text_at(annotations, "npcd/match-id");
    MatchTerms terms = {id ? id : text_at(metadata, "name"), text_at(annotations, "npcd/world"),
                        text_at(annotations, "npcd/seed")};
    Problem problem;
    if (!server_begin_match(server, &terms, &problem)) {
        log_error("%s", problem.text);
        match_refuse(server->match, &terms, problem.text, uv_hrtime());
        server->has_failed = true;
        server_finish(server);
    }
    json_decref(metadata);
}

static void tend_agones(Server *server, uint64_t now_ns)
{
    count_players(server);
    if (server->stage == SERVER_RUNNING)
        hold_while_played(server, now_ns);
    else if (server->stage == SERVER_WAITING && agones_is_allocated(server->supervisors.agones))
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

/* One that could not start is left for Agones to find unhealthy, which an operator can see. */
void supervisors_stop(Server *server)
{
    Supervisors *supervisors = &server->supervisors;
    uv_close((uv_handle_t *)&supervisors->timer, NULL);
    if (!supervisors->agones)
        return;
    if (supervisors->has_said_ready || !server->has_failed)
        agones_enter(supervisors->agones, AGONES_SHUTDOWN);
    if (!agones_stop(supervisors->agones,
                     server->signal_count > 0 ? SHUTDOWN_PATIENCE_AFTER_SIGNAL_S : SHUTDOWN_PATIENCE_S))
        log_warning("Agones did not hear that the server has shut down");
    supervisors->agones = NULL;
}
