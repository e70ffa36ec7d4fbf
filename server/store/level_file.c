#include "server/store/level_file.h"

bool level_load(const LevelDef *def, Bundle *bundle, Executor *executor, const BakeProgress *progress, Level *level,
                Diagnostics *diagnostics)
{
    Problem problem;
    return level_read(def, bundle, level, diagnostics) &&
           (level_prepare(level, executor, progress, &problem) ||
            diagnostics_error(diagnostics, (Location){.file = def->path}, "%s", problem.text));
}
