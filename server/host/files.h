/* The disk. */
#pragma once

#include "world/core/problem.h"

/* A BundleSource: reads a whole regular file into memory from malloc. */
bool file_read(const char *path, Bytes *bytes, Problem *problem);

/* Reads standard input to its end, into memory from malloc. */
bool file_read_standard_input(Bytes *bytes, Problem *problem);

/*
 * Creates or replaces a regular file, or the one that a symbolic link leads to. After a failure or a crash the path
 * holds either the old file or the whole new one.
 */
bool file_replace(const char *path, Bytes bytes, Problem *problem);

/* Whether file_replace is likely to succeed, so that long work need not be done in vain. */
bool file_can_replace(const char *path, Problem *problem);

/* False if either does not exist. */
bool file_is_same(const char *path, const char *other_path);
