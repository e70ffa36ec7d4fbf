/* What a running task has to say of itself, when someone asks why an agent does what it does. */
#pragma once

#include "world/core/id.h"

#include <math.h>

#define NO_NUMBER ((double)NAN)

struct Task;

typedef struct {
    const char *topic; /* such as "scores" or "plan"; the remarks of one topic are a list, in order */
    const char *name;
    double number; /* or NO_NUMBER */
    bool is_current;
    EntityId about;

    /* Of a consideration. */
    const char *option;
    double input;
} Remark;

typedef struct Listener {
    /* Each running task, holders first, and then its remarks. */
    void (*meet)(struct Listener *listener, const struct Task *task, uint32_t depth);
    void (*hear)(struct Listener *listener, Remark remark);
} Listener;
