#include "server/admin/stopwatch.h"

#include "server/sim/json_values.h"

#include <uv.h>

static void on_phase(void *context, TickPhase phase)
{
    Stopwatch *stopwatch = context;
    uint64_t now_ns = uv_hrtime();
    stopwatch->phase_ns[stopwatch->phase] += now_ns - stopwatch->since_ns;
    stopwatch->phase = phase;
    stopwatch->since_ns = now_ns;
}

void stopwatch_start(Stopwatch *stopwatch, World *world)
{
    world->phases = (PhaseWatch){on_phase, stopwatch};
    stopwatch->since_ns = uv_hrtime();
}

void stopwatch_stop(Stopwatch *stopwatch)
{
    on_phase(stopwatch, TICK_INPUTS);
}

json_t *stopwatch_describe(const Stopwatch *stopwatch)
{
    json_t *phases = json_object();
    for (TickPhase phase = 0; phase < TICK_PHASE_COUNT; phase++)
        json_object_set_new(phases, TICK_PHASE_NAMES[phase], json_of_real((double)stopwatch->phase_ns[phase] / 1e6));
    json_object_set_new(phases, "network", json_of_real((double)stopwatch->network_ns / 1e6));
    json_object_set_new(phases, "keeping", json_of_real((double)stopwatch->keeping_ns / 1e6));
    return phases;
}
