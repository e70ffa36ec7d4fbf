/* A scenario's `recording`: the moment that it starts from, in place of a new world. server/scenario opens it. */
#pragma once

#include "config/content.h"
#include "config/scenario/source.h"

typedef struct {
    const char *file; /* in the bundle */
    Tick tick;        /* TICK_NEVER for its first */
    Location at;
} RecordingChoice;

extern const Fields RECORDING_FIELDS;
extern const Fields RECORDING_KEYS;

bool source_has_recording(const ScenarioSource *source);
bool source_read_recording(const ScenarioSource *source, Bundle *bundle, RecordingChoice *choice,
                           Diagnostics *diagnostics);

/* What reading the rest of the scenario needs to know of that moment. */
typedef struct {
    const ContentRequest *request;
    const Content *content;
    const World *world;
    const struct Recorded *recorded; /* for whoever plays it */
} ScenarioOrigin;
