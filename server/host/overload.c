#include "server/host/overload.h"

#include <math.h>

#define LONG_ABOVE 0.9
#define CALM_BELOW 0.65

/* One stall, as for a reload, is not load. */
#define MOST_FOR_ONE_TICK 2.0
#define MOST_SECONDS_FOR_ONE_TICK 0.5

enum { CALM_SECONDS = 3, MOST_DOUBLINGS = 4, RETURN_SECONDS = 10 };

/* How many long seconds in a row lead to each step. Turning players away is the last resort. */
static const uint32_t PATIENCE[LOAD_STEP_COUNT] = {
    [LOAD_LESS_FAR_DETAIL] = 1, [LOAD_LESS_DETAIL] = 1, [LOAD_SLOWER_SENDS] = 2, [LOAD_NO_JOINS] = 5};

static void step_up(Overload *overload)
{
    overload->step++;
    overload->times_taken[overload->step]++;
    overload->long_seconds = 0;
    if (overload->easing_seconds > 0)
        overload->doublings = min_u32(overload->doublings + 1, MOST_DOUBLINGS);
    overload->easing_seconds = 0;
}

static void judge_second(Overload *overload, double share)
{
    overload->long_seconds = share > LONG_ABOVE ? overload->long_seconds + 1 : 0;
    overload->calm_seconds = share < CALM_BELOW ? overload->calm_seconds + 1 : 0;
    if (overload->easing_seconds > 0 && --overload->easing_seconds == 0)
        overload->doublings = 0;

    if (overload->step + 1 < LOAD_STEP_COUNT && overload->long_seconds >= PATIENCE[overload->step + 1]) {
        step_up(overload);
    } else if (overload->step > LOAD_NORMAL && overload->calm_seconds >= (uint32_t)CALM_SECONDS
                                                                             << overload->doublings) {
        overload->step--;
        overload->calm_seconds = 0;
        overload->easing_seconds = RETURN_SECONDS;
    }
}

void overload_note_tick(Overload *overload, double share, uint32_t tick_rate)
{
    overload->busy += fmin(share, MOST_FOR_ONE_TICK);
    overload->periods += fmin(fmax(share, 1.0), MOST_SECONDS_FOR_ONE_TICK * tick_rate);
    overload->ticks++;
    if (overload->periods < tick_rate)
        return;
    judge_second(overload, overload->busy / overload->ticks);
    overload->ticks = 0;
    overload->busy = 0.0;
    overload->periods = 0.0;
}
