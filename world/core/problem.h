/* Why something could not be done, in words for the user: "what is wrong; how to mend it". */
#pragma once

#include "world/core/base.h"

typedef struct {
    char text[512];
} Problem;

/* Always returns false, so that a failing function can end with `return problem_set(...)`. */
bool problem_set(Problem *problem, const char *format, ...) PRINTF_LIKE(2, 3);
