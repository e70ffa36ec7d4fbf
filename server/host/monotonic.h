/* Real time, from no moment in particular. It never goes back. */
#pragma once

#include <uv.h>

static inline double monotonic_s(void)
{
    return (double)uv_hrtime() / 1e9;
}
