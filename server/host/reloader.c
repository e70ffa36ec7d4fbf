#include "server/host/reloader.h"

#include "server/host/allocator.h"
#include "server/host/watch.h"

#include <uv.h>

enum { POLL_INTERVAL_NS = 100 * 1000 * 1000 };

struct Reloader {
    ReloaderDef def;
    uv_thread_t thread;
    Watch watch; /* the thread's own */

    /* The lock guards all that follows, and is never held while the disk is read. */
    uv_mutex_t lock;
    uv_cond_t changed;
    const Edition *running;
    bool should_stop;
    bool is_requested;
    ReloadCause cause;
    uint64_t begun;
    bool is_ready;
    PreparedReload prepared;
};

static void note_request(Reloader *reloader, ReloadCause cause)
{
    if (!reloader->is_requested)
        reloader->cause = cause;
    reloader->is_requested = true;
}

/* Called with the lock held, as is the next. False if the thread should stop. */
static bool await_request(Reloader *reloader)
{
    while (!reloader->should_stop && !reloader->is_requested) {
        if (!reloader->def.watches) {
            uv_cond_wait(&reloader->changed, &reloader->lock);
        } else if (uv_cond_timedwait(&reloader->changed, &reloader->lock, POLL_INTERVAL_NS) == UV_ETIMEDOUT) {
            uv_mutex_unlock(&reloader->lock);
            bool was_saved = watch_poll(&reloader->watch);
            uv_mutex_lock(&reloader->lock);
            if (was_saved)
                note_request(reloader, CAUSE_WATCH);
        }
    }
    return !reloader->should_stop;
}

static void serve_request(Reloader *reloader)
{
    const ReloaderDef *def = &reloader->def;
    const Edition *running = reloader->running;
    PreparedReload prepared = {.number = ++reloader->begun, .cause = reloader->cause};
    reloader->is_requested = false;
    uv_mutex_unlock(&reloader->lock);

    uint64_t began_ns = uv_hrtime();
    prepared.reload = reload_prepare(running, def->baked, def->request, &(Bundle){.source = def->source});
    prepared.load_ns = uv_hrtime() - began_ns;

    /* Even if it is refused: the verdict can change only when one of the files that it wanted does. */
    if (def->watches)
        watch_follow(&reloader->watch, &prepared.reload->edition->bundle);

    uv_mutex_lock(&reloader->lock);
    reloader->prepared = prepared;
    reloader->is_ready = true;
    while (reloader->is_ready && !reloader->should_stop)
        uv_cond_wait(&reloader->changed, &reloader->lock);
    uv_mutex_unlock(&reloader->lock);

    reload_destroy(prepared.reload);
    allocator_give_back();
    uv_mutex_lock(&reloader->lock);
}

static void run(void *argument)
{
    Reloader *reloader = argument;
    if (reloader->def.watches)
        watch_follow(&reloader->watch, &reloader->running->bundle);

    uv_mutex_lock(&reloader->lock);
    while (await_request(reloader))
        serve_request(reloader);
    uv_mutex_unlock(&reloader->lock);
}

Reloader *reloader_start(const ReloaderDef *def, const Edition *running)
{
    Reloader *reloader = memory_alloc(1, sizeof *reloader);
    reloader->def = *def;
    reloader->running = running;
    bool has_failed = uv_mutex_init(&reloader->lock) != 0 || uv_cond_init(&reloader->changed) != 0 ||
                      uv_thread_create(&reloader->thread, run, reloader) != 0;
    assert(!has_failed);
    return reloader;
}

void reloader_stop(Reloader *reloader)
{
    if (!reloader)
        return;
    uv_mutex_lock(&reloader->lock);
    reloader->should_stop = true;
    uv_cond_signal(&reloader->changed);
    uv_mutex_unlock(&reloader->lock);

    uv_thread_join(&reloader->thread);
    uv_cond_destroy(&reloader->changed);
    uv_mutex_destroy(&reloader->lock);
    watch_release(&reloader->watch);
    free(reloader);
}

uint64_t reloader_request(Reloader *reloader, ReloadCause cause)
{
    uv_mutex_lock(&reloader->lock);
    note_request(reloader, cause);
    uint64_t number = reloader->begun + 1;
    uv_cond_signal(&reloader->changed);
    uv_mutex_unlock(&reloader->lock);
    return number;
}

const PreparedReload *reloader_take(Reloader *reloader)
{
    uv_mutex_lock(&reloader->lock);
    bool is_ready = reloader->is_ready;
    uv_mutex_unlock(&reloader->lock);
    return is_ready ? &reloader->prepared : NULL;
}

void reloader_finish(Reloader *reloader, const Edition *running)
{
    uv_mutex_lock(&reloader->lock);
    reloader->running = running;
    reloader->is_ready = false;
    uv_cond_signal(&reloader->changed);
    uv_mutex_unlock(&reloader->lock);
}
