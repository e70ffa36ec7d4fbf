#include "server/host/agones.h"

#include "server/host/http_lane.h"
#include "server/host/log.h"
#include "server/host/monotonic.h"

#include <stdio.h>

#define RETRY_S 0.5
#define CALL_TIMEOUT_S 2.0
#define NO_TIMEOUT 0.0
#define LOOK_INTERVAL_S 2.0

enum { POLL_MS = 250 };

/*
 * Each has one call at a time, so trouble with one kind holds up no other. The watch is never given up, because the
 * sidecar keeps each one for good. One that has hung looks like one with no news, so there is also a regular look.
 */
typedef enum { LANE_HEALTH, LANE_STATE, LANE_ANNOTATION, LANE_COUNTER, LANE_WATCH, LANE_LOOK, LANE_COUNT } LaneKind;

static const char *const LANE_SUBJECTS[LANE_COUNT] = {
    "health", "its state", "an annotation", "the counter 'players'", "news of its GameServer", "its GameServer"};

typedef struct {
    HttpLane http;
    double rests_until_s;
    bool was_refused;
    uint64_t mark; /* the wish that its call is for; for a look, how much the watch had brought when it began */
} Lane;

struct Agones {
    uint16_t port;
    CURLM *multi;
    uv_thread_t thread;

    uv_mutex_t lock; /* over all the rest */
    Lane lanes[LANE_COUNT];
    AgonesLedger ledger;
    bool is_beat_owed;
    uint32_t players, capacity;
    uint64_t counts_wished, counts_told;
    uint64_t watched;
    bool should_stop, is_silent;
    uint64_t failed_calls;
};

/* Takes the body, which may be NULL. */
static void call(Agones *agones, LaneKind kind, const char *method, const char *path, json_t *body)
{
    char url[128];
    snprintf(url, sizeof url, "http://127.0.0.1:%u%s", agones->port, path);
    http_lane_begin(&agones->lanes[kind].http, agones->multi, method, url, body,
                    kind == LANE_WATCH ? NO_TIMEOUT : CALL_TIMEOUT_S);
    json_decref(body);
}

static void begin_call(Agones *agones, LaneKind kind)
{
    Lane *lane = &agones->lanes[kind];
    const char *state_path = kind == LANE_STATE ? agones_ledger_state_call(&agones->ledger, monotonic_s()) : NULL;
    json_t *annotation = kind == LANE_ANNOTATION ? agones_ledger_annotation_call(&agones->ledger, monotonic_s()) : NULL;
    if (state_path) {
        lane->mark = agones->ledger.wish;
        call(agones, kind, "POST", state_path, json_object());
    } else if (annotation) {
        call(agones, kind, "PUT", "/metadata/annotation", annotation);
    } else if (kind == LANE_COUNTER && agones->counts_told < agones->counts_wished) {
        lane->mark = agones->counts_wished;
        call(agones, kind, "PATCH", "/v1beta1/counters/players",
             json_pack("{so so}", "count", json_sprintf("%u", agones->players), "capacity",
                       json_sprintf("%u", agones->capacity)));
    } else if (kind == LANE_HEALTH && agones->is_beat_owed) {
        agones->is_beat_owed = false;
        call(agones, kind, "POST", "/health", json_object());
    } else if (kind == LANE_WATCH) {
        call(agones, kind, "GET", "/watch/gameserver", NULL);
    } else if (kind == LANE_LOOK) {
        lane->mark = agones->watched;
        call(agones, kind, "GET", "/gameserver", NULL);
    }
}

static void read_watch(Agones *agones)
{
    for (json_t *it; (it = http_lane_take_json(&agones->lanes[LANE_WATCH].http)); json_decref(it)) {
        agones_ledger_see(&agones->ledger, json_object_get(it, "result"));
        agones->watched++;
    }
}

/* One that has been answered will most likely get the same answer again, so there is no hurry. */
static void note_failure(Agones *agones, LaneKind kind, const HttpLaneResult *result)
{
    Lane *lane = &agones->lanes[kind];
    bool is_refusal = result->status >= 400;
    agones->failed_calls++;
    lane->rests_until_s = monotonic_s() + (is_refusal && lane->was_refused ? AGONES_REPEAT_S : RETRY_S);
    if (!is_refusal && !agones->is_silent)
        log_warning("the Agones sidecar does not answer, and will be tried again: %s", result->why.text);
    else if (is_refusal && !lane->was_refused)
        log_warning("a call to Agones for %s failed, and will be tried again: %s%s", LANE_SUBJECTS[kind],
                    result->why.text, kind == LANE_COUNTER ? "; does the GameServer declare it?" : "");
    agones->is_silent |= !is_refusal;
    lane->was_refused |= is_refusal;
    if (kind == LANE_ANNOTATION)
        agones_ledger_annotation_failed(&agones->ledger);
}

static void note_success(Agones *agones, LaneKind kind)
{
    Lane *lane = &agones->lanes[kind];
    if (agones->is_silent)
        log_info("the Agones sidecar is answering");
    agones->is_silent = lane->was_refused = false;
    if (kind == LANE_STATE) {
        agones_ledger_state_acknowledged(&agones->ledger, lane->mark, monotonic_s());
    } else if (kind == LANE_COUNTER) {
        agones->counts_told = lane->mark;
    } else if (kind == LANE_WATCH) {
        lane->rests_until_s = monotonic_s() + LOOK_INTERVAL_S;
    } else if (kind == LANE_LOOK) {
        json_t *game_server = http_lane_take_json(&lane->http);
        if (lane->mark == agones->watched) /* or else the watch may have brought something newer */
            agones_ledger_see(&agones->ledger, game_server);
        json_decref(game_server);
        lane->rests_until_s = monotonic_s() + LOOK_INTERVAL_S;
    }
}

static void tend_lanes(Agones *agones)
{
    int count;
    read_watch(agones);
    for (const CURLMsg *it; (it = curl_multi_info_read(agones->multi, &count));) {
        LaneKind kind = 0;
        while (agones->lanes[kind].http.transfer != it->easy_handle)
            kind++;
        HttpLaneResult result = http_lane_end(&agones->lanes[kind].http, it->data.result);
        if (result.is_good)
            note_success(agones, kind);
        else
            note_failure(agones, kind, &result);
    }
    for (LaneKind kind = 0; kind < LANE_COUNT; kind++) {
        if (!agones->lanes[kind].http.transfer && monotonic_s() >= agones->lanes[kind].rests_until_s)
            begin_call(agones, kind);
    }
}

static void serve(void *argument)
{
    Agones *agones = argument;
    for (bool should_stop = false; !should_stop;) {
        int running;
        curl_multi_poll(agones->multi, NULL, 0, POLL_MS, NULL);
        curl_multi_perform(agones->multi, &running);
        uv_mutex_lock(&agones->lock);
        tend_lanes(agones);
        should_stop = agones->should_stop;
        uv_mutex_unlock(&agones->lock);
    }
}

Agones *agones_start(uint16_t port)
{
    CURLcode code = curl_global_init(CURL_GLOBAL_DEFAULT);
    Agones *agones = memory_alloc(1, sizeof *agones);
    agones->port = port;
    agones->multi = curl_multi_init();
    agones_ledger_init(&agones->ledger);
    int failed = uv_mutex_init(&agones->lock) || uv_thread_create(&agones->thread, serve, agones);
    assert(code == CURLE_OK && agones->multi && !failed);
    return agones;
}

static void unlock_and_wake(Agones *agones)
{
    uv_mutex_unlock(&agones->lock);
    curl_multi_wakeup(agones->multi);
}

void agones_stop(Agones *agones)
{
    uv_mutex_lock(&agones->lock);
    agones->should_stop = true;
    unlock_and_wake(agones);
    uv_thread_join(&agones->thread);

    for (LaneKind kind = 0; kind < LANE_COUNT; kind++)
        http_lane_release(&agones->lanes[kind].http);
    curl_multi_cleanup(agones->multi);
    agones_ledger_release(&agones->ledger);
    uv_mutex_destroy(&agones->lock);
    free(agones);
}

void agones_beat(Agones *agones)
{
    uv_mutex_lock(&agones->lock);
    agones->is_beat_owed = true;
    unlock_and_wake(agones);
}

void agones_enter(Agones *agones, AgonesState state)
{
    uv_mutex_lock(&agones->lock);
    agones_ledger_want_state(&agones->ledger, state);
    agones->lanes[LANE_STATE].rests_until_s = 0.0;
    unlock_and_wake(agones);
}

void agones_annotate(Agones *agones, const char *key, const char *value)
{
    uv_mutex_lock(&agones->lock);
    agones_ledger_want_annotation(&agones->ledger, key, value);
    unlock_and_wake(agones);
}

void agones_count_players(Agones *agones, uint32_t count, uint32_t capacity)
{
    /* Only this thread writes them. */
    if (agones->counts_wished > 0 && count == agones->players && capacity == agones->capacity)
        return;
    uv_mutex_lock(&agones->lock);
    agones->players = count;
    agones->capacity = capacity;
    agones->counts_wished++;
    unlock_and_wake(agones);
}

AgonesNews agones_news(Agones *agones)
{
    const AgonesLedger *ledger = &agones->ledger;
    uv_mutex_lock(&agones->lock);
    AgonesNews news = {game_server_is_allocated(ledger->seen), ledger->allocations,
                       ledger->acknowledged == ledger->wish, agones_ledger_is_settled(ledger)};
    uv_mutex_unlock(&agones->lock);
    return news;
}

void agones_copy_game_server(Agones *agones, json_t **first, json_t **last)
{
    uv_mutex_lock(&agones->lock);
    *first = json_deep_copy(agones->ledger.first_seen);
    *last = json_deep_copy(agones->ledger.seen);
    uv_mutex_unlock(&agones->lock);
}

uint64_t agones_failed_calls(Agones *agones)
{
    uv_mutex_lock(&agones->lock);
    uint64_t count = agones->failed_calls;
    uv_mutex_unlock(&agones->lock);
    return count;
}
