/* A place in a file of content. */
#pragma once

#include "world/core/base.h"

/* Lines and columns count from 1. Line 0 means the file as a whole. */
typedef struct {
    const char *file;
    uint32_t line, column;
} Location;

/* Within one load of content, a file's name is kept once. */
static inline bool location_is_same(Location a, Location b)
{
    return a.file == b.file && a.line == b.line && a.column == b.column;
}
