/*
 * Parallel-for. The simulation owns no threads: the host supplies an Executor, and NULL means "on this thread".
 *
 * Work is cut into the same chunks whatever the number of workers. A body writes only its own rows, or something
 * that belongs to its chunk, so the result does not depend on who ran what.
 */
#pragma once

#include "world/core/base.h"

enum { MAX_WORKERS = 64 };

typedef struct {
    uint32_t begin, end;
    uint32_t index;  /* begin divided by the chunk size */
    uint32_t worker; /* below executor_workers(); for picking scratch memory, never for a result */
} Chunk;

typedef void (*ChunkBody)(void *context, Chunk chunk);

typedef struct {
    uint32_t count;
    uint32_t chunk_size;
    ChunkBody body;
    void *context;
} ParallelJob;

typedef struct Executor {
    uint32_t workers;
    /* Calls parallel_run_chunk once for each of the job's chunks, and returns when all are done. */
    void (*run)(struct Executor *executor, const ParallelJob *job);
} Executor;

uint32_t executor_workers(const Executor *executor);

/* Covers rows [0, count). Calls do not nest. */
void parallel_for(Executor *executor, uint32_t count, uint32_t chunk_size, ChunkBody body, void *context);

/* For executors. */
uint32_t parallel_chunk_count(const ParallelJob *job);
void parallel_run_chunk(const ParallelJob *job, uint32_t index, uint32_t worker);
