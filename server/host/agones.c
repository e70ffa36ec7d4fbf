#include "server/host/agones.h"

#include "server/host/http_lane.h"
#include "server/host/log.h"
#include "server/host/monotonic.h"

#include <stdio.h>
#include <string.h>
#include <uv.h>

#define RETRY_S 0.5
#define REFUSED_RETRY_S 5.0 /* it has answered, so it will most likely say the same again */
#define CALL_TIMEOUT_S 2.0
#define WATCH_TIMEOUT_S 10.0 /* a watch that has hung looks just like one with no news */

enum { POLL_MS = 250 };

/* Each has one call at a time, so trouble with one kind holds up no other. */
typedef enum { LANE_HEALTH, LANE_STATE, LANE_COUNTER, LANE_WATCH, LANE_COUNT } LaneKind;

typedef struct {
    HttpLane http;
    double rests_until_s;
    bool was_refused;
    uint64_t told, being_told; /* the number of the wish that it is for; for the watch, how many calls it has made */
} Lane;

struct Agones {
    uint16_t port;
    CURLM *multi;
    uv_thread_t thread;

    uv_mutex_t lock; /* over all the rest */
    Lane lanes[LANE_COUNT];
    uint64_t wishes[LANE_COUNT]; /* each counts what has been asked of its lane */
    AgonesState state;
    json_t *annotations; /* a list of those that are still to be sent */
    uint32_t players, capacity;
    double stops_by_s; /* 0 until it is to stop */

    bool is_silent, is_allocated;
    json_t *metadata;
    uint64_t failed_calls;
};

/* Takes the body, which may be NULL. */
static void call(Agones *agones, LaneKind kind, const char *method, const char *path, json_t *body)
{
    char url[128];
    snprintf(url, sizeof url, "http://127.0.0.1:%u%s", agones->port, path);
    Lane *lane = &agones->lanes[kind];
    bool is_stream = strcmp(path, "/watch/gameserver") == 0;
    http_lane_begin(&lane->http, agones->multi, method, url, body, is_stream ? WATCH_TIMEOUT_S : CALL_TIMEOUT_S);
    lane->being_told = agones->wishes[kind];
    json_decref(body);
}

static bool has_news_for(const Agones *agones, LaneKind kind)
{
    return agones->lanes[kind].told < agones->wishes[kind];
}

static bool wants_to_annotate(const Agones *agones)
{
    return json_array_size(agones->annotations) > 0 && agones->state != AGONES_SHUTDOWN;
}

static void begin_call(Agones *agones, LaneKind kind)
{
    static const char *const STATE_PATHS[] = {
        [AGONES_READY] = "/ready", [AGONES_ALLOCATED] = "/allocate", [AGONES_SHUTDOWN] = "/shutdown"};
    Lane *lane = &agones->lanes[kind];
    if (kind == LANE_WATCH) {
        /* Not every sidecar begins a watch with how things stand. */
        call(agones, kind, "GET", lane->told % 2 == 0 ? "/gameserver" : "/watch/gameserver", NULL);
    } else if (kind == LANE_STATE && wants_to_annotate(agones)) {
        call(agones, kind, "PUT", "/metadata/annotation", json_incref(json_array_get(agones->annotations, 0)));
        lane->being_told = 0;
    } else if (kind == LANE_STATE && has_news_for(agones, kind)) {
        call(agones, kind, "POST", STATE_PATHS[agones->state], json_object());
    } else if (kind == LANE_COUNTER && has_news_for(agones, kind)) {
        json_t *counter = json_pack("{so so}", "count", json_sprintf("%u", agones->players), "capacity",
                                    json_sprintf("%u", agones->capacity));
        call(agones, kind, "PATCH", "/v1beta1/counters/players", counter);
    } else if (kind == LANE_HEALTH && has_news_for(agones, kind)) {
        call(agones, kind, "POST", "/health", json_object());
        lane->told = lane->being_told;
    }
}

static void see_game_server(Agones *agones, json_t *server)
{
    const char *state = json_string_value(json_object_get(json_object_get(server, "status"), "state"));
    if (!state)
        return;
    bool was_allocated = agones->is_allocated;
    agones->is_allocated = strcmp(state, "Allocated") == 0;
    json_decref(agones->metadata);
    agones->metadata = json_incref(json_object_get(server, "object_meta"));

    /* A Ready that seemed to fail was heard after all. To say it again would undo the allocation. */
    if (agones->is_allocated && !was_allocated && agones->state == AGONES_READY)
        agones->lanes[LANE_STATE].told = agones->wishes[LANE_STATE];
}

static void read_game_servers(Agones *agones)
{
    for (json_t *it; (it = http_lane_take_json(&agones->lanes[LANE_WATCH].http));) {
        json_t *result = json_object_get(it, "result");
        see_game_server(agones, result ? result : it);
        json_decref(it);
    }
}

static void note_failure(Agones *agones, LaneKind kind, const HttpLaneResult *result)
{
    static const char *const SUBJECTS[] = {"health", "state", "the counter 'players'", "news of its GameServer"};
    Lane *lane = &agones->lanes[kind];
    bool is_refusal = result->status >= 400 && result->status < 500;
    agones->failed_calls++;
    lane->rests_until_s = monotonic_s() + (is_refusal ? REFUSED_RETRY_S : RETRY_S);
    if (result->status == 0 && !agones->is_silent)
        log_warning("the Agones sidecar does not answer, and will be tried again: %s", result->why.text);
    else if (result->status != 0 && !lane->was_refused)
        log_warning("a call to Agones for %s failed, and will be tried again: %s%s", SUBJECTS[kind], result->why.text,
                    kind == LANE_COUNTER ? "; does the GameServer declare it?" : "");
    agones->is_silent |= result->status == 0;
    lane->was_refused |= result->status != 0;
}

static void end_call(Agones *agones, LaneKind kind, const HttpLaneResult *result)
{
    Lane *lane = &agones->lanes[kind];
    bool was_watching = kind == LANE_WATCH && lane->told % 2 == 1;
    if (!result->is_good && !(was_watching && result->has_timed_out)) {
        note_failure(agones, kind, result);
        lane->told += was_watching;
        return;
    }

    if (agones->is_silent && result->is_good)
        log_info("the Agones sidecar is answering");
    agones->is_silent &= !result->is_good;
    lane->was_refused = false;
    if (kind == LANE_WATCH)
        lane->told++;
    else if (lane->being_told == 0)
        json_array_remove(agones->annotations, 0);
    else if (lane->being_told > lane->told)
        lane->told = lane->being_told;
    if (was_watching && !result->has_timed_out)
        lane->rests_until_s = monotonic_s() + RETRY_S;
}

/* False once it is to stop. */
static bool tend_lanes(Agones *agones)
{
    int count;
    for (const CURLMsg *it; (it = curl_multi_info_read(agones->multi, &count));) {
        LaneKind kind = 0;
        while (agones->lanes[kind].http.transfer != it->easy_handle)
            kind++;
        HttpLaneResult result = http_lane_end(&agones->lanes[kind].http, it->data.result);
        end_call(agones, kind, &result);
    }
    read_game_servers(agones);
    for (LaneKind kind = 0; kind < LANE_COUNT; kind++) {
        if (!agones->lanes[kind].http.transfer && monotonic_s() >= agones->lanes[kind].rests_until_s)
            begin_call(agones, kind);
    }
    return agones->stops_by_s == 0.0 || (has_news_for(agones, LANE_STATE) && monotonic_s() < agones->stops_by_s);
}

static void serve(void *argument)
{
    Agones *agones = argument;
    for (;;) {
        int running;
        curl_multi_perform(agones->multi, &running);
        uv_mutex_lock(&agones->lock);
        bool goes_on = tend_lanes(agones);
        uv_mutex_unlock(&agones->lock);
        if (!goes_on)
            return;
        curl_multi_poll(agones->multi, NULL, 0, POLL_MS, NULL);
    }
}

Agones *agones_start(uint16_t port)
{
    CURLcode code = curl_global_init(CURL_GLOBAL_DEFAULT);
    Agones *agones = memory_alloc(1, sizeof *agones);
    agones->port = port;
    agones->multi = curl_multi_init();
    agones->annotations = json_array();
    int failed = uv_mutex_init(&agones->lock) || uv_thread_create(&agones->thread, serve, agones);
    assert(code == CURLE_OK && agones->multi && !failed);
    return agones;
}

static void unlock_and_wake(Agones *agones)
{
    uv_mutex_unlock(&agones->lock);
    curl_multi_wakeup(agones->multi);
}

bool agones_stop(Agones *agones, float patience_s)
{
    uv_mutex_lock(&agones->lock);
    agones->stops_by_s = monotonic_s() + (double)patience_s;
    agones->lanes[LANE_STATE].rests_until_s = 0.0;
    unlock_and_wake(agones);
    uv_thread_join(&agones->thread);

    bool was_heard = !has_news_for(agones, LANE_STATE);
    for (LaneKind kind = 0; kind < LANE_COUNT; kind++)
        http_lane_release(&agones->lanes[kind].http);
    curl_multi_cleanup(agones->multi);
    json_decref(agones->annotations);
    json_decref(agones->metadata);
    uv_mutex_destroy(&agones->lock);
    free(agones);
    return was_heard;
}

void agones_beat(Agones *agones)
{
    uv_mutex_lock(&agones->lock);
    agones->wishes[LANE_HEALTH]++;
    unlock_and_wake(agones);
}

void agones_enter(Agones *agones, AgonesState state)
{
    uv_mutex_lock(&agones->lock);
    agones->state = state;
    agones->wishes[LANE_STATE]++;
    unlock_and_wake(agones);
}

void agones_annotate(Agones *agones, const char *key, const char *value)
{
    uv_mutex_lock(&agones->lock);
    json_array_append_new(agones->annotations, json_pack("{ss ss}", "key", key, "value", value));
    unlock_and_wake(agones);
}

void agones_count_players(Agones *agones, uint32_t count, uint32_t capacity)
{
    /* Only this thread writes them. */
    if (agones->wishes[LANE_COUNTER] > 0 && count == agones->players && capacity == agones->capacity)
        return;
    uv_mutex_lock(&agones->lock);
    agones->players = count;
    agones->capacity = capacity;
    agones->wishes[LANE_COUNTER]++;
    unlock_and_wake(agones);
}

bool agones_is_allocated(Agones *agones)
{
    uv_mutex_lock(&agones->lock);
    bool is_allocated = agones->is_allocated;
    uv_mutex_unlock(&agones->lock);
    return is_allocated;
}

json_t *agones_metadata(Agones *agones)
{
    uv_mutex_lock(&agones->lock);
    json_t *metadata = json_deep_copy(agones->metadata);
    uv_mutex_unlock(&agones->lock);
    return metadata;
}

uint64_t agones_failed_calls(Agones *agones)
{
    uv_mutex_lock(&agones->lock);
    uint64_t count = agones->failed_calls;
    uv_mutex_unlock(&agones->lock);
    return count;
}
