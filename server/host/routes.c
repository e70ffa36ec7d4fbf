#include "server/host/routes.h"

#include "config/suggest.h"
#include "server/host/agents.h"
#include "server/host/keeper_routes.h"
#include "server/host/layer_view.h"
#include "server/host/player_routes.h"
#include "server/host/server.h"
#include "world/change/rebuild.h"
#include "world/clock.h"
#include "world/crowd/planner.h"

#include <string.h>

static json_t *count(uint64_t value)
{
    return json_integer((json_int_t)value);
}

static json_t *thousandths(float value)
{
    return json_real(round((double)value * 1000.0) / 1000.0);
}

static HttpResponse answer_health(const Server *server, const HttpRequest *request)
{
    (void)server, (void)request;
    return (HttpResponse){HTTP_OK, json_pack("{s:s}", "status", "ticking")};
}

static HttpResponse answer_ready(const Server *server, const HttpRequest *request)
{
    (void)request;
    if (server->stage != SERVER_RUNNING)
        return http_error(HTTP_UNAVAILABLE, "the server is stopping");
    return (HttpResponse){HTTP_OK, json_pack("{s:s}", "status", "ready")};
}

static json_t *describe_paths(const Server *server)
{
    PlannerStats stats = planner_stats(server->sim->world->planner);
    float ms_per_tick = 1000.0f / (float)server->pacer.tick_rate;
    float mean_wait_ticks = stats.searches ? (float)stats.total_wait_ticks / (float)stats.searches : 0.0f;
    json_t *paths = json_object();
    json_object_set_new(paths, "waiting", count(stats.waiting));
    json_object_set_new(paths, "searches", count(stats.searches));
    json_object_set_new(paths, "mean_wait_ms", thousandths(mean_wait_ticks * ms_per_tick));
    json_object_set_new(paths, "longest_wait_ms", thousandths((float)stats.longest_wait_ticks * ms_per_tick));
    return paths;
}

/* How many NPCs' latest moves stand each way. */
static json_t *describe_moves(const Server *server)
{
    const Movers *movers = &server->sim->world->movers;
    uint32_t counts[MOVE_CANCELLED + 1] = {0};
    for (uint32_t slot = 0; slot < movers->table.rows; slot++) {
        /* A brain does not trouble the world with a goal that is plainly out of reach. */
        bool was_refused = movers->status[slot] != MOVE_RUNNING &&
                           server->sim->world->entities.kind[slot] == ENTITY_NPC &&
                           server->sim->ai->brains.last_move_end[slot] == MOVE_UNREACHABLE;
        counts[was_refused ? MOVE_UNREACHABLE : movers->status[slot]]++;
    }
    return json_pack("{s:o,s:o,s:o,s:o,s:o}", "running", count(counts[MOVE_RUNNING]), "arrived",
                     count(counts[MOVE_ARRIVED]), "unreachable", count(counts[MOVE_UNREACHABLE]), "stuck",
                     count(counts[MOVE_STUCK]), "cancelled", count(counts[MOVE_CANCELLED]));
}

static json_t *describe_obstacles(const Server *server)
{
    const Obstacles *obstacles = &server->sim->world->obstacles;
    json_t *described = json_object();
    for (ObstacleResult result = 0; result < OBSTACLE_RESULT_COUNT; result++)
        json_object_set_new(described, OBSTACLE_RESULT_NAMES[result], count(obstacles->results[result]));
    json_object_set_new(described, "tiles_waiting", count(rebuild_tiles_waiting(obstacles->rebuild)));
    json_object_set_new(described, "tiles_failed", count(rebuild_tiles_failed(obstacles->rebuild)));
    return described;
}

static json_t *describe_brains(const Server *server)
{
    AiStats stats = ai_stats(server->sim->ai);
    json_t *brains = json_object();
    json_object_set_new(brains, "thoughts", count(stats.thoughts));
    json_object_set_new(brains, "thoughts_deferred", count(stats.thoughts_deferred));
    json_object_set_new(brains, "commands_refused", count(stats.commands_refused));
    json_object_set_new(brains, "errors", count(stats.errors));
    json_object_set_new(brains, "plan_searches", count(server->sim->ai->plan_stats.searches));
    json_object_set_new(brains, "plan_nodes", count(server->sim->ai->plan_stats.nodes));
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

static json_t *describe_senses(const Server *server)
{
    const SenseStats *stats = &server->sim->ai->sense_stats;
    return json_pack("{s:o,s:o,s:o,s:o}", "looks", count(stats->looks), "rays", count(stats->rays), "looks_deferred",
                     count(stats->looks_deferred), "cut_short", count(stats->cut_short));
}

static json_t *describe_squads(const Server *server)
{
    const SquadStats *stats = &server->sim->ai->squad_state.stats;
    return json_pack("{s:o,s:o,s:o,s:o}", "reviews", count(stats->reviews), "reviews_deferred",
                     count(stats->reviews_deferred), "calls", count(stats->calls), "searches", count(stats->searches));
}

static json_t *describe_tokens(const Server *server)
{
    const TokenStats *stats = &server->sim->ai->squad_state.tokens.stats;
    return json_pack("{s:o,s:o,s:o,s:o}", "held", count(stats->held), "waiting", count(stats->waiting), "granted",
                     count(stats->granted), "refused", count(stats->refused));
}

static json_t *describe_combat(const Server *server)
{
    const Combat *combat = &server->sim->world->combat;
    json_t *refused = json_object();
    for (Refusal reason = REFUSED_MALFORMED; reason < REFUSAL_COUNT; reason++)
        json_object_set_new(refused, REFUSAL_NAMES[reason], count(combat->refusals[reason]));
    return json_pack("{s:o,s:o,s:o}", "refused", refused, "items_lost", count(combat->items_lost), "happenings_dropped",
                     count(server->sim->world->happenings.dropped));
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
                     floor(clock_hour(world) * 1000.0) / 1000.0, "day_length_s", thousandths(world->def.day_length_s));
}

static HttpResponse answer_status(const Server *server, const HttpRequest *request)
{
    (void)request;
    const Published *published = &server->sim->published;
    const Pacer *pacer = &server->pacer;
    json_t *status = json_object();
    json_object_set_new(status, "tick", count(published->tick));
    json_object_set_new(status, "tick_rate", count(pacer->tick_rate));
    json_object_set_new(status, "clock", describe_clock(server->sim->world));
    json_object_set_new(status, "npcs", count(published->npc_count));
    json_object_set_new(status, "players", count(published->player_count));
    json_object_set_new(status, "late_ticks", count(pacer->late_ticks));
    json_object_set_new(status, "skipped_ticks", count(pacer->skipped_ticks));
    json_object_set_new(status, "tick_ms",
                        json_pack("{s:o,s:o}", "p50", thousandths(pacer_percentile_ms(pacer, 50)), "p99",
                                  thousandths(pacer_percentile_ms(pacer, 99))));
    json_object_set_new(status, "paths", describe_paths(server));
    json_object_set_new(status, "moves", describe_moves(server));
    json_object_set_new(status, "obstacles", describe_obstacles(server));
    json_object_set_new(status, "brains", describe_brains(server));
    json_object_set_new(status, "queries", describe_queries(&server->sim->ai->spots));
    json_object_set_new(status, "senses", describe_senses(server));
    json_object_set_new(status, "influence", layer_view_counts(server->sim));
    json_object_set_new(status, "squads", describe_squads(server));
    json_object_set_new(status, "tokens", describe_tokens(server));
    json_object_set_new(status, "combat", describe_combat(server));
    json_object_set_new(status, "network", describe_network(server));
    json_object_set_new(status, "reloads", describe_reloads(server));
    keeper_describe(server->keeper, status);
    return (HttpResponse){HTTP_OK, status};
}

typedef struct {
    uint32_t limit;
    uint64_t after;
} AgentsQuery;

static const Field AGENTS_ARGUMENTS[] = {
    {"limit", FIELD_COUNT, offsetof(AgentsQuery, limit), "100", 0, UINT32_MAX, "the most to list"},
    {"after", FIELD_U64, offsetof(AgentsQuery, after), "0", 0, 0, "list only ids above this"},
};

static bool read_arguments(const HttpRequest *request, Fields fields, void *target, Problem *problem)
{
    fields_set_initial(fields, target);
    for (const Field *field = fields.items; field < fields.items + fields.count; field++) {
        char text[64];
        Problem cause;
        if (http_argument(request, field->name, text, sizeof text) && !field_parse(field, text, target, &cause))
            return problem_set(problem, "%s %s", field->name, cause.text);
    }
    return true;
}

static HttpResponse answer_agents(const Server *server, const HttpRequest *request)
{
    AgentsQuery query;
    Problem problem;
    if (!read_arguments(request, (Fields)FIELDS_OF(AGENTS_ARGUMENTS), &query, &problem))
        return http_error(HTTP_BAD_REQUEST, problem.text);

    return (HttpResponse){HTTP_OK, agents_describe(&server->sim->published, query.after, query.limit)};
}

static const Field LAYER_ARGUMENTS[] = {
    {"x", FIELD_REAL, offsetof(LayerView, centre.x), NULL, -1e7, 1e7},
    {"y", FIELD_REAL, offsetof(LayerView, centre.y), NULL, -1e7, 1e7},
    {"z", FIELD_REAL, offsetof(LayerView, centre.z), NULL, -1e7, 1e7},
    {"radius", FIELD_REAL, offsetof(LayerView, radius_m), "32", 0, 10000},
    {"step", FIELD_REAL, offsetof(LayerView, step_m), "1", 0.25, 10000},
    {"reach", FIELD_REAL, offsetof(LayerView, reach_m), "1.5", 0.1, 10000},
};

static bool read_name(const HttpRequest *request, const char *argument, const Binder *names, uint32_t kind,
                      uint32_t *number, Problem *problem)
{
    char name[MAX_NAME_LENGTH + 2] = "";
    http_argument(request, argument, name, sizeof name);
    Suggestion suggestion = {.unknown = name};
    for (*number = 0; binder_name_at(names, kind, *number); ++*number) {
        if (strcmp(binder_name_at(names, kind, *number), name) == 0)
            return true;
        suggestion_offer(&suggestion, binder_name_at(names, kind, *number));
    }
    return problem_set(problem, "%s must name %s; %s", argument, kind == NAME_OF_LAYER ? "a layer" : "an archetype",
                       *number > 0 ? suggestion_advice(&suggestion) : "this world has none");
}

/* Where the first of an archetype is, or else the middle of the level. */
static Vec3 usual_centre(const World *world, uint32_t archetype)
{
    for (uint32_t slot = 0; slot < world->entities.table.rows; slot++) {
        if (world->entities.is_on_site[slot] && world->entities.archetype[slot] == archetype)
            return world->entities.position[slot];
    }
    const Bounds *bounds = &influence_mesh(world)->bounds;
    return vec3_at_height(vec3_ground(vec3_lerp(bounds->min, bounds->max, 0.5f)), bounds->min.y);
}

static HttpResponse answer_influence(const Server *server, const HttpRequest *request)
{
    const Sim *sim = server->sim;
    char text[MAX_NAME_LENGTH + 2];
    if (!http_argument(request, "layer", text, sizeof text))
        return (HttpResponse){HTTP_OK, layer_view_list(sim)};

    Binder names = {.archetypes = sim->ai->def.archetypes, .layers = sim->ai->def.influence.layers};
    LayerView view;
    Problem problem;
    if (!read_name(request, "layer", &names, NAME_OF_LAYER, &view.layer, &problem) ||
        !read_name(request, "as", &names, NAME_OF_ARCHETYPE, &view.archetype, &problem))
        return http_error(HTTP_BAD_REQUEST, problem.text);
    view.centre = usual_centre(sim->world, view.archetype);
    if (!read_arguments(request, (Fields)FIELDS_OF(LAYER_ARGUMENTS), &view, &problem))
        return http_error(HTTP_BAD_REQUEST, problem.text);
    view.step_m = max_f32(view.step_m, 2.0f * view.radius_m / (LAYER_VIEW_MAX_SIDE - 1));
    return (HttpResponse){HTTP_OK, layer_view_describe(sim, &view)};
}

static HttpResponse answer_reload(const Server *server, const HttpRequest *request)
{
    if (server->stage != SERVER_RUNNING)
        return http_error(HTTP_UNAVAILABLE, "the server is stopping");
    uint64_t number = reloader_request(server->reloader, CAUSE_ADMIN);
    if (request->can_wait)
        return (HttpResponse){.ticket = {TOPIC_RELOAD, number}};
    return (HttpResponse){HTTP_ACCEPTED, json_pack("{s:o,s:s}", "number", count(number), "status",
                                                   "begun; GET /v1/reload will say how it went")};
}

static HttpResponse answer_last_reload(const Server *server, const HttpRequest *request)
{
    (void)request;
    if (!server->reloads.last)
        return http_error(HTTP_NOT_FOUND, "there has been no reload; POST here to ask for one");
    return (HttpResponse){HTTP_OK, json_incref(server->reloads.last)};
}

typedef HttpResponse (*Answerer)(const Server *server, const HttpRequest *request);

static const struct {
    const char *path;
    Answerer get, post;
} ROUTES[] = {
    {"/healthz", answer_health},
    {"/readyz", answer_ready},
    {"/v1/status", answer_status},
    {"/v1/agents", answer_agents},
    {"/v1/influence", answer_influence},
    {"/v1/players", answer_players},
    {"/v1/kick", NULL, answer_kick},
    {"/v1/reload", answer_last_reload, answer_reload},
    {"/v1/checkpoint", NULL, answer_checkpoint},
    {"/v1/flight", NULL, answer_flight},
};

HttpResponse routes_answer(void *context, const HttpRequest *request)
{
    const Server *server = context;
    for (size_t i = 0; i < COUNT_OF(ROUTES); i++) {
        if (strcmp(request->path, ROUTES[i].path) != 0)
            continue;
        Answerer answer = request->method == METHOD_POST ? ROUTES[i].post : ROUTES[i].get;
        if (!answer)
            return http_error(HTTP_WRONG_METHOD,
                              ROUTES[i].get ? "only GET is served here" : "only POST is served here");

        /* Any site that the operator visits can make their browser post to loopback, though it cannot read the answer.
         */
        if (request->method == METHOD_POST && http_is_from_a_page(request))
            return http_error(HTTP_FORBIDDEN,
                              "a web page may not ask for this; send the request without an Origin header");
        return server->net ? answer(server, request) : http_error(HTTP_UNAVAILABLE, "the level is loading");
    }

    HttpResponse response = http_error(HTTP_NOT_FOUND, "there is no such route");
    json_t *paths = json_array();
    for (size_t i = 0; i < COUNT_OF(ROUTES); i++)
        json_array_append_new(paths, json_string(ROUTES[i].path));
    json_object_set_new(response.body, "routes", paths);
    return response;
}
