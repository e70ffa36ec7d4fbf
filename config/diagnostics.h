/* What is wrong with a set of files. Loading goes on after an error where it can, so that all are reported at once. */
#pragma once

#include "world/core/location.h"
#include "world/core/memory.h"

/* All zero is empty. */
typedef struct {
    Arena arena;
    ARRAY_OF(const char *) lines; /* "file:line:column: what is wrong; how to mend it" */
    uint32_t error_count;
} Diagnostics;

void diagnostics_release(Diagnostics *diagnostics);

/* Always returns false. Control characters in the text are replaced, and a flood of errors is cut short. */
bool diagnostics_error(Diagnostics *diagnostics, Location at, const char *format, ...) PRINTF_LIKE(3, 4);
void diagnostics_warning(Diagnostics *diagnostics, Location at, const char *format, ...) PRINTF_LIKE(3, 4);
