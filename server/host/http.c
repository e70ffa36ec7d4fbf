#include "server/host/http.h"

#include "world/core/memory.h"

#include <libwebsockets.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MAX_CONNECTIONS = 256, ACCEPTS_PER_WAKE = 16, SEND_BYTES = 65536, MAX_PATH_BYTES = 4096, IDLE_TIMEOUT_S = 10 };

struct Http {
    HttpHandler handler;
    void *handler_context;
    int listener;
    uv_poll_t listening;
    void *loops[1];
    struct lws_context *context; /* libwebsockets clears it when it is wholly destroyed */
    struct lws_vhost *vhost;
};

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

/* What the socket does not take at once, libwebsockets keeps and sends later, so a slow reader costs the loop nothing.
 */
static bool write_response(struct lws *connection, HttpResponse response, bool with_body)
{
    char *text = json_dumps(response.body, JSON_COMPACT | JSON_REAL_PRECISION(9));
    assert(text && "out of memory");
    size_t size = strlen(text) + 1;
    uint8_t *body = memory_alloc(LWS_PRE + size, 1);
    memcpy(body + LWS_PRE, text, size);
    body[LWS_PRE + size - 1] = '\n';
    free(text);

    uint8_t head[LWS_PRE + 512];
    uint8_t *cursor = head + LWS_PRE;
    uint8_t *end = head + sizeof head;
    bool is_written =
        lws_add_http_common_headers(connection, response.status, "application/json", size, &cursor, end) == 0 &&
        lws_finalize_write_http_header(connection, head + LWS_PRE, &cursor, end) == 0 &&
        (!with_body || lws_write(connection, body + LWS_PRE, size, LWS_WRITE_HTTP_FINAL) >= 0);
    lws_set_timeout(connection, PENDING_TIMEOUT_HTTP_CONTENT, IDLE_TIMEOUT_S);
    free(body);
    return is_written;
}

static bool answer(struct lws *connection)
{
    const Http *http = lws_context_user(lws_get_context(connection));
    char path[MAX_PATH_BYTES];
    bool is_head = lws_hdr_copy(connection, path, sizeof path, WSI_TOKEN_HEAD_URI) > 0;
    bool is_get = !is_head && lws_hdr_copy(connection, path, sizeof path, WSI_TOKEN_GET_URI) > 0;
    HttpResponse response = is_get || is_head ? http->handler(http->handler_context, &(HttpRequest){path, connection})
                                              : http_error(HTTP_STATUS_METHOD_NOT_ALLOWED, "only GET is served");
    bool is_written = write_response(connection, response, !is_head);
    json_decref(response.body);
    return is_written;
}

static int on_event(struct lws *connection, enum lws_callback_reasons reason, void *user, void *in, size_t length)
{
    (void)user, (void)in, (void)length;
    if (reason == LWS_CALLBACK_HTTP)
        return answer(connection) && lws_http_transaction_completed(connection) == 0 ? 0 : -1;

    /* A client that offers to upgrade is answered in HTTP/1.1, as the library's HTTP/2 upgrade loses long replies. */
    if (reason == LWS_CALLBACK_HTTP_CONFIRM_UPGRADE)
        return answer(connection) ? 1 : -1;
    return 0;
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
        {.name = "http", .callback = on_event},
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
        .pt_serv_buf_size = SEND_BYTES,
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
