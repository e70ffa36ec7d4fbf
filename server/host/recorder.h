/*
 * Turns what reaches the simulation into the parts of a recording, for the file of --record and the flight recorder.
 *
 * Inputs are noted before their tick runs, so the flight recorder has the tick in which the server crashed. They are
 * packed once a second, with the hash of the state. All of these are for the loop's thread.
 */
#pragma once

#include "server/host/flight.h"
#include "server/host/record_file.h"
#include "server/sim/sim.h"
#include "server/store/tape.h"

#include <limits.h>
#include <stdatomic.h>

/* It must not be moved. */
typedef struct {
    const Sim *sim;
    RecordFile record; /* all zero if there is none */
    bool has_flight;
    char crash_path[PATH_MAX];

    /* A crash on another thread waits for this to be clear, and then reads what follows. */
    atomic_bool is_changing;
    Flight flight;
    TapeBytes ticks; /* since the last were packed */
    PartLabel ticks_label;
    Tick end_tick;
} Recorder;

/* For the present. */
PartLabel recorder_label(const Recorder *recorder, PartKind kind);

/* Once the opening, the content and a state have been added: a crash now writes the flight recorder to the folder. */
void recorder_watch_for_crashes(Recorder *recorder, const char *folder, const char *prefix);

/* Once the loop has run dry. */
void recorder_release(Recorder *recorder);

/* After the ticks so far. A state may be added before it is packed, and given its bytes with the second. */
void recorder_add(Recorder *recorder, SharedPart *part);
void recorder_fill(Recorder *recorder, SharedPart *state, Bytes bytes);

void recorder_before_tick(Recorder *recorder, Inputs inputs);
void recorder_after_tick(Recorder *recorder);

/* Adds a whole recording of what the flight recorder has, up to the present. */
void recorder_list_flight(Recorder *recorder, SharedParts *parts);

/* Ends the file. */
void recorder_stop(Recorder *recorder);
