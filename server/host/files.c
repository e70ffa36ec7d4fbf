#include "server/host/files.h"

#include "server/host/missing_file.h"
#include "world/core/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <uv.h>

enum { MAX_FILE_MB = 2000, READ_STEP_BYTES = 1 << 16, MAX_FILES_IN_A_SECOND = 100000 };

bool file_report_errno(Problem *problem)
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
        return file_report_errno(problem);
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
            return count == 0 ? problem_set(problem, "it shrank while it was being read") : file_report_errno(problem);
        }
    }
    *bytes = (Bytes){data, size};
    return true;
}

static bool map_open_file(int file, Bytes *bytes, Problem *problem)
{
    struct stat status;
    if (fstat(file, &status) != 0)
        return file_report_errno(problem);
    if (!check_regular(&status, problem))
        return false;
    size_t size = (size_t)status.st_size;
    void *data = size > 0 ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0) : NULL;
    if (data == MAP_FAILED)
        return file_report_errno(problem);
    *bytes = (Bytes){data, size};
    return true;
}

static bool open_and(bool (*take)(int, Bytes *, Problem *), const char *path, Bytes *bytes, Problem *problem)
{
    /* Without O_NONBLOCK, opening a named pipe would wait for ever. */
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return errno == ENOENT ? missing_file_explain(path, problem) : file_report_errno(problem);
    bool is_taken = take(file, bytes, problem);
    close(file);
    return is_taken;
}

bool file_read(const char *path, Bytes *bytes, Problem *problem)
{
    return open_and(read_open_file, path, bytes, problem);
}

bool file_map(const char *path, Bytes *bytes, Problem *problem)
{
    return open_and(map_open_file, path, bytes, problem);
}

void file_unmap(Bytes bytes)
{
    if (bytes.size > 0)
        munmap((void *)bytes.data, bytes.size);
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
            file_report_errno(problem);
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
            return file_report_errno(problem);
    } else if (errno == ENOENT && path[0]) {
        snprintf(target->path, sizeof target->path, "%s", path);
    } else {
        return file_report_errno(problem);
    }

    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", target->path);
    snprintf(target->folder, sizeof target->folder, "%s", dirname(copy));
    return access(target->folder, W_OK | X_OK) == 0 || file_report_errno(problem);
}

bool file_can_replace(const char *path, Problem *problem)
{
    Target target;
    return find_target(path, &target, problem);
}

bool file_write_all(int file, Bytes bytes)
{
    for (size_t done = 0; done < bytes.size;) {
        ssize_t count = write(file, bytes.data + done, bytes.size - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return false;
    }
    return true;
}

static bool write_open_file(int file, const Target *target, const Bytes *pieces, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (!file_write_all(file, pieces[i]))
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
    return file_replace_with_pieces(path, &bytes, 1, problem);
}

bool file_replace_with_pieces(const char *path, const Bytes *pieces, uint32_t count, Problem *problem)
{
    Target target;
    if (!find_target(path, &target, problem))
        return false;

    /* In the same folder, because a rename is atomic only within one file system. */
    char draft[PATH_MAX + 64];
    snprintf(draft, sizeof draft, "%s/.npcd-%d-%llx.tmp", target.folder, getpid(), (unsigned long long)uv_hrtime());
    int file = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
    if (file < 0)
        return file_report_errno(problem);

    bool is_replaced = (write_open_file(file, &target, pieces, count) && rename(draft, target.path) == 0) ||
                       file_report_errno(problem);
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

void file_name_by_date(char path[PATH_MAX], const char *folder, const char *kind, const char *extension)
{
    char date[32];
    struct tm utc;
    time_t now = time(NULL);
    strftime(date, sizeof date, "%Y%m%dT%H%M%SZ", gmtime_r(&now, &utc));
    snprintf(path, PATH_MAX, "%s/%s-%s%s", folder, kind, date, extension);
    for (uint32_t number = 2; access(path, F_OK) == 0 && number < MAX_FILES_IN_A_SECOND; number++)
        snprintf(path, PATH_MAX, "%s/%s-%s-%u%s", folder, kind, date, number, extension);
}
