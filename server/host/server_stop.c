/* How the server stops: signals, draining, the end of a match, and goodbyes. */
#include "server/host/server.h"
#include "server/host/stop_signals.h"
#include "server/host/systemd.h"

#include <signal.h>

#define GOODBYE_WAIT_NS NS_PER_S

void server_finish(Server *server)
{
    server->stage = SERVER_STOPPED;
    if (server->keeper)
        keeper_stop(server->keeper);
    http_refuse_all(server->http);
    uv_close((uv_handle_t *)&server->loaded, NULL);
    uv_close((uv_handle_t *)&server->tick_due, NULL);
    uv_close((uv_handle_t *)&server->read_timer, NULL);
    uv_stop(&server->loop);
}

static void say_goodbye(Server *server, MatchEnd end)
{
    uint64_t now_ns = uv_hrtime();
    server->stage = SERVER_STOPPING;
    server->stop_by_ns = now_ns + GOODBYE_WAIT_NS;
    keeper_save_for_good(server->keeper);
    if (server->match)
        match_end(server->match, end, server->sim, NULL, now_ns);
    if (end == MATCH_STOPPED)
        net_shut_down(server->net);
    else
        net_end_match(server->net, match_verdict(server->match));
    link_shut_down(link_port_server(server->link_port), end == MATCH_STOPPED ? NULL : match_verdict(server->match));
    for (HttpTopic topic = 0; topic < TOPIC_COUNT; topic++)
        http_answer_waiting(server->http, (HttpTicket){topic, UINT64_MAX},
                            http_error(HTTP_UNAVAILABLE, "the server is stopping"));
}

/* It saves now as well, in case whoever sent the signal has less patience than the drain. */
static void begin_drain(Server *server, float drain_time_s)
{
    uint32_t players = drain_time_s > 0.0f ? net_drain(server->net, drain_time_s) : 0;
    if (players == 0) {
        say_goodbye(server, MATCH_STOPPED);
        return;
    }
    log_info("draining: %u player%s may play on for %g s", players, players == 1 ? "" : "s", (double)drain_time_s);
    server->stage = SERVER_DRAINING;
    server->stop_by_ns = uv_hrtime() + (uint64_t)((double)drain_time_s * 1e9);
    keeper_ask_for_checkpoint(server->keeper, &(HttpTicket){0});
}

static void take_signal(Server *server, int number)
{
    bool is_first = server->signal_count++ == 0;
    atomic_store(&server->should_stop, true);
    log_info("%s: stopping%s", number == SIGINT ? "SIGINT" : "SIGTERM", is_first ? "" : " now");
    systemd_notify("STOPPING=1");

    /* Ctrl-C comes from someone who is waiting. */
    if (server->stage == SERVER_RUNNING)
        begin_drain(server, number == SIGTERM ? server->def.drain_time_s : 0.0f);
    else if (server->stage == SERVER_DRAINING)
        say_goodbye(server, MATCH_STOPPED);

    if (server->stage == SERVER_WAITING || (server->stage == SERVER_STOPPING && !is_first)) {
        udp_flush(server->udp);
        server_finish(server);
    }
}

void server_on_stop_signal(uv_poll_t *poll, int status, int events)
{
    (void)status, (void)events;
    for (int number; (number = stop_signals_take());)
        take_signal(poll->data, number);
}

static bool has_drained(Server *server, uint64_t now_ns)
{
    return now_ns >= server->stop_by_ns || net_drain(server->net, (float)(server->stop_by_ns - now_ns) / 1e9f) == 0;
}

void server_see_to_stopping(Server *server, uint64_t now_ns)
{
    if (server->stage == SERVER_STOPPING) {
        if (udp_peer_count(server->udp) + link_port_peer_count(server->link_port) == 0 || now_ns > server->stop_by_ns)
            server_finish(server);
        return;
    }
    MatchEnd end = server->match ? match_follow(server->match, server->sim, server->net, now_ns) : MATCH_NOT_OVER;

    /* Those who leave because they were told to have not abandoned it. */
    if (server->stage == SERVER_DRAINING && end == MATCH_ABANDONED)
        end = MATCH_STOPPED;
    if (end != MATCH_NOT_OVER)
        say_goodbye(server, end);
    else if (server->stage == SERVER_DRAINING && has_drained(server, now_ns))
        say_goodbye(server, MATCH_STOPPED);
}
