/* From a level's file to its navmesh. */
#pragma once

#include "config/bundle.h"
#include "config/diagnostics.h"
#include "world/core/field.h"
#include "world/nav/bake.h"

typedef enum { UP_Y, UP_Z } UpAxis;

typedef struct {
    const char *path; /* in the bundle */
    UpAxis up;
    float scale;
    NavAgent agent;
} LevelDef;

/* The options of a LevelDef: keys under `level:` in a world file, and flags wherever a level is named. */
extern const Fields LEVEL_FIELDS;

/* By its extension. */
bool level_format_is_known(const char *path);

/* Reads the triangles, turned and scaled. *geometry starts empty, and must be released whatever the result. */
bool level_read(const LevelDef *def, Bundle *bundle, Geometry *geometry, Diagnostics *diagnostics);

/* Reads and bakes. NULL after an error. `progress` may be NULL. */
NavMesh *level_bake(const LevelDef *def, Bundle *bundle, Executor *executor, const BakeProgress *progress,
                    Diagnostics *diagnostics);
