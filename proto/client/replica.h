/* A client's copy of the entities in its view. Private to the client library. */
#pragma once

#include "proto/client/track.h"
#include "proto/groups.h"

/* The bulky part of an entity, which stays where it is while others come and go. */
typedef struct {
    NpcdTrack track;
    NpcdKeys keys;
} NpcdCell;

/* All zero is empty, and so is any other once its count is set to 0. */
typedef struct {
    uint32_t count;
    NpcdEntity entities[NPCD_MAX_IN_VIEW]; /* by rising slot */
    uint32_t slots[NPCD_MAX_IN_VIEW];      /* of each of those, close together for searching */
    uint16_t cell_of[NPCD_MAX_IN_VIEW];    /* each of those; and from `count` up to `cells_used`, the free ones */
    uint32_t cells_used;
    NpcdCell cells[NPCD_MAX_IN_VIEW];
} NpcdReplica;

/* Of one of its own entities. */
static inline const NpcdCell *npcd_replica_cell(const NpcdReplica *replica, const NpcdEntity *entity)
{
    return &replica->cells[replica->cell_of[entity - replica->entities]];
}

/* NULL if the slot is not in view. */
const NpcdEntity *npcd_replica_find(const NpcdReplica *replica, uint32_t slot);

/* All or nothing: false, with no change, if the snapshot is malformed or does not fit what the replica holds. */
bool npcd_replica_apply(NpcdReplica *replica, const Npcd__Snapshot *snapshot, const NpcdMoment *shown);

bool npcd_replica_passes(const NpcdReplica *replica, const Npcd__Check *check);
