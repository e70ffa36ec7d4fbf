/* A client's copy of the entities in its view. Private to the client library. */
#pragma once

#include "proto/client/track.h"
#include "proto/groups.h"

typedef struct {
    uint32_t count;
    NpcdEntity entities[NPCD_MAX_IN_VIEW]; /* by rising slot */
    NpcdKeys keys[NPCD_MAX_IN_VIEW];       /* of each of those */
    NpcdTrack tracks[NPCD_MAX_IN_VIEW];
} NpcdReplica;

/* NULL if the slot is not in view. */
const NpcdEntity *npcd_replica_find(const NpcdReplica *replica, uint32_t slot);

/* All or nothing: false, with no change, if the snapshot is malformed or does not fit what the replica holds. */
bool npcd_replica_apply(NpcdReplica *replica, const Npcd__Snapshot *snapshot, const NpcdMoment *shown);

bool npcd_replica_passes(const NpcdReplica *replica, const Npcd__Check *check);
