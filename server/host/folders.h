/* Folders on the disk. */
#pragma once

#include "config/bundle.h"

/* All zero is empty. */
typedef struct {
    Arena arena;
    ARRAY_OF(const char *) paths;
} PathList;

void path_list_release(PathList *list);

/* It follows a symbolic link. */
bool folder_exists(const char *path);

/* With those above it, unless it is there already. */
bool folder_make(const char *path, Problem *problem);

/*
 * Adds the files in a folder and in those under it, in the order of their names. It passes over names that start with a
 * dot, and links to folders.
 */
bool folder_list_files(const char *folder, PathList *list, Problem *problem);

/*
 * Writes new files, whose paths are relative to the folder, and makes the folders that they need. It never replaces
 * anything, and after a failure it takes away what it had made.
 */
bool folder_fill(const char *folder, const BundleFile *files, uint32_t count, Problem *problem);
