/* Makes a run's steps happen when they are due, and takes its players through their scripts. Private to this folder. */
#pragma once

#include "server/scenario/act_call.h"

typedef struct {
    Tick due; /* TICK_NEVER until its time has come and its trigger has held */
    bool is_done;
} Cue;

typedef struct {
    Cue *cues;             /* by step */
    Performer *performers; /* by player */
} Director;

/* Joins the players who are there from the start. */
void director_init(Director *director, Run *run);
void director_release(Director *director, const Run *run);

/* Before each tick. */
void director_act(Director *director, Run *run);

/* After the last tick. A step that never happened fails the run, which has not tested what it says that it does. */
void director_conclude(const Director *director, Run *run);
