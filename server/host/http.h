/* A small HTTP server on a libuv loop, over libwebsockets. It answers mostly with JSON, and reads no request's body. */
#pragma once

#include "server/host/address.h"
#include "world/core/memory.h"

#include <jansson.h>
#include <uv.h>

enum {
    HTTP_OK = 200,
    HTTP_ACCEPTED = 202,
    HTTP_BAD_REQUEST = 400,
    HTTP_UNAUTHORIZED = 401,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_WRONG_METHOD = 405,
    HTTP_CONFLICT = 409,
    HTTP_UNPROCESSABLE = 422,
    HTTP_TOO_MANY = 429,
    HTTP_UNAVAILABLE = 503,
    HTTP_NO_STORAGE = 507,
};

typedef enum { METHOD_GET, METHOD_POST, METHOD_OTHER } HttpMethod;

typedef struct {
    HttpMethod method; /* HEAD counts as GET */
    const char *path;
    bool can_wait; /* for its answer; see HttpResponse.ticket */
    bool has_body;
    struct lws *connection;
} HttpRequest;

typedef enum { TOPIC_RELOAD, TOPIC_CHECKPOINT, TOPIC_FLIGHT, TOPIC_EDIT, TOPIC_COUNT } HttpTopic;

typedef struct {
    HttpTopic topic;
    uint64_t number; /* counts from 1 */
} HttpTicket;

typedef struct {
    unsigned int status;
    json_t *body;      /* the server releases it */
    HttpTicket ticket; /* unless its number is 0, there is no answer yet: the client waits for http_answer_waiting */

    /* In place of the body, if that is NULL. The server frees it. */
    Bytes text;
    const char *type;
} HttpResponse;

typedef HttpResponse (*HttpHandler)(void *context, const HttpRequest *request);

typedef struct Http Http;

/* NULL if the address cannot be bound. */
Http *http_open(uv_loop_t *loop, Address *address, HttpHandler handler, void *context, Problem *problem);

/* From now on the handler is not called, and every request is told that the server is stopping. */
void http_refuse_all(Http *http);

/* Closing takes two steps: this, and http_destroy once the loop has run dry. No other thread may be opening files:
 * libwebsockets 4.1 closes one descriptor twice, and the second time it could be theirs. */
void http_close(Http *http);
void http_destroy(Http *http);

/* Answers those who wait with a ticket of this topic, up to this one, unless they have hung up. It releases the body.
 */
void http_answer_waiting(Http *http, HttpTicket ticket, HttpResponse response);

typedef enum { HEADER_HOST, HEADER_ORIGIN, HEADER_AUTHORIZATION } HttpHeader;

enum { MAX_HEADER_BYTES = 1024 };

/* False if there is none. One that is too long is given as empty. */
bool http_header(const HttpRequest *request, HttpHeader header, char value[MAX_HEADER_BYTES]);

/* Of the query, decoded, in the arena. One with no "=" has an empty value. False past the last. */
bool http_argument_at(const HttpRequest *request, uint32_t index, const char **name, char **value, Arena *arena);

/* {"error": text} */
HttpResponse http_error(unsigned int status, const char *text);
