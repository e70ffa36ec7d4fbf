#include "proto/groups.h"

#include <string.h>

/* clang-format off */
#define COLUMN(name) offsetof(Npcd__Snapshot, n_##name), offsetof(Npcd__Snapshot, name)
#define MEMBERS(first, count) offsetof(NpcdEntity, first), (count)

const NpcdGroupDef NPCD_GROUPS[NPCD_GROUP_COUNT] = {
    [NPCD_GROUP_IDENTITY] = {MEMBERS(generation, 2),              COLUMN(identity)},
    [NPCD_GROUP_MOTION]   = {MEMBERS(motion, NPCD_MOTION_VALUES), COLUMN(motion)},
    [NPCD_GROUP_FACING]   = {MEMBERS(facing, 1),                  COLUMN(facing)},
    [NPCD_GROUP_STATE]    = {MEMBERS(state, 1),                   COLUMN(state)},
    [NPCD_GROUP_GAIT]     = {MEMBERS(gait, 1),                    COLUMN(gait)},
    [NPCD_GROUP_LOOK]     = {MEMBERS(head_turn, 1),               COLUMN(look)},
    [NPCD_GROUP_KEYS]     = {0, 0,                                COLUMN(keys)},
    [NPCD_GROUP_LINK]     = {MEMBERS(link, 1),                    COLUMN(link)},
    [NPCD_GROUP_HEALTH]   = {MEMBERS(health, 2),                  COLUMN(health)},
    [NPCD_GROUP_TARGET]   = {MEMBERS(target, 2),                  COLUMN(target)},
    [NPCD_GROUP_ACTION]   = {MEMBERS(action, 8),                  COLUMN(action)},
    [NPCD_GROUP_WIELDED]  = {MEMBERS(wielded, 1),                 COLUMN(wielded)},
};
/* clang-format on */

void npcd_group_store(NpcdGroup group, NpcdValues values, NpcdEntity *entity, NpcdKeys *keys)
{
    void *members = NPCD_GROUPS[group].count == 0 ? (char *)keys : (char *)entity + NPCD_GROUPS[group].member;
    memcpy(members, values.items, values.count * sizeof(uint32_t));
}

static bool is_in_use(NpcdValues values)
{
    uint32_t bits = 0;
    for (uint32_t i = 0; i < values.count; i++)
        bits |= values.items[i];
    return bits != 0;
}

uint32_t npcd_groups_in_use(const NpcdEntity *entity, const NpcdKeys *keys)
{
    uint32_t groups = 0;
    for (NpcdGroup group = 0; group < NPCD_GROUP_COUNT; group++) {
        if (is_in_use(npcd_group_values(group, entity, keys)))
            groups |= NPCD_GROUP_BIT(group);
    }
    return groups;
}

/* Its pointer is copied as bytes, since it may be declared as one to signed values. */
static uint32_t *column_data(const Npcd__Snapshot *snapshot, NpcdGroup group)
{
    uint32_t *data;
    memcpy(&data, (const char *)snapshot + NPCD_GROUPS[group].data, sizeof data);
    return data;
}

NpcdValues npcd_column(const Npcd__Snapshot *snapshot, NpcdGroup group)
{
    const size_t *length = (const size_t *)((const char *)snapshot + NPCD_GROUPS[group].length);
    return (NpcdValues){column_data(snapshot, group), (uint32_t)*length};
}

void npcd_column_init(Npcd__Snapshot *snapshot, NpcdGroup group, uint32_t *memory)
{
    memcpy((char *)snapshot + NPCD_GROUPS[group].data, &memory, sizeof memory);
}

void npcd_column_append(Npcd__Snapshot *snapshot, NpcdGroup group, NpcdValues values)
{
    size_t *length = (size_t *)((char *)snapshot + NPCD_GROUPS[group].length);
    uint32_t *end = column_data(snapshot, group) + *length;
    for (uint32_t i = 0; i < values.count; i++)
        end[i] = values.items[i];
    *length += values.count;
}

void npcd_motion_write(const Npcd__Snapshot *snapshot, const NpcdMotion *motion, uint32_t values[NPCD_MOTION_VALUES])
{
    for (int i = 0; i < 3; i++) {
        values[i] = (uint32_t)motion->position_cm[i] - (uint32_t)snapshot->origin[i];
        values[3 + i] = (uint32_t)motion->velocity_cm_s[i];
    }
    values[6] = (uint32_t)snapshot->tick - motion->tick;
}

NpcdMotion npcd_motion_read(const Npcd__Snapshot *snapshot, const uint32_t values[NPCD_MOTION_VALUES])
{
    NpcdMotion motion = {.tick = (uint32_t)snapshot->tick - values[6]};
    for (int i = 0; i < 3; i++) {
        motion.position_cm[i] = (int32_t)((uint32_t)snapshot->origin[i] + values[i]);
        motion.velocity_cm_s[i] = (int32_t)values[3 + i];
    }
    return motion;
}

static uint64_t mix(uint64_t hash, uint32_t value)
{
    hash = (hash ^ value) * 0x9E3779B97F4A7C15u;
    return hash ^ (hash >> 32);
}

uint64_t npcd_entity_hash(const NpcdEntity *entity, const NpcdKeys *keys)
{
    uint64_t hash = mix(1, entity->slot);
    for (NpcdGroup group = 0; group < NPCD_GROUP_COUNT; group++) {
        NpcdValues values = npcd_group_values(group, entity, keys);
        if (!is_in_use(values))
            continue;
        hash = mix(hash, group);
        for (uint32_t i = 0; i < values.count; i++)
            hash = mix(hash, values.items[i]);
    }
    return hash;
}
