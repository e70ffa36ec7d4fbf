/*
 * The published copy of a tick: all that snapshots and the admin routes may read.
 *
 * Each entity is held as the wire describes it, with the tick at which each group of fields last changed. A new
 * motion key is made only when the old one would put the entity too far from where it is, and that is decided once
 * here for all clients. Nothing in it feeds back into the simulation, so it is not state.
 */
#pragma once

#include "config/content.h"
#include "proto/avatar.h"
#include "proto/groups.h"
#include "server/sim/fixtures.h"
#include "server/sim/keys.h"
#include "world/grid.h"

#define MOTION_TOLERANCE_M 0.05f

typedef struct {
    EntityId avatar;
    uint32_t stack_count;
    NpcdStack stacks[NPCD_MAX_STACKS];
    NpcdBody body;
    Tick changed; /* any of the above */
    float pose[NPCD_POSE_VALUES];
    bool is_held;
    NpcdEvent refusal; /* the latest, which is news while its tick is the published one */
} PublishedPlayer;

/* Neither is NULL. They last until the next tick is published. */
typedef struct {
    const char *label, *text;
} EventWords;

/* Of this tick alone. */
typedef struct {
    NpcdEvent *items;
    EventWords *words; /* beside them */
    uint32_t count, capacity;
} PublishedEvents;

typedef struct {
    Tick tick;
    uint32_t slot_count;
    uint32_t capacity;
    uint32_t npc_count, player_count;
    LoadStep load;

    Dictionary names[NPCD_NAME_LISTS]; /* what the numbers here stand for */
    ReplicatedKeys replicated;
    bool has_keys_for_all; /* see details.h */

    /* By slot. */
    uint8_t *kind;
    Vec3 *position;
    StateId *state; /* by the content's number */
    NpcdEntity *entities;
    NpcdKeys *keys;
    uint8_t *details_due;                        /* those that must be read in the next tick; see details.h */
    uint16_t *wielded;                           /* as the world numbers it */
    uint32_t (*group_changed)[NPCD_GROUP_COUNT]; /* the low bits of the tick */
    Tick *changed;                               /* the latest of its groups', or when it left */

    PublishedFixtures fixtures[NPCD_FIXTURE_KINDS];
    PublishedPlayer *players; /* by number */
    PublishedEvents events;
    NpcdKeys world_keys;
    Tick world_keys_changed;
    Grid grid; /* up to date only while there are players */
} Published;

void published_init(Published *published, const Content *content, const World *world);
void published_release(Published *published);

/* Takes in new names and capacities. It is not fit to be read again until the next update. */
void published_reload(Published *published, const Content *content, const World *world);

/* `avatars` is by player number. */
void published_update(Published *published, const World *world, const Ai *ai, const EntityId *avatars,
                      uint32_t player_count, Executor *executor);

/* During a tick, before the update. It is for that player alone, so it takes no room among the happenings. */
void published_refuse(Published *published, uint32_t player, DeedKind kind, Refusal refusal);

static inline bool published_exists(const Published *published, EntityId id)
{
    return published->kind[id.slot] != ENTITY_NONE && published->entities[id.slot].generation == id.generation;
}

/* Of one of the published events, or of a refusal. */
static inline EventWords published_words(const Published *published, const NpcdEvent *event)
{
    return event->kind == NPCD_REFUSAL ? (EventWords){"", ""}
                                       : published->events.words[event - published->events.items];
}

/* A bit for each of an entity's groups that has changed since a tick, and once in 2^32 ticks for one that has not. */
static inline uint32_t published_changes_after(const Published *published, uint32_t slot, Tick tick)
{
    uint32_t groups = 0;
    for (NpcdGroup group = 0; group < NPCD_GROUP_COUNT; group++) {
        uint32_t age = (uint32_t)published->tick - published->group_changed[slot][group];
        groups |= (uint32_t)(age < published->tick - tick) << group;
    }
    return groups;
}

/* The rest are for the files that publish. */

enum { PUBLISHED_PER_CHUNK = 2048 };

static inline void published_mark_changed(Published *published, uint32_t slot, NpcdGroup group)
{
    published->group_changed[slot][group] = (uint32_t)published->tick;
    published->changed[slot] = published->tick;
}

static inline NpcdId published_id(EntityId id)
{
    return (NpcdId){id.slot, id.generation};
}

static inline uint32_t published_item(const Published *published, uint16_t item)
{
    return dictionary_optional_number(&published->names[NPCD_ITEM_NAMES], item);
}
