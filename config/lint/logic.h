/*
 * Whether conditions can hold together. Private to config/lint/.
 *
 * Each key or call in them is a *term*, free to take any value. A term that is only compared with constants matters
 * only at those constants and between them, so trying each such value of each term settles the question.
 */
#pragma once

#include "ai/script/script.h"
#include "config/content.h"

enum { MAX_DEMANDS = 12 };

typedef struct {
    const Content *content;
    uint32_t steps_left; /* when none are, every answer is ANSWER_UNKNOWN; this bounds the time for a brain */
} Logic;

/* That a condition be true, or that it be false. A NULL condition is true. */
typedef struct {
    const Script *condition;
    bool truth;
} Demand;

/* All zero demands nothing. */
typedef struct {
    Demand items[MAX_DEMANDS];
    uint32_t count;
    bool is_too_long;
} Demands;

void demands_add(Demands *demands, const Script *condition, bool truth);

typedef enum { ANSWER_NO, ANSWER_YES, ANSWER_UNKNOWN } Answer;

void logic_init(Logic *logic, const Content *content);

/* With ANSWER_YES, *example is set, if it is not NULL, to values that do it: "health is 30 and alert is 1". */
Answer logic_can_meet(Logic *logic, const Demands *demands, Problem *example);

/* False unless it is sure. One of the world's constants is never sure, since it is there to be changed. */
bool logic_is_always(Logic *logic, const Script *condition, bool truth);

/* Whether `one` has terms, and `other` has all of them too. */
bool logic_terms_are_among(const Script *one, const Script *other);

/* Whether two expressions are written alike. */
bool expressions_are_alike(const Expression *one, const Expression *other);

/* A key or a call, much as it was written. Returns the buffer's bytes. */
const char *term_describe(const Expression *term, TextBuffer *buffer);
