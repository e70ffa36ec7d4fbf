/* A small HTTP server on a libuv loop, over libwebsockets. It answers GET and HEAD, with JSON. */
#pragma once

#include "server/host/address.h"

#include <jansson.h>
#include <uv.h>

typedef struct {
    const char *path;
    struct lws *connection;
} HttpRequest;

typedef struct {
    unsigned int status;
    json_t *body; /* the server releases it */
} HttpResponse;

typedef HttpResponse (*HttpHandler)(void *context, const HttpRequest *request);

typedef struct Http Http;

/* NULL if the address cannot be bound. */
Http *http_open(uv_loop_t *loop, Address *address, HttpHandler handler, void *context, Problem *problem);

/* Closing takes two steps: this, and http_destroy once the loop has run dry. */
void http_close(Http *http);
void http_destroy(Http *http);

/* Copies the value of a query argument, cut short to fit. False if there is none. */
bool http_argument(const HttpRequest *request, const char *name, char *value, size_t capacity);

/* {"error": text} */
HttpResponse http_error(unsigned int status, const char *text);
