/* From a level's name to a level that is ready for a world, and from that to a baked level file. */
#pragma once

#include "config/level/level.h"

/*
 * A baked level is known by its magic, whatever its name. *level starts all zero, and must be released whatever the
 * result. `progress` may be NULL.
 */
bool level_load(const LevelDef *def, Bundle *bundle, Executor *executor, const BakeProgress *progress, Level *level,
                Diagnostics *diagnostics);

/* For a level that level_load made from the same definition and bundle. *file is the caller's to free(). */
bool level_save(const LevelDef *def, Bundle *bundle, const Level *level, Bytes *file, Problem *problem);

/* Whether the file is a baked level, or is named like one. False if it cannot be read. */
bool level_is_baked(Bundle *bundle, const char *path);
