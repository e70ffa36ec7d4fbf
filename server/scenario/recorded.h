/*
 * A scenario that starts from a tick of a recording.
 *
 * The recording is replayed up to that tick once. Each run then takes that state into the scenario's own world, as a
 * server would resume a checkpoint, and the recorded players go on doing what they did.
 */
#pragma once

#include "config/scenario/scenario.h"
#include "server/store/playback.h"

/* After loading it does not change, and any number of threads may play its scenario. */
typedef struct Recorded {
    Scenario *scenario; /* bound to the level, and fit to be played */
    Level level;

    Archive archive;
    Playback playback;
    Bundle files; /* for a scenario with no world of its own */
    ScenarioOrigin origin;
    bool is_baked_alike;
} Recorded;

/* For a source that has a recording. NULL after any error. The source and the bundle must outlive the result. */
Recorded *recorded_load(const ScenarioSource *source, Bundle *bundle, Executor *executor, Diagnostics *diagnostics);
void recorded_destroy(Recorded *recorded);

/* The rest is for one run. */

Sim *recorded_begin(const Recorded *recorded, const Content *content);

typedef struct {
    const Recorded *recorded;
    Tick first_tick; /* of the run's world */
    Tape tape;
    bool has_ended;
} RecordedPlayers;

void recorded_players_init(RecordedPlayers *players, const Recorded *recorded, Tick first_tick);

/*
 * Before each tick. They keep their timing at any tick rate. At the
 * recording's end, or its next reload, they stop where they are.
 */
void recorded_players_act(RecordedPlayers *players, Sim *sim);
