/* Shows a bake's progress on standard error: one live line on a terminal, and a line now and then elsewhere. */
#pragma once

#include "world/level.h"

#include <uv.h>

#define WIPE_LINE "\r\033[K"

/* Whether standard error is a terminal that can wipe a line. */
bool progress_can_be_live(void);

typedef struct {
    BakeProgress hook; /* to give to the bake */
    const char *path;
    uv_mutex_t lock;
    bool is_terminal;
    bool has_live_line;
    uint32_t meshes_done, tiles_done;
    uint64_t began_ns, next_line_ns;
} ProgressMeter;

/* It must not be moved afterwards. */
void progress_init(ProgressMeter *meter, const char *path);

/* Wipes the live line, so that other text can follow. */
void progress_release(ProgressMeter *meter);
