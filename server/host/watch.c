#include "server/host/watch.h"

#include "server/host/files.h"

#include <string.h>
#include <sys/stat.h>

/* All zero is a file that is not there. */
typedef struct {
    uint64_t device, inode, size;

    /* Of the last change to its data or its permissions. Unlike the time of modification, no program can set it. */
    int64_t changed_s, changed_ns;
} Stamp;

typedef struct WatchedFile {
    char *path;
    Stamp stamp;
} WatchedFile;

static Stamp stamp_of(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return (Stamp){0};
    return (Stamp){status.st_dev, status.st_ino, (uint64_t)status.st_size, status.st_ctim.tv_sec,
                   status.st_ctim.tv_nsec};
}

static bool is_same_stamp(const Stamp *one, const Stamp *other)
{
    return memcmp(one, other, sizeof *one) == 0;
}

void watch_release(Watch *watch)
{
    for (uint32_t i = 0; i < watch->files.count; i++)
        free(watch->files.items[i].path);
    free(watch->files.items);
}

static bool had_stamp(const Watch *watch, const WatchedFile *file)
{
    for (uint32_t i = 0; i < watch->files.count; i++) {
        if (strcmp(watch->files.items[i].path, file->path) == 0)
            return is_same_stamp(&watch->files.items[i].stamp, &file->stamp);
    }
    return false;
}

static bool is_as_held(const Bundle *bundle, const char *path)
{
    const BundleFile *held = bundle_find(bundle, path);
    Bytes bytes;
    if (!file_read(path, &bytes, &(Problem){0}))
        return !held;
    bool is_same = held && bytes_are_equal(held->bytes, bytes);
    free((void *)bytes.data);
    return is_same;
}

/* A file with the stamp that it had before the bundle was read cannot have changed. Any other is read again to see. */
void watch_follow(Watch *watch, const Bundle *bundle)
{
    Watch next = {0};
    for (uint32_t i = 0; i < bundle->wanted.count; i++) {
        const char *path = bundle->wanted.items[i];
        if (path_is_builtin(path))
            continue;
        WatchedFile file = {memory_copy(path, strlen(path) + 1, 1), stamp_of(path)};
        next.has_changed |= !had_stamp(watch, &file) && !is_as_held(bundle, path);
        ARRAY_PUSH(&next.files, file);
    }
    watch_release(watch);
    *watch = next;
}

bool watch_poll(Watch *watch)
{
    watch->quiet_polls = min_u32(watch->quiet_polls + 1, WATCH_QUIET_POLLS);
    for (uint32_t i = 0; i < watch->files.count; i++) {
        WatchedFile *file = &watch->files.items[i];
        Stamp stamp = stamp_of(file->path);
        if (is_same_stamp(&stamp, &file->stamp))
            continue;
        file->stamp = stamp;
        watch->has_changed = true;
        watch->quiet_polls = 0;
    }
    return watch->has_changed && watch->quiet_polls == WATCH_QUIET_POLLS;
}
