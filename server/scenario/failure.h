/* Why a run of a scenario failed. Its pointers are into the scenario. */
#pragma once

#include "ai/journal.h"
#include "config/scenario/question.h"

enum { MAX_MEMBER_NAME_BYTES = 96 };

/* A term of an expression, and what it was. */
typedef struct {
    const char *term;
    TextBuffer value;
} Reading;

/* The entity that a failure is about, as it was at that tick. */
typedef struct {
    char name[MAX_MEMBER_NAME_BYTES]; /* empty if it is about nobody */
    bool is_present;
    Vec3 position;
    const char *state; /* NULL for a player, and for one who is not in the world */
    Reading readings[MAX_TERMS];
    uint32_t reading_count;
    Journal journal;
} Witness;

typedef struct {
    Quote quote; /* its text is NULL for an error in a brain */
    Problem problem;
    uint64_t seed;
    uint32_t tick_rate;
    Tick first_tick, tick; /* how many were complete as the run began, and as it failed */
    Witness witness;
} Failure;
