#include "server/host/files.h"

#include "world/core/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

enum { MAX_FILE_MB = 2000, READ_STEP_BYTES = 1 << 16 };

static bool report_errno(Problem *problem)
{
    return problem_set(problem, "%s", uv_strerror(uv_translate_sys_error(errno)));
}

static bool check_regular(const struct stat *status, Problem *problem)
{
    return S_ISREG(status->st_mode) ||
           problem_set(problem, S_ISDIR(status->st_mode) ? "it is a folder" : "it is not a regular file");
}

static bool read_open_file(int file, Bytes *bytes, Problem *problem)
{
    struct stat status;
    if (fstat(file, &status) != 0)
        return report_errno(problem);
    if (!check_regular(&status, problem))
        return false;
    if (status.st_size > (off_t)MAX_FILE_MB << 20)
        return problem_set(problem, "it is over %d MB", MAX_FILE_MB);

    size_t size = (size_t)status.st_size;
    uint8_t *data = memory_alloc(size, 1);
    for (size_t done = 0; done < size;) {
        ssize_t count = read(file, data + done, size - done);
        if (count > 0) {
            done += (size_t)count;
        } else if (count == 0 || errno != EINTR) {
            free(data);
            return count == 0 ? problem_set(problem, "it shrank while it was being read") : report_errno(problem);
        }
    }
    *bytes = (Bytes){data, size};
    return true;
}

bool file_read(const char *path, Bytes *bytes, Problem *problem)
{
    /* Without O_NONBLOCK, opening a named pipe would wait for ever. */
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return report_errno(problem);
    bool is_read = read_open_file(file, bytes, problem);
    close(file);
    return is_read;
}

bool file_read_standard_input(Bytes *bytes, Problem *problem)
{
    uint8_t *data = NULL;
    uint32_t size = 0;
    uint32_t capacity = 0;
    while (size <= (uint32_t)MAX_FILE_MB << 20) {
        data = memory_grow(data, &capacity, size + READ_STEP_BYTES, 1);
        ssize_t count = read(STDIN_FILENO, data + size, READ_STEP_BYTES);
        if (count == 0) {
            *bytes = (Bytes){data, size};
            return true;
        }
        if (count > 0) {
            size += (uint32_t)count;
        } else if (errno != EINTR) {
            report_errno(problem);
            free(data);
            return false;
        }
    }
    free(data);
    return problem_set(problem, "it is over %d MB", MAX_FILE_MB);
}

typedef struct {
    char path[PATH_MAX]; /* with symbolic links followed */
    char folder[PATH_MAX];
    bool exists;
    mode_t permissions;
} Target;

static bool find_target(const char *path, Target *target, Problem *problem)
{
    struct stat status;
    target->exists = stat(path, &status) == 0;
    if (target->exists) {
        target->permissions = status.st_mode & ACCESSPERMS;
        if (!check_regular(&status, problem))
            return false;
        if (!realpath(path, target->path))
            return report_errno(problem);
    } else if (errno == ENOENT && path[0]) {
        snprintf(target->path, sizeof target->path, "%s", path);
    } else {
        return report_errno(problem);
    }

    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", target->path);
    snprintf(target->folder, sizeof target->folder, "%s", dirname(copy));
    return access(target->folder, W_OK | X_OK) == 0 || report_errno(problem);
}

bool file_can_replace(const char *path, Problem *problem)
{
    Target target;
    return find_target(path, &target, problem);
}

static bool write_open_file(int file, const Target *target, Bytes bytes)
{
    for (size_t done = 0; done < bytes.size;) {
        ssize_t count = write(file, bytes.data + done, bytes.size - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return false;
    }
    return (!target->exists || fchmod(file, target->permissions) == 0) && fsync(file) == 0;
}

/* Makes a rename last through a power cut. Some file systems cannot, and the file is whole either way. */
static void sync_folder(const char *path)
{
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return;
    fsync(folder);
    close(folder);
}

bool file_replace(const char *path, Bytes bytes, Problem *problem)
{
    Target target;
    if (!find_target(path, &target, problem))
        return false;

    /* In the same folder, because a rename is atomic only within one file system. */
    char draft[PATH_MAX + 64];
    snprintf(draft, sizeof draft, "%s/.npcd-%d-%llx.tmp", target.folder, getpid(), (unsigned long long)uv_hrtime());
    int file = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
    if (file < 0)
        return report_errno(problem);

    bool is_replaced =
        (write_open_file(file, &target, bytes) && rename(draft, target.path) == 0) || report_errno(problem);
    close(file);
    if (is_replaced)
        sync_folder(target.folder);
    else
        unlink(draft);
    return is_replaced;
}

bool file_is_same(const char *path, const char *other_path)
{
    struct stat one;
    struct stat other;
    return stat(path, &one) == 0 && stat(other_path, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}
