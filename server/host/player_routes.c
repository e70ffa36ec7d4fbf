#include "server/host/player_routes.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MAX_ARGUMENT_BYTES = 1024 };

static json_t *describe_player(const PlayerReport *player)
{
    return json_pack("{so sI sb sb sI sf sI sI}", "player", player->id[0] ? json_string(player->id) : json_null(),
                     "avatar", (json_int_t)entity_public_id(player->avatar), "connected", player->is_connected,
                     "encrypted", player->is_encrypted, "round_trip_ms", (json_int_t)player->round_trip_ms, "loss",
                     round((double)player->loss * 100.0) / 100.0, "budget_kbit", (json_int_t)player->budget_kbit,
                     "in_view", (json_int_t)player->in_view);
}

HttpResponse answer_players(const Server *server, const HttpRequest *request)
{
    (void)request;
    json_t *players = json_array();
    for (uint32_t number = 0; number < server->edition->content->settings.max_players; number++) {
        PlayerReport player;
        if (net_report_player(server->net, number, &player))
            json_array_append_new(players, describe_player(&player));
    }
    return (HttpResponse){HTTP_OK, json_pack("{so}", "players", players)};
}

/* It is left as it was if the argument is absent. False if that is not UTF-8. */
static bool read_text(const HttpRequest *request, const char *name, char text[MAX_ARGUMENT_BYTES])
{
    http_argument(request, name, text, MAX_ARGUMENT_BYTES);
    json_t *checked = json_string(text);
    json_decref(checked);
    return checked != NULL;
}

HttpResponse answer_kick(const Server *server, const HttpRequest *request)
{
    char id[MAX_ARGUMENT_BYTES] = "", avatar[MAX_ARGUMENT_BYTES] = "", redirect[MAX_ARGUMENT_BYTES] = "";
    char reason[MAX_ARGUMENT_BYTES] = "the server's operator has removed you";
    if (!read_text(request, "player", id) || !read_text(request, "avatar", avatar) ||
        !read_text(request, "reason", reason) || !read_text(request, "redirect", redirect))
        return http_error(HTTP_BAD_REQUEST, "the arguments must be UTF-8");
    if (!id[0] == !avatar[0])
        return http_error(HTTP_BAD_REQUEST, "give either player= or avatar=, as /v1/players lists them");

    for (uint32_t number = 0; number < server->edition->content->settings.max_players; number++) {
        PlayerReport player;
        char own_avatar[24];
        if (!net_report_player(server->net, number, &player))
            continue;
        snprintf(own_avatar, sizeof own_avatar, "%" PRIu64, entity_public_id(player.avatar));
        if (id[0] ? strcmp(id, player.id) == 0 : strcmp(avatar, own_avatar) == 0) {
            json_t *described = describe_player(&player);
            net_kick(server->net, number, reason, redirect);
            return (HttpResponse){HTTP_OK, json_pack("{so}", "kicked", described)};
        }
    }
    return http_error(HTTP_NOT_FOUND, "there is no such player; see /v1/players");
}
