/* A scenario's expressions and values, which are asked of one entity at a time. */
#pragma once

#include "config/scenario/scenario.h"

enum { MAX_GUESTS = 8, MAX_TERMS = 6 };

/* A key, a fact or a call in an expression, whose value helps to explain a failure. */
typedef struct {
    const char *text;
    const struct Script *script;
} Term;

typedef struct Question {
    const struct Script *script;
    uint32_t guests[MAX_GUESTS]; /* the groups of one that it names, in the order that its scripts want them */
    uint32_t guest_count;
    Term terms[MAX_TERMS];
    uint32_t term_count;
} Question;

typedef struct Assignment {
    const Key *key;
    const Question *question; /* if NULL, the value is given */
    Value value;
    const struct Assignment *next;
} Assignment;
