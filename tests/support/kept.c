#include "tests/support/kept.h"

#include "server/host/log.h"
#include "server/host/thread_pool.h"
#include "server/store/level_file.h"
#include "tests/support/scenes.h"

static void require(bool holds, Diagnostics *diagnostics, const Problem *problem)
{
    log_diagnostics(diagnostics);
    if (holds)
        return;
    log_failure("%s", problem->text);
    abort();
}

KeepingOptions kept_options(void)
{
    KeepingOptions options = {0};
    fields_set_initial(KEEPING_FIELDS, &options);
    return options;
}

void kept_open(Kept *kept, const ContentRequest *request, const Bundle *files, const KeepingOptions *options,
               uint32_t threads)
{
    Diagnostics diagnostics = {0};
    Problem problem = {"the world did not load"};
    *kept = (Kept){.executor = thread_pool_create(threads), .edition = edition_load(request, files, &diagnostics)};
    Edition *edition = kept->edition;
    require(
        uv_loop_init(&kept->loop) == 0 && edition->content &&
            level_load(&edition->content->level, &edition->bundle, kept->executor, NULL, &kept->baked, &diagnostics) &&
            edition_bind(edition, &kept->baked, &diagnostics),
        &diagnostics, &problem);

    kept->keeper = keeper_open(options, &kept->loop, &problem);
    kept->sim = kept->keeper ? keeper_load(kept->keeper, request, edition, kept->executor, &diagnostics) : NULL;
    require(kept->sim != NULL, &diagnostics, &problem);
    kept->net = net_create(edition->content, &kept->sim->published, (Transport){0}, kept->executor->workers);
    require(keeper_start(kept->keeper, kept->net, NULL, &problem), &diagnostics, &problem);
}

void kept_step(Kept *kept, Inputs inputs)
{
    uv_run(&kept->loop, UV_RUN_NOWAIT);
    keeper_before_tick(kept->keeper, inputs);
    sim_step(kept->sim, inputs, kept->executor);
    keeper_after_tick(kept->keeper);
}

void kept_close(Kept *kept)
{
    keeper_save_for_good(kept->keeper);
    keeper_stop(kept->keeper);
    uv_run(&kept->loop, UV_RUN_DEFAULT);
    require(!keeper_has_failed(kept->keeper), &(Diagnostics){0}, &(Problem){"the last checkpoint was not written"});

    keeper_destroy(kept->keeper);
    net_destroy(kept->net);
    sim_destroy(kept->sim);
    edition_destroy(kept->edition);
    level_release(&kept->baked);
    thread_pool_destroy(kept->executor);
    uv_loop_close(&kept->loop);
}

ContentRequest kept_wanderers(uint32_t count, uint32_t town_side_m, Bundle *files)
{
    char world[256];
    snprintf(world, sizeof world,
             "level: town.map\narchetypes: {wanderer: {speed: {walk: 1.5}, brain: 'builtin:demo/trees/wanderer.xml'}}\n"
             "spawns: [{archetype: wanderer, count: %u}]\n",
             count);
    *files = scene_town_file("town.map", town_side_m);
    bundle_add(files, "world.yaml", bytes_of(world));
    return (ContentRequest){"world.yaml"};
}
