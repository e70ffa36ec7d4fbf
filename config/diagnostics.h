/* What is wrong with a set of files. Loading goes on after an error where it can, so that all are reported at once. */
#pragma once

#include "world/core/location.h"
#include "world/core/memory.h"

/* One line in its parts. */
typedef struct {
    Location at;
    bool is_warning;
    const char *kind; /* the name by which a warning can be silenced, or NULL */
    const char *message;
    const char *line;
} Diagnostic;

/* All zero is empty. It owns all of its text. */
typedef struct {
    Arena arena;
    ARRAY_OF(const char *) lines; /* "file:line:column: what is wrong; how to mend it" */
    ARRAY_OF(Diagnostic) parts;   /* of each line, except the last if that says that there are more */
    uint32_t error_count;         /* with those that were repeated or left out */
    uint32_t max_lines;           /* 0 for as many as suit a log */
} Diagnostics;

void diagnostics_release(Diagnostics *diagnostics);

/* Always returns false. Control characters in the text are replaced, and a flood of errors is cut short. */
bool diagnostics_error(Diagnostics *diagnostics, Location at, const char *format, ...) PRINTF_LIKE(3, 4);
void diagnostics_warning(Diagnostics *diagnostics, Location at, const char *format, ...) PRINTF_LIKE(3, 4);

/* The line ends with the kind, in brackets. That text must outlive the diagnostics. */
void diagnostics_named_warning(Diagnostics *diagnostics, Location at, const char *kind, const char *message);

bool diagnostics_is_warning(const Diagnostics *diagnostics, uint32_t line);

/* Its line; empty if there is none. */
const char *diagnostics_first_error(const Diagnostics *diagnostics);

/* Drops all but the first `count` lines. The rest must have been warnings. */
void diagnostics_keep_first(Diagnostics *diagnostics, uint32_t count);

/* By file, line and column. */
void diagnostics_sort(Diagnostics *diagnostics);
