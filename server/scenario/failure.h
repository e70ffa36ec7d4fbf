/* Why a run of a scenario failed. Its pointers are into the scenario. */
#pragma once

#include "ai/journal.h"
#include "config/scenario/question.h"

enum { MAX_MEMBER_NAME_BYTES = 96, MAX_BYSTANDERS = 5 };

/* A term of an expression, and what it was. */
typedef struct {
    const char *term;
    TextBuffer value;
} Reading;

/* One of the cast, as it was at the tick of a failure. */
typedef struct {
    char name[MAX_MEMBER_NAME_BYTES];
    bool is_present;
    Vec3 position;
    const char *state; /* NULL for a player, and for one who is not in the world */
} Whereabouts;

/* The entity that a failure is about. */
typedef struct {
    Whereabouts who; /* its name is empty if the failure is about nobody, or about the world */
    Reading readings[MAX_TERMS];
    uint32_t reading_count;
    Journal journal;
} Witness;

/* One of the rest, who may be the cause. */
typedef struct {
    Whereabouts who;
    Decision latest; /* its subject is NULL if there is none */
} Bystander;

typedef struct {
    Quote quote; /* its text is NULL for an error in a brain */
    Problem problem;
    uint64_t seed;
    uint32_t tick_rate;
    Tick first_tick, tick; /* how many were complete as the run began, and as it failed */
    Witness witness;
    Bystander bystanders[MAX_BYSTANDERS]; /* the nearest to the witness first */
    uint32_t bystander_count;
} Failure;
