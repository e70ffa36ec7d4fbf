#include "proto/client/replica.h"

#include <string.h>

/* GCC throws away a function that only prefetches, so this is used in place. */
#ifdef __GNUC__
#define PREFETCH(address) __builtin_prefetch(address)
#else
#define PREFETCH(address) ((void)(address))
#endif

enum { CACHE_LINE_BYTES = 64 };

/* Where the slot is, or would go. */
static uint32_t place_of(const NpcdReplica *replica, uint32_t slot)
{
    uint32_t low = 0;
    uint32_t high = replica->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (replica->slots[middle] < slot)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The same, from an earlier place on. A snapshot's slots rise too, so one pass serves them all. */
static uint32_t advance_to(const NpcdReplica *replica, uint32_t place, uint32_t slot)
{
    while (place < replica->count && replica->slots[place] < slot)
        place++;
    return place;
}

static bool holds(const NpcdReplica *replica, uint32_t place, uint32_t slot)
{
    return place < replica->count && replica->slots[place] == slot;
}

const NpcdEntity *npcd_replica_find(const NpcdReplica *replica, uint32_t slot)
{
    uint32_t place = place_of(replica, slot);
    return holds(replica, place, slot) ? &replica->entities[place] : NULL;
}

static bool has_group(uint32_t groups, NpcdGroup group)
{
    return (groups & NPCD_GROUP_BIT(group)) != 0;
}

/* False if the column has too few left, or they are too many to hold. */
static bool skip_values(const Npcd__Snapshot *snapshot, NpcdGroup group, size_t *used)
{
    NpcdValues column = npcd_column(snapshot, group);
    if (*used >= column.count || (group == NPCD_GROUP_KEYS && column.items[*used] > NPCD_MAX_KEY_VALUES))
        return false;
    *used += npcd_group_length(group, column.items[*used]);
    return true;
}

static bool can_apply(const NpcdReplica *replica, const Npcd__Snapshot *snapshot)
{
    if (snapshot->n_slot_steps != snapshot->n_groups || (snapshot->n_motion > 0 && snapshot->n_origin != 3))
        return false;

    size_t used[NPCD_GROUP_COUNT] = {0};
    size_t held = replica->count;
    uint64_t slot = 0;
    uint32_t place = 0;
    for (size_t i = 0; i < snapshot->n_groups; i++) {
        slot += snapshot->slot_steps[i];
        if (slot > UINT32_MAX || (i > 0 && snapshot->slot_steps[i] == 0))
            return false;

        uint32_t groups = snapshot->groups[i];
        place = advance_to(replica, place, (uint32_t)slot);
        bool is_held = holds(replica, place, (uint32_t)slot);
        if (is_held) {
            /* A game has done much else since the last snapshot, so each entity would be a wait for memory. */
            const char *entity = (const char *)&replica->entities[place];
            const char *track = (const char *)&replica->cells[replica->cell_of[place]].track;
            for (size_t offset = 0; offset < sizeof(NpcdEntity); offset += CACHE_LINE_BYTES)
                PREFETCH(entity + offset);
            for (size_t offset = 0; offset < sizeof(NpcdTrack); offset += CACHE_LINE_BYTES)
                PREFETCH(track + offset);
        }
        bool is_added = groups != 0 && !is_held;
        if (is_added && (!has_group(groups, NPCD_GROUP_IDENTITY) || ++held > NPCD_MAX_IN_VIEW))
            return false;
        for (NpcdGroup group = 0; group < NPCD_GROUP_COUNT; group++) {
            if (has_group(groups, group) && !skip_values(snapshot, group, &used[group]))
                return false;
        }
    }
    for (NpcdGroup group = 0; group < NPCD_GROUP_COUNT; group++) {
        if (used[group] != npcd_column(snapshot, group).count)
            return false;
    }
    return true;
}

/* Moves the entities from one place on, so that they start at another. */
static void shift(NpcdReplica *replica, uint32_t from, uint32_t to)
{
    uint32_t moved = replica->count - from;
    memmove(&replica->entities[to], &replica->entities[from], moved * sizeof(NpcdEntity));
    memmove(&replica->slots[to], &replica->slots[from], moved * sizeof *replica->slots);
    memmove(&replica->cell_of[to], &replica->cell_of[from], moved * sizeof *replica->cell_of);
    replica->count = to + moved;
}

static void forget(NpcdReplica *replica, uint32_t place)
{
    uint16_t cell = replica->cell_of[place];
    shift(replica, place + 1, place);
    replica->cell_of[replica->count] = cell;
}

static void make_room(NpcdReplica *replica, uint32_t place, uint32_t slot)
{
    bool has_free_cell = replica->count < replica->cells_used;
    uint16_t cell = has_free_cell ? replica->cell_of[replica->count] : (uint16_t)replica->cells_used++;
    shift(replica, place, place + 1);
    replica->slots[place] = slot;
    replica->cell_of[place] = cell;
}

static void apply_entry(NpcdReplica *replica, const Npcd__Snapshot *snapshot, uint32_t place, uint32_t slot,
                        uint32_t groups, const NpcdMoment *shown, size_t used[NPCD_GROUP_COUNT])
{
    bool is_held = holds(replica, place, slot);
    if (groups == 0) {
        if (is_held)
            forget(replica, place);
        return;
    }
    if (!is_held)
        make_room(replica, place, slot);

    NpcdEntity *entity = &replica->entities[place];
    NpcdCell *cell = &replica->cells[replica->cell_of[place]];
    uint32_t generation = entity->generation;
    if (has_group(groups, NPCD_GROUP_IDENTITY)) {
        *entity = (NpcdEntity){.slot = slot};
        cell->keys.count = 0;
    }
    for (NpcdGroup group = 0; group < NPCD_GROUP_COUNT; group++) {
        if (!has_group(groups, group))
            continue;
        const uint32_t *first = npcd_column(snapshot, group).items + used[group];
        NpcdValues values = {first, (uint32_t)npcd_group_length(group, *first)};
        used[group] += values.count;
        if (group == NPCD_GROUP_MOTION)
            entity->motion = npcd_motion_read(snapshot, first);
        else
            npcd_group_store(group, values, entity, &cell->keys);
    }

    /* An identity is repeated until the server knows that it has arrived, and is then no reason to jump. */
    if (is_held && entity->generation == generation)
        npcd_track_update(&cell->track, entity, shown);
    else
        npcd_track_begin(&cell->track, entity, shown);
}

bool npcd_replica_apply(NpcdReplica *replica, const Npcd__Snapshot *snapshot, const NpcdMoment *shown)
{
    if (!can_apply(replica, snapshot))
        return false;

    size_t used[NPCD_GROUP_COUNT] = {0};
    uint32_t slot = 0;
    uint32_t place = 0;
    for (size_t i = 0; i < snapshot->n_groups; i++) {
        slot += snapshot->slot_steps[i];
        place = advance_to(replica, place, slot);
        apply_entry(replica, snapshot, place, slot, snapshot->groups[i], shown, used);
    }
    return true;
}

bool npcd_replica_passes(const NpcdReplica *replica, const Npcd__Check *check)
{
    uint64_t sum = 0;
    size_t skipped = 0;
    for (uint32_t i = place_of(replica, check->first_slot); i < replica->count; i++) {
        const NpcdEntity *entity = &replica->entities[i];
        if (entity->slot >= check->end_slot)
            break;
        while (skipped < check->n_skipped_slots && check->skipped_slots[skipped] < entity->slot)
            skipped++;
        if (skipped == check->n_skipped_slots || check->skipped_slots[skipped] != entity->slot)
            sum += npcd_entity_hash(entity, &npcd_replica_cell(replica, entity)->keys);
    }
    return sum == check->sum;
}
