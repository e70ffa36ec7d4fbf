#include "server/net/snapshot.h"

#include "world/core/angle.h"
#include "world/core/heap.h"

/* An entity this far away gains priority half as fast as one alongside. */
#define HALF_PRIORITY_M 10.0f
#define AVATAR_PRIORITY 1e6f
#define AHEAD_PRIORITY 2.0f
#define THREAT_PRIORITY 8.0f

enum {
    POSE_BYTES = 29,
    HEADER_BYTES = 72 + 4 * NPCD_GROUP_COUNT, /* the most that the counters, the origin, the tags and lengths take */
    MAX_SKIPPED = 48,
    PREFETCH_ENTRIES = 4,
    CHECK_BYTES = 32, /* without the slots that it skips */
    SLOT_BYTES = 3,
    MAX_VARINT_BYTES = 5,
    LEAST_ENTRY_BYTES = 2,
    MAX_ENTRY_BYTES = MAX_VARINT_BYTES * NPCD_MAX_KEY_VALUES + 112,
    MAX_VALUES = NPCD_MAX_UNRELIABLE_BYTES, /* in one column, since none is under a byte */
};

_Static_assert(NPCD_ENVELOPE_ROOM + HEADER_BYTES + CHECK_BYTES + SLOT_BYTES + MAX_ENTRY_BYTES <= SNAPSHOT_LEAST_BYTES,
               "an entry that never fits would hold up all the others");

typedef struct {
    ViewEntry *entry;
    uint32_t groups;
    uint32_t bytes; /* 0, like the groups, until it is sized up */
    bool is_chosen;
} Candidate;

struct SnapshotScratch {
    Candidate candidates[NPCD_MAX_IN_VIEW];
    uint64_t heap_keys[NPCD_MAX_IN_VIEW];
    uint32_t slot_steps[MAX_VALUES], groups[MAX_VALUES];
    uint32_t columns[NPCD_GROUP_COUNT][MAX_VALUES];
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

static uint32_t zigzag(uint32_t value)
{
    return value << 1 ^ (0 - (value >> 31));
}

/* A group's values as its column holds them. They may be in `motion`. */
static NpcdValues wire_values(const Npcd__Snapshot *snapshot, const Published *published, uint32_t slot,
                              NpcdGroup group, uint32_t motion[NPCD_MOTION_VALUES])
{
    if (group != NPCD_GROUP_MOTION)
        return npcd_group_values(group, &published->entities[slot], &published->keys[slot]);
    npcd_motion_write(snapshot, &published->entities[slot].motion, motion);
    return (NpcdValues){motion, NPCD_MOTION_VALUES};
}

/* At most; the step from the slot before is not known until all are chosen. */
static uint32_t entry_bytes(const Npcd__Snapshot *snapshot, const Published *published, uint32_t slot, uint32_t groups)
{
    uint32_t bytes = varint_bytes(slot) + varint_bytes(groups);
    for (; groups; groups &= groups - 1) {
        uint32_t motion[NPCD_MOTION_VALUES];
        NpcdGroup group = lowest_group(groups);
        NpcdValues values = wire_values(snapshot, published, slot, group, motion);
        for (uint32_t i = 0; i < values.count; i++)
            bytes += varint_bytes(group == NPCD_GROUP_MOTION ? zigzag(values.items[i]) : values.items[i]);
    }
    assert(bytes <= MAX_ENTRY_BYTES);
    return bytes;
}

static void append_values(Npcd__Snapshot *snapshot, const Published *published, uint32_t slot, uint32_t groups)
{
    for (; groups; groups &= groups - 1) {
        uint32_t motion[NPCD_MOTION_VALUES];
        NpcdGroup group = lowest_group(groups);
        npcd_column_append(snapshot, group, wire_values(snapshot, published, slot, group, motion));
    }
}

/* Newcomers go by distance alone, since a player who has just arrived may turn any way. */
static float urgency(const ViewEntry *entry, const Published *published, const Eye *eye, Vec2 ahead)
{
    if (entity_id_equal(entry->id, eye->avatar))
        return AVATAR_PRIORITY;
    Vec3 offset = vec3_sub(published->position[entry->id.slot], eye->position);
    float urgency = 1.0f / (1.0f + vec3_distance(offset, (Vec3){0}) / HALF_PRIORITY_M);

    /* A table, since no processor could predict this. */
    static const float BY_SIDE[] = {1.0f, AHEAD_PRIORITY};
    urgency *= BY_SIDE[entry->may_be_held & (vec2_dot(vec3_ground(offset), ahead) > 0.0f)];
    if (npcd_id_equal(published->entities[entry->id.slot].target, published_id(eye->avatar)))
        urgency *= THREAT_PRIORITY;
    return urgency;
}

/* It is worked out only when needed, since in a throng most will have to wait in any case. */
static uint32_t size_up(Candidate *candidate, const Npcd__Snapshot *snapshot, const Published *published)
{
    if (candidate->bytes == 0) {
        candidate->groups = view_entry_groups_to_send(candidate->entry, published);
        candidate->bytes = entry_bytes(snapshot, published, candidate->entry->id.slot, candidate->groups);
    }
    return candidate->bytes;
}

/* Priority grows for as long as an entry waits, so however tight the budget, each is sent in the end. */
static void choose_most_urgent(SnapshotScratch *scratch, uint32_t count, const Npcd__Snapshot *snapshot,
                               const Published *published, const Eye *eye, uint32_t budget)
{
    Heap heap = {.keys = scratch->heap_keys, .capacity = NPCD_MAX_IN_VIEW};
    Vec2 ahead = yaw_direction(npcd_yaw_from_facing(published->entities[eye->avatar.slot].facing));
    for (uint32_t i = 0; i < count; i++) {
        ViewEntry *entry = scratch->candidates[i].entry;
        entry->priority += urgency(entry, published, eye, ahead);
        scratch->candidates[i].is_chosen = false;
        heap_push(&heap, heap_key(1.0f / entry->priority, i));
    }
    while (heap.count > 0) {
        Candidate *candidate = &scratch->candidates[heap_key_item(heap_pop(&heap))];
        if (size_up(candidate, snapshot, published) > budget && heap.count + 1 < count)
            break;
        budget -= min_u32(candidate->bytes, budget);
        candidate->is_chosen = true;
    }
}

static void write_entries(Npcd__Snapshot *snapshot, View *view, const Published *published, const Eye *eye,
                          uint32_t budget, SnapshotScratch *scratch)
{
    uint32_t count = 0;
    for (ViewEntry *entry = view->entries; entry < view->entries + view->count; entry++) {
        scratch->candidates[count] = (Candidate){entry, .is_chosen = true};
        count += entry->dirty != 0;
    }

    /* Until it is known better, each is taken to be as small as any can be. */
    uint32_t total_bytes = count * LEAST_ENTRY_BYTES;
    for (uint32_t i = 0; i < count && total_bytes <= budget; i++)
        total_bytes += size_up(&scratch->candidates[i], snapshot, published) - LEAST_ENTRY_BYTES;
    if (total_bytes > budget)
        choose_most_urgent(scratch, count, snapshot, published, eye, budget);

    uint32_t previous_slot = 0;
    for (const Candidate *candidate = scratch->candidates; candidate < scratch->candidates + count; candidate++) {
        if (!candidate->is_chosen)
            continue;
        uint32_t slot = candidate->entry->id.slot;
        snapshot->slot_steps[snapshot->n_slot_steps++] = slot - previous_slot;
        snapshot->groups[snapshot->n_groups++] = candidate->groups;
        append_values(snapshot, published, slot, candidate->groups);
        view_entry_mark_sent(candidate->entry, snapshot->sequence);
        previous_slot = slot;
    }
}

/* Covers as many slots as it can without skipping too many. The next check goes on from there. */
static void write_check(Npcd__Check *check, View *view, const Published *published, uint64_t sequence,
                        uint32_t max_skipped)
{
    check->first_slot = view->next_check_slot;
    check->end_slot = UINT32_MAX;
    view->next_check_slot = 0;

    for (const ViewEntry *entry = view->entries; entry < view->entries + view->count; entry++) {
        if (entry + PREFETCH_ENTRIES < view->entries + view->count) {
            __builtin_prefetch(&published->entities[entry[PREFETCH_ENTRIES].id.slot]);
            __builtin_prefetch(&published->entities[entry[PREFETCH_ENTRIES].id.slot].wielded);
            __builtin_prefetch(&published->keys[entry[PREFETCH_ENTRIES].id.slot]);
        }
        uint32_t slot = entry->id.slot;
        if (slot < check->first_slot || !entry->may_be_held)
            continue;
        if (view_entry_is_certain(entry, sequence)) {
            check->sum += entry->is_leaving ? 0 : npcd_entity_hash(&published->entities[slot], &published->keys[slot]);
        } else if (check->n_skipped_slots < max_skipped) {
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
    snapshot.deeds_taken = request->deeds_taken;
    snapshot.origin = (int32_t *)request->eye.origin_cm;
    snapshot.slot_steps = scratch->slot_steps;
    snapshot.groups = scratch->groups;
    for (NpcdGroup group = 0; group < NPCD_GROUP_COUNT; group++)
        npcd_column_init(&snapshot, group, scratch->columns[group]);

    uint32_t budget = (uint32_t)request->max_bytes - NPCD_ENVELOPE_ROOM - HEADER_BYTES;
    if (request->pose_of && request->max_bytes >= SNAPSHOT_LEAST_BYTES + POSE_BYTES) {
        snapshot.n_pose = NPCD_POSE_VALUES;
        snapshot.pose = (float *)request->pose_of->pose;
        snapshot.inputs_assumed = request->inputs_assumed;
        snapshot.is_held = request->pose_of->is_held;
        budget -= POSE_BYTES;
    }
    uint32_t max_skipped = min_u32(MAX_SKIPPED, (budget - CHECK_BYTES - MAX_ENTRY_BYTES) / SLOT_BYTES);
    if (request->with_check)
        budget -= CHECK_BYTES + SLOT_BYTES * max_skipped;
    write_entries(&snapshot, view, published, &request->eye, min_u32(budget, request->entry_bytes), scratch);
    snapshot.n_origin = snapshot.n_motion > 0 ? 3 : 0;

    Npcd__Check check = NPCD__CHECK__INIT;
    if (request->with_check) {
        check.skipped_slots = scratch->skipped;
        write_check(&check, view, published, snapshot.sequence, max_skipped);
        snapshot.check = &check;
    }

    Npcd__ServerMessage message = NPCD__SERVER_MESSAGE__INIT;
    message.body_case = NPCD__SERVER_MESSAGE__BODY_SNAPSHOT;
    message.snapshot = &snapshot;
    size_t size = npcd_pack(&message.base, packet, request->max_bytes - NPCD_ENVELOPE_ROOM + 1);
    assert(size > 0);
    return size;
}
