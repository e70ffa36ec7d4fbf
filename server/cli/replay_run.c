#include "server/cli/replay_run.h"

#include "server/sim/explain.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <uv.h>

#define PROGRESS_INTERVAL_NS 10000000000ull

bool replay_fail(const ReplayRun *run, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s: ", run->path);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return false;
}

void replay_follow_agent(const ReplayRun *run, Sim *sim)
{
    EntityId id = entity_of_public_id(run->flags.explain);
    if (entities_exists(&sim->world->entities, id))
        ai_keep_journal(sim->ai, id);
}

json_t *replay_explain(const ReplayRun *run, const Sim *sim)
{
    EntityId id = entity_of_public_id(run->flags.explain);
    return entities_exists(&sim->world->entities, id) ? explain_agent(sim, id) : NULL;
}

static void show_progress(ReplayRun *run)
{
    uint64_t now_ns = uv_hrtime();
    if (now_ns < run->next_progress_ns)
        return;
    if (run->next_progress_ns > 0)
        fprintf(stderr, "Replaying: tick %" PRIu64 " of about %" PRIu64 "\n", playback_tick(&run->playback),
                run->archive.parts.items[run->archive.parts.count - 1].label.tick);
    run->next_progress_ns = now_ns + PROGRESS_INTERVAL_NS;
}

PlaybackResult replay_advance(ReplayRun *run)
{
    Playback *playback = &run->playback;
    replay_follow_agent(run, playback->sim);
    PlaybackResult result = playback_advance(playback, run->executor);
    if (result == PLAYBACK_FAILED)
        replay_fail(run, "%s", playback->problem.text);
    fault_log_update(&run->faults, playback->sim);
    show_progress(run);
    return result;
}

bool replay_run_to(ReplayRun *run, Tick tick)
{
    PlaybackResult result = PLAYBACK_STEPPED;
    while (playback_tick(&run->playback) < tick && result != PLAYBACK_ENDED && result != PLAYBACK_FAILED)
        result = replay_advance(run);
    if (result == PLAYBACK_ENDED && tick != TICK_NEVER)
        return replay_fail(run, "it ends at tick %" PRIu64 ", before tick %" PRIu64 "; see --list",
                           playback_tick(&run->playback), tick);
    return result != PLAYBACK_FAILED;
}
