#include "server/cli/opened_level.h"

#include "server/cli/progress.h"
#include "server/host/files.h"
#include "server/host/log.h"
#include "server/host/thread_pool.h"
#include "server/store/level_file.h"

static bool load(OpenedLevel *opened, uint32_t threads, Diagnostics *diagnostics)
{
    const LevelDef *def = &opened->content->level;
    Executor *executor = thread_pool_create(threads);
    ProgressMeter meter;
    progress_init(&meter, def->path);
    bool is_loaded = level_load(def, &opened->bundle, executor, &meter.hook, &opened->level, diagnostics) &&
                     content_bind(opened->content, &opened->level, diagnostics);
    progress_release(&meter);
    thread_pool_destroy(executor);
    return is_loaded;
}

bool opened_level_init(OpenedLevel *opened, const ParsedLine *parsed, uint32_t threads)
{
    const char *path = parsed->operand;
    bool is_world = path_is_yaml(path);
    ContentRequest request = {
        .world_path = is_world ? path : CROWD_WORLD,
        .level_path = is_world ? NULL : path,
        .overrides = parsed->settings.items,
        .override_count = parsed->settings.count,
    };
    Diagnostics diagnostics = {0};
    *opened = (OpenedLevel){.bundle = {.source = file_read}};
    opened->content = content_load(&request, &opened->bundle, &diagnostics);
    bool is_loaded = opened->content && load(opened, threads, &diagnostics);
    log_diagnostics(&diagnostics);
    return is_loaded;
}

void opened_level_release(OpenedLevel *opened)
{
    level_release(&opened->level);
    content_destroy(opened->content);
    bundle_release(&opened->bundle);
}
