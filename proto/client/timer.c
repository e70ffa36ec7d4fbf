#if !defined(_WIN32) && !defined(_POSIX_C_SOURCE)
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#endif

#include "proto/client/timer.h"

#ifdef _WIN32
#include <windows.h>

double npcd_timer_s(void)
{
    LARGE_INTEGER count, per_second;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&per_second);
    return (double)count.QuadPart / (double)per_second.QuadPart;
}
#else
#include <time.h>

/* Linux's monotonic clock stops while the device sleeps, and the server's does not. */
#ifdef CLOCK_BOOTTIME
#define STEADY_CLOCK CLOCK_BOOTTIME
#else
#define STEADY_CLOCK CLOCK_MONOTONIC
#endif

double npcd_timer_s(void)
{
    struct timespec now;
    clock_gettime(STEADY_CLOCK, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
#endif
