/*
 * What the admin port serves: the inspector's files, and the JSON API of docs/admin-api.md, for a live server or a
 * replay.
 *
 * Every route runs on the loop's thread, between two ticks. Those that look change no state. Those that change the
 * world only queue an input, so that recordings have it.
 */
#pragma once

#include "server/admin/access.h"
#include "server/admin/control.h"
#include "server/admin/edit_queue.h"
#include "server/admin/lookout.h"
#include "server/admin/stopwatch.h"
#include "server/store/archive.h"
#include "world/storeys.h"

/* What only a replay has. */
typedef struct {
    const char *file;
    const Archive *archive;
    Tick first_tick, last_tick;
    Tick seeking, diverged_at; /* each may be TICK_NEVER */
} Reel;

/* Start from all zero, with one of the first two and the access. It must not be moved. */
typedef struct Admin {
    struct Server *server;
    Reel *reel;
    Access access;

    Sim *sim; /* NULL while it loads */
    const char *world_path;
    uint64_t edition;
    Storeys storeys;

    Control control;
    Lookout lookout;
    EditQueue edits;
    Stopwatch stopwatch;
    uint64_t process_start_date; /* in Unix seconds; 0 until the metrics have found it */
} Admin;

/* It can take a while, and may be done on another thread while admin->sim is NULL. */
void admin_survey(Admin *admin, const Level *level);

/* At the start, after a reload, and when a replay has made another simulation. */
void admin_take_world(Admin *admin, Sim *sim, const char *world_path);
void admin_release(Admin *admin);

/* Around sim_step. */
void admin_before_tick(Admin *admin);
void admin_after_tick(Admin *admin);

/* An HttpHandler, whose context is the Admin. */
HttpResponse admin_answer(void *context, const HttpRequest *request);
