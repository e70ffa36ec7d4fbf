/* The folder of --state-dir: numbered checkpoints, and a lock that one process holds. All of these wait for the disk.
 */
#pragma once

#include "server/host/shared_part.h"

#include <limits.h>

/* All zero is none. */
typedef struct {
    const char *path;
    int lock;
} StateDir;

typedef ARRAY_OF(uint64_t) CheckpointNumbers;

/* Makes it if need be, takes the lock, and clears away any file that a crash left half written. */
bool state_dir_open(StateDir *dir, const char *path, Problem *problem);
void state_dir_close(StateDir *dir);

/* The newest first. *numbers starts all zero. */
bool state_dir_list(const StateDir *dir, CheckpointNumbers *numbers, Problem *problem);

void state_dir_name(const StateDir *dir, uint64_t number, char path[PATH_MAX]);

/* Writes the next checkpoint, and only once that is safe removes all but the newest `keep`. */
bool state_dir_save(const StateDir *dir, const SharedParts *parts, uint32_t keep, char path[PATH_MAX],
                    Problem *problem);
