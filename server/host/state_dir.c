#include "server/host/state_dir.h"

#include "server/host/files.h"
#include "server/host/folders.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define NAME_START "checkpoint-"
#define NAME_FORMAT NAME_START "%08" PRIu64 CHECKPOINT_EXTENSION

static void clear_drafts(const char *path)
{
    DIR *folder = opendir(path);
    if (!folder)
        return;
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        if (fnmatch(FILE_DRAFT_PATTERN, entry->d_name, 0) == 0)
            unlinkat(dirfd(folder), entry->d_name, 0);
    }
    closedir(folder);
}

/* The kernel gives the lock back however the process ends. */
static bool take_lock(StateDir *dir, const char *path, Problem *problem)
{
    char lock_path[PATH_MAX];
    snprintf(lock_path, sizeof lock_path, "%s/lock", path);
    dir->lock = open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, DEFFILEMODE);
    if (dir->lock < 0)
        return file_report_errno(problem);
    if (flock(dir->lock, LOCK_EX | LOCK_NB) == 0 && access(path, W_OK | X_OK) == 0)
        return true;

    if (errno == EWOULDBLOCK)
        problem_set(problem, "another npcd is using it; stop that one, or give each its own folder");
    else
        file_report_errno(problem);
    close(dir->lock);
    return false;
}

bool state_dir_open(StateDir *dir, const char *path, Problem *problem)
{
    Problem cause;
    if (!folder_make(path, &cause) || !take_lock(dir, path, &cause))
        return problem_set(problem, "cannot keep the state in %s: %s", path, cause.text);
    dir->path = path;
    clear_drafts(path);
    return true;
}

void state_dir_close(StateDir *dir)
{
    if (dir->path)
        close(dir->lock);
    *dir = (StateDir){0};
}

static bool read_number(const char *name, uint64_t *number)
{
    char own_name[NAME_MAX];
    if (strncmp(name, NAME_START, strlen(NAME_START)) != 0)
        return false;
    *number = strtoull(name + strlen(NAME_START), NULL, 10);
    snprintf(own_name, sizeof own_name, NAME_FORMAT, *number);
    return strcmp(name, own_name) == 0;
}

static int compare_newest_first(const void *a, const void *b)
{
    return (*(const uint64_t *)a < *(const uint64_t *)b) - (*(const uint64_t *)a > *(const uint64_t *)b);
}

bool state_dir_list(const StateDir *dir, CheckpointNumbers *numbers, Problem *problem)
{
    DIR *folder = opendir(dir->path);
    if (!folder)
        return file_report_errno(problem);
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        uint64_t number;
        if (read_number(entry->d_name, &number))
            ARRAY_PUSH(numbers, number);
    }
    closedir(folder);
    if (numbers->count > 0)
        qsort(numbers->items, numbers->count, sizeof *numbers->items, compare_newest_first);
    return true;
}

void state_dir_name(const StateDir *dir, uint64_t number, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/" NAME_FORMAT, dir->path, number);
}

bool state_dir_save(const StateDir *dir, const SharedParts *parts, uint32_t keep, char path[PATH_MAX], Problem *problem)
{
    CheckpointNumbers older = {0};
    Problem cause;
    bool is_saved = state_dir_list(dir, &older, &cause);
    state_dir_name(dir, older.count > 0 ? older.items[0] + 1 : 1, path);
    is_saved = is_saved && shared_parts_write(parts, ARCHIVE_CHECKPOINT, path, &cause);
    for (uint32_t i = keep - 1; is_saved && i < older.count; i++) {
        char old_path[PATH_MAX];
        state_dir_name(dir, older.items[i], old_path);
        unlink(old_path);
    }
    free(older.items);
    return is_saved || problem_set(problem, "cannot save a checkpoint in %s: %s", dir->path, cause.text);
}
