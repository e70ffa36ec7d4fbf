/* Which files `npcd check` is to look at, and what each of them is. */
#pragma once

#include "config/diagnostics.h"

typedef enum { FILE_WORLD, FILE_SCENARIOS, FILE_BRAIN, FILE_TREES, FILE_OTHER } FileKind;

typedef struct {
    const char *path;
    FileKind kind;
} CheckFile;

typedef ARRAY_OF(CheckFile) CheckFiles;

/*
 * Adds a file, or those under a folder. In a folder it passes over what is not npcd's, such as a compose file. The
 * paths live in the arena.
 */
void check_files_add(CheckFiles *files, const char *path, Arena *arena, Diagnostics *diagnostics);

/* By its extension: YAML or XML, as against a level. */
bool check_file_is_content(const char *path);

/* A file that cannot be parsed is taken for what its name suggests, so that the fault comes to be reported. */
FileKind check_file_kind(const char *path);
