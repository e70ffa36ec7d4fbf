/*
 * POSTs JSON to one URL, several at a time, and never makes its caller wait.
 *
 * libcurl has a thread to itself, and not a share of the loop's: even its multi interface stops to read the system's
 * certificates for each new TLS connection, which can take 55 ms. All the functions are for one other thread.
 */
#pragma once

#include "world/core/problem.h"

enum { MAX_MODEL_BODY_BYTES = 64 * 1024 };

typedef struct {
    char url[2048];
    char origin[320]; /* its scheme, host and port, which are all that is fit for a log */
    bool is_loopback, is_encrypted;
} ModelAddress;

/* From a base such as http://127.0.0.1:8080/v1, or the whole URL of chat completions. No problem quotes it. */
bool model_address_parse(const char *text, ModelAddress *address, Problem *problem);

typedef enum { MODEL_RESPONDED, MODEL_TIMED_OUT, MODEL_SENT_TOO_MUCH, MODEL_NOT_REACHED } ModelResult;

typedef struct {
    ModelResult result;
    const char *failure; /* for MODEL_NOT_REACHED; constant */
    long status;
    int64_t retry_after_s; /* 0 if it did not say */
    Bytes body;            /* it lasts until the place is used again */
} ModelResponse;

typedef struct ModelClient ModelClient;

/* It has this many places, each for one request at a time. */
ModelClient *model_client_create(const ModelAddress *address, uint32_t places, float timeout_s);

/* Abandons whatever is in flight. Takes NULL. */
void model_client_destroy(ModelClient *client);

/* In a place that is free. Takes over the body, which is from malloc. The key is copied, and may be empty. */
void model_client_post(ModelClient *client, uint32_t place, char *body, const char *key);

/* True once for each request, after which its place is free. */
bool model_client_take(ModelClient *client, uint32_t place, ModelResponse *response);
