/*
 * Notices when the files of a bundle are no longer what it holds.
 *
 * It asks for each file's status by path, and does not use inotify. So it is not misled by an editor that saves by
 * renaming, by a symbolic link that is switched, as for a Kubernetes ConfigMap, or by a folder that is not there yet,
 * and it works on mounts that send no events. It may block on the disk, so keep it off the tick's thread.
 */
#pragma once

#include "config/bundle.h"

enum { WATCH_QUIET_POLLS = 2 };

/* All zero watches nothing. */
typedef struct {
    ARRAY_OF(struct WatchedFile) files;
    bool has_changed;
    uint32_t quiet_polls;
} Watch;

void watch_release(Watch *watch);

/* From now on, watches every file that was wanted of the bundle, found or not. A change since it was read counts. */
void watch_follow(Watch *watch, const Bundle *bundle);

/* True once something has changed and WATCH_QUIET_POLLS polls have then found nothing more, so that a burst is one. */
bool watch_poll(Watch *watch);
