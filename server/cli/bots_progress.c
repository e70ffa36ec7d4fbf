#include "server/cli/bots_progress.h"

#include "server/cli/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define TERMINAL_INTERVAL_S 1.0f
#define LOG_INTERVAL_S 5.0f
#define SHOWN_PERCENTILE 99.0

enum { MAX_LINE_BYTES = 256 };

/* While the bots lag, their times would say little of the server. */
static void write_times(const Histogram *measures, char text[MAX_LINE_BYTES])
{
    const Histogram *lag_ms = &measures[MEASURE_LAG_MS];
    if (!swarm_has_kept_up(lag_ms))
        snprintf(text, MAX_LINE_BYTES, "the bots lag by %.0f ms", histogram_percentile(lag_ms, SHOWN_PERCENTILE));
    else if (measures[MEASURE_GAP_MS].count == 0)
        snprintf(text, MAX_LINE_BYTES, "no snapshots");
    else if (measures[MEASURE_RESPONSE_MS].count == 0)
        snprintf(text, MAX_LINE_BYTES, "no input was answered");
    else
        snprintf(text, MAX_LINE_BYTES, "p99 response %.0f, gap %.0f ms",
                 histogram_percentile(&measures[MEASURE_RESPONSE_MS], SHOWN_PERCENTILE),
                 histogram_percentile(&measures[MEASURE_GAP_MS], SHOWN_PERCENTILE));
}

/* A live line that wrapped could not be wiped. */
static int room_on_line(void)
{
    struct winsize size = {0};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col - 1 : MAX_LINE_BYTES;
}

static void show(void *context, const SwarmProgress *progress)
{
    BotsProgress *meter = context;
    char times[MAX_LINE_BYTES];
    char line[2 * MAX_LINE_BYTES];
    write_times(progress->measures, times);
    snprintf(line, sizeof line, "%.0f/%.0f s: %u in, %u failed, %" PRIu64 " desyncs, %.0f kbit/s; %s",
             progress->elapsed_s, meter->total_s, progress->playing, progress->failed, progress->desyncs,
             progress->kbit_per_player, times);
    if (meter->is_terminal)
        fprintf(stderr, WIPE_LINE "%.*s", room_on_line(), line);
    else
        fprintf(stderr, "%s\n", line);
    meter->has_live_line = meter->is_terminal;
}

void bots_progress_init(BotsProgress *meter, SwarmDef *def)
{
    *meter = (BotsProgress){(double)def->ramp_s + (double)def->seconds, progress_can_be_live()};
    if (isnan(def->progress_interval_s))
        def->progress_interval_s = meter->is_terminal ? TERMINAL_INTERVAL_S : LOG_INTERVAL_S;
    def->on_progress = show;
    def->context = meter;
}

void bots_progress_release(BotsProgress *meter)
{
    if (meter->has_live_line)
        fputs(WIPE_LINE, stderr);
}
