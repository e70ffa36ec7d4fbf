/* Runs a recording again, tick by tick, and compares the state with its hashes. */
#pragma once

#include "server/sim/reload.h"
#include "server/store/moment.h"
#include "server/store/tape.h"

/* It must not be moved. */
typedef struct {
    Moment moment; /* its edition is the one that runs, and its state the one that was started from */
    Kernel kernel;
    Carried start;
    Sim *sim;
    Tape tape;
    bool is_altered; /* set by whoever has changed the state, so that hashes are no longer compared */

    uint32_t hashes, reloads; /* so far */
    Tick verified_to;         /* the last hash that matched, before any that did not; or the start */
    Tick diverged_at;         /* the first that did not, or TICK_NEVER */
    Problem problem;
} Playback;

/* From a state of the archive, which must outlive it. It must be released whatever the result. */
bool playback_open(Playback *playback, const Archive *archive, uint32_t state, Kernel kernel, Executor *executor);
void playback_release(Playback *playback);

typedef enum { PLAYBACK_STEPPED, PLAYBACK_RELOADED, PLAYBACK_ENDED, PLAYBACK_FAILED } PlaybackResult;

/* Does the next thing that was recorded. After a reload, the published copy is not fit to be read until a step. */
PlaybackResult playback_advance(Playback *playback, Executor *executor);

static inline Tick playback_tick(const Playback *playback)
{
    return world_tick(playback->sim->world);
}
