/*
 * The groups of fields in which entities travel, for both ends of the wire.
 *
 * One table says which members of an entity each group is, and which column of a Snapshot carries it. Writing, reading,
 * finding changes and the replica check all go by it. To add a group, give it a name here, members in NpcdEntity, a
 * column in npcd.proto and a row in groups.c.
 */
#pragma once

#include "proto/codec.h"

/* The first seven change most often, and their bits fit one byte. */
typedef enum {
    NPCD_GROUP_IDENTITY,
    NPCD_GROUP_MOTION,
    NPCD_GROUP_FACING,
    NPCD_GROUP_STATE,
    NPCD_GROUP_GAIT,
    NPCD_GROUP_LOOK,
    NPCD_GROUP_KEYS,
    NPCD_GROUP_LINK,
    NPCD_GROUP_HEALTH,
    NPCD_GROUP_TARGET,
    NPCD_GROUP_ACTION,
    NPCD_GROUP_WIELDED,
    NPCD_GROUP_COUNT
} NpcdGroup;

#define NPCD_GROUP_BIT(group) (1u << (group))
#define NPCD_ALL_GROUPS (NPCD_GROUP_BIT(NPCD_GROUP_COUNT) - 1)

enum { NPCD_MOTION_VALUES = sizeof(NpcdMotion) / sizeof(uint32_t) };

typedef struct {
    size_t member;       /* the offset in NpcdEntity of its first value */
    uint32_t count;      /* of its values; 0 for the keys, which are kept apart and say their own length */
    size_t length, data; /* the offsets in Npcd__Snapshot of its column's length and pointer */
} NpcdGroupDef;

extern const NpcdGroupDef NPCD_GROUPS[NPCD_GROUP_COUNT];

typedef struct {
    const uint32_t *items;
    uint32_t count;
} NpcdValues;

static inline NpcdValues npcd_group_values(NpcdGroup group, const NpcdEntity *entity, const NpcdKeys *keys)
{
    const NpcdGroupDef *def = &NPCD_GROUPS[group];
    if (def->count == 0)
        return (NpcdValues){(const uint32_t *)keys, 1 + keys->count};
    return (NpcdValues){(const uint32_t *)((const char *)entity + def->member), def->count};
}

/* How many values there are in a group that starts with this one. */
static inline size_t npcd_group_length(NpcdGroup group, uint32_t first_value)
{
    return NPCD_GROUPS[group].count > 0 ? NPCD_GROUPS[group].count : (size_t)first_value + 1;
}

void npcd_group_store(NpcdGroup group, NpcdValues values, NpcdEntity *entity, NpcdKeys *keys);

/* A bit for each group that has a value other than 0. Only those are sent as an entity comes into view. */
uint32_t npcd_groups_in_use(const NpcdEntity *entity, const NpcdKeys *keys);

/* A group's column. That of motion is signed, and its values are relative to the snapshot's origin and tick. */
NpcdValues npcd_column(const Npcd__Snapshot *snapshot, NpcdGroup group);

/* Points an empty column at memory, which must have room for all that is appended. */
void npcd_column_init(Npcd__Snapshot *snapshot, NpcdGroup group, uint32_t *memory);
void npcd_column_append(Npcd__Snapshot *snapshot, NpcdGroup group, NpcdValues values);

/* Between a motion key and its values in a column. The snapshot must have an origin. */
void npcd_motion_write(const Npcd__Snapshot *snapshot, const NpcdMotion *motion, uint32_t values[NPCD_MOTION_VALUES]);
NpcdMotion npcd_motion_read(const Npcd__Snapshot *snapshot, const uint32_t values[NPCD_MOTION_VALUES]);

/* A Check's sum is the sum of these, modulo 2^64. */
uint64_t npcd_entity_hash(const NpcdEntity *entity, const NpcdKeys *keys);
