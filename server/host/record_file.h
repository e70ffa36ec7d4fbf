/*
 * The file of --record. Parts are appended in order, off the loop's thread.
 *
 * If a write fails, or the disk falls too far behind, it says so and takes no more. What it wrote still replays.
 */
#pragma once

#include "server/host/shared_part.h"

#include <uv.h>

enum { RECORD_BACKLOG_MB = 256 };

/* It must not be moved. */
typedef struct {
    const char *path;
    uint64_t bytes_written;
    bool has_failed;
    Problem problem;

    uv_loop_t *loop;
    int file;
    SharedParts waiting;

    /* The writing thread has these to itself while there are parts in the first. */
    SharedParts writing;
    bool is_written;
    Problem write_problem;
} RecordFile;

/* Whether record_file_open is likely to succeed. It changes nothing. */
bool record_file_check(const char *path, Problem *problem);

/* A recording that is there already is first given another name. */
bool record_file_open(RecordFile *record, const char *path, uv_loop_t *loop, Problem *problem);

/* Once the loop has run dry. */
void record_file_close(RecordFile *record);

/* A state may be added before it is packed. Call record_file_flush when it has been. */
void record_file_add(RecordFile *record, SharedPart *part);
void record_file_flush(RecordFile *record);
