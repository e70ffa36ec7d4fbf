/*
 * Slips that leave text looking right: the characters that word processors and web pages put in place of plain ones,
 * and decimal commas. An error that only quoted such text would puzzle its reader, so errors name the slip.
 *
 * All text here is terminated UTF-8.
 */
#pragma once

#include "world/core/base.h"

#define NO_BREAK_SPACE "\xC2\xA0"
#define DECIMAL_COMMA_ADVICE "write decimals with a point"

typedef enum { LOOKALIKE_SPACE, LOOKALIKE_QUOTE, LOOKALIKE_DASH } LookalikeKind;

typedef struct {
    const char *bytes;
    LookalikeKind kind;
    const char *name; /* "a no-break space" */
    const char *advice;
} Lookalike;

/* The one that the text starts with, or ends with. NULL if there is none. */
const Lookalike *lookalike_at(const char *text);
const Lookalike *lookalike_at_end(const char *text);

/* How to mend the first slip in some text that has been refused, as the last clause of an error. NULL if it has none.
 */
const char *slip_advice(const char *text);
