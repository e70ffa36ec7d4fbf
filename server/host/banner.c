#include "server/host/banner.h"

#include "server/host/log.h"
#include "server/host/shell.h"

#include <stdio.h>
#include <string.h>

static void print_option(const char *flag, const char *value, Arena *arena)
{
    if (value)
        printf(" %s %s", flag, shell_quote(value, arena));
}

/* With all that this server asks of a player, but never the secret itself. */
static void suggest_bots(const Server *server, const char *host, const char *key)
{
    const Settings *settings = &server->edition->content->settings;
    const char *secret_file = server->def.secrets.token_secret_file;
    char *whole_path = secret_file ? realpath(secret_file, NULL) : NULL;
    bool has_secret = server->credentials.secrets.count > 0;
    bool has_own_audience = strcmp(settings->audience, fields_find(SETTINGS_FIELDS, "audience")->initial) != 0;

    Arena arena = {0};
    if (has_secret && !secret_file)
        printf("  # with " TOKEN_SECRET_VARIABLE " set as it is here:\n");
    printf("  %s bots --connect %s:%u --players 20 --seconds 10", shell_quote(server->def.program, &arena), host,
           server->game_address.port);
    print_option("--token-secret-file", whole_path ? whole_path : secret_file, &arena);
    print_option("--audience", has_secret && has_own_audience ? settings->audience : NULL, &arena);
    print_option("--game-version", settings->game_version, &arena);
    print_option("--server-key", server->credentials.has_key ? key : NULL, &arena);
    putchar('\n');
    arena_release(&arena);
    free(whole_path);
}

static void print_as_json(const Server *server, const char *key)
{
    const Address *game = &server->game_address, *admin = &server->admin_address;
    const Address *link = link_port_address(server->link_port);
    json_t *fields = json_object();
    json_object_set_new(fields, "npcs", json_integer(server->edition->content->npc_count));
    json_object_set_new(fields, "threads", json_integer(server->executor->workers));
    json_object_set_new(fields, "listen", json_sprintf("udp://%s:%u", game->host, game->port));
    json_object_set_new(fields, "admin", json_sprintf("http://%s:%u", admin->host, admin->port));
    json_object_set_new(fields, "link", link ? json_sprintf("tcp://%s:%u", link->host, link->port) : json_null());
    json_object_set_new(fields, "public_key", server->credentials.has_key ? json_string(key) : json_null());
    json_object_set_new(fields, "instance", server->match ? json_string(server->match->instance) : json_null());
    log_result("ready", fields);
}

void banner_print(const Server *server)
{
    const Address *game = &server->game_address;
    const Address *admin = &server->admin_address;
    const char *game_host = address_to_reach(game);
    const char *admin_host = address_to_reach(admin);
    uint32_t threads = server->executor->workers;
    char key[NPCD_KEY_TEXT_BYTES];
    credentials_public_key(&server->credentials, key);

    log_info("ready after %.1f s: %u navmesh polygons", (double)(uv_hrtime() - server->started_ns) / 1e9,
             server->baked.sizes[0].mesh->poly_count);
    if (server->def.log.format == LOG_JSON) {
        print_as_json(server, key);
        return;
    }
    printf("npcd is %s %u NPCs at %u Hz on %u thread%s.\n", server->match ? "waiting for a match, with" : "running",
           server->edition->content->npc_count, server->edition->content->settings.tick_rate, threads,
           threads == 1 ? "" : "s");
    printf("  Players  udp://%s:%u\n", game->host, game->port);
    if (server->credentials.has_key)
        printf("  Key      %s\n", key);
    if (server->match)
        printf("  Instance %s\n", server->match->instance);
    printf("  Admin    http://%s:%u\n", admin->host, admin->port);
    const Address *link = link_port_address(server->link_port);
    if (link)
        printf("  Link     tcp://%s:%u\n", link->host, link->port);
    printf("Open http://%s:%u in a browser to watch, ask why, and play.\n", admin_host, admin->port);
    printf("Try these in another terminal, and press Ctrl-C here to stop:\n");
    if (server->match)
        printf("  %s ctl begin-match --admin %s:%u\n", server->def.program, admin_host, admin->port);
    suggest_bots(server, game_host, key);
    const char *header =
        server->admin.access.tokens.count > 0 ? " -H \"Authorization: Bearer $" ADMIN_TOKEN_VARIABLE "\"" : "";
    printf("  curl%s http://%s:%u/v1/status\n", header, admin_host, admin->port);
    printf("  curl%s 'http://%s:%u/v1/agents?limit=3'\n", header, admin_host, admin->port);
    fflush(stdout);
}
