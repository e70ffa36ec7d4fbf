/* npcd ctl: a command for each route of the admin API, whose flags are its arguments. */
#include "config/suggest.h"
#include "server/admin/route.h"
#include "server/cli/command.h"
#include "server/host/credentials.h"
#include "server/host/log.h"

#include <curl/curl.h>
#include <stdio.h>
#include <string.h>

#define METRICS_OPENING "# HELP npcd_"

enum { CONNECT_TIMEOUT_S = 5, TIMEOUT_S = 120, CONNECTION_GROUPS = 2 };

typedef struct {
    const char *address;
    CredentialFiles files;
} Connection;

static const Field CONNECTION_FLAGS[] = {
    {"admin", FIELD_TEXT, offsetof(Connection, address), "127.0.0.1:7780", 0, 0,
     "the server's admin port, or a URL of it; or set NPCD_ADMIN", .placeholder = "HOST:PORT"},
};

static void print_routes(FILE *stream)
{
    fprintf(stream, "Usage: npcd ctl ACTION [OPTIONS]\n\n%s It prints the answer, which is JSON but for metrics.\n\n",
            CTL_COMMAND.summary);
    for (uint32_t i = 0; route_at(i); i++)
        fprintf(stream, "  %-13s%s\n", route_at(i)->name, route_at(i)->summary);
    fprintf(stream, "\n'npcd ctl ACTION --help' gives an action's options.\n\nExample:\n  %s\n", CTL_COMMAND.example);
}

static const ApiRoute *find_route(const char *name)
{
    Suggestion suggestion = {.unknown = name};
    for (uint32_t i = 0; route_at(i); i++) {
        if (strcmp(route_at(i)->name, name) == 0)
            return route_at(i);
        suggestion_offer(&suggestion, route_at(i)->name);
    }
    command_misused(&CTL_COMMAND, "there is no action '%s'; %s", name, suggestion_advice(&suggestion));
    return NULL;
}

/* NULL if the address is not one. */
static CURLU *make_url(const Connection *connection, const ApiRoute *route, const ParsedLine *parsed)
{
    Arena arena = {0};
    size_t length = strlen(connection->address);
    length -= length > 0 && connection->address[length - 1] == '/';
    size_t size = length + strlen(route->path) + sizeof "http://";
    char *text = arena_alloc(&arena, size, 1);
    snprintf(text, size, "%s%.*s%s", strstr(connection->address, "://") ? "" : "http://", (int)length,
             connection->address, route->path);

    CURLU *url = curl_url();
    bool is_made = curl_url_set(url, CURLUPART_URL, text, 0) == CURLUE_OK;
    for (uint32_t i = 0; is_made && i < parsed->settings.count; i++) {
        const Override *argument = &parsed->settings.items[i];
        size = strlen(argument->field->name) + strlen(argument->text) + sizeof "=";
        char *pair = arena_alloc(&arena, size, 1);
        snprintf(pair, size, "%s=%s", argument->field->name, argument->text);
        is_made = curl_url_set(url, CURLUPART_QUERY, pair, CURLU_APPENDQUERY | CURLU_URLENCODE) == CURLUE_OK;
    }
    arena_release(&arena);
    if (is_made)
        return url;
    curl_url_cleanup(url);
    return NULL;
}

/* *body is the caller's to free(), whatever the result. */
static CURLcode fetch(CURLU *url, HttpMethod method, const TokenSecrets *tokens, long *status, char **body)
{
    size_t size;
    FILE *out = open_memstream(body, &size);
    CURL *curl = curl_easy_init();
    assert(out && curl);
    curl_easy_setopt(curl, CURLOPT_CURLU, url);
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_TIMEOUT_S);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)TIMEOUT_S);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, out);
    if (method == METHOD_POST)
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, "");
    if (tokens->count > 0) {
        curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, (const char *)tokens->items[0].bytes);
    }
    CURLcode result = curl_easy_perform(curl);
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, status);
    curl_easy_cleanup(curl);
    fclose(out);
    return result;
}

/* A refused reload has a report, and not just an error. */
static ExitStatus report(const Connection *connection, long status, const char *body)
{
    if (status == HTTP_OK && strncmp(body, METRICS_OPENING, strlen(METRICS_OPENING)) == 0) {
        fputs(body, stdout);
        return command_finish_output();
    }

    json_t *answer = json_loads(body, 0, NULL);
    const char *error = json_string_value(json_object_get(answer, "error"));
    if (!json_is_object(answer)) {
        log_failure("%s answered %ld, and not as npcd does; check --admin", connection->address, status);
    } else if (error && status >= HTTP_BAD_REQUEST) {
        log_failure("%s", error);
    } else {
        json_dumpf(answer, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(9));
        putchar('\n');
    }
    bool is_done = json_is_object(answer) && status < HTTP_BAD_REQUEST;
    json_decref(answer);
    return is_done ? command_finish_output() : EXIT_BAD_INPUT;
}

static ExitStatus ask(const Connection *connection, const ApiRoute *route, CURLU *url)
{
    TokenSecrets tokens;
    Problem problem;
    if (!credentials_read_admin_tokens(connection->files.admin_token_file, &tokens, &problem)) {
        log_failure("%s", problem.text);
        return EXIT_BAD_INPUT;
    }

    long status = 0;
    char *body = NULL;
    CURLcode result = fetch(url, route->method, &tokens, &status, &body);
    if (result != CURLE_OK)
        log_failure("no answer from %s: %s; is npcd running there?", connection->address, curl_easy_strerror(result));
    ExitStatus exit_status = result == CURLE_OK ? report(connection, status, body) : EXIT_BAD_INPUT;
    free(body);
    return exit_status;
}

static void describe_connection(Connection *connection, FlagGroup groups[CONNECTION_GROUPS])
{
    groups[0] = (FlagGroup){"Connection", FIELDS_OF(CONNECTION_FLAGS), connection, .has_variables = true};
    groups[1] = (FlagGroup){"Secret", ADMIN_TOKEN_FIELDS, &connection->files, .has_variables = true};
}

static ExitStatus run_route(const ApiRoute *route, const CommandLine *line)
{
    char name[64], example[128];
    snprintf(name, sizeof name, "ctl %s", route->name);
    snprintf(example, sizeof example, "npcd %s --admin 127.0.0.1:7780", name);
    CliCommand command = {name, "", route->summary, example};

    max_align_t arguments[MAX_ARGUMENTS_BYTES / sizeof(max_align_t)];
    Connection connection = {0};
    FlagGroup groups[] = {[CONNECTION_GROUPS] = {"Arguments", route->fields, arguments, .are_passed_on = true}};
    describe_connection(&connection, groups);
    ParsedLine parsed;
    ExitStatus status;
    if (!command_parse(&command, line, groups, COUNT_OF(groups) - (route->fields.count == 0), &parsed, &status))
        return status;

    CURLU *url = make_url(&connection, route, &parsed);
    status = url ? ask(&connection, route, url) : command_misused(&command, "--admin must be HOST:PORT or a URL");
    curl_url_cleanup(url);
    free(parsed.settings.items);
    return status;
}

static ExitStatus visit_actions(const CommandLine *line)
{
    Connection connection = {0};
    FlagGroup groups[CONNECTION_GROUPS];
    describe_connection(&connection, groups);
    line->visitor->visit(line->visitor->context, &CTL_COMMAND, groups, CONNECTION_GROUPS);
    for (uint32_t i = 0; route_at(i); i++)
        run_route(route_at(i), line);
    return EXIT_DONE;
}

static ExitStatus run(const CommandLine *line)
{
    if (line->visitor)
        return visit_actions(line);
    bool wants_help = line->count > 0 && command_asks_for_help(line->words[0]);
    if (wants_help || line->count == 0) {
        print_routes(wants_help ? stdout : stderr);
        return wants_help ? command_finish_output() : EXIT_USAGE;
    }
    if (line->words[0][0] == '-')
        return command_misused(&CTL_COMMAND, "name the action first, and then its options");
    const ApiRoute *route = find_route(line->words[0]);
    if (!route)
        return EXIT_USAGE;

    curl_global_init(CURL_GLOBAL_DEFAULT);
    ExitStatus status = run_route(route, &(CommandLine){line->program, line->count - 1, line->words + 1});
    curl_global_cleanup();
    return status;
}

const CliCommand CTL_COMMAND = {
    .name = "ctl",
    .operands = ACTION_OPERAND,
    .summary = "Asks a running server something, or tells it what to do.",
    .example = "npcd ctl noise --at 40,0,45 --radius 20",
    .run = run,
};
