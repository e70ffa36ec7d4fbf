#include "world/core/parallel.h"

uint32_t executor_workers(const Executor *executor)
{
    return executor ? executor->workers : 1;
}

uint32_t parallel_chunk_count(const ParallelJob *job)
{
    return divide_round_up(job->count, job->chunk_size);
}

void parallel_run_chunk(const ParallelJob *job, uint32_t index, uint32_t worker)
{
    uint32_t begin = index * job->chunk_size;
    job->body(job->context, (Chunk){begin, min_u32(begin + job->chunk_size, job->count), index, worker});
}

void parallel_for(Executor *executor, uint32_t count, uint32_t chunk_size, ChunkBody body, void *context)
{
    ParallelJob job = {count, chunk_size, body, context};
    uint32_t chunks = parallel_chunk_count(&job);
    if (chunks > 1 && executor_workers(executor) > 1) {
        executor->run(executor, &job);
        return;
    }
    for (uint32_t i = 0; i < chunks; i++)
        parallel_run_chunk(&job, i, 0);
}
