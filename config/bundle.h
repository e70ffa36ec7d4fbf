/*
 * The files that a world is made of, in memory, by path.
 *
 * Loaders know nothing of disks. A bundle asks its source for a file the first time that it is wanted and keeps the
 * bytes, so after loading it holds exactly what was used. Paths that start with BUILTIN are compiled into npcd.
 */
#pragma once

#include "world/core/memory.h"
#include "world/core/problem.h"

#define BUILTIN "builtin:"

/* Gives bytes from malloc, which the bundle then owns. */
typedef bool (*BundleSource)(const char *path, Bytes *bytes, Problem *problem);

typedef struct {
    const char *path;
    Bytes bytes;
} BundleFile;

/* All zero is an empty bundle with no source. */
typedef struct {
    BundleSource source;
    Arena paths;
    ARRAY_OF(BundleFile) files;
    ARRAY_OF(const char *) wanted; /* every path that was asked for, found or not, once and in order */
} Bundle;

void bundle_release(Bundle *bundle);

/* Copies the bytes. */
void bundle_add(Bundle *bundle, const char *path, Bytes bytes);

/* The bytes last as long as the bundle. */
bool bundle_get(Bundle *bundle, const char *path, Bytes *bytes, Problem *problem);

/* NULL if it is not held. The source is not asked. */
const BundleFile *bundle_find(const Bundle *bundle, const char *path);

/* The path of a file that the file `from` names. It lasts as long as the bundle. */
const char *bundle_resolve(Bundle *bundle, const char *from, const char *named);

/* Drops each "." and each "folder/..", so that one file has one path. The result lives in the arena. */
const char *path_normalise(Arena *arena, const char *path);

/* Ignores case. The extension includes its dot. */
bool path_has_extension(const char *path, const char *extension);

bool path_is_yaml(const char *path);
bool path_is_builtin(const char *path);
