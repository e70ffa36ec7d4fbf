/* For benchmarks that tick at the real rate, with sockets to serve in between. */
#pragma once

#include <uv.h>

/* Returns the processor time that serving took. */
double bench_serve_until(uv_loop_t *loop, uint64_t deadline_ns);

/* It sorts them. */
double bench_percentile(double *values, uint32_t count, uint32_t percent);
