#include "server/host/http_lane.h"

#include <string.h>

enum { MAX_WAITING_BYTES = 1 << 20, QUOTED_BYTES = 200 };

static size_t on_data(const char *data, size_t size, size_t count, void *context)
{
    HttpLane *lane = context;
    size *= count;
    if (lane->received.count + size > MAX_WAITING_BYTES)
        return 0;
    for (size_t i = 0; i < size; i++)
        ARRAY_PUSH(&lane->received, data[i]);
    return size;
}

void http_lane_begin(HttpLane *lane, CURLM *multi, const char *method, const char *url, const json_t *body,
                     double timeout_s)
{
    CURL *transfer = curl_easy_init();
    assert(transfer && !lane->transfer);
    if (!lane->headers)
        lane->headers = curl_slist_append(NULL, "Content-Type: application/json");
    if (body) {
        char *text = json_dumps(body, JSON_COMPACT);
        curl_easy_setopt(transfer, CURLOPT_COPYPOSTFIELDS, text);
        curl_easy_setopt(transfer, CURLOPT_HTTPHEADER, lane->headers);
        free(text);
    }
    curl_easy_setopt(transfer, CURLOPT_URL, url);
    curl_easy_setopt(transfer, CURLOPT_CUSTOMREQUEST, method);
    curl_easy_setopt(transfer, CURLOPT_USERAGENT, "npcd/" NPCD_VERSION);
    curl_easy_setopt(transfer, CURLOPT_PROXY, "");
    curl_easy_setopt(transfer, CURLOPT_TIMEOUT_MS, (long)(timeout_s * 1000.0));
    curl_easy_setopt(transfer, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(transfer, CURLOPT_WRITEFUNCTION, on_data);
    curl_easy_setopt(transfer, CURLOPT_WRITEDATA, lane);
    lane->multi = multi;
    lane->transfer = transfer;
    lane->received.count = 0;
    curl_multi_add_handle(multi, transfer);
}

static void drop_transfer(HttpLane *lane)
{
    curl_multi_remove_handle(lane->multi, lane->transfer);
    curl_easy_cleanup(lane->transfer);
    lane->transfer = NULL;
}

HttpLaneResult http_lane_end(HttpLane *lane, CURLcode code)
{
    HttpLaneResult result = {0};
    curl_easy_getinfo(lane->transfer, CURLINFO_RESPONSE_CODE, &result.status);
    drop_transfer(lane);
    result.is_good = code == CURLE_OK && result.status / 100 == 2;
    if (code != CURLE_OK)
        problem_set(&result.why, "%s", curl_easy_strerror(code));
    else if (!result.is_good)
        problem_set(&result.why, "it answered %ld %.*s", result.status,
                    (int)min_u32(lane->received.count, QUOTED_BYTES),
                    lane->received.count > 0 ? lane->received.items : "");
    return result;
}

/* What does not parse may be only the start of a value, so it is kept. */
json_t *http_lane_take_json(HttpLane *lane)
{
    if (lane->received.count == 0)
        return NULL;
    json_error_t end;
    json_t *value = json_loadb(lane->received.items, lane->received.count, JSON_DISABLE_EOF_CHECK, &end);
    if (value) {
        lane->received.count -= (uint32_t)end.position;
        memmove(lane->received.items, lane->received.items + end.position, lane->received.count);
    }
    return value;
}

void http_lane_release(HttpLane *lane)
{
    if (lane->transfer)
        drop_transfer(lane);
    curl_slist_free_all(lane->headers);
    free(lane->received.items);
    *lane = (HttpLane){0};
}
