/* The disk. */
#pragma once

#include "world/core/problem.h"

#include <limits.h>

/* The names under which files are written before they are whole. */
#define FILE_DRAFT_PATTERN ".npcd-*.tmp"

/* A BundleSource: reads a whole regular file into memory from malloc. */
bool file_read(const char *path, Bytes *bytes, Problem *problem);

/* The same for a file of any size, which must not shrink while it is mapped. */
bool file_map(const char *path, Bytes *bytes, Problem *problem);
void file_unmap(Bytes bytes);

/* Reads standard input to its end, into memory from malloc. */
bool file_read_standard_input(Bytes *bytes, Problem *problem);

/*
 * Creates or replaces a regular file, or the one that a symbolic link leads to. After a failure or a crash the path
 * holds either the old file or the whole new one.
 */
bool file_replace(const char *path, Bytes bytes, Problem *problem);
bool file_replace_with_pieces(const char *path, const Bytes *pieces, uint32_t count, Problem *problem);

/* Whether file_replace is likely to succeed, so that long work need not be done in vain. */
bool file_can_replace(const char *path, Problem *problem);

/* False if either does not exist. */
bool file_is_same(const char *path, const char *other_path);

/* A path that nothing has yet, such as FOLDER/crash-20260131T030405Z.npcdrec. */
void file_name_by_date(char path[PATH_MAX], const char *folder, const char *kind, const char *extension);

/* To an open file. False, with errno set, if not all of it could be. It is safe in a signal handler. */
bool file_write_all(int file, Bytes bytes);

/* Puts errno into words. Always returns false. */
bool file_report_errno(Problem *problem);
