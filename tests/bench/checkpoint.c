/* What saving does to the ticks of a running world, in real time, beside the same world with nothing kept. */
#include "server/host/folders.h"
#include "server/host/pacer.h"
#include "tests/bench/bench.h"
#include "tests/support/kept.h"
#include "tests/support/scenes.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { NPCS = 20000, TOWN_SIDE = 512, SETTLING_TICKS = 150, TICKS = 900, SAVE_INTERVAL_S = 2 };

static void sleep_until(uint64_t deadline_ns)
{
    struct timespec when = {(time_t)(deadline_ns / 1000000000u), (long)(deadline_ns % 1000000000u)};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &when, NULL);
}

static double figure_of(const json_t *status, const char *group, const char *name)
{
    return json_number_value(json_object_get(json_object_get(status, group), name));
}

static json_t *describe_keeping(const Kept *kept)
{
    json_t *status = json_object();
    keeper_describe(kept->keeper, status);
    return status;
}

static void time_ticks(Kept *kept, json_t *figures)
{
    Pacer pacer;
    double total_ms = 0.0, worst_ms = 0.0, worst_pause_ms = 0.0;
    pacer_init(&pacer, kept->sim->world->def.tick_rate, uv_hrtime());
    for (int tick = 0; tick < TICKS; tick++) {
        sleep_until(pacer_deadline_ns(&pacer));
        uint64_t began_ns = uv_hrtime();
        kept_step(kept, (Inputs){0});
        uint64_t now_ns = uv_hrtime();
        pacer_finish_tick(&pacer, now_ns, now_ns - began_ns);
        total_ms += (double)(now_ns - began_ns) / 1e6;
        worst_ms = fmax(worst_ms, (double)(now_ns - began_ns) / 1e6);

        json_t *status = describe_keeping(kept);
        worst_pause_ms = fmax(worst_pause_ms, figure_of(status, "checkpoints", "pause_ms"));
        json_decref(status);
    }
    bench_set(figures, "late_ticks", (double)pacer.late_ticks);
    bench_set(figures, "mean_tick_ms", total_ms / TICKS);
    bench_set(figures, "worst_tick_ms", worst_ms);
    bench_set(figures, "longest_pause_ms", worst_pause_ms);
}

static double state_mb(const Sim *sim)
{
    size_t bytes = 0;
    for (uint32_t t = 0; t < sim->tables.count; t++) {
        const Table *table = sim->tables.tables[t];
        for (uint32_t c = 0; c < table->schema->column_count; c++)
            bytes += table->rows * table_cell_bytes(table, &table->schema->columns[c]);
    }
    return (double)bytes / 1e6;
}

static json_t *run_world(const KeepingOptions *options)
{
    Bundle files;
    ContentRequest request = kept_wanderers(NPCS, TOWN_SIDE, &files);

    /* At first they all ask for routes at once. */
    Kept kept;
    kept_open(&kept, &request, &files, options, 0);
    for (int tick = 0; tick < SETTLING_TICKS; tick++)
        kept_step(&kept, (Inputs){0});
    uv_run(&kept.loop, UV_RUN_DEFAULT);

    json_t *figures = json_object();
    json_t *before = describe_keeping(&kept);
    time_ticks(&kept, figures);
    uv_run(&kept.loop, UV_RUN_DEFAULT);
    json_t *after = describe_keeping(&kept);
    bench_set(figures, "checkpoints",
              figure_of(after, "checkpoints", "written") - figure_of(before, "checkpoints", "written"));
    bench_set(figures, "state_mb", state_mb(kept.sim));
    bench_set(figures, "checkpoint_mb", figure_of(json_object_get(after, "checkpoints"), "last", "bytes") / 1e6);
    json_decref(before);
    json_decref(after);
    kept_close(&kept);
    return figures;
}

static void remove_folder(const char *folder)
{
    PathList list = {0};
    folder_list_files(folder, &list, &(Problem){0});
    for (uint32_t i = 0; i < list.paths.count; i++)
        unlink(list.paths.items[i]);
    path_list_release(&list);
    rmdir(folder);
}

json_t *bench_checkpoint(void)
{
    char folder[] = P_tmpdir "/npcd-bench-XXXXXX";
    char recording[sizeof folder + 16];
    bool is_made = mkdtemp(folder) != NULL;
    assert(is_made);
    snprintf(recording, sizeof recording, "%s/run.npcdrec", folder);

    KeepingOptions everything = kept_options();
    everything.state_dir = folder;
    everything.record = recording;
    everything.save_interval_s = SAVE_INTERVAL_S;

    json_t *result = json_object();
    json_object_set_new(result, "saving", run_world(&everything));
    json_object_set_new(result, "nothing_kept", run_world(&(KeepingOptions){0}));
    remove_folder(folder);
    return result;
}
