/* The least game that runs on a user's own level: a place to start, some strollers, and a scenario. */
#pragma once

#include "config/content.h"
#include "server/cli/editor_files.h"

typedef struct {
    const char *folder; /* which need not exist yet */
    const char *level_path;
    const Level *level;
    const Override *options; /* the level options that it was baked with; later ones win */
    uint32_t option_count;
} Starter;

/*
 * The world names the level where it is, so that the next export is seen, and uses its spawn point `start` if it has
 * one. The files' text lives in the arena. False, adding nothing, if YAML cannot hold the level's path.
 */
bool starter_add(const Starter *starter, GameFiles *files, Arena *arena, Problem *problem);
