/* The daemon: one libuv loop that loads the level, ticks the simulation, and serves players and the admin port. */
#pragma once

#include "server/host/http.h"
#include "server/host/pacer.h"
#include "server/host/udp.h"
#include "server/sim/sim.h"

#include <stdatomic.h>

typedef enum { SERVER_LOADING, SERVER_RUNNING, SERVER_STOPPING, SERVER_STOPPED } ServerStage;

typedef struct {
    Content *content;
    Bundle *bundle;
    const char *program;
    ServerStage stage;
    bool has_failed;

    Address game_address, admin_address;
    Executor *executor;
    Udp *udp;
    Http *http;

    /* The loading thread has these to itself until the stage is past SERVER_LOADING. */
    Level level;
    Sim *sim;
    Diagnostics diagnostics;

    Net *net;
    Pacer pacer;
    uint64_t work_between_ticks_ns;
    uint64_t started_ns, stop_by_ns;

    uv_loop_t loop;
    uv_thread_t loader;
    uv_async_t loaded;
    atomic_bool should_stop;
    uv_signal_t signals[2];
    int tick_timer;
    uv_poll_t tick_due;
    uv_timer_t drain_timer;
} Server;

/* Runs until SIGINT or SIGTERM. False, after saying why, if it could not start. `program` is for the hints it prints.
 */
bool server_run(Content *content, Bundle *bundle, const char *program);
