#include "server/host/record_file.h"

#include "server/host/chore.h"
#include "server/host/files.h"
#include "server/host/log.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static bool report(const char *path, const char *why, Problem *problem)
{
    return problem_set(problem, "cannot record to %s: %s", path, why);
}

static bool check_existing(int file, const char *path, Problem *problem)
{
    if (flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return report(path, "another npcd is recording to it; give each its own file", problem);
    uint8_t start[8];
    ssize_t size = read(file, start, sizeof start);
    return (size >= 0 && memcmp(start, archive_start(ARCHIVE_RECORDING).data, (size_t)size) == 0) ||
           report(path, "there is a file of that name, and it is not a recording; choose another", problem);
}

bool record_file_check(const char *path, Problem *problem)
{
    Problem cause;
    if (!file_can_replace(path, &cause))
        return report(path, cause.text, problem);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0 && errno == ENOENT)
        return true;
    if (file < 0) {
        file_report_errno(&cause);
        return report(path, cause.text, problem);
    }
    bool is_fit = check_existing(file, path, problem);
    close(file);
    return is_fit;
}

/* A server that is restarted after a crash must not destroy the recording of it. */
static bool move_aside(const char *path, Problem *problem)
{
    if (access(path, F_OK) != 0)
        return true;
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    const char *extension = strrchr(name, '.') ? strrchr(name, '.') : name + strlen(name);
    char aside[PATH_MAX + 16];
    uint32_t number = 0;
    do
        snprintf(aside, sizeof aside, "%.*s.%u%s", (int)(extension - path), path, ++number, extension);
    while (access(aside, F_OK) == 0);

    if (rename(path, aside) != 0)
        return file_report_errno(problem);
    log_info("the earlier recording is now %s", aside);
    return true;
}

bool record_file_open(RecordFile *record, const char *path, uv_loop_t *loop, Problem *problem)
{
    Problem cause;
    if (!record_file_check(path, problem))
        return false;
    if (!move_aside(path, &cause))
        return report(path, cause.text, problem);

    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
    Bytes start = archive_start(ARCHIVE_RECORDING);
    if (file < 0 || !file_write_all(file, start)) {
        file_report_errno(&cause);
        if (file >= 0)
            close(file);
        return report(path, cause.text, problem);
    }
    flock(file, LOCK_EX | LOCK_NB);
    *record = (RecordFile){.path = path, .bytes_written = start.size, .loop = loop, .file = file};
    return true;
}

void record_file_close(RecordFile *record)
{
    if (!record->path)
        return;
    close(record->file);
    shared_parts_release(&record->waiting);
    shared_parts_release(&record->writing);
}

static void give_up(RecordFile *record, const char *why)
{
    if (record->has_failed)
        return;
    record->has_failed = true;
    report(record->path, why, &record->problem);
    log_error("%s; the recording ends here, and what it has can be replayed", record->problem.text);
    shared_parts_release(&record->waiting);
}

static void write_parts(void *context)
{
    RecordFile *record = context;
    record->is_written = true;
    for (uint32_t i = 0; record->is_written && i < record->writing.count; i++) {
        const SharedPart *part = record->writing.items[i];
        bool is_worth_syncing = part->label.kind == PART_STATE || part->label.kind == PART_END;
        record->is_written =
            (file_write_all(record->file, part->bytes) && (!is_worth_syncing || fsync(record->file) == 0)) ||
            file_report_errno(&record->write_problem);
    }
}

static void on_written(void *context)
{
    RecordFile *record = context;
    for (uint32_t i = 0; record->is_written && i < record->writing.count; i++)
        record->bytes_written += record->writing.items[i]->bytes.size;
    shared_parts_drop_first(&record->writing, record->writing.count);
    if (!record->is_written)
        give_up(record, record->write_problem.text);
    record_file_flush(record);
}

void record_file_flush(RecordFile *record)
{
    if (record->writing.count > 0)
        return;
    while (record->writing.count < record->waiting.count && record->waiting.items[record->writing.count]->bytes.data)
        shared_parts_add(&record->writing, record->waiting.items[record->writing.count]);
    shared_parts_drop_first(&record->waiting, record->writing.count);
    if (record->writing.count > 0)
        chore_start(record->loop, write_parts, on_written, record);
}

void record_file_add(RecordFile *record, SharedPart *part)
{
    size_t backlog = 0;
    for (uint32_t i = 0; i < record->waiting.count; i++)
        backlog += record->waiting.items[i]->bytes.size;
    if (backlog > (size_t)RECORD_BACKLOG_MB << 20)
        give_up(record, "the disk is too far behind");
    if (record->has_failed)
        return;
    shared_parts_add(&record->waiting, part);
    record_file_flush(record);
}
