/* The disk. */
#pragma once

#include "world/core/problem.h"

/* A BundleSource: reads a whole regular file into memory from malloc. */
bool file_read(const char *path, Bytes *bytes, Problem *problem);
