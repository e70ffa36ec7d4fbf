/* The probes, and the counters of /v1/status. */
#include "server/admin/route.h"
#include "server/host/server.h"
#include "world/change/rebuild.h"
#include "world/clock.h"
#include "world/crowd/planner.h"

static json_t *count(uint64_t value)
{
    return json_integer((json_int_t)value);
}

static json_t *describe_paths(const Sim *sim)
{
    PlannerStats stats = planner_stats(sim->world->planner);
    float ms_per_tick = 1000.0f / (float)sim->world->def.tick_rate;
    float mean_wait_ticks = stats.searches ? (float)stats.total_wait_ticks / (float)stats.searches : 0.0f;
    json_t *paths = json_object();
    json_object_set_new(paths, "waiting", count(stats.waiting));
    json_object_set_new(paths, "searches", count(stats.searches));
    json_object_set_new(paths, "mean_wait_ms", json_of_real((double)(mean_wait_ticks * ms_per_tick)));
    json_object_set_new(paths, "longest_wait_ms", json_of_real((double)stats.longest_wait_ticks * (double)ms_per_tick));
    return paths;
}

/* How many NPCs' latest moves stand each way. */
static json_t *describe_moves(const Sim *sim)
{
    const Movers *movers = &sim->world->movers;
    uint32_t counts[MOVE_CANCELLED + 1] = {0};
    for (uint32_t slot = 0; slot < movers->table.rows; slot++) {
        /* A brain does not trouble the world with a goal that is plainly out of reach. */
        bool was_refused = movers->status[slot] != MOVE_RUNNING && sim->world->entities.kind[slot] == ENTITY_NPC &&
                           sim->ai->brains.last_move_end[slot] == MOVE_UNREACHABLE;
        counts[was_refused ? MOVE_UNREACHABLE : movers->status[slot]]++;
    }
    return json_pack("{s:o,s:o,s:o,s:o,s:o}", "running", count(counts[MOVE_RUNNING]), "arrived",
                     count(counts[MOVE_ARRIVED]), "unreachable", count(counts[MOVE_UNREACHABLE]), "stuck",
                     count(counts[MOVE_STUCK]), "cancelled", count(counts[MOVE_CANCELLED]));
}

static json_t *describe_obstacles(const Sim *sim)
{
    const Obstacles *obstacles = &sim->world->obstacles;
    json_t *described = json_object();
    for (ObstacleResult result = 0; result < OBSTACLE_RESULT_COUNT; result++)
        json_object_set_new(described, OBSTACLE_RESULT_NAMES[result], count(obstacles->results[result]));
    json_object_set_new(described, "tiles_waiting", count(rebuild_tiles_waiting(obstacles->rebuild)));
    json_object_set_new(described, "tiles_failed", count(rebuild_tiles_failed(obstacles->rebuild)));
    return described;
}

static json_t *describe_brains(const Sim *sim)
{
    AiStats stats = ai_stats(sim->ai);
    json_t *brains = json_object();
    json_object_set_new(brains, "thoughts", count(stats.thoughts));
    json_object_set_new(brains, "thoughts_deferred", count(stats.thoughts_deferred));
    json_object_set_new(brains, "commands_refused", count(stats.commands_refused));
    json_object_set_new(brains, "errors", count(stats.errors));
    json_object_set_new(brains, "plan_searches", count(sim->ai->plan_stats.searches));
    json_object_set_new(brains, "plan_nodes", count(sim->ai->plan_stats.nodes));
    return brains;
}

static json_t *describe_queries(const Spots *spots)
{
    json_t *queries = json_object();
    json_object_set_new(queries, "found", count(spots->stats.found));
    json_object_set_new(queries, "not_found", count(spots->stats.not_found));
    json_object_set_new(queries, "abandoned", count(spots->stats.abandoned));
    json_object_set_new(queries, "work", count(spots->stats.work));
    json_object_set_new(queries, "ticks_over_budget", count(spots->stats.ticks_over_budget));
    json_object_set_new(queries, "spots_held", count(spots_held_count(spots)));
    return queries;
}

static json_t *describe_senses(const Sim *sim)
{
    const SenseStats *stats = &sim->ai->sense_stats;
    return json_pack("{s:o,s:o,s:o,s:o}", "looks", count(stats->looks), "rays", count(stats->rays), "looks_deferred",
                     count(stats->looks_deferred), "cut_short", count(stats->cut_short));
}

static json_t *describe_squads(const Sim *sim)
{
    const SquadStats *stats = &sim->ai->squad_state.stats;
    return json_pack("{s:o,s:o,s:o,s:o}", "reviews", count(stats->reviews), "reviews_deferred",
                     count(stats->reviews_deferred), "calls", count(stats->calls), "searches", count(stats->searches));
}

static json_t *describe_tokens(const Sim *sim)
{
    const TokenStats *stats = &sim->ai->squad_state.tokens.stats;
    return json_pack("{s:o,s:o,s:o,s:o}", "held", count(stats->held), "waiting", count(stats->waiting), "granted",
                     count(stats->granted), "refused", count(stats->refused));
}

static json_t *describe_combat(const Sim *sim)
{
    const Combat *combat = &sim->world->combat;
    json_t *refused = json_object();
    for (Refusal reason = REFUSED_MALFORMED; reason < REFUSAL_COUNT; reason++)
        json_object_set_new(refused, REFUSAL_NAMES[reason], count(combat->refusals[reason]));
    return json_pack("{s:o,s:o,s:o}", "refused", refused, "items_lost", count(combat->items_lost), "happenings_dropped",
                     count(sim->world->happenings.dropped));
}

static json_t *describe_network(const Server *server)
{
    NetStats stats = net_stats(server->net);
    json_t *goodbyes = json_object();
    for (NpcdCloseCode reason = NPCD_CLOSE_WRONG_VERSION; reason < NPCD_GOODBYE_REASONS; reason++)
        json_object_set_new(goodbyes, GOODBYE_NAMES[reason], count(stats.goodbyes[reason]));

    json_t *network = json_object();
    json_object_set_new(network, "joins", count(stats.joins));
    json_object_set_new(network, "reconnections", count(stats.reconnections));
    json_object_set_new(network, "refusals", count(stats.refusals));
    json_object_set_new(network, "goodbyes", goodbyes);
    json_object_set_new(network, "connections", count(udp_peer_count(server->udp)));
    json_object_set_new(network, "strangers_dropped", count(udp_strangers_dropped(server->udp)));
    json_object_set_new(network, "forged_packets", count(stats.forged_packets));
    json_object_set_new(network, "stale_packets", count(stats.stale_packets));
    json_object_set_new(network, "snapshots_withheld", count(stats.snapshots_withheld));
    json_object_set_new(network, "snapshots", count(stats.snapshots));
    json_object_set_new(network, "snapshot_bytes", count(stats.snapshot_bytes));
    json_object_set_new(network, "deeds", count(stats.deeds));
    json_object_set_new(network, "requests", count(stats.requests));
    json_object_set_new(network, "requests_refused", count(stats.requests_refused));
    json_object_set_new(network, "events", count(stats.events));
    json_object_set_new(network, "events_dropped", count(stats.events_dropped));
    json_object_set_new(network, "dropped_datagrams", count(udp_dropped_datagrams(server->udp)));
    json_object_set_new(network, "bad_messages", count(stats.bad_messages));
    return network;
}

static json_t *describe_reloads(const Server *server)
{
    const ReloadStats *stats = &server->reloads;
    json_t *reloads = json_object();
    json_object_set_new(reloads, "applied", count(stats->applied));
    json_object_set_new(reloads, "refused", count(stats->refused));
    json_object_set_new(reloads, "last_was_refused", json_boolean(stats->last_was_refused));
    return reloads;
}

static json_t *describe_clock(const World *world)
{
    return json_pack("{s:o,s:f,s:o}", "day", count(clock_day(world)), "hour",
                     floor(clock_hour(world) * 1000.0) / 1000.0, "day_length_s",
                     json_of_real((double)world->def.day_length_s));
}

static json_t *describe_detail(const Sim *sim)
{
    const Entities *entities = &sim->world->entities;
    uint32_t counts[DETAIL_COUNT] = {0}, on_screen = 0, moving = 0;
    for (uint32_t slot = 0; slot < entities->table.rows; slot++) {
        if (entities->kind[slot] != ENTITY_NPC)
            continue;
        counts[entities->detail[slot]]++;
        on_screen += entities->is_on_screen[slot];
        moving += vec2_length_sq(entities->velocity[slot]) > 0.0f;
    }
    json_t *detail = json_object();
    for (Detail level = 0; level < DETAIL_COUNT; level++)
        json_object_set_new(detail, DETAIL_NAMES[level], count(counts[level]));
    json_object_set_new(detail, "on_screen", count(on_screen));
    json_object_set_new(detail, "moving", count(moving));
    json_object_set_new(detail, "load", json_string(LOAD_STEP_NAMES[*sim->world->globals.load]));
    return detail;
}

static json_t *describe_overloads(const Overload *overload)
{
    json_t *steps = json_object();
    for (LoadStep step = LOAD_NORMAL + 1; step < LOAD_STEP_COUNT; step++)
        json_object_set_new(steps, LOAD_STEP_NAMES[step], count(overload->times_taken[step]));
    return steps;
}

static void describe_server(const Server *server, json_t *status)
{
    const Pacer *pacer = &server->pacer;
    json_object_set_new(status, "stage", json_string(SERVER_STAGE_NAMES[server->stage]));
    json_object_set_new(status, "late_ticks", count(pacer->late_ticks));
    json_object_set_new(status, "skipped_ticks", count(pacer->skipped_ticks));
    json_object_set_new(status, "tick_ms",
                        json_pack("{s:o,s:o}", "p50", json_of_real((double)pacer_percentile_ms(pacer, 50)), "p99",
                                  json_of_real((double)pacer_percentile_ms(pacer, 99))));
    json_object_set_new(status, "overloads", describe_overloads(&server->overload));
    json_object_set_new(status, "network", describe_network(server));
    json_object_set_new(status, "reloads", describe_reloads(server));
    keeper_describe(server->keeper, status);
    link_port_describe(server->link_port, server->sim, status);
}

static HttpResponse answer_status(const Call *call)
{
    const Admin *admin = call->admin;
    const Sim *sim = admin->sim;
    json_t *status = json_object();
    json_object_set_new(status, "tick", count(sim->published.tick));
    json_object_set_new(status, "tick_rate", count(sim->world->def.tick_rate));
    json_object_set_new(status, "paused", json_boolean(admin->control.is_paused));
    json_object_set_new(status, "clock", describe_clock(sim->world));
    json_object_set_new(status, "npcs", count(sim->published.npc_count));
    json_object_set_new(status, "players", count(sim->published.player_count));
    if (admin->server)
        describe_server(admin->server, status);
    json_object_set_new(status, "phase_ms", stopwatch_describe(&admin->stopwatch));
    json_object_set_new(status, "detail", describe_detail(sim));
    json_object_set_new(status, "paths", describe_paths(sim));
    json_object_set_new(status, "moves", describe_moves(sim));
    json_object_set_new(status, "obstacles", describe_obstacles(sim));
    json_object_set_new(status, "brains", describe_brains(sim));
    json_object_set_new(status, "queries", describe_queries(&sim->ai->spots));
    json_object_set_new(status, "senses", describe_senses(sim));
    json_object_set_new(status, "influence", layer_view_counts(sim));
    json_object_set_new(status, "squads", describe_squads(sim));
    json_object_set_new(status, "tokens", describe_tokens(sim));
    json_object_set_new(status, "combat", describe_combat(sim));
    json_object_set_new(status, "talk", talk_desk_describe(admin->server ? admin->server->talk_desk : NULL, sim));
    return (HttpResponse){HTTP_OK, status};
}

static HttpResponse answer_health(const Call *call)
{
    const Server *server = call->admin->server;
    if (!call->admin->sim && !(server && server_has_match_begun(server)))
        return http_error(HTTP_UNAVAILABLE, "the level is loading");
    if (server && !server_is_live(server))
        return http_error(HTTP_UNAVAILABLE, "ticks have stopped");
    bool is_early = server && server->stage < SERVER_RUNNING;
    return (HttpResponse){HTTP_OK,
                          json_pack("{s:s}", "status", is_early ? SERVER_STAGE_NAMES[server->stage] : "ticking")};
}

static HttpResponse answer_ready(const Call *call)
{
    if (call->admin->server && call->admin->server->stage > SERVER_RUNNING)
        return http_error(HTTP_UNAVAILABLE, "the server is stopping");
    return (HttpResponse){HTTP_OK, json_pack("{s:s}", "status", "ready")};
}

static const ApiRoute ROUTES[] = {
    {METHOD_GET, "/healthz", "health", "200 while it ticks, or is paused", answer_health,
     .answers_while_loading = true},
    {METHOD_GET, "/readyz", "ready", "200 from when it has loaded until it begins to stop", answer_ready},
    {METHOD_GET, "/v1/status", "status", "Tick times, queues and counters", answer_status},
};
const ApiRoutes STATUS_ROUTES = FIELDS_OF(ROUTES);
