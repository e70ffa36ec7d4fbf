/* From a level's name to a level that is ready for a world. */
#pragma once

#include "config/level/level.h"

/* *level starts all zero, and must be released whatever the result. `progress` may be NULL. */
bool level_load(const LevelDef *def, Bundle *bundle, Executor *executor, const BakeProgress *progress, Level *level,
                Diagnostics *diagnostics);
