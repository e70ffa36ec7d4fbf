#include "proto/client/replica.h"

#include <string.h>

/* Where the slot is, or would go. */
static uint32_t place_of(const NpcdReplica *replica, uint32_t slot)
{
    uint32_t low = 0;
    uint32_t high = replica->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (replica->entities[middle].slot < slot)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const NpcdEntity *npcd_replica_find(const NpcdReplica *replica, uint32_t slot)
{
    uint32_t place = place_of(replica, slot);
    return place < replica->count && replica->entities[place].slot == slot ? &replica->entities[place] : NULL;
}

static bool has_group(uint32_t groups, NpcdGroup group)
{
    return (groups & NPCD_GROUP_BIT(group)) != 0;
}

static bool can_apply(const NpcdReplica *replica, const Npcd__Snapshot *snapshot)
{
    if (snapshot->n_slot_steps != snapshot->n_groups || (snapshot->n_motion > 0 && snapshot->n_origin != 3))
        return false;

    size_t counts[NPCD_GROUP_COUNT] = {0};
    size_t held = replica->count;
    uint64_t slot = 0;
    for (size_t i = 0; i < snapshot->n_groups; i++) {
        slot += snapshot->slot_steps[i];
        if (slot > UINT32_MAX || (i > 0 && snapshot->slot_steps[i] == 0))
            return false;

        uint32_t groups = snapshot->groups[i];
        bool is_whole = (groups & NPCD_ALL_GROUPS) == NPCD_ALL_GROUPS;
        bool is_held = npcd_replica_find(replica, (uint32_t)slot) != NULL;
        if (!is_whole && (has_group(groups, NPCD_GROUP_IDENTITY) || (groups != 0 && !is_held)))
            return false;
        if (is_whole && !is_held && ++held > NPCD_MAX_IN_VIEW)
            return false;
        for (NpcdGroup group = 0; group < NPCD_GROUP_COUNT; group++)
            counts[group] += has_group(groups, group);
    }
    return snapshot->n_identity == counts[NPCD_GROUP_IDENTITY] * NPCD_IDENTITY_VALUES &&
           snapshot->n_motion == counts[NPCD_GROUP_MOTION] * NPCD_MOTION_VALUES &&
           snapshot->n_facing == counts[NPCD_GROUP_FACING] && snapshot->n_state == counts[NPCD_GROUP_STATE] &&
           snapshot->n_link == counts[NPCD_GROUP_LINK];
}

static void remove_slot(NpcdReplica *replica, uint32_t slot)
{
    if (!npcd_replica_find(replica, slot))
        return;
    uint32_t place = place_of(replica, slot);
    replica->count--;
    memmove(&replica->entities[place], &replica->entities[place + 1], (replica->count - place) * sizeof(NpcdEntity));
}

static NpcdEntity *find_or_insert(NpcdReplica *replica, uint32_t slot)
{
    uint32_t place = place_of(replica, slot);
    NpcdEntity *entity = &replica->entities[place];
    if (place == replica->count || entity->slot != slot) {
        memmove(entity + 1, entity, (replica->count - place) * sizeof(NpcdEntity));
        replica->count++;
        *entity = (NpcdEntity){.slot = slot};
    }
    return entity;
}

static NpcdMotion read_motion(const Npcd__Snapshot *snapshot, const int32_t values[NPCD_MOTION_VALUES])
{
    NpcdMotion motion = {.tick = snapshot->tick - (uint32_t)values[6]};
    for (int i = 0; i < 3; i++) {
        motion.position_cm[i] = (int32_t)((uint32_t)snapshot->origin[i] + (uint32_t)values[i]);
        motion.velocity_cm_s[i] = values[3 + i];
    }
    return motion;
}

bool npcd_replica_apply(NpcdReplica *replica, const Npcd__Snapshot *snapshot)
{
    if (!can_apply(replica, snapshot))
        return false;

    size_t used[NPCD_GROUP_COUNT] = {0};
    uint32_t slot = 0;
    for (size_t i = 0; i < snapshot->n_groups; i++) {
        slot += snapshot->slot_steps[i];
        uint32_t groups = snapshot->groups[i];
        if (groups == 0) {
            remove_slot(replica, slot);
            continue;
        }

        NpcdEntity *entity = find_or_insert(replica, slot);
        if (has_group(groups, NPCD_GROUP_IDENTITY)) {
            const uint32_t *values = &snapshot->identity[NPCD_IDENTITY_VALUES * used[NPCD_GROUP_IDENTITY]++];
            entity->generation = values[0];
            entity->archetype = values[1];
        }
        if (has_group(groups, NPCD_GROUP_MOTION))
            entity->motion = read_motion(snapshot, &snapshot->motion[NPCD_MOTION_VALUES * used[NPCD_GROUP_MOTION]++]);
        if (has_group(groups, NPCD_GROUP_FACING))
            entity->facing = snapshot->facing[used[NPCD_GROUP_FACING]++];
        if (has_group(groups, NPCD_GROUP_STATE))
            entity->state = snapshot->state[used[NPCD_GROUP_STATE]++];
        if (has_group(groups, NPCD_GROUP_LINK))
            entity->link = snapshot->link[used[NPCD_GROUP_LINK]++];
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
            sum += npcd_entity_hash(entity);
    }
    return sum == check->sum;
}
