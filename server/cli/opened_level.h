/* The level that a command's operand names, directly or through a world file. */
#pragma once

#include "server/cli/command.h"

#define LEVEL_OPERAND "LEVEL|WORLD.yaml"

typedef struct {
    Bundle bundle;
    Content *content;
    Level level;
} OpenedLevel;

/*
 * Loads it just as `serve` would, showing progress and errors on standard error. 0 threads means one for each core.
 * Whatever the result it must be released, and it must not be moved.
 */
bool opened_level_init(OpenedLevel *opened, const ParsedLine *parsed, uint32_t threads);
void opened_level_release(OpenedLevel *opened);
