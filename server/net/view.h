/*
 * What one client can see, and what it is known to hold of that. Private to net/.
 *
 * For each entity in view, each group of fields is dirty (it must be sent), in flight (its newest value is in a
 * snapshot whose fate is unknown), or delivered. A client applies snapshots only in order, so one that it did not
 * acknowledge while acknowledging a later one is lost for certain, and its groups become dirty again.
 *
 * The identity group carries an entity's arrival in the view, or its leaving.
 */
#pragma once

#include "server/sim/published.h"

enum { VIEW_HISTORY = 256 };

typedef struct {
    EntityId id;
    float priority;                     /* grows while it waits to be sent */
    uint16_t sent_in[NPCD_GROUP_COUNT]; /* for a group in flight: the low bits of the snapshot's sequence */
    uint16_t dirty, in_flight;          /* a bit for each group */
    bool is_leaving;
    bool may_be_held; /* the client may have something in this slot */
} ViewEntry;

typedef struct {
    ViewEntry *entries; /* by rising slot; room for NPCD_MAX_IN_VIEW */
    uint32_t count;
    float range_m;  /* within which entities enter */
    Tick seen_tick; /* changes up to this one have been marked dirty */

    uint64_t next_sequence;
    uint64_t newest_ack;
    bool was_applied[VIEW_HISTORY]; /* by sequence, for those up to newest_ack */
    uint32_t next_check_slot;
} View;

/* Where a client sees from. */
typedef struct {
    EntityId avatar;
    Vec3 position;
    int32_t origin_cm[3]; /* near that */
} Eye;

typedef enum { ACK_ACCEPTED, ACK_STALE, ACK_NEVER_SENT } AckResult;

/* Of a set of groups that is not empty. */
static inline NpcdGroup lowest_group(uint32_t groups)
{
    return (NpcdGroup)__builtin_ctz(groups);
}

/* Empties the view for a new client. */
void view_reset(View *view);

AckResult view_ack(View *view, uint64_t sequence, uint32_t earlier_bits);

/* Takes in the tick's changes and the fates of snapshots, and forgets entities whose leaving has been delivered. */
void view_update(View *view, const Published *published);

/* These overwrite what the entry knew of its groups. */
void view_entry_enter(ViewEntry *entry, EntityId id);
void view_entry_leave(ViewEntry *entry);

/* The groups that the next snapshot would carry for the entry, if it has any dirty. None means that it is leaving. */
uint32_t view_entry_groups_to_send(const ViewEntry *entry, const Published *published);
void view_entry_mark_sent(ViewEntry *entry, uint64_t sequence);

/* Whether a client that has just applied this snapshot must hold exactly the published values, or nothing if leaving.
 */
bool view_entry_is_certain(const ViewEntry *entry, uint64_t sequence);
