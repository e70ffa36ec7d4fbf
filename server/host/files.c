#include "server/host/files.h"

#include "world/core/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

enum { MAX_FILE_MB = 2000 };

static bool report_errno(Problem *problem)
{
    return problem_set(problem, "%s", uv_strerror(uv_translate_sys_error(errno)));
}

static bool read_open_file(int file, Bytes *bytes, Problem *problem)
{
    struct stat status;
    if (fstat(file, &status) != 0)
        return report_errno(problem);
    if (!S_ISREG(status.st_mode))
        return problem_set(problem, S_ISDIR(status.st_mode) ? "it is a folder" : "it is not a regular file");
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
