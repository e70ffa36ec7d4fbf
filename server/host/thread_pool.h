/* An Executor on real threads. The thread that calls parallel_for is one of the workers; only one may at a time. */
#pragma once

#include "world/core/parallel.h"

/* 0 workers means one for each core that this process may use; see cores.h. */
Executor *thread_pool_create(uint32_t workers);
void thread_pool_destroy(Executor *executor);
