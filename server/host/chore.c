#include "server/host/chore.h"

#include "world/core/memory.h"

#include <sys/resource.h>
#include <unistd.h>

enum { NICENESS = 10 };

typedef struct {
    uv_work_t request;
    void (*work)(void *context);
    void (*done)(void *context);
} Chore;

static uint32_t unfinished_count; /* only the loop's thread touches it */

static void on_work(uv_work_t *request)
{
    /* On Linux this is one thread's own. If it is refused, the chore merely competes with the tick. */
    setpriority(PRIO_PROCESS, (id_t)gettid(), NICENESS);
    ((Chore *)request)->work(request->data);
}

static void on_done(uv_work_t *request, int status)
{
    assert(status == 0 && "chores are never cancelled");
    ((Chore *)request)->done(request->data);
    free(request);
    unfinished_count--;
}

void chore_start(uv_loop_t *loop, void (*work)(void *context), void (*done)(void *context), void *context)
{
    Chore *chore = memory_copy(&(Chore){{.data = context}, work, done}, 1, sizeof *chore);
    int failed = uv_queue_work(loop, &chore->request, on_work, on_done);
    assert(!failed);
    unfinished_count++;
}

void chores_finish(uv_loop_t *loop)
{
    while (unfinished_count > 0)
        uv_run(loop, UV_RUN_ONCE);
}
