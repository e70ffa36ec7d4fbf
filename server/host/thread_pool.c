#include "server/host/thread_pool.h"

#include "server/host/cores.h"
#include "world/core/memory.h"

#include <stdatomic.h>
#include <uv.h>

/* A tick's phases follow each other closely, and waking a thread takes about as long as a short one. */
enum { SPIN_NS = 50000 };

typedef struct Pool Pool;

typedef struct {
    Pool *pool;
    uint32_t number;
    uv_thread_t thread;
} Helper;

struct Pool {
    Executor executor;
    Helper helpers[MAX_WORKERS];

    uv_mutex_t lock;
    uv_cond_t work_posted, helpers_left;
    const ParallelJob *job; /* NULL once all its chunks are taken, so that a late helper holds nobody up */
    bool is_stopping;

    /* Changed under the lock; read without it while spinning. */
    atomic_uint jobs_posted;
    atomic_uint helpers_in_job;

    atomic_uint next_chunk;
};

static void take_chunks(Pool *pool, const ParallelJob *job, uint32_t worker)
{
    uint32_t count = parallel_chunk_count(job);
    for (;;) {
        uint32_t index = atomic_fetch_add(&pool->next_chunk, 1);
        if (index >= count)
            return;
        parallel_run_chunk(job, index, worker);
    }
}

static void spin_while(const atomic_uint *value, unsigned int wanted, bool equal)
{
    uint64_t until = uv_hrtime() + SPIN_NS;
    while ((atomic_load(value) == wanted) == equal && uv_hrtime() < until)
        continue;
}

static void help(void *argument)
{
    const Helper *helper = argument;
    Pool *pool = helper->pool;
    unsigned int jobs_seen = 0;
    for (;;) {
        spin_while(&pool->jobs_posted, jobs_seen, true);
        uv_mutex_lock(&pool->lock);
        while (atomic_load(&pool->jobs_posted) == jobs_seen && !pool->is_stopping)
            uv_cond_wait(&pool->work_posted, &pool->lock);
        jobs_seen = atomic_load(&pool->jobs_posted);
        const ParallelJob *job = pool->job;
        bool is_stopping = pool->is_stopping;
        if (job)
            atomic_fetch_add(&pool->helpers_in_job, 1);
        uv_mutex_unlock(&pool->lock);

        if (is_stopping)
            return;
        if (!job)
            continue;
        take_chunks(pool, job, helper->number);

        uv_mutex_lock(&pool->lock);
        if (atomic_fetch_sub(&pool->helpers_in_job, 1) == 1)
            uv_cond_signal(&pool->helpers_left);
        uv_mutex_unlock(&pool->lock);
    }
}

static void run(Executor *executor, const ParallelJob *job)
{
    Pool *pool = (Pool *)executor;
    uv_mutex_lock(&pool->lock);
    pool->job = job;
    atomic_store(&pool->next_chunk, 0);
    atomic_fetch_add(&pool->jobs_posted, 1);
    uv_cond_broadcast(&pool->work_posted);
    uv_mutex_unlock(&pool->lock);

    take_chunks(pool, job, 0);

    spin_while(&pool->helpers_in_job, 0, false);
    uv_mutex_lock(&pool->lock);
    pool->job = NULL;
    while (atomic_load(&pool->helpers_in_job) > 0)
        uv_cond_wait(&pool->helpers_left, &pool->lock);
    uv_mutex_unlock(&pool->lock);
}

Executor *thread_pool_create(uint32_t workers)
{
    Pool *pool = memory_alloc(1, sizeof *pool);
    int failed = uv_mutex_init(&pool->lock) | uv_cond_init(&pool->work_posted) | uv_cond_init(&pool->helpers_left);
    assert(!failed);

    /* If the system refuses a thread, fewer do the same work. */
    uint32_t wanted = min_u32(workers ? workers : cores_available(), MAX_WORKERS);
    pool->executor = (Executor){.workers = 1, .run = run};
    while (pool->executor.workers < wanted) {
        Helper *helper = &pool->helpers[pool->executor.workers];
        *helper = (Helper){.pool = pool, .number = pool->executor.workers};
        if (uv_thread_create(&helper->thread, help, helper) != 0)
            break;
        pool->executor.workers++;
    }
    return &pool->executor;
}

void thread_pool_destroy(Executor *executor)
{
    Pool *pool = (Pool *)executor;
    if (!pool)
        return;
    uv_mutex_lock(&pool->lock);
    pool->is_stopping = true;
    uv_cond_broadcast(&pool->work_posted);
    uv_mutex_unlock(&pool->lock);
    for (uint32_t i = 1; i < executor->workers; i++)
        uv_thread_join(&pool->helpers[i].thread);

    uv_cond_destroy(&pool->work_posted);
    uv_cond_destroy(&pool->helpers_left);
    uv_mutex_destroy(&pool->lock);
    free(pool);
}
