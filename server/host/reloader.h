/*
 * The thread that prepares reloads, one at a time, and watches the files if asked to.
 *
 * Requests that come before a reload begins to read are served by it together. One that comes later is served by the
 * next, so whoever asks after saving always gets what they saved. All of these are for the tick's thread, and none but
 * reloader_stop waits for the disk.
 */
#pragma once

#include "server/sim/reload.h"

typedef enum { CAUSE_SIGNAL, CAUSE_ADMIN, CAUSE_WATCH } ReloadCause;

typedef struct {
    Reload *reload;
    uint64_t number; /* counts from 1 */
    ReloadCause cause;
    uint64_t load_ns;
} PreparedReload;

/* What it points to must outlive the reloader. */
typedef struct {
    const ContentRequest *request;
    const Level *baked;
    BundleSource source;
    bool watches;
} ReloaderDef;

typedef struct Reloader Reloader;

Reloader *reloader_start(const ReloaderDef *def, const Edition *running);

/* Drops a reload that has not been finished. NULL is allowed. */
void reloader_stop(Reloader *reloader);

/* Returns the number of the reload that will serve it. */
uint64_t reloader_request(Reloader *reloader, ReloadCause cause);

/* NULL if none is ready. Otherwise it is the caller's until reloader_finish. */
const PreparedReload *reloader_take(Reloader *reloader);

/* The thread destroys the reload, with whichever edition it now holds. `running` must last until the next finish. */
void reloader_finish(Reloader *reloader, const Edition *running);
