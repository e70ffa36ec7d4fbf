/* The baked level file: a prepared level as the message in level.proto, in an envelope. */
#pragma once

#include "config/level/level.h"
#include "server/store/envelope.h"

#define BAKED_LEVEL_EXTENSION ".npcdlevel"

extern const StoredFormat BAKED_LEVEL_FORMAT;

/* The options with which a level's own file was read. They cannot be undone afterwards. */
typedef struct {
    UpAxis up;
    float scale;
    uint64_t patterns_hash; /* 0 if there are no patterns */
} LevelImport;

typedef struct {
    LevelImport import;
    void *message; /* holds the tiles' bytes */
} BakedLevel;

/* *file is the caller's to free(). The same level always gives the same bytes. False if it is too large. */
bool baked_level_write(const Level *level, const LevelImport *import, Bytes *file, Problem *problem);

/*
 * Checks all but the insides of the tiles, which level_prepare does, and fills in a level that starts all zero.
 * Whatever the result, release both; *baked must last until the level is prepared.
 */
bool baked_level_read(Bytes file, BakedLevel *baked, Level *level, Problem *problem);
void baked_level_release(BakedLevel *baked);
