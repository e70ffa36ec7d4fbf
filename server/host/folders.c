#include "server/host/folders.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <uv.h>

void path_list_release(PathList *list)
{
    free(list->paths.items);
    arena_release(&list->arena);
    *list = (PathList){0};
}

static bool report_errno(const char *path, Problem *problem)
{
    return problem_set(problem, "%s: %s", path, uv_strerror(uv_translate_sys_error(errno)));
}

static char *join(const char *folder, const char *name, Arena *arena)
{
    size_t length = strlen(folder);
    size_t bytes = length + strlen(name) + sizeof "/";
    char *path = arena_alloc(arena, bytes, 1);
    snprintf(path, bytes, "%s%s%s", folder, length > 0 && folder[length - 1] == '/' ? "" : "/", name);
    return path;
}

bool folder_exists(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static bool list_entry(const char *path, PathList *list, Problem *problem)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return report_errno(path, problem);
    if (S_ISDIR(status.st_mode))
        return folder_list_files(path, list, problem);
    if (!folder_exists(path))
        ARRAY_PUSH(&list->paths, path);
    return true;
}

bool folder_list_files(const char *folder, PathList *list, Problem *problem)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, is_visible, alphasort);
    if (count < 0)
        return report_errno(folder, problem);

    bool is_listed = true;
    for (int i = 0; i < count; i++) {
        is_listed = is_listed && list_entry(join(folder, entries[i]->d_name, &list->arena), list, problem);
        free(entries[i]);
    }
    free(entries);
    return is_listed;
}

static bool make_folders_for(const char *path, PathList *made, Problem *problem)
{
    for (const char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        char *folder = arena_string(&made->arena, path);
        folder[slash - path] = '\0';
        if (folder_exists(folder))
            continue;
        if (mkdir(folder, ACCESSPERMS) != 0)
            return errno == EEXIST ? problem_set(problem, "%s is not a folder", folder) : report_errno(folder, problem);
        ARRAY_PUSH(&made->paths, folder);
    }
    return true;
}

bool folder_make(const char *path, Problem *problem)
{
    PathList made = {0};
    bool is_made = path[0] ? make_folders_for(join(path, "", &made.arena), &made, problem)
                           : problem_set(problem, "its name is empty");
    path_list_release(&made);
    return is_made;
}

static bool make_file(const char *path, Bytes bytes, PathList *made, Problem *problem)
{
    FILE *file = fopen(path, "wbxe");
    if (!file)
        return errno == EEXIST ? problem_set(problem, "%s is there already", path) : report_errno(path, problem);
    ARRAY_PUSH(&made->paths, path);

    bool is_written = fwrite(bytes.data, 1, bytes.size, file) == bytes.size;
    return (fclose(file) == 0 && is_written) || report_errno(path, problem);
}

bool folder_fill(const char *folder, const BundleFile *files, uint32_t count, Problem *problem)
{
    PathList made = {0};
    bool is_filled = true;
    for (uint32_t i = 0; is_filled && i < count; i++) {
        const char *path = join(folder, files[i].path, &made.arena);
        is_filled = make_folders_for(path, &made, problem) && make_file(path, files[i].bytes, &made, problem);
    }
    while (!is_filled && made.paths.count > 0)
        remove(made.paths.items[--made.paths.count]);
    path_list_release(&made);
    return is_filled;
}
