/* A match, for whatever hands out servers where Agones does not. */
#include "server/admin/route.h"
#include "server/host/server.h"

static const Field TERMS[] = {
    {"id", FIELD_TEXT, offsetof(MatchTerms, id), .help = "for the log, the result and the names of its files",
     .placeholder = "TEXT"},
    {"world", FIELD_TEXT, offsetof(MatchTerms, world), .help = "a file beside the world that it waits with",
     .placeholder = "FILE"},
    {"seed", FIELD_TEXT, offsetof(MatchTerms, seed), .help = "in place of the world's own", .placeholder = "N"},
    {"players", FIELD_TEXT, offsetof(MatchTerms, players), .help = "how many are expected", .placeholder = "N"},
};

static HttpResponse report_no_match(void)
{
    return http_error(HTTP_CONFLICT, "the server plays no match; start it with --match");
}

static json_t *describe(const Server *server)
{
    const Match *match = server->match;
    char key[NPCD_KEY_TEXT_BYTES];
    credentials_public_key(&server->credentials, key);
    return json_pack("{ss ss? ss ss}", "stage", SERVER_STAGE_NAMES[server->stage], "match", match->id, "instance",
                     match->instance, "public_key", key);
}

static HttpResponse answer_match(const Call *call)
{
    const Server *server = call->admin->server;
    return server->match ? (HttpResponse){HTTP_OK, describe(server)} : report_no_match();
}

static HttpResponse answer_begin(const Call *call)
{
    Server *server = call->admin->server;
    Problem problem;
    if (!server->match)
        return report_no_match();
    if (!server->match->id && server->stage != SERVER_WAITING)
        return http_error(HTTP_UNAVAILABLE, "the level is loading");
    if (server->stage != SERVER_WAITING)
        return http_error(HTTP_CONFLICT, "the server has been given its match already");
    if (!server_begin_match(server, call->arguments, &problem))
        return http_error(HTTP_BAD_REQUEST, problem.text);
    if (server->supervisors.agones)
        agones_enter(server->supervisors.agones, AGONES_ALLOCATED);
    return (HttpResponse){HTTP_ACCEPTED, describe(server)};
}

static const ApiRoute ROUTES[] = {
    {METHOD_GET, "/v1/match", "match", "Its match, and what players need to join it", answer_match, .use = FOR_SERVER,
     .answers_while_loading = true},
    {METHOD_POST, "/v1/match", "begin-match", "Gives a waiting server its match", answer_begin, FIELDS_OF(TERMS),
     .use = FOR_SERVER, .answers_while_loading = true},
};
const ApiRoutes MATCH_ROUTES = FIELDS_OF(ROUTES);
