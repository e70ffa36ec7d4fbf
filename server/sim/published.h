/*
 * The published copy of a tick: all that snapshots and the admin routes may read.
 *
 * Each entity is held as the wire describes it, with the tick at which each group of fields last changed. A new
 * motion key is made only when the old one would put the entity too far from where it is, and that is decided once
 * here for all clients. Nothing in it feeds back into the simulation, so it is not state.
 */
#pragma once

#include "config/content.h"
#include "server/sim/dictionary.h"
#include "server/sim/fixtures.h"
#include "world/grid.h"

#define MOTION_TOLERANCE_M 0.05f

typedef struct {
    Tick tick;
    uint32_t slot_count;
    uint32_t capacity;
    uint32_t npc_count, player_count;

    Dictionary archetypes, states; /* what the numbers in `entities` stand for */

    /* By slot. */
    uint8_t *kind;
    Vec3 *position;
    NpcdEntity *entities;
    Tick (*group_changed)[NPCD_GROUP_COUNT];
    Tick *changed; /* the latest of its groups', or when it left */

    PublishedFixtures fixtures[NPCD_FIXTURE_KINDS];
    EntityId *avatars; /* by player */
    Grid grid;         /* up to date only while there are players */
} Published;

void published_init(Published *published, const Content *content, const World *world);
void published_release(Published *published);

/* Takes in new names and capacities. It is not fit to be read again until the next update. */
void published_reload(Published *published, const Content *content, const World *world);

void published_update(Published *published, const World *world, const Ai *ai, const EntityId *avatars,
                      uint32_t max_players, Executor *executor);

static inline bool published_exists(const Published *published, EntityId id)
{
    return published->kind[id.slot] != ENTITY_NONE && published->entities[id.slot].generation == id.generation;
}
