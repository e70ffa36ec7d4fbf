/*
 * The daemon: one libuv loop that loads the level, ticks the simulation, and serves players and the admin port.
 *
 * server.c opens and closes it, and server_load.c, server_tick.c and server_stop.c take it through its stages.
 */
#pragma once

#include "server/admin/admin.h"
#include "server/host/credentials.h"
#include "server/host/fault_log.h"
#include "server/host/http.h"
#include "server/host/keeper.h"
#include "server/host/link_port.h"
#include "server/host/log.h"
#include "server/host/match.h"
#include "server/host/overload.h"
#include "server/host/pacer.h"
#include "server/host/reloader.h"
#include "server/host/supervisors.h"
#include "server/host/talk_desk.h"
#include "server/host/udp.h"
#include "server/sim/sim.h"

#include <stdatomic.h>

#define NS_PER_S UINT64_C(1000000000)

typedef enum {
    SERVER_LOADING,
    SERVER_WAITING, /* for a match, after which it loads again; it has a world, but does not tick or read the game port
                     */
    SERVER_RUNNING,
    SERVER_DRAINING, /* it ticks for those who are still there */
    SERVER_STOPPING, /* it has said goodbye, and waits for that to be heard */
    SERVER_STOPPED,
} ServerStage;

extern const char *const SERVER_STAGE_NAMES[SERVER_STOPPED + 1];

typedef struct {
    const ContentRequest *request;
    const char *program; /* for the hints that it prints */
    bool watches;        /* it reloads when a file is saved */
    CredentialFiles secrets;
    KeepingOptions keeping;
    ModelOptions model;
    LinkOptions link;
    MatchOptions match;
    LogOptions log;
    float drain_time_s;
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
    Match *match;                  /* NULL unless it is to play one */
    const ContentRequest *request; /* that of the definition, or of the match */
    Supervisors supervisors;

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
    uint64_t started_ns, last_turn_ns, stop_by_ns;

    uv_loop_t loop;
    uv_thread_t loader;
    uv_async_t loaded;
    atomic_bool should_stop;
    uint32_t signal_count; /* of those that stop it */
    uv_poll_t stop_signals;
    uv_signal_t hangup;
    int signal_pipe, tick_timer;
    uv_poll_t tick_due;
    uv_timer_t read_timer;
} Server;

/* Runs until a signal, or the end of its match. False, after saying why, if it could not start, or could not save. */
bool server_run(const ServerDef *def);

/* False if it should be ticking, and has not lately. */
bool server_is_live(const Server *server);

/* For whoever wants something that takes a tick: NULL if one will come, or else why not. */
const char *server_why_no_tick(const Server *server);

static inline bool server_has_match_begun(const Server *server)
{
    return server->match && server->match->id;
}

/* While it is waiting. False, changing nothing, if the terms will not do. */
bool server_begin_match(Server *server, const MatchTerms *terms, Problem *problem);

/* The rest are for the server's own files. */

void server_reread_secrets(Server *server);

void server_start_loading(Server *server);
void server_on_loaded(uv_async_t *async);
void server_start_ticking(Server *server);

void server_on_stop_signal(uv_poll_t *poll, int status, int events);

/* After each tick, or in place of one. */
void server_see_to_stopping(Server *server, uint64_t now_ns);

/* Ends the loop. Not while the loading thread runs. */
void server_finish(Server *server);
