#include "tests/bench/real_time.h"

#include "tests/bench/bench.h"

#include <poll.h>
#include <stdlib.h>

/* The second turn arms what the first has asked to wait for. */
static double turn_loop(uv_loop_t *loop)
{
    double began_s = bench_seconds();
    uv_run(loop, UV_RUN_NOWAIT);
    uv_run(loop, UV_RUN_NOWAIT);
    return bench_seconds() - began_s;
}

double bench_serve_until(uv_loop_t *loop, uint64_t deadline_ns)
{
    double serving_s = turn_loop(loop);
    for (uint64_t now_ns = uv_hrtime(); now_ns < deadline_ns; now_ns = uv_hrtime()) {
        struct pollfd events = {uv_backend_fd(loop), POLLIN};
        if (poll(&events, 1, (int)((deadline_ns - now_ns) / 1000000) + 1) > 0)
            serving_s += turn_loop(loop);
    }
    return serving_s;
}

static int compare_reals(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double bench_percentile(double *values, uint32_t count, uint32_t percent)
{
    qsort(values, count, sizeof *values, compare_reals);
    return values[count * percent / 100];
}
