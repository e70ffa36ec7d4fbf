#include "server/host/http.h"

#include "world/core/memory.h"

#include <libwebsockets.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MAX_CONNECTIONS = 256, ACCEPTS_PER_WAKE = 16, SEND_BYTES = 65536, MAX_PATH_BYTES = 4096, IDLE_TIMEOUT_S = 10 };

typedef struct {
    struct lws *connection;
    HttpTicket ticket;
} Waiter;

struct Http {
    HttpHandler handler;
    void *handler_context;
    int listener;
    uv_poll_t listening;
    void *loops[1];
    struct lws_context *context; /* libwebsockets clears it when it is wholly destroyed */
    struct lws_vhost *vhost;
    ARRAY_OF(Waiter) waiters;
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

bool http_is_from_a_page(const HttpRequest *request)
{
    return lws_hdr_total_length(request->connection, WSI_TOKEN_ORIGIN) > 0;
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
static bool write_response(struct lws *connection, HttpResponse response, bool with_body, bool is_last)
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
        (!is_last || lws_add_http_header_by_token(connection, WSI_TOKEN_CONNECTION, (const uint8_t *)"close",
                                                  (int)strlen("close"), &cursor, end) == 0) &&
        lws_finalize_write_http_header(connection, head + LWS_PRE, &cursor, end) == 0 &&
        (!with_body || lws_write(connection, body + LWS_PRE, size, LWS_WRITE_HTTP_FINAL) >= 0);
    lws_set_timeout(connection, PENDING_TIMEOUT_HTTP_CONTENT, IDLE_TIMEOUT_S);
    free(body);
    return is_written;
}

static HttpMethod read_request_line(struct lws *connection, char path[MAX_PATH_BYTES], bool *is_head)
{
    *is_head = lws_hdr_copy(connection, path, MAX_PATH_BYTES, WSI_TOKEN_HEAD_URI) > 0;
    if (*is_head || lws_hdr_copy(connection, path, MAX_PATH_BYTES, WSI_TOKEN_GET_URI) > 0)
        return METHOD_GET;
    return lws_hdr_copy(connection, path, MAX_PATH_BYTES, WSI_TOKEN_POST_URI) > 0 ? METHOD_POST : METHOD_OTHER;
}

static void forget_waiter(Http *http, const struct lws *connection)
{
    for (uint32_t i = 0; i < http->waiters.count; i++) {
        if (http->waiters.items[i].connection == connection) {
            http->waiters.items[i] = http->waiters.items[--http->waiters.count];
            return;
        }
    }
}

typedef enum { ANSWER_WRITTEN, ANSWER_PUT_OFF, ANSWER_FAILED } Answer;

static Answer answer(Http *http, struct lws *connection, bool can_wait)
{
    char path[MAX_PATH_BYTES];
    bool is_head;
    HttpMethod method = read_request_line(connection, path, &is_head);
    HttpResponse response =
        method == METHOD_OTHER
            ? http_error(HTTP_STATUS_METHOD_NOT_ALLOWED, "only GET and POST are served")
            : http->handler(http->handler_context, &(HttpRequest){method, path, can_wait, connection});
    forget_waiter(http, connection);
    if (response.ticket.number != 0) {
        ARRAY_PUSH(&http->waiters, ((Waiter){connection, response.ticket}));
        lws_set_timeout(connection, NO_PENDING_TIMEOUT, 0);
        return ANSWER_PUT_OFF;
    }
    bool is_written = write_response(connection, response, !is_head, false);
    json_decref(response.body);
    return is_written ? ANSWER_WRITTEN : ANSWER_FAILED;
}

/*
 * The library may still be waiting for a body, as it does after a POST with no length, so such a connection cannot
 * take another request. The client is asked to close it, and failing that it times out.
 */
void http_answer_waiting(Http *http, HttpTicket ticket, HttpResponse response)
{
    for (uint32_t i = http->waiters.count; i-- > 0;) {
        Waiter waiter = http->waiters.items[i];
        if (waiter.ticket.topic != ticket.topic || waiter.ticket.number > ticket.number)
            continue;
        forget_waiter(http, waiter.connection);
        if (!write_response(waiter.connection, response, true, true))
            lws_set_timeout(waiter.connection, PENDING_TIMEOUT_HTTP_CONTENT, LWS_TO_KILL_ASYNC);
    }
    json_decref(response.body);
}

static int on_event(struct lws *connection, enum lws_callback_reasons reason, void *user, void *in, size_t length)
{
    (void)user, (void)in, (void)length;
    Http *http = lws_context_user(lws_get_context(connection));
    if (reason == LWS_CALLBACK_HTTP) {
        Answer result = answer(http, connection, true);
        if (result == ANSWER_PUT_OFF)
            return 0;
        return result == ANSWER_WRITTEN && lws_http_transaction_completed(connection) == 0 ? 0 : -1;
    }

    /*
     * A client that offers to upgrade is answered in HTTP/1.1, as the library's HTTP/2 upgrade loses long replies. The
     * library then closes the connection, so the answer cannot be put off.
     */
    if (reason == LWS_CALLBACK_HTTP_CONFIRM_UPGRADE)
        return answer(http, connection, false) == ANSWER_WRITTEN ? 1 : -1;
    if (reason == LWS_CALLBACK_WSI_DESTROY)
        forget_waiter(http, connection);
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
    free(http->waiters.items);
    free(http);
}
