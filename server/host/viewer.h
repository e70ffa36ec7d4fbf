/* Shows a recording in the inspector: the admin port, over a playback in place of a live world. */
#pragma once

#include "server/store/playback.h"

typedef struct {
    const char *path;
    const Archive *archive;
    Tick start; /* TICK_NEVER for its first */
    const char *address;
    const char *token_file; /* may be NULL */
    Kernel kernel;
    Executor *executor;
} ViewerDef;

/* It starts paused, and runs until SIGINT or SIGTERM. False, after saying why, if it could not. */
bool viewer_run(const ViewerDef *def);
