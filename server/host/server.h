/* The daemon: one libuv loop that loads the level, ticks the simulation, and serves players and the admin port. */
#pragma once

#include "server/admin/admin.h"
#include "server/host/credentials.h"
#include "server/host/fault_log.h"
#include "server/host/http.h"
#include "server/host/keeper.h"
#include "server/host/link_port.h"
#include "server/host/overload.h"
#include "server/host/pacer.h"
#include "server/host/reloader.h"
#include "server/host/talk_desk.h"
#include "server/host/udp.h"
#include "server/sim/sim.h"

#include <stdatomic.h>

typedef enum { SERVER_LOADING, SERVER_RUNNING, SERVER_STOPPING, SERVER_STOPPED } ServerStage;

typedef struct {
    const ContentRequest *request;
    const char *program; /* for the hints that it prints */
    bool watches;        /* it reloads when a file is saved */
    CredentialFiles secrets;
    KeepingOptions keeping;
    ModelOptions model;
    LinkOptions link;
} ServerDef;

typedef struct {
    uint64_t applied, refused;
    bool last_was_refused;
    json_t *last; /* the report on the latest; NULL before the first */
} ReloadStats;

typedef struct Server {
    ServerDef def;
    ServerStage stage;
    bool has_failed;

    Address game_address, admin_address;
    Credentials credentials;
    Executor *executor;
    Udp *udp;
    Http *http;
    LinkPort *link_port;
    Admin admin;

    /* The loading thread has these to itself until the stage is past SERVER_LOADING. */
    Keeper *keeper;
    Edition *edition;
    Level baked;
    Sim *sim;
    Diagnostics diagnostics;

    Reloader *reloader;
    bool is_reload_owed; /* SIGHUP came while the level was loading */
    ReloadStats reloads;

    FaultLog faults;
    Net *net;
    TalkDesk *talk_desk;
    Pacer pacer;
    Overload overload;
    ARRAY_OF(Input) inputs; /* of a tick in which its step changes */
    float speed;            /* that the pacer was last given */
    uint64_t work_between_ticks_ns;
    uint64_t started_ns, stop_by_ns;

    uv_loop_t loop;
    uv_thread_t loader;
    uv_async_t loaded;
    atomic_bool should_stop;
    uv_signal_t signals[3];
    int tick_timer;
    uv_poll_t tick_due;
    uv_timer_t drain_timer;
} Server;

/* Runs until SIGINT or SIGTERM. False, after saying why, if it could not start, or could not save as it stopped. */
bool server_run(const ServerDef *def);
