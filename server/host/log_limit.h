/*
 * Keeps a flood of like lines out of the log. Lines are alike if they have the same format, by its address.
 *
 * Each kind may have a burst, and after that a steady few. So one that floods costs no other kind its place.
 */
#pragma once

#include "world/core/base.h"

enum { LOG_BURST_LINES = 100, LOG_LINES_PER_S = 2, LOG_KINDS = 128 };

typedef struct {
    const char *format;
    double paid_s; /* the time by which the steady rate will have paid for its lines so far */
} LogKind;

/* All zero has seen no line. */
typedef struct {
    LogKind kinds[LOG_KINDS];
} LogLimit;

bool log_limit_allows(LogLimit *limit, const char *format, double now_s);
