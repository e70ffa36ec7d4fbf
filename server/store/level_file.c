#include "server/store/level_file.h"

#include "server/store/baked_fit.h"

static bool find_baked(Bundle *bundle, const char *path, Bytes *file)
{
    Problem problem;
    return bundle_get(bundle, path, file, &problem) &&
           (envelope_has_magic(&BAKED_LEVEL_FORMAT, *file) || path_has_extension(path, BAKED_LEVEL_EXTENSION));
}

bool level_is_baked(Bundle *bundle, const char *path)
{
    Bytes file;
    return find_baked(bundle, path, &file);
}

static bool read_baked(const LevelDef *def, Bytes file, BakedLevel *baked, Level *level, Diagnostics *diagnostics)
{
    Problem problem;
    if (!baked_level_read(file, baked, level, &problem))
        return diagnostics_error(diagnostics, (Location){.file = def->path}, "%s", problem.text);
    return baked_level_fit(def, &baked->import, level, diagnostics);
}

bool level_load(const LevelDef *def, Bundle *bundle, Executor *executor, const BakeProgress *progress, Level *level,
                Diagnostics *diagnostics)
{
    Bytes file;
    BakedLevel baked = {0};
    bool is_read = find_baked(bundle, def->path, &file) ? read_baked(def, file, &baked, level, diagnostics)
                                                        : level_read(def, bundle, level, diagnostics);
    Problem problem;
    bool is_loaded = is_read && (level_prepare(level, executor, progress, &problem) ||
                                 diagnostics_error(diagnostics, (Location){.file = def->path}, "%s", problem.text));
    baked_level_release(&baked);
    return is_loaded;
}

/* A level that came from a baked file keeps the options with which it was first read. */
static LevelImport first_import(const LevelDef *def, Bundle *bundle)
{
    Bytes file;
    if (!find_baked(bundle, def->path, &file))
        return level_import_of(def);

    BakedLevel baked;
    Level level = {0};
    Problem problem;
    bool is_read = baked_level_read(file, &baked, &level, &problem);
    assert(is_read);
    LevelImport import = baked.import;
    level_release(&level);
    baked_level_release(&baked);
    return import;
}

bool level_save(const LevelDef *def, Bundle *bundle, const Level *level, Bytes *file, Problem *problem)
{
    LevelImport import = first_import(def, bundle);
    return baked_level_write(level, &import, file, problem);
}
