/* Writes a client's next snapshot: the most urgent of its dirty entries that fit one datagram. Private to net/. */
#pragma once

#include "server/net/view.h"

typedef struct {
    EntityId avatar;
    uint64_t input_sequence;
    bool with_check;
    size_t max_bytes; /* from SNAPSHOT_LEAST_BYTES to NPCD_MAX_UNRELIABLE_BYTES */
} SnapshotRequest;

enum { SNAPSHOT_LEAST_BYTES = 512 };

/* One for each worker. */
typedef struct SnapshotScratch SnapshotScratch;

SnapshotScratch *snapshot_scratch_create(void);

/* Returns the packet's size, and counts the snapshot as sent. */
size_t snapshot_write(View *view, const Published *published, const SnapshotRequest *request, SnapshotScratch *scratch,
                      uint8_t packet[NPCD_MAX_UNRELIABLE_BYTES]);
