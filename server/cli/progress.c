#include "server/cli/progress.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define TERMINAL_INTERVAL_NS 100000000ull
#define FIRST_LOG_LINE_NS 1000000000ull
#define LOG_INTERVAL_NS 10000000000ull

static void print_line(ProgressMeter *meter, uint32_t tile_count, uint64_t now_ns)
{
    char size[32] = "";
    if (meter->meshes_done > 0)
        snprintf(size, sizeof size, " for size %u", meter->meshes_done + 1);

    /* A live line that wrapped could not be wiped, so it leaves out the path. */
    double share = (double)meter->tiles_done / tile_count;
    double left_s = (double)(now_ns - meter->began_ns) * 1e-9 * (1.0 - share) / share;
    fprintf(stderr, "%s%s%s: %.0f%%, %u of %u tiles, about %.0f s left%s",
            meter->is_terminal ? WIPE_LINE "Baking" : "Baking ", meter->is_terminal ? "" : meter->path, size,
            floor(share * 100.0), meter->tiles_done, tile_count, ceil(left_s), meter->is_terminal ? "" : "\n");
    meter->has_live_line = meter->is_terminal;
    meter->next_line_ns = now_ns + (meter->is_terminal ? TERMINAL_INTERVAL_NS : LOG_INTERVAL_NS);
}

static bool on_tile_done(void *context, uint32_t tile_count)
{
    ProgressMeter *meter = context;
    uv_mutex_lock(&meter->lock);
    uint64_t now_ns = uv_hrtime();
    if (meter->tiles_done++ == 0)
        meter->began_ns = now_ns;
    bool can_estimate = meter->tiles_done > 1 || tile_count == 1;
    if (can_estimate && now_ns >= meter->next_line_ns)
        print_line(meter, tile_count, now_ns);
    if (meter->tiles_done == tile_count) {
        meter->tiles_done = 0;
        meter->meshes_done++;
    }
    uv_mutex_unlock(&meter->lock);
    return true;
}

bool progress_can_be_live(void)
{
    const char *terminal = getenv("TERM");
    return isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
}

void progress_init(ProgressMeter *meter, const char *path)
{
    bool is_terminal = progress_can_be_live();
    *meter = (ProgressMeter){
        .hook = {on_tile_done, meter},
        .path = path,
        .is_terminal = is_terminal,
        .next_line_ns = is_terminal ? 0 : uv_hrtime() + FIRST_LOG_LINE_NS,
    };
    int failed = uv_mutex_init(&meter->lock);
    assert(!failed);
}

void progress_release(ProgressMeter *meter)
{
    if (meter->has_live_line)
        fputs(WIPE_LINE, stderr);
    uv_mutex_destroy(&meter->lock);
}
