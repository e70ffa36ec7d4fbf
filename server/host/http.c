#include "server/host/http.h"

#include "world/core/memory.h"

#include <libwebsockets.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MAX_CONNECTIONS = 256, ACCEPTS_PER_WAKE = 16, SEND_BYTES = 8192, IDLE_TIMEOUT_S = 10 };

struct Http {
    HttpHandler handler;
    void *handler_context;
    int listener;
    uv_poll_t listening;
    void *loops[1];
    struct lws_context *context; /* libwebsockets clears it when it is wholly destroyed */
    struct lws_vhost *vhost;
};

/* What is left to send on one connection. */
typedef struct {
    char *body;
    size_t size, sent;
} Reply;

bool http_argument(const HttpRequest *request, const char *name, char *value, size_t capacity)
{
    char pair[4096];
    size_t length = strlen(name);
    for (int i = 0; lws_hdr_copy_fragment(request->connection, pair, sizeof pair, WSI_TOKEN_HTTP_URI_ARGS, i) >= 0;
         i++) {
        if (strncmp(pair, name, length) == 0 && pair[length] == '=') {
            snprintf(value, capacity, "%s", pair + length + 1);
            return true;
        }
    }
    return false;
}

HttpResponse http_error(unsigned int status, const char *text)
{
    /* The text may quote a request, which need not be UTF-8. */
    json_t *string = json_string(text);
    return (HttpResponse){status,
                          json_pack("{s:o}", "error", string ? string : json_string("the request is not valid"))};
}

static int finish_reply(struct lws *connection, Reply *reply)
{
    free(reply->body);
    *reply = (Reply){0};
    return lws_http_transaction_completed(connection) ? -1 : 0;
}

static int begin_reply(struct lws *connection, const char *path, Reply *reply)
{
    const Http *http = lws_context_user(lws_get_context(connection));
    bool is_head = lws_hdr_total_length(connection, WSI_TOKEN_HEAD_URI) > 0;
    bool is_get = lws_hdr_total_length(connection, WSI_TOKEN_GET_URI) > 0;
    HttpResponse response = is_get || is_head ? http->handler(http->handler_context, &(HttpRequest){path, connection})
                                              : http_error(HTTP_STATUS_METHOD_NOT_ALLOWED, "only GET is served");

    free(reply->body);
    *reply = (Reply){.body = json_dumps(response.body, JSON_COMPACT | JSON_REAL_PRECISION(9))};
    json_decref(response.body);
    assert(reply->body && "out of memory");
    reply->size = strlen(reply->body) + 1;
    reply->body[reply->size - 1] = '\n';

    uint8_t head[LWS_PRE + 512];
    uint8_t *cursor = head + LWS_PRE;
    uint8_t *end = head + sizeof head;
    if (lws_add_http_common_headers(connection, response.status, "application/json", reply->size, &cursor, end) ||
        lws_finalize_write_http_header(connection, head + LWS_PRE, &cursor, end))
        return -1;
    if (is_head)
        return finish_reply(connection, reply);
    lws_callback_on_writable(connection);
    return 0;
}

/* A piece at a time, so a slow reader costs the loop nothing. */
static int continue_reply(struct lws *connection, Reply *reply)
{
    if (!reply->body)
        return 0;
    uint8_t piece[LWS_PRE + SEND_BYTES];
    size_t size = reply->size - reply->sent < SEND_BYTES ? reply->size - reply->sent : SEND_BYTES;

    /* HTTP/2 has a window, and wakes the connection when that opens. */
    lws_fileofs_t allowance = lws_get_peer_write_allowance(connection);
    if (allowance == 0)
        return 0;
    if (allowance > 0 && (size_t)allowance < size)
        size = (size_t)allowance;
    memcpy(piece + LWS_PRE, reply->body + reply->sent, size);
    reply->sent += size;

    bool is_last = reply->sent == reply->size;
    if (lws_write(connection, piece + LWS_PRE, size, is_last ? LWS_WRITE_HTTP_FINAL : LWS_WRITE_HTTP) < 0)
        return -1;
    if (is_last)
        return finish_reply(connection, reply);
    lws_set_timeout(connection, PENDING_TIMEOUT_HTTP_CONTENT, IDLE_TIMEOUT_S);
    lws_callback_on_writable(connection);
    return 0;
}

static int on_event(struct lws *connection, enum lws_callback_reasons reason, void *user, void *in, size_t length)
{
    (void)length;
    Reply *reply = user;
    switch (reason) {
    case LWS_CALLBACK_HTTP:
        return begin_reply(connection, in, reply);
    case LWS_CALLBACK_HTTP_WRITEABLE:
        return continue_reply(connection, reply);
    case LWS_CALLBACK_HTTP_DROP_PROTOCOL:
    case LWS_CALLBACK_CLOSED_HTTP:
        if (reply) {
            free(reply->body);
            *reply = (Reply){0};
        }
        return 0;
    case LWS_CALLBACK_FILTER_PROTOCOL_CONNECTION:
        return -1; /* no WebSockets */
    default:
        return 0;
    }
}

static void on_listener_ready(uv_poll_t *poll, int status, int events)
{
    (void)status, (void)events;
    const Http *http = poll->data;
    for (int i = 0; i < ACCEPTS_PER_WAKE; i++) {
        int accepted = accept4(http->listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (accepted < 0)
            return;
        lws_adopt_socket_vhost(http->vhost, accepted);
    }
}

/* The listening socket is ours, because libwebsockets does not say why a bind failed. */
static bool start_listening(Http *http, Address *address, Problem *problem)
{
    http->listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (http->listener < 0)
        return problem_set(problem, "cannot open a TCP socket; check the limit on open files");
    setsockopt(http->listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    if (!address_bind(address, http->listener, "--admin", problem))
        return false;
    return listen(http->listener, SOMAXCONN) == 0 ||
           problem_set(problem, "cannot listen on %s:%u; choose another with --admin", address->host, address->port);
}

static bool start_library(Http *http, Problem *problem)
{
    static const struct lws_protocols PROTOCOLS[] = {
        {.name = "http", .callback = on_event, .per_session_data_size = sizeof(Reply)},
        {0},
    };
    struct lws_context_creation_info info = {
        .port = CONTEXT_PORT_NO_LISTEN_SERVER,
        .protocols = PROTOCOLS,
        .options =
            LWS_SERVER_OPTION_LIBUV | LWS_SERVER_OPTION_EXPLICIT_VHOSTS | LWS_SERVER_OPTION_UV_NO_SIGSEGV_SIGFPE_SPIN,
        .foreign_loops = http->loops,
        .pcontext = &http->context,
        .user = http,
        .fd_limit_per_thread = MAX_CONNECTIONS,
        .timeout_secs = IDLE_TIMEOUT_S,
        .pt_serv_buf_size = 2 * SEND_BYTES,
        .gid = -1,
        .uid = -1,
    };
    lws_set_log_level(0, NULL);
    http->context = lws_create_context(&info);
    http->vhost = http->context ? lws_create_vhost(http->context, &info) : NULL;
    return http->vhost ||
           problem_set(problem,
                       "libwebsockets cannot run on libuv; install its plugin (libwebsockets-evlib-uv in Debian)");
}

Http *http_open(uv_loop_t *loop, Address *address, HttpHandler handler, void *context, Problem *problem)
{
    Http *http = memory_alloc(1, sizeof *http);
    *http = (Http){.handler = handler, .handler_context = context, .loops = {loop}, .listening.data = http};
    if (!start_listening(http, address, problem) || !start_library(http, problem)) {
        http_destroy(http);
        return NULL;
    }
    uv_poll_init_socket(loop, &http->listening, http->listener);
    uv_poll_start(&http->listening, UV_READABLE, on_listener_ready);
    return http;
}

void http_close(Http *http)
{
    uv_close((uv_handle_t *)&http->listening, NULL);
    lws_context_destroy(http->context);
}

void http_destroy(Http *http)
{
    if (!http)
        return;
    if (http->context)
        lws_context_destroy(http->context);
    if (http->listener >= 0)
        close(http->listener);
    free(http);
}
