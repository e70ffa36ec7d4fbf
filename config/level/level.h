/* Reads a level's file. */
#pragma once

#include "config/bundle.h"
#include "config/diagnostics.h"
#include "config/level/patterns.h"
#include "world/core/field.h"
#include "world/level.h"

typedef enum { UP_Y, UP_Z } UpAxis;

typedef struct {
    const char *name;
    NavAgent agent;
} NamedSize;

typedef struct {
    const char *path; /* in the bundle */
    UpAxis up;
    float scale;
    NavAgent agent; /* the size called "default" */

    /* From a world file. */
    NamedSize other_sizes[MAX_AGENT_SIZES - 1];
    uint32_t other_size_count;
    MeshPatterns patterns;
    Places places;
} LevelDef;

/* The options of a LevelDef: keys under `level:` in a world file, and flags wherever a level is named. */
extern const Fields LEVEL_FIELDS;

/* By its extension. */
bool level_format_is_known(const char *path);

/* A point of the level's file, after `up` and `scale`. */
Vec3 level_turn_and_scale(const LevelDef *def, Vec3 point);

/*
 * Fills in a level, turned and scaled, ready for level_prepare. It starts all zero, and must be released after.
 * Only one thread at a time may read a level.
 */
bool level_read(const LevelDef *def, Bundle *bundle, Level *level, Diagnostics *diagnostics);

/*
 * Adds the world file's places to those that a level has from its own file, each in place of any with the same kind
 * and name. level_read does this itself. False, leaving the level as it was, if together they are too many.
 */
bool level_merge_places(const LevelDef *def, Level *level, Diagnostics *diagnostics);

/*
 * Makes a level that has the triangles and navmeshes of a prepared one, which must outlive it, and the places that
 * `def` would have given it. It must be released whatever the result. The navmeshes still follow the doors, links and
 * areas that they were baked with, so it is fit for a world only if those are alike.
 */
bool level_share(const LevelDef *def, const Level *baked, Level *level, Diagnostics *diagnostics);
