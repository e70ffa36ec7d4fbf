#include "server/host/missing_file.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define MISSING "no such file or directory"

/* What YAML makes of "maps\town.obj" or "game\Levels". */
static bool has_escape(const char *path)
{
    for (const char *c = path; *c; c++) {
        if ((uint8_t)*c < ' ')
            return true;
    }
    return strstr(path, "\xC2\x85") || strstr(path, "\u2028") || strstr(path, "\u2029");
}

/* It may have been put after the folder of the file that names it. */
static bool has_drive(const char *path)
{
    const char *colon = strstr(path, ":/");
    return colon && colon > path && (colon == path + 1 || colon[-2] == '/');
}

/* Notepad adds ".txt", and Explorer hides it. */
static bool is_nearly(const char *entry, const char *name, size_t length)
{
    return strncasecmp(entry, name, length) == 0 && (!entry[length] || strcasecmp(entry + length, ".txt") == 0);
}

/* Adds a name to the path of a folder, as the folder has it. */
static bool append_nearest(char path[PATH_MAX], const char *name, size_t length)
{
    size_t used = strlen(path);
    DIR *folder = opendir(used > 0 ? path : ".");
    snprintf(path + used, PATH_MAX - used, "%.*s", (int)length, name);
    bool is_found = access(path, F_OK) == 0;
    for (const struct dirent *entry; folder && !is_found && (entry = readdir(folder));) {
        is_found = is_nearly(entry->d_name, name, length);
        if (is_found)
            snprintf(path + used, PATH_MAX - used, "%s", entry->d_name);
    }
    if (folder)
        closedir(folder);
    return is_found;
}

static bool find_nearest(const char *path, char nearest[PATH_MAX])
{
    nearest[0] = '\0';
    while (*path) {
        size_t slashes = strspn(path, "/"), used = strlen(nearest);
        snprintf(nearest + used, PATH_MAX - used, "%s", slashes > 0 ? "/" : "");
        size_t length = strcspn(path + slashes, "/");
        if (!append_nearest(nearest, path + slashes, length))
            return false;
        path += slashes + length;
    }
    return access(nearest, F_OK) == 0;
}

bool missing_file_explain(const char *path, Problem *problem)
{
    char nearest[PATH_MAX];
    if (has_escape(path))
        return problem_set(problem,
                           MISSING "; between double quotes YAML reads a backslash as an escape, so write '/'");
    if (path[0] && path[strlen(path) - 1] == ' ')
        return problem_set(problem, MISSING "; the path ends in a space");
    if (has_drive(path))
        return problem_set(problem, MISSING "; the path names a Windows drive, so make it relative");
    if (find_nearest(path, nearest))
        return problem_set(problem, MISSING ", but there is %.300s%s", nearest,
                           strlen(nearest) == strlen(path) ? ", and letter case matters here" : "");
    return problem_set(problem, MISSING);
}
