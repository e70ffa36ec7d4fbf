/* Listing players, and kicking them. */
#include "server/admin/route.h"
#include "server/host/server.h"

#include <string.h>

static json_t *describe_player(const PlayerReport *player)
{
    return json_pack("{so sI sb sb sI sf sI sI}", "player", player->id[0] ? json_string(player->id) : json_null(),
                     "avatar", (json_int_t)entity_public_id(player->avatar), "connected", player->is_connected,
                     "encrypted", player->is_encrypted, "round_trip_ms", (json_int_t)player->round_trip_ms, "loss",
                     round((double)player->loss * 100.0) / 100.0, "budget_kbit", (json_int_t)player->budget_kbit,
                     "in_view", (json_int_t)player->in_view);
}

static HttpResponse answer_players(const Call *call)
{
    const Server *server = call->admin->server;
    json_t *players = json_array();
    for (uint32_t number = 0; number < server->edition->content->settings.max_players; number++) {
        PlayerReport player;
        if (net_report_player(server->net, number, &player))
            json_array_append_new(players, describe_player(&player));
    }
    return (HttpResponse){HTTP_OK, json_pack("{so}", "players", players)};
}

typedef struct {
    const char *player, *reason, *redirect;
    uint64_t avatar;
} Arguments;

static const Field KICK[] = {
    {"player", FIELD_TEXT, offsetof(Arguments, player), .help = "their id, from their token", .placeholder = "ID"},
    {"avatar", FIELD_U64, offsetof(Arguments, avatar), .help = "or else their avatar's", .placeholder = "ID"},
    {"reason", FIELD_TEXT, offsetof(Arguments, reason), "the server's operator has removed you", 0, 0,
     "what they are told", .placeholder = "TEXT"},
    {"redirect", FIELD_TEXT, offsetof(Arguments, redirect), .help = "a server to send them to",
     .placeholder = "HOST:PORT"},
};

static bool is_utf8(const char *text)
{
    json_t *checked = json_string(text ? text : "");
    json_decref(checked);
    return checked != NULL;
}

static HttpResponse answer_kick(const Call *call)
{
    const Server *server = call->admin->server;
    const Arguments *given = call->arguments;
    bool has_id = given->player && given->player[0];
    if (!is_utf8(given->player) || !is_utf8(given->reason) || !is_utf8(given->redirect))
        return http_error(HTTP_BAD_REQUEST, "the arguments must be UTF-8");
    if (has_id == call_has(call, "avatar"))
        return http_error(HTTP_BAD_REQUEST, "give either player= or avatar=, as /v1/players lists them");

    for (uint32_t number = 0; number < server->edition->content->settings.max_players; number++) {
        PlayerReport player;
        if (!net_report_player(server->net, number, &player))
            continue;
        if (has_id ? strcmp(given->player, player.id) == 0 : given->avatar == entity_public_id(player.avatar)) {
            json_t *described = describe_player(&player);
            net_kick(server->net, number, given->reason, given->redirect ? given->redirect : "");
            return (HttpResponse){HTTP_OK, json_pack("{so}", "kicked", described)};
        }
    }
    return http_error(HTTP_NOT_FOUND, "there is no such player; see /v1/players");
}

static const ApiRoute ROUTES[] = {
    {METHOD_GET, "/v1/players", "players", "Who is playing, and how their connections are", answer_players,
     .use = FOR_SERVER},
    {METHOD_POST, "/v1/kick", "kick", "Takes a player out", answer_kick, FIELDS_OF(KICK), FOR_SERVER},
};
const ApiRoutes PLAYER_ROUTES = FIELDS_OF(ROUTES);
