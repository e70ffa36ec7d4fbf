#include "server/host/resume.h"

#include "server/host/files.h"
#include "server/host/log.h"
#include "server/store/moment.h"
#include "server/store/sources.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

/* Only a cut or a wrong checksum is damage. Any other may be sound, so it is never passed over for an older. */
typedef enum { RESUMED, IS_DAMAGED, MUST_NOT_BE_PASSED_OVER } Outcome;

typedef struct {
    const Edition *edition;
    Executor *executor;
    Resumed *resumed;
    Carried carried;
    Problem problem;
} Attempt;

static bool carry(Attempt *attempt, const Archive *archive)
{
    const Edition *edition = attempt->edition;
    uint32_t roll = archive_last_before(archive, PART_ROLL, NO_PART);
    Moment moment;
    Sim *sim = NULL;
    if (moment_load(&moment, archive, archive_state_for(archive, 0), KERNEL_AUTO, attempt->executor, &attempt->problem))
        sim =
            moment_carry(&moment, edition->content, &edition->level,
                         levels_are_baked_alike(&moment.baked, &edition->level), &attempt->carried, &attempt->problem);
    moment_release(&moment);

    if (sim && part_unpack(&archive->parts.items[roll], &attempt->resumed->roll, &attempt->problem))
        attempt->resumed->sim = sim;
    else
        sim_destroy(sim);
    return attempt->resumed->sim != NULL;
}

static Outcome try_file(Attempt *attempt, const char *path)
{
    Bytes file;
    if (!file_map(path, &file, &attempt->problem))
        return MUST_NOT_BE_PASSED_OVER;

    Archive archive;
    Outcome outcome = MUST_NOT_BE_PASSED_OVER;
    if (!archive_open(&archive, file)) {
        attempt->problem = archive.problem;
        outcome = archive.condition == ARCHIVE_IS_NEWER ? MUST_NOT_BE_PASSED_OVER : IS_DAMAGED;
    } else if (archive.kind != ARCHIVE_CHECKPOINT) {
        problem_set(&attempt->problem, "it is a recording; make a checkpoint of it with npcd replay --state-dir");
    } else if (carry(attempt, &archive)) {
        outcome = RESUMED;
    }
    archive_release(&archive);
    file_unmap(file);
    return outcome;
}

/* Not every file system has hard links. */
static bool duplicate(const char *path, const char *copy, Problem *problem)
{
    Bytes file;
    if (link(path, copy) == 0)
        return true;
    if (!file_map(path, &file, problem))
        return false;
    bool is_copied = file_replace(copy, file, problem);
    file_unmap(file);
    return is_copied;
}

/* Under a name that no checkpoint has, so that it is neither tried again nor removed. */
static void set_aside(const StateDir *dir, const char *path, const char *kind, bool is_still_a_checkpoint)
{
    char aside[PATH_MAX];
    Problem problem;
    file_name_by_date(aside, dir->path, kind, CHECKPOINT_EXTENSION);
    if (is_still_a_checkpoint ? duplicate(path, aside, &problem)
                              : rename(path, aside) == 0 || file_report_errno(&problem))
        log_info("%s is kept as %s", path, aside);
    else
        log_warning("cannot keep %s as %s: %s", path, aside, problem.text);
}

static void report(const StateDir *dir, const Attempt *attempt, const char *path)
{
    const SwapCounts *npcs = &attempt->carried.npcs;
    if (attempt->carried.is_transplanted)
        log_warning("every brain starts afresh, as %s", attempt->carried.reason.text);
    log_info("resumed %s at tick %" PRIu64 ": %u NPCs go on, %u start afresh, %u added, %u removed", path,
             world_tick(attempt->resumed->sim->world), npcs->kept, npcs->restarted, npcs->added, npcs->removed);

    /* If this is the wrong world for the folder, the right one's state must outlast the next few saves. */
    if (attempt->carried.is_transplanted || npcs->removed > 0)
        set_aside(dir, path, "before-change", true);
}

static bool try_each(const StateDir *dir, const CheckpointNumbers *numbers, Attempt *attempt, Problem *problem)
{
    char path[PATH_MAX];
    for (uint32_t i = 0; i < numbers->count; i++) {
        state_dir_name(dir, numbers->items[i], path);
        Outcome outcome = try_file(attempt, path);
        if (outcome != RESUMED)
            log_error("cannot resume %s: %s", path, attempt->problem.text);
        if (outcome == MUST_NOT_BE_PASSED_OVER)
            return problem_set(problem, "%s may be sound, so it is not passed over; to do without it, move it away",
                               path);
        if (outcome == IS_DAMAGED)
            continue;
        report(dir, attempt, path);
        while (i-- > 0) {
            state_dir_name(dir, numbers->items[i], path);
            set_aside(dir, path, "damaged", false);
        }
        return true;
    }
    return numbers->count == 0 ||
           problem_set(problem, "no checkpoint in %s can be used; move them away to start the world afresh", dir->path);
}

bool resume_from(const StateDir *dir, const Edition *edition, Executor *executor, Resumed *resumed, Problem *problem)
{
    *resumed = (Resumed){0};
    CheckpointNumbers numbers = {0};
    Problem cause;
    if (!state_dir_list(dir, &numbers, &cause))
        return problem_set(problem, "cannot read %s: %s", dir->path, cause.text);
    bool can_start = try_each(dir, &numbers, &(Attempt){edition, executor, resumed}, problem);
    free(numbers.items);
    return can_start;
}
