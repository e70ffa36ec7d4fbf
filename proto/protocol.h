/* What both ends of the wire must agree on, beyond the messages in npcd.proto. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    NPCD_PROTOCOL_VERSION = 1,

    /* A lost reliable packet holds back unreliable ones on its channel, so they have one each. */
    NPCD_CHANNEL_RELIABLE = 0,
    NPCD_CHANNEL_UNRELIABLE = 1,
    NPCD_CHANNEL_COUNT = 2,

    NPCD_MAX_UNRELIABLE_BYTES = 1200,
    NPCD_MAX_CLIENT_MESSAGE_BYTES = 512,
    NPCD_MAX_SERVER_MESSAGE_BYTES = 256 * 1024,
    NPCD_MAX_IN_VIEW = 2048,
    NPCD_MAX_FIXTURES = 8192, /* of each kind */

    NPCD_ACK_BITS = 32,
    NPCD_FULL_MOVE = 1000,
    NPCD_FACING_STEPS = 256,
};

/* Fields that change together, and are sent together. */
typedef enum {
    NPCD_GROUP_IDENTITY,
    NPCD_GROUP_MOTION,
    NPCD_GROUP_FACING,
    NPCD_GROUP_STATE,
    NPCD_GROUP_LINK,
    NPCD_GROUP_COUNT
} NpcdGroup;

#define NPCD_GROUP_BIT(group) (1u << (group))
#define NPCD_ALL_GROUPS (NPCD_GROUP_BIT(NPCD_GROUP_COUNT) - 1)

enum { NPCD_IDENTITY_VALUES = 2, NPCD_MOTION_VALUES = 7 };

/* A motion key: the entity was here at this tick, and goes on in a straight line until the next key. */
typedef struct {
    int32_t position_cm[3];
    int32_t velocity_cm_s[3];
    uint64_t tick;
} NpcdMotion;

/* An entity as the wire describes it. Slot and generation together identify it. */
typedef struct {
    uint32_t slot, generation;
    uint32_t archetype;
    uint32_t state;
    uint32_t facing;
    uint32_t link; /* an NpcdLink */
    NpcdMotion motion;
} NpcdEntity;

/* What an entity is crossing. */
typedef enum { NPCD_ON_FOOT, NPCD_JUMP, NPCD_LADDER, NPCD_DROP, NPCD_LIFT, NPCD_TELEPORT } NpcdLink;

typedef enum { NPCD_DOORS, NPCD_OBSTACLES, NPCD_FIXTURE_KINDS } NpcdFixtureKind;
enum { NPCD_DOOR_OPEN, NPCD_DOOR_CLOSED, NPCD_DOOR_LOCKED };

/* A door or an obstacle: an upright box or cylinder, in metres. */
typedef struct {
    char name[64];
    uint32_t state; /* for an obstacle, whether it is there */
    float base[3];  /* the middle of its bottom */
    float size[3];
    float yaw;
    float radius; /* above 0 for a cylinder */
} NpcdFixture;

/* Where a key puts its entity, in metres, a number of seconds after the key's tick. */
static inline void npcd_motion_position(const NpcdMotion *motion, float seconds, float position[3])
{
    for (int i = 0; i < 3; i++)
        position[i] = ((float)motion->position_cm[i] + (float)motion->velocity_cm_s[i] * seconds) * 0.01f;
}

/* Yaw is in radians about +Y, with 0 facing +Z and a quarter turn facing +X. One that is not finite counts as 0. */
uint32_t npcd_facing_from_yaw(float yaw);
float npcd_yaw_from_facing(uint32_t facing);

/* A Check's sum is the sum of these, modulo 2^64. */
uint64_t npcd_entity_hash(const NpcdEntity *entity);
