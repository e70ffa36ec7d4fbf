/* Reloads, checkpoints and the flight recorder. Each is done on another thread, and answered when it has been. */
#include "server/admin/route.h"
#include "server/host/server.h"

static HttpResponse answer_reload(const Call *call)
{
    const Server *server = call->admin->server;
    if (server_why_no_tick(server))
        return http_error(HTTP_UNAVAILABLE, server_why_no_tick(server));
    uint64_t number = reloader_request(server->reloader, CAUSE_ADMIN);
    if (call->request->can_wait)
        return (HttpResponse){.ticket = {TOPIC_RELOAD, number}};
    return (HttpResponse){HTTP_ACCEPTED, json_pack("{sI ss}", "number", (json_int_t)number, "status",
                                                   "begun; GET /v1/reload will say how it went")};
}

static HttpResponse answer_last_reload(const Call *call)
{
    json_t *last = call->admin->server->reloads.last;
    if (!last)
        return http_error(HTTP_NOT_FOUND, "there has been no reload; POST here to ask for one");
    return (HttpResponse){HTTP_OK, json_incref(last)};
}

static HttpResponse ask_keeper(const Call *call, bool (*ask)(Keeper *, HttpTicket *), const char *why_not)
{
    const Server *server = call->admin->server;
    HttpTicket ticket;
    if (server_why_no_tick(server))
        return http_error(HTTP_UNAVAILABLE, server_why_no_tick(server));
    if (!ask(server->keeper, &ticket))
        return http_error(HTTP_CONFLICT, why_not);
    if (call->request->can_wait)
        return (HttpResponse){.ticket = ticket};
    return (HttpResponse){HTTP_ACCEPTED, json_pack("{ss}", "status", "begun; GET /v1/status will say how it went")};
}

static HttpResponse answer_checkpoint(const Call *call)
{
    return ask_keeper(call, keeper_ask_for_checkpoint, "the server keeps no checkpoints; start it with --state-dir");
}

static HttpResponse answer_flight(const Call *call)
{
    return ask_keeper(call, keeper_ask_for_flight,
                      "the flight recorder is off; start the server without --flight-time 0");
}

static const ApiRoute ROUTES[] = {
    {METHOD_POST, "/v1/reload", "reload", "Reads the world's files again, and says how it went", answer_reload,
     .use = FOR_SERVER},
    {METHOD_GET, "/v1/reload", "last-reload", "How the latest reload went", answer_last_reload, .use = FOR_SERVER},
    {METHOD_POST, "/v1/checkpoint", "checkpoint", "Saves the world now", answer_checkpoint, .use = FOR_SERVER},
    {METHOD_POST, "/v1/flight", "flight", "Writes the flight recorder to a file", answer_flight, .use = FOR_SERVER},
};
const ApiRoutes SERVER_ROUTES = FIELDS_OF(ROUTES);
