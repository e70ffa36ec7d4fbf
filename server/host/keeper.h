/*
 * Keeps a running world: checkpoints, the recording and the flight recorder.
 *
 * A save copies the tables between two ticks, and that is all that the tick waits for. The copy is packed on another
 * thread, once, and goes to all three. Unless it says otherwise, each function is for the loop's thread.
 */
#pragma once

#include "server/host/http.h"
#include "server/net/net.h"
#include "server/sim/edition.h"
#include "server/sim/sim.h"

typedef struct {
    const char *state_dir, *record, *flight_dir; /* each may be NULL */
    float save_interval_s;
    uint32_t keep_checkpoints;
    float return_grace_s;
    float flight_time_s;
    uint32_t flight_mb;

    /* If not NULL, it starts the names of the flight recorder's files, and no fault of the disk's stops a start. */
    const char *match_id;
} KeepingOptions;

extern const Fields KEEPING_FIELDS;

typedef struct Keeper Keeper;

/* Before the level loads, so that a mistake is found at once. NULL if a path will not do. The options are copied. */
Keeper *keeper_open(const KeepingOptions *options, uv_loop_t *loop, Problem *problem);

/* Once the loop has run dry. NULL is allowed. */
void keeper_destroy(Keeper *keeper);

/*
 * On the loading thread: the simulation of the newest checkpoint, or else a new one. NULL after an error. The request
 * and the executor must outlive the keeper.
 */
Sim *keeper_load(Keeper *keeper, const ContentRequest *request, const Edition *edition, Executor *executor,
                 Diagnostics *diagnostics);

/* Before the first tick. It tells the net who may come back. Those who ask over HTTP are answered; it may be NULL. */
bool keeper_start(Keeper *keeper, Net *net, Http *http, Problem *problem);

void keeper_before_reload(Keeper *keeper, const Edition *next);
void keeper_before_tick(Keeper *keeper, Inputs inputs);

/* Also in place of a tick, while the world is paused. */
void keeper_after_tick(Keeper *keeper);

/* Each gives the ticket with which it will answer, or false if the server has no such thing. */
bool keeper_ask_for_checkpoint(Keeper *keeper, HttpTicket *ticket);
bool keeper_ask_for_flight(Keeper *keeper, HttpTicket *ticket);

/* Saves now, while the players are still there, and never again. */
void keeper_save_for_good(Keeper *keeper);

/* After the last tick. */
void keeper_stop(Keeper *keeper);

/* Whether the latest checkpoint could not be written. */
bool keeper_has_failed(const Keeper *keeper);

/* Each is NULL if there is none. With both, the file stops short. */
typedef struct {
    const char *file, *error;
} Recorded;

Recorded keeper_recording(const Keeper *keeper);

/* Of this process. What it does not keep is 0. */
typedef struct {
    uint64_t checkpoints_written, checkpoints_failed;
    uint64_t checkpoint_bytes, checkpoint_date; /* of the last that was written; in Unix seconds */
    uint64_t pause_ns;                          /* for which the last save held up a tick */
    uint64_t recording_bytes, flight_bytes;
    bool has_recording_failed;
} KeeperStats;

KeeperStats keeper_stats(const Keeper *keeper);

/* Adds `checkpoints`, `recording` and `flight_recorder`. */
void keeper_describe(const Keeper *keeper, json_t *status);
