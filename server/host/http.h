/* A small HTTP server on a libuv loop, over libwebsockets. It answers with JSON, and reads no request's body. */
#pragma once

#include "server/host/address.h"

#include <jansson.h>
#include <uv.h>

enum {
    HTTP_OK = 200,
    HTTP_ACCEPTED = 202,
    HTTP_BAD_REQUEST = 400,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_WRONG_METHOD = 405,
    HTTP_CONFLICT = 409,
    HTTP_UNAVAILABLE = 503,
    HTTP_NO_STORAGE = 507,
};

typedef enum { METHOD_GET, METHOD_POST, METHOD_OTHER } HttpMethod;

typedef struct {
    HttpMethod method; /* HEAD counts as GET */
    const char *path;
    bool can_wait; /* for its answer; see HttpResponse.ticket */
    struct lws *connection;
} HttpRequest;

typedef enum { TOPIC_RELOAD, TOPIC_CHECKPOINT, TOPIC_FLIGHT, TOPIC_COUNT } HttpTopic;

typedef struct {
    HttpTopic topic;
    uint64_t number; /* counts from 1 */
} HttpTicket;

typedef struct {
    unsigned int status;
    json_t *body;      /* the server releases it */
    HttpTicket ticket; /* unless its number is 0, there is no answer yet: the client waits for http_answer_waiting */
} HttpResponse;

typedef HttpResponse (*HttpHandler)(void *context, const HttpRequest *request);

typedef struct Http Http;

/* NULL if the address cannot be bound. */
Http *http_open(uv_loop_t *loop, Address *address, HttpHandler handler, void *context, Problem *problem);

/* Closing takes two steps: this, and http_destroy once the loop has run dry. */
void http_close(Http *http);
void http_destroy(Http *http);

/* Answers those who wait with a ticket of this topic, up to this one, unless they have hung up. It releases the body.
 */
void http_answer_waiting(Http *http, HttpTicket ticket, HttpResponse response);

/* Whether a web page's script or form sent it. Browsers say so with every POST, and a page cannot stop them. */
bool http_is_from_a_page(const HttpRequest *request);

/* Copies the value of a query argument, cut short to fit. False if there is none. */
bool http_argument(const HttpRequest *request, const char *name, char *value, size_t capacity);

/* {"error": text} */
HttpResponse http_error(unsigned int status, const char *text);
