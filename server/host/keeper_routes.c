#include "server/host/keeper_routes.h"

static HttpResponse answer_when_written(const HttpRequest *request, HttpTicket ticket)
{
    if (request->can_wait)
        return (HttpResponse){.ticket = ticket};
    return (HttpResponse){HTTP_ACCEPTED, json_pack("{ss}", "status", "begun; GET /v1/status will say how it went")};
}

HttpResponse answer_checkpoint(const Server *server, const HttpRequest *request)
{
    HttpTicket ticket;
    if (server->stage != SERVER_RUNNING)
        return http_error(HTTP_UNAVAILABLE, "the server is stopping");
    if (!keeper_ask_for_checkpoint(server->keeper, &ticket))
        return http_error(HTTP_CONFLICT, "the server keeps no checkpoints; start it with --state-dir");
    return answer_when_written(request, ticket);
}

HttpResponse answer_flight(const Server *server, const HttpRequest *request)
{
    HttpTicket ticket;
    if (server->stage != SERVER_RUNNING)
        return http_error(HTTP_UNAVAILABLE, "the server is stopping");
    if (!keeper_ask_for_flight(server->keeper, &ticket))
        return http_error(HTTP_CONFLICT, "the flight recorder is off; start the server without --flight-time 0");
    return answer_when_written(request, ticket);
}
