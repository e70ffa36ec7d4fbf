/* Writes a client's next snapshot: the most urgent of its dirty entries that fit one datagram. Private to net/. */
#pragma once

#include "server/net/view.h"

typedef struct {
    Eye eye;
    uint64_t input_sequence;
    uint64_t deeds_taken;
    const PublishedPlayer *pose_of; /* or NULL */
    uint32_t inputs_assumed;        /* in that pose; under 128 */
    bool with_check;
    uint32_t entry_bytes; /* what the client's budget allows for; the most urgent entry goes even if it is larger */
    size_t max_bytes;     /* from SNAPSHOT_LEAST_BYTES to NPCD_MAX_UNRELIABLE_BYTES */
} SnapshotRequest;

enum { SNAPSHOT_LEAST_BYTES = 548 }; /* what ENet leaves of its least MTU */

/* One for each worker. */
typedef struct SnapshotScratch SnapshotScratch;

SnapshotScratch *snapshot_scratch_create(void);

/* Returns the packet's size, and counts the snapshot as sent. */
size_t snapshot_write(View *view, const Published *published, const SnapshotRequest *request, SnapshotScratch *scratch,
                      uint8_t packet[NPCD_MAX_UNRELIABLE_BYTES]);
