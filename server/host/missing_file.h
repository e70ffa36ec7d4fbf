/* Says why a file is missing, where the cause is likely to be a path that was written on Windows or macOS. */
#pragma once

#include "world/core/problem.h"

/* For a path that led to nothing. Always returns false. */
bool missing_file_explain(const char *path, Problem *problem);
