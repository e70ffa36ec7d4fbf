#include "server/cli/check_level.h"

#include "config/scenario/scenario.h"
#include "server/cli/progress.h"
#include "server/host/thread_pool.h"
#include "server/scenario/play.h"
#include "server/scenario/recorded.h"
#include "server/scenario/verbs.h"
#include "server/sim/placement.h"
#include "server/store/level_file.h"

static bool open_level(const LevelDef *def, Bundle *bundle, bool skips_bake, Level *level, Diagnostics *diagnostics)
{
    if (skips_bake && !level_is_baked(bundle, def->path))
        return level_read(def, bundle, level, diagnostics);

    Executor *executor = thread_pool_create(0);
    ProgressMeter meter;
    progress_init(&meter, def->path);
    bool is_loaded = level_load(def, bundle, executor, &meter.hook, level, diagnostics);
    progress_release(&meter);
    thread_pool_destroy(executor);
    return is_loaded;
}

static void check_placement(const Content *content, const Level *level, Diagnostics *diagnostics)
{
    if (level->sizes[0].mesh)
        placement_check(content, level, diagnostics);
}

void check_world_level(Content *content, Bundle *bundle, bool skips_bake, Diagnostics *diagnostics)
{
    Level level = {0};
    if (open_level(&content->level, bundle, skips_bake, &level, diagnostics)) {
        content_bind(content, &level, diagnostics);
        check_placement(content, &level, diagnostics);
    }
    level_release(&level);
}

void check_scenarios(const char *path, Bundle *bundle, bool skips_bake, Diagnostics *diagnostics)
{
    ScenarioFile file = {0};
    scenario_file_read(&file, path, bundle, diagnostics);

    /* The latest level is kept, since the next scenario often has the same. */
    Level level = {0};
    Scenario *level_owner = NULL;
    bool has_level = false;
    for (uint32_t i = 0; i < file.sources.count; i++) {
        if (source_has_recording(&file.sources.items[i])) {
            recorded_destroy(recorded_load(&file.sources.items[i], bundle, NULL, diagnostics));
            continue;
        }
        Scenario *scenario = scenario_load(&file.sources.items[i], &SCENARIO_VOCABULARY, NULL, bundle, diagnostics);
        if (!scenario)
            continue;
        if (!level_owner || !scenarios_share_level(level_owner, scenario)) {
            level_release(&level);
            scenario_destroy(level_owner);
            level = (Level){0};
            level_owner = scenario;
            has_level = open_level(&scenario->content->level, bundle, skips_bake, &level, diagnostics);
        }
        if (has_level) {
            play_bind(scenario, &level, diagnostics);
            check_placement(scenario->content, &level, diagnostics);
        }
        if (scenario != level_owner)
            scenario_destroy(scenario);
    }
    level_release(&level);
    scenario_destroy(level_owner);
    scenario_file_release(&file);
}
