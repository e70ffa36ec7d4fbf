/* One JSON call after another to a server on this machine, in a libcurl multi handle. */
#pragma once

#include "world/core/memory.h"
#include "world/core/problem.h"

#include <curl/curl.h>
#include <jansson.h>

/* All zero is idle. It must not be moved during a call. */
typedef struct {
    CURLM *multi;
    CURL *transfer; /* NULL between calls */
    struct curl_slist *headers;
    ARRAY_OF(char) received; /* and not yet taken */
} HttpLane;

typedef struct {
    bool is_good;
    long status; /* 0 if there was no answer */
    Problem why; /* unless it is good */
} HttpLaneResult;

/* The body may be NULL, and a timeout of 0 is none. What was left of the last answer is dropped. */
void http_lane_begin(HttpLane *lane, CURLM *multi, const char *method, const char *url, const json_t *body,
                     double timeout_s);

/* When the multi handle says that its transfer is done. */
HttpLaneResult http_lane_end(HttpLane *lane, CURLcode code);

/* The next whole value of the answer, which may be a stream of them, or NULL. The caller releases it. */
json_t *http_lane_take_json(HttpLane *lane);

/* Abandons any call. */
void http_lane_release(HttpLane *lane);
