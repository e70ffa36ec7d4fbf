#include "server/net/snapshot.h"

#include "proto/codec.h"
#include "world/core/heap.h"

/* An entity this far away gains priority half as fast as one alongside. */
#define HALF_PRIORITY_M 10.0f
#define AVATAR_PRIORITY 1e6f

enum {
    HEADER_BYTES = 84, /* the most that the counters, the origin, and every tag and length can take */
    MAX_SKIPPED = 48,
    CHECK_BYTES = 32 + 3 * MAX_SKIPPED,
    MAX_VALUES = NPCD_MAX_UNRELIABLE_BYTES, /* in one column, since none is under a byte */
};

typedef struct {
    ViewEntry *entry;
    uint32_t bytes;
    bool is_chosen;
} Candidate;

struct SnapshotScratch {
    Candidate candidates[NPCD_MAX_IN_VIEW];
    uint64_t heap_keys[NPCD_MAX_IN_VIEW];
    uint32_t slot_steps[MAX_VALUES], groups[MAX_VALUES], identity[MAX_VALUES], facing[MAX_VALUES], state[MAX_VALUES];
    uint32_t link[MAX_VALUES];
    int32_t motion[MAX_VALUES];
    uint32_t skipped[MAX_SKIPPED];
};

SnapshotScratch *snapshot_scratch_create(void)
{
    return memory_alloc(1, sizeof(SnapshotScratch));
}

static uint32_t varint_bytes(uint32_t value)
{
    return (uint32_t)(38 - __builtin_clz(value | 1)) / 7;
}

static uint32_t zigzag(int32_t value)
{
    return (uint32_t)value << 1 ^ (value < 0 ? UINT32_MAX : 0);
}

static void motion_values(const Npcd__Snapshot *snapshot, const NpcdMotion *key, int32_t values[NPCD_MOTION_VALUES])
{
    for (int i = 0; i < 3; i++) {
        values[i] = key->position_cm[i] - snapshot->origin[i];
        values[3 + i] = key->velocity_cm_s[i];
    }
    values[6] = (int32_t)(snapshot->tick - key->tick);
}

/* At most; the step from the slot before is not known until all are chosen. */
static uint32_t entry_bytes(const Npcd__Snapshot *snapshot, const NpcdEntity *entity, uint32_t groups)
{
    uint32_t bytes = varint_bytes(entity->slot) + varint_bytes(groups);
    if (groups & NPCD_GROUP_BIT(NPCD_GROUP_IDENTITY))
        bytes += varint_bytes(entity->generation) + varint_bytes(entity->archetype);
    if (groups & NPCD_GROUP_BIT(NPCD_GROUP_MOTION)) {
        int32_t values[NPCD_MOTION_VALUES];
        motion_values(snapshot, &entity->motion, values);
        for (int i = 0; i < NPCD_MOTION_VALUES; i++)
            bytes += varint_bytes(zigzag(values[i]));
    }
    if (groups & NPCD_GROUP_BIT(NPCD_GROUP_FACING))
        bytes += varint_bytes(entity->facing);
    if (groups & NPCD_GROUP_BIT(NPCD_GROUP_STATE))
        bytes += varint_bytes(entity->state);
    if (groups & NPCD_GROUP_BIT(NPCD_GROUP_LINK))
        bytes += varint_bytes(entity->link);
    return bytes;
}

static void append_entry(Npcd__Snapshot *snapshot, const NpcdEntity *entity, uint32_t slot_step, uint32_t groups)
{
    snapshot->slot_steps[snapshot->n_slot_steps++] = slot_step;
    snapshot->groups[snapshot->n_groups++] = groups;
    if (groups & NPCD_GROUP_BIT(NPCD_GROUP_IDENTITY)) {
        snapshot->identity[snapshot->n_identity++] = entity->generation;
        snapshot->identity[snapshot->n_identity++] = entity->archetype;
    }
    if (groups & NPCD_GROUP_BIT(NPCD_GROUP_MOTION)) {
        motion_values(snapshot, &entity->motion, &snapshot->motion[snapshot->n_motion]);
        snapshot->n_motion += NPCD_MOTION_VALUES;
    }
    if (groups & NPCD_GROUP_BIT(NPCD_GROUP_FACING))
        snapshot->facing[snapshot->n_facing++] = entity->facing;
    if (groups & NPCD_GROUP_BIT(NPCD_GROUP_STATE))
        snapshot->state[snapshot->n_state++] = entity->state;
    if (groups & NPCD_GROUP_BIT(NPCD_GROUP_LINK))
        snapshot->link[snapshot->n_link++] = entity->link;
}

/* Priority grows for as long as an entry waits, so however tight the budget, each is sent in the end. */
static void choose_most_urgent(SnapshotScratch *scratch, uint32_t count, const Published *published, EntityId avatar,
                               uint32_t budget)
{
    Heap heap = {.keys = scratch->heap_keys, .capacity = NPCD_MAX_IN_VIEW};
    for (uint32_t i = 0; i < count; i++) {
        ViewEntry *entry = scratch->candidates[i].entry;
        float distance_m = vec3_distance(published->position[entry->id.slot], published->position[avatar.slot]);
        entry->priority +=
            entry->id.slot == avatar.slot ? AVATAR_PRIORITY : 1.0f / (1.0f + distance_m / HALF_PRIORITY_M);
        scratch->candidates[i].is_chosen = false;
        heap_push(&heap, heap_key(1.0f / entry->priority, i));
    }
    while (heap.count > 0) {
        Candidate *candidate = &scratch->candidates[heap_key_item(heap_pop(&heap))];
        if (candidate->bytes > budget)
            break;
        budget -= candidate->bytes;
        candidate->is_chosen = true;
    }
}

static void write_entries(Npcd__Snapshot *snapshot, View *view, const Published *published, EntityId avatar,
                          uint32_t budget, SnapshotScratch *scratch)
{
    uint32_t count = 0;
    uint32_t total_bytes = 0;
    for (ViewEntry *entry = view->entries; entry < view->entries + view->count; entry++) {
        if (!entry->dirty)
            continue;
        uint32_t bytes = entry_bytes(snapshot, &published->entities[entry->id.slot], view_entry_groups_to_send(entry));
        scratch->candidates[count++] = (Candidate){entry, bytes, true};
        total_bytes += bytes;
    }
    if (total_bytes > budget)
        choose_most_urgent(scratch, count, published, avatar, budget);

    uint32_t previous_slot = 0;
    for (const Candidate *candidate = scratch->candidates; candidate < scratch->candidates + count; candidate++) {
        if (!candidate->is_chosen)
            continue;
        uint32_t slot = candidate->entry->id.slot;
        append_entry(snapshot, &published->entities[slot], slot - previous_slot,
                     view_entry_groups_to_send(candidate->entry));
        view_entry_mark_sent(candidate->entry, snapshot->sequence);
        previous_slot = slot;
    }
}

/* Covers as many slots as it can without skipping too many. The next check goes on from there. */
static void write_check(Npcd__Check *check, View *view, const Published *published, uint64_t sequence)
{
    check->first_slot = view->next_check_slot;
    check->end_slot = UINT32_MAX;
    view->next_check_slot = 0;

    for (const ViewEntry *entry = view->entries; entry < view->entries + view->count; entry++) {
        uint32_t slot = entry->id.slot;
        if (slot < check->first_slot || !entry->may_be_held)
            continue;
        if (view_entry_is_certain(entry, sequence)) {
            check->sum += entry->is_leaving ? 0 : npcd_entity_hash(&published->entities[slot]);
        } else if (check->n_skipped_slots < MAX_SKIPPED) {
            check->skipped_slots[check->n_skipped_slots++] = slot;
        } else {
            check->end_slot = slot;
            view->next_check_slot = slot;
            return;
        }
    }
}

size_t snapshot_write(View *view, const Published *published, const SnapshotRequest *request, SnapshotScratch *scratch,
                      uint8_t packet[NPCD_MAX_UNRELIABLE_BYTES])
{
    assert(request->max_bytes >= SNAPSHOT_LEAST_BYTES && request->max_bytes <= NPCD_MAX_UNRELIABLE_BYTES);
    Npcd__Snapshot snapshot = NPCD__SNAPSHOT__INIT;
    snapshot.sequence = view->next_sequence++;
    snapshot.tick = published->tick;
    snapshot.input_sequence = request->input_sequence;
    snapshot.origin = published->entities[request->avatar.slot].motion.position_cm;
    snapshot.slot_steps = scratch->slot_steps;
    snapshot.groups = scratch->groups;
    snapshot.identity = scratch->identity;
    snapshot.motion = scratch->motion;
    snapshot.facing = scratch->facing;
    snapshot.state = scratch->state;
    snapshot.link = scratch->link;

    uint32_t overhead = NPCD_ENVELOPE_ROOM + HEADER_BYTES + (request->with_check ? CHECK_BYTES : 0);
    write_entries(&snapshot, view, published, request->avatar, (uint32_t)request->max_bytes - overhead, scratch);
    snapshot.n_origin = snapshot.n_motion > 0 ? 3 : 0;

    Npcd__Check check = NPCD__CHECK__INIT;
    if (request->with_check) {
        check.skipped_slots = scratch->skipped;
        write_check(&check, view, published, snapshot.sequence);
        snapshot.check = &check;
    }

    Npcd__ServerMessage message = NPCD__SERVER_MESSAGE__INIT;
    message.body_case = NPCD__SERVER_MESSAGE__BODY_SNAPSHOT;
    message.snapshot = &snapshot;
    size_t size = npcd_pack(&message.base, packet, request->max_bytes - NPCD_ENVELOPE_ROOM + 1);
    assert(size > 0);
    return size;
}
