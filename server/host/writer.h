/* Writes whole files of one kind, one at a time and off the loop's thread, and tells those who asked for them. */
#pragma once

#include "server/host/http.h"
#include "server/host/state_dir.h"

typedef struct {
    SharedParts parts; /* the last is the end */
    uint64_t number;   /* of the ticket that it answers */
} Writing;

/* All zero but for the first group is idle. It must not be moved. */
typedef struct {
    uv_loop_t *loop;
    Http *http; /* may be NULL */
    HttpTopic topic;
    const StateDir *dir; /* for checkpoints */
    uint32_t keep;
    const char *folder; /* or else for the flight recorder */
    const char *prefix; /* of the names of its files; may be NULL */

    uint64_t written, failed;
    uint64_t good_bytes, good_date; /* of the latest that was written; in Unix seconds */
    bool last_has_failed;
    json_t *last; /* the answer about the latest; NULL before the first */

    uint64_t newest_number;
    Writing waiting;

    /* The writing thread has these to itself while there are parts in the first. */
    Writing writing;
    bool is_written;
    char path[PATH_MAX];
    Problem problem;
} Writer;

/* Takes the parts, which are all packed. Of those that are waiting for their turn, only the newest is written. */
void writer_add(Writer *writer, Writing writing);

/* Once the loop has run dry. */
void writer_release(Writer *writer);

/* `written`, `failed` and `last`. */
json_t *writer_describe(const Writer *writer);
