/*
 * Runs a target without libFuzzer, so that every build has it as a test.
 *
 *     npcd-fuzz-replay TARGET [FILE...]
 *
 * With no files it runs the target's seeds, of which some must be accepted, and the inputs in regressions/TARGET.
 */
#include "server/host/files.h"
#include "server/host/folders.h"
#include "tests/fuzz/target.h"

#include <stdio.h>

static bool replay_file(const Target *target, const char *path)
{
    Bytes input;
    Problem problem;
    if (!file_read(path, &input, &problem)) {
        fprintf(stderr, "cannot read %s: %s\n", path, problem.text);
        return false;
    }
    fprintf(stderr, "%s: ", path);
    fprintf(stderr, "%s\n", target_run(target, input) ? "accepted" : "refused");
    free((void *)input.data);
    return true;
}

/* If none is accepted, the seeds have fallen behind the format, and fuzzing would reach little. */
static bool replay_seeds(const Target *target)
{
    Seeds seeds = {0};
    target_sow(target, &seeds);
    uint32_t accepted = 0;
    for (uint32_t i = 0; i < seeds.items.count; i++)
        accepted += target_run(target, seeds.items.items[i]);
    fprintf(stderr, "%u of %u seeds were accepted\n", accepted, seeds.items.count);
    seeds_release(&seeds);
    return accepted > 0;
}

static bool replay_regressions(const Target *target)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s/tests/fuzz/regressions/%s", PROJECT_ROOT, target->name);
    PathList list = {0};
    bool is_done = !folder_exists(folder) || folder_list_files(folder, &list, &(Problem){0});
    for (uint32_t i = 0; i < list.paths.count; i++)
        is_done &= replay_file(target, list.paths.items[i]);
    path_list_release(&list);
    return is_done;
}

int main(int count, char **arguments)
{
    const Target *target = count > 1 ? target_named(arguments[1]) : NULL;
    if (!target) {
        fputs("usage: npcd-fuzz-replay TARGET [FILE...]\nThe targets are:", stderr);
        for (uint32_t i = 0; target_at(i); i++)
            fprintf(stderr, " %s", target_at(i)->name);
        fputc('\n', stderr);
        return 2;
    }
    bool is_done = count > 2 || (replay_seeds(target) && replay_regressions(target));
    for (int i = 2; i < count; i++)
        is_done &= replay_file(target, arguments[i]);
    return is_done ? 0 : 1;
}
