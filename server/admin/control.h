/* Pausing, stepping, speed and breakpoints. None of it changes what a tick does, only when it runs. */
#pragma once

#include "server/sim/sim.h"

/* What a breakpoint was set on, to find it again after a reload. */
typedef struct {
    char *archetype;
    uint64_t fingerprint;
} BreakpointOrigin;

/* All zero runs at the usual speed. */
typedef struct {
    bool is_paused;
    uint32_t steps_left;
    float speed; /* 0 stands for 1 */

    Breakpoints breakpoints;
    BreakpointOrigin origins[MAX_BREAKPOINTS];
    uint32_t last_number;
    BreakHit hit;
    Tick hit_tick;
    bool ignores_breakpoints;
} Control;

void control_release(Control *control);

static inline bool control_wants_tick(const Control *control)
{
    return !control->is_paused || control->steps_left > 0;
}

static inline float control_speed(const Control *control)
{
    return control->speed > 0.0f ? control->speed : 1.0f;
}

/* Breakpoints go by their archetypes' names, and are dropped if that brain has changed. */
void control_take_content(Control *control, const Content *content);

void control_before_tick(const Control *control, Sim *sim);
void control_after_tick(Control *control, Sim *sim);
