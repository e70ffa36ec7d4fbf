/*
 * /proc/self/cgroup names this process's group in each hierarchy, and /proc/self/mountinfo says which part of a
 * hierarchy can be seen where. A container is often shown only its own part. The limit of any group above ours binds
 * too, so the least on the way up counts. A machine may have both versions of cgroups mounted at once.
 */
#include "server/host/cores.h"

#include "world/core/base.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

#define NO_LIMIT UINT32_MAX

enum { MOUNT_TOP_FIELD = 3, MAX_VALUE_BYTES = 64 };

/* Each is empty if the process is in no such group. */
typedef struct {
    char version_1[PATH_MAX], version_2[PATH_MAX];
} Groups;

typedef struct {
    char *top; /* the group that is at the mount point */
    char *point, *type, *options;
} Mount;

static FILE *open_in(const char *folder, const char *name)
{
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path ? fopen(path, "re") : NULL;
}

/* The number at that place in the file's first line, or 0 where there is none, as for "max". */
static long long read_number(const char *folder, const char *name, uint32_t place)
{
    FILE *file = open_in(folder, name);
    if (!file)
        return 0;
    char line[MAX_VALUE_BYTES];
    char *rest = fgets(line, sizeof line, file);
    fclose(file);

    long long number = 0;
    for (uint32_t i = 0; rest && i <= place; i++)
        number = strtoll(rest, &rest, 10);
    return number;
}

/* Rounded up: the work is the same on more threads, and they let a tick use the fraction as well. */
static uint32_t limit_of_group(const char *folder, bool is_version_2)
{
    long long quota_us = read_number(folder, is_version_2 ? "cpu.max" : "cpu.cfs_quota_us", 0);
    long long period_us =
        is_version_2 ? read_number(folder, "cpu.max", 1) : read_number(folder, "cpu.cfs_period_us", 0);
    if (quota_us <= 0 || period_us <= 0)
        return NO_LIMIT;
    long long cores = (quota_us - 1) / period_us + 1;
    return cores < NO_LIMIT ? (uint32_t)cores : NO_LIMIT;
}

/* It takes the list apart. */
static bool lists_cpu(char *list)
{
    while (list) {
        if (strcmp(strsep(&list, ","), "cpu") == 0)
            return true;
    }
    return false;
}

/* A line is NUMBER:CONTROLLERS:PATH, and version 2 names no controllers. */
static void read_groups(const char *root, Groups *groups)
{
    FILE *file = open_in(root, "proc/self/cgroup");
    if (!file)
        return;
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, file) > 0;) {
        line[strcspn(line, "\n")] = '\0';
        char *path = line;
        strsep(&path, ":");
        char *controllers = strsep(&path, ":");
        if (path && !controllers[0])
            snprintf(groups->version_2, sizeof groups->version_2, "%s", path);
        else if (path && lists_cpu(controllers))
            snprintf(groups->version_1, sizeof groups->version_1, "%s", path);
    }
    free(line);
    fclose(file);
}

/* The kernel writes a space or a backslash in a mount's paths as a backslash and three octal digits. */
static void unescape(char *path)
{
    char *out = path;
    for (const char *in = path; *in; out++) {
        bool is_escape = in[0] == '\\' && strspn(in + 1, "01234567") >= 3;
        *out = (char)(is_escape ? (in[1] - '0') * 64 + (in[2] - '0') * 8 + (in[3] - '0') : in[0]);
        in += is_escape ? 4 : 1;
    }
    *out = '\0';
}

/* A line is ID PARENT DEVICE TOP POINT, any number of other fields, and then - TYPE SOURCE OPTIONS. */
static bool parse_mount(char *line, Mount *mount)
{
    char *tail = strstr(line, " - ");
    if (!tail)
        return false;
    *tail = '\0';
    tail += strlen(" - ");
    mount->type = strsep(&tail, " ");
    strsep(&tail, " ");
    mount->options = strsep(&tail, " \n");

    for (uint32_t i = 0; i <= MOUNT_TOP_FIELD; i++)
        mount->top = strsep(&line, " ");
    mount->point = strsep(&line, " ");
    if (!mount->point || !mount->options)
        return false;
    unescape(mount->top);
    unescape(mount->point);
    return true;
}

/* The rest of the group's path after `top`; NULL if it is not at or under that. */
static const char *path_below(const char *top, const char *group)
{
    size_t length = strcmp(top, "/") == 0 ? 0 : strlen(top);
    if (group[0] != '/' || strncmp(group, top, length) != 0)
        return NULL;
    const char *rest = group + length;
    bool is_outside_namespace = strcmp(rest, "/..") == 0 || strncmp(rest, "/../", strlen("/../")) == 0;
    return (rest[0] == '/' || !rest[0]) && !is_outside_namespace ? rest : NULL;
}

static uint32_t limit_in_mount(const char *root, const Mount *mount, const Groups *groups)
{
    bool is_version_2 = strcmp(mount->type, "cgroup2") == 0;
    if (!is_version_2 && !(strcmp(mount->type, "cgroup") == 0 && lists_cpu(mount->options)))
        return NO_LIMIT;
    const char *below = path_below(mount->top, is_version_2 ? groups->version_2 : groups->version_1);
    char folder[PATH_MAX];
    if (!below || snprintf(folder, sizeof folder, "%s%s%s", root, mount->point, below) >= (int)sizeof folder)
        return NO_LIMIT;

    char *in_mount = folder + strlen(folder) - strlen(below);
    uint32_t limit = limit_of_group(folder, is_version_2);
    for (char *slash = strrchr(in_mount, '/'); slash; slash = strrchr(in_mount, '/')) {
        *slash = '\0';
        limit = min_u32(limit, limit_of_group(folder, is_version_2));
    }
    return limit;
}

uint32_t cores_within_limits(const char *root, uint32_t in_mask)
{
    Groups groups = {0};
    read_groups(root, &groups);
    FILE *file = open_in(root, "proc/self/mountinfo");
    if (!file)
        return in_mask;

    uint32_t cores = in_mask;
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, file) > 0;) {
        Mount mount;
        if (parse_mount(line, &mount))
            cores = min_u32(cores, limit_in_mount(root, &mount, &groups));
    }
    free(line);
    fclose(file);
    return cores;
}

uint32_t cores_available(void)
{
    return cores_within_limits("", uv_available_parallelism());
}
