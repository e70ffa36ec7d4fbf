/*
 * Requests to the admin port, with no socket. An input has a request on each line, as "POST /v1/door?name=gate", and
 * after each comes a tick. A line such as "Host: a" gives a header to those that follow.
 *
 * libwebsockets has parsed HTTP before any code of ours sees it, so the linker puts the functions below in its place.
 */
#include "server/admin/route.h"
#include "server/host/server.h"
#include "tests/fuzz/target.h"
#include "tests/fuzz/yard.h"
#include "tests/support/scenes.h"

#include <stdio.h>
#include <string.h>

enum { MOST_REQUESTS = 12, MOST_ARGUMENTS = 32 };

static const char *const HEADER_NAMES[] = {
    [HEADER_HOST] = "Host: ", [HEADER_ORIGIN] = "Origin: ", [HEADER_AUTHORIZATION] = "Authorization: "};

/* These need a server's sockets, threads or files, so they are asked of a replay instead. */
static const char *const HOSTS_OWN[] = {"/v1/status",     "/metrics",   "/v1/reload",
                                        "/v1/checkpoint", "/v1/flight", "/v1/seek"};

struct lws {
    const char *headers[COUNT_OF(HEADER_NAMES)];
    const char *arguments[MOST_ARGUMENTS];
    uint32_t argument_count;
};

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
bool __wrap_http_header(const HttpRequest *request, HttpHeader header, char value[MAX_HEADER_BYTES]);
int __wrap_lws_hdr_copy_fragment(struct lws *connection, char *text, int room, int token, int index);
void __wrap_http_answer_waiting(Http *http, HttpTicket ticket, HttpResponse response);

bool __wrap_http_header(const HttpRequest *request, HttpHeader header, char value[MAX_HEADER_BYTES])
{
    const char *given = request->connection->headers[header];
    snprintf(value, MAX_HEADER_BYTES, "%s", given && strlen(given) < MAX_HEADER_BYTES ? given : "");
    return given && given[0];
}

int __wrap_lws_hdr_copy_fragment(struct lws *connection, char *text, int room, int token, int index)
{
    (void)token;
    if ((uint32_t)index >= connection->argument_count || strlen(connection->arguments[index]) >= (size_t)room)
        return -1;
    return snprintf(text, (size_t)room, "%s", connection->arguments[index]);
}

/* Every answer must be whole: Jansson gives NULL for a number that is not finite, or a text that is not UTF-8. */
void __wrap_http_answer_waiting(Http *http, HttpTicket ticket, HttpResponse response)
{
    (void)http, (void)ticket;
    assert(response.status >= HTTP_OK && (response.body || response.text.data));
    if (!response.body && strcmp(response.type, "application/json") == 0) {
        response.body = json_loadb((const char *)response.text.data, response.text.size, 0, NULL);
        assert(response.body);
    }
    json_decref(response.body);
    free((void *)response.text.data);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static bool take_header(struct lws *connection, const char *line)
{
    for (size_t i = 0; i < COUNT_OF(HEADER_NAMES); i++) {
        if (strncmp(line, HEADER_NAMES[i], strlen(HEADER_NAMES[i])) == 0) {
            connection->headers[i] = line + strlen(HEADER_NAMES[i]);
            return true;
        }
    }
    return false;
}

static HttpRequest read_request(struct lws *connection, char *line)
{
    const char *method = strsep(&line, " ");
    const char *path = line ? strsep(&line, "?") : "";
    for (connection->argument_count = 0; line && connection->argument_count < MOST_ARGUMENTS;)
        connection->arguments[connection->argument_count++] = strsep(&line, "&");
    return (HttpRequest){strcmp(method, "GET") == 0    ? METHOD_GET
                         : strcmp(method, "POST") == 0 ? METHOD_POST
                                                       : METHOD_OTHER,
                         path, .can_wait = true, .connection = connection};
}

static bool answer(Server *server, const HttpRequest *request)
{
    Admin *admin = &server->admin;
    Reel reel = {"a.npcdrec", &(Archive){0}, 0, 100, TICK_NEVER, TICK_NEVER};
    admin->server = server;
    for (size_t i = 0; i < COUNT_OF(HOSTS_OWN); i++) {
        if (strcmp(request->path, HOSTS_OWN[i]) == 0)
            admin->server = NULL;
    }
    admin->reel = admin->server ? NULL : &reel;
    server->last_turn_ns = uv_hrtime();
    HttpResponse response = admin_answer(admin, request);
    admin->reel = NULL;
    if (response.ticket.number == 0)
        __wrap_http_answer_waiting(NULL, response.ticket, response);
    return response.status == HTTP_OK || response.ticket.number != 0;
}

static void run_tick(Server *server)
{
    Admin *admin = &server->admin;
    admin_before_tick(admin);
    sim_step(server->sim, edit_queue_add_to(&admin->edits, net_take_inputs(server->net)), NULL);
    admin_after_tick(admin);
    edit_queue_answer(&admin->edits, world_tick(server->sim->world), NULL);
    net_send(server->net, NULL);
}

static Server *open_server(void)
{
    Server *server = memory_alloc(1, sizeof *server);
    server->stage = SERVER_RUNNING;
    server->edition = (Edition *)yard_edition();
    server->sim = yard_start();
    server->net = net_create(server->sim->content, &server->sim->published, (Transport){0}, 1);
    admin_survey(&server->admin, yard_bake());
    admin_take_world(&server->admin, server->sim, YARD_WORLD);
    return server;
}

static void close_server(Server *server)
{
    admin_release(&server->admin);
    net_destroy(server->net);
    yard_finish(server->sim);
    free(server);
}

static bool run_admin(Bytes input)
{
    Arena arena = {0};
    Server *server = open_server();
    struct lws connection = {0};
    bool has_answered = false;
    char *rest = text_of(input, &arena);
    for (uint32_t i = 0; rest && rest[0] && i < MOST_REQUESTS; i++) {
        char *line = strsep(&rest, "\n");
        if (take_header(&connection, line))
            continue;
        server->admin.access.tokens = (TokenSecrets){connection.headers[HEADER_AUTHORIZATION] != NULL, {{4, "open"}}};
        HttpRequest request = read_request(&connection, line);
        has_answered |= answer(server, &request);
        run_tick(server);
    }
    close_server(server);
    arena_release(&arena);
    return has_answered;
}

/* A value that will do, in the yard. */
static void write_example(FILE *file, const ApiRoute *route, const Field *field, uint64_t session)
{
    static const char *const TEXTS[][2] = {{"archetype", "guard"}, {"as", "thief"},    {"state", "locked"},
                                           {"layer", "risk"},      {"squares", "0,1"}, {"item", "bolt"},
                                           {"name", "gate"}};
    const char *text = field->initial ? field->initial : field->type == FIELD_POINT ? "9,0,9" : "1";
    for (size_t i = 0; i < COUNT_OF(TEXTS); i++)
        text = strcmp(field->name, TEXTS[i][0]) == 0 ? TEXTS[i][1] : text;
    if (strcmp(route->name, "key") == 0 && strcmp(field->name, "name") == 0)
        text = "debt";

    if (strcmp(field->name, "session") == 0)
        fprintf(file, "%llu", (unsigned long long)session);
    else if (field->type == FIELD_U64 && field->placeholder && strcmp(field->placeholder, "ID") == 0)
        fprintf(file, "%llu", (unsigned long long)entity_public_id((EntityId){strcmp(field->name, "to") != 0, 1}));
    else
        fputs(field->type == FIELD_BOOL ? "true" : text, file);
}

/* One for each route, with all its arguments. */
static void sow_requests(Seeds *seeds)
{
    Server *server = open_server();
    uint64_t session;
    net_add_guest(server->net, &session);
    close_server(server);

    for (uint32_t i = 0; route_at(i); i++) {
        const ApiRoute *route = route_at(i);
        char *text;
        size_t size;
        FILE *file = open_memstream(&text, &size);
        fprintf(file, "POST /v1/play\n%s %s", route->method == METHOD_GET ? "GET" : "POST", route->path);
        for (uint32_t f = 0; f < route->fields.count; f++) {
            fprintf(file, "%c%s=", f == 0 ? '?' : '&', route->fields.items[f].name);
            write_example(file, route, &route->fields.items[f], session);
        }
        fputs(route->method == METHOD_GET ? "\n" : "\nGET /v1/view?paths=true&minds=true&since=0\n", file);
        fclose(file);
        seeds_add(seeds, bytes_of(text));
        free(text);
    }
    seeds_add(seeds,
              bytes_of("Host: [::1]:7780\nGET /v1/control\nOrigin: http://a\nHost: a\nAuthorization: Bearer open\n"
                       "GET /v1/control\nGET /\n"));
}

const Target ADMIN_TARGET = {"admin", run_admin, sow_requests, .is_text = true,
                             .pages = (const char *const[]){"admin-api", NULL}};
