#include "server/host/http.h"

#include "world/core/memory.h"

#include <libwebsockets.h>
#include <netinet/tcp.h>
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

bool http_argument_at(const HttpRequest *request, uint32_t index, const char **name, char **value, Arena *arena)
{
    char pair[MAX_PATH_BYTES];
    if (lws_hdr_copy_fragment(request->connection, pair, sizeof pair, WSI_TOKEN_HTTP_URI_ARGS, (int)index) < 0)
        return false;

    /* libwebsockets gives this for a query that is only a "?". */
    char *copy = arena_string(arena, strcmp(pair, "/") == 0 ? "" : pair);
    *name = copy;
    *value = copy + strcspn(copy, "=");
    if (**value)
        *(*value)++ = '\0';
    return true;
}

bool http_header(const HttpRequest *request, HttpHeader header, char value[MAX_HEADER_BYTES])
{
    static const enum lws_token_indexes TOKENS[] = {[HEADER_HOST] = WSI_TOKEN_HOST,
                                                    [HEADER_ORIGIN] = WSI_TOKEN_ORIGIN,
                                                    [HEADER_AUTHORIZATION] = WSI_TOKEN_HTTP_AUTHORIZATION};
    if (lws_hdr_copy(request->connection, value, MAX_HEADER_BYTES, TOKENS[header]) <= 0)
        value[0] = '\0';
    return lws_hdr_total_length(request->connection, TOKENS[header]) > 0;
}

HttpResponse http_error(unsigned int status, const char *text)
{
    /* The text may quote a request, which need not be UTF-8. */
    json_t *string = json_string(text);
    return (HttpResponse){status,
                          json_pack("{s:o}", "error", string ? string : json_string("the request is not valid"))};
}

static Bytes text_of(const json_t *body)
{
    char *text = json_dumps(body, JSON_COMPACT | JSON_REAL_PRECISION(9));
    assert(text && "out of memory");
    size_t size = strlen(text) + 1;
    text[size - 1] = '\n';
    return (Bytes){(const uint8_t *)text, size};
}

/* A text body in place of a JSON one, which is released. */
static HttpResponse spelt_out(HttpResponse response)
{
    if (response.body) {
        response.text = text_of(response.body);
        response.type = "application/json";
        json_decref(response.body);
    }
    return response;
}

static bool write_head(struct lws *connection, const HttpResponse *response, bool is_last)
{
    const char *const headers[][2] = {
        {"cache-control:", "no-store"},
        {"x-content-type-options:", "nosniff"},
        {"content-security-policy:", "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'"},
        {"www-authenticate:", response->status == HTTP_UNAUTHORIZED ? "Bearer" : NULL},
        {"connection:", is_last ? "close" : NULL},
    };
    uint8_t head[LWS_PRE + MAX_HEADER_BYTES];
    uint8_t *cursor = head + LWS_PRE;
    uint8_t *end = head + sizeof head;
    bool fits = lws_add_http_common_headers(connection, response->status, response->type, response->text.size, &cursor,
                                            end) == 0;
    for (size_t i = 0; fits && i < COUNT_OF(headers); i++)
        fits = !headers[i][1] ||
               lws_add_http_header_by_name(connection, (const uint8_t *)headers[i][0], (const uint8_t *)headers[i][1],
                                           (int)strlen(headers[i][1]), &cursor, end) == 0;
    return fits && lws_finalize_write_http_header(connection, head + LWS_PRE, &cursor, end) == 0;
}

/* Marks it for on_event, which hears that it is writable only when nothing is left to send. */
static void close_once_sent(struct lws *connection)
{
    lws_set_opaque_user_data(connection, connection);
    lws_callback_on_writable(connection);
}

/* What the socket does not take at once, libwebsockets keeps and sends later, so a slow reader costs the loop nothing.
 */
static bool write_response(struct lws *connection, const HttpResponse *response, bool with_body, bool is_last)
{
    size_t size = response->text.size;
    assert(response->text.data);
    uint8_t *body = memory_alloc(LWS_PRE + size, 1);
    memcpy(body + LWS_PRE, response->text.data, size);
    bool is_written = write_head(connection, response, is_last) &&
                      (!with_body || lws_write(connection, body + LWS_PRE, size, LWS_WRITE_HTTP_FINAL) >= 0);
    lws_set_timeout(connection, PENDING_TIMEOUT_HTTP_CONTENT, IDLE_TIMEOUT_S);
    if (is_last)
        close_once_sent(connection);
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

static bool has_body(struct lws *connection)
{
    char length[MAX_HEADER_BYTES];
    return lws_hdr_total_length(connection, WSI_TOKEN_HTTP_TRANSFER_ENCODING) > 0 ||
           (lws_hdr_copy(connection, length, sizeof length, WSI_TOKEN_HTTP_CONTENT_LENGTH) > 0 &&
            strtoull(length, NULL, 10) > 0);
}

typedef enum { ANSWER_WRITTEN, ANSWER_WAS_LAST, ANSWER_PUT_OFF, ANSWER_FAILED } Answer;

static Answer answer(Http *http, struct lws *connection, bool can_wait)
{
    char path[MAX_PATH_BYTES];
    bool is_head;
    HttpMethod method = read_request_line(connection, path, &is_head);
    HttpRequest request = {method, path, can_wait, has_body(connection), connection};
    HttpResponse response = method == METHOD_OTHER
                                ? http_error(HTTP_STATUS_METHOD_NOT_ALLOWED, "only GET and POST are served")
                                : http->handler(http->handler_context, &request);
    forget_waiter(http, connection);
    if (response.ticket.number != 0) {
        ARRAY_PUSH(&http->waiters, ((Waiter){connection, response.ticket}));
        lws_set_timeout(connection, NO_PENDING_TIMEOUT, 0);
        return ANSWER_PUT_OFF;
    }

    /* Given no length, the library would take the next request for the body of this one. */
    bool is_last = method != METHOD_GET && lws_hdr_total_length(connection, WSI_TOKEN_HTTP_CONTENT_LENGTH) == 0;
    response = spelt_out(response);
    bool is_written = write_response(connection, &response, !is_head, is_last);
    free((void *)response.text.data);
    if (!is_written)
        return ANSWER_FAILED;
    return is_last ? ANSWER_WAS_LAST : ANSWER_WRITTEN;
}

/*
 * The library has stopped reading from such a connection, and would not notice the client hang up. Left open, it
 * would keep one of MAX_CONNECTIONS until it timed out.
 */
void http_answer_waiting(Http *http, HttpTicket ticket, HttpResponse response)
{
    response = spelt_out(response);
    for (uint32_t i = http->waiters.count; i-- > 0;) {
        Waiter waiter = http->waiters.items[i];
        if (waiter.ticket.topic != ticket.topic || waiter.ticket.number > ticket.number)
            continue;
        forget_waiter(http, waiter.connection);
        if (!write_response(waiter.connection, &response, true, true))
            lws_set_timeout(waiter.connection, PENDING_TIMEOUT_HTTP_CONTENT, LWS_TO_KILL_ASYNC);
    }
    free((void *)response.text.data);
}

static int on_event(struct lws *connection, enum lws_callback_reasons reason, void *user, void *in, size_t length)
{
    (void)user, (void)in, (void)length;
    Http *http = lws_context_user(lws_get_context(connection));
    if (reason == LWS_CALLBACK_HTTP) {
        Answer result = answer(http, connection, true);
        if (result == ANSWER_PUT_OFF || result == ANSWER_WAS_LAST)
            return 0;
        return result == ANSWER_WRITTEN && lws_http_transaction_completed(connection) == 0 ? 0 : -1;
    }

    /*
     * A client that offers to upgrade is answered in HTTP/1.1, as the library's HTTP/2 upgrade loses long replies. The
     * library then closes the connection, so the answer cannot be put off.
     */
    if (reason == LWS_CALLBACK_HTTP_CONFIRM_UPGRADE)
        return answer(http, connection, false) == ANSWER_FAILED ? -1 : 1;
    if (reason == LWS_CALLBACK_HTTP_WRITEABLE && lws_get_opaque_user_data(connection))
        return -1;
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

        /* The head and the body are two writes, and the second must not wait for the first to be acknowledged. */
        setsockopt(accepted, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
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

static HttpResponse refuse(void *context, const HttpRequest *request)
{
    (void)context;
    (void)request;
    return http_error(HTTP_UNAVAILABLE, "the server is stopping");
}

void http_refuse_all(Http *http)
{
    http->handler = refuse;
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
