/* The published copy of one kind of fixture: doors, obstacles, lights, items on the ground or usables. */
#pragma once

#include "proto/protocol.h"
#include "server/sim/dictionary.h"
#include "world/world.h"

typedef struct {
    uint32_t count, capacity;
    NpcdFixture *items;
    Tick *changed;
    Tick latest_change; /* of any of them, or of their count */
    bool is_redefined;  /* the next update compares their names too */
} PublishedFixtures;

/* At the start, when they are all zero, and after a reload. */
void fixtures_make_room(PublishedFixtures fixtures[NPCD_FIXTURE_KINDS], const World *world);
void fixtures_release(PublishedFixtures fixtures[NPCD_FIXTURE_KINDS]);
void fixtures_update(PublishedFixtures fixtures[NPCD_FIXTURE_KINDS], const World *world, const Dictionary *item_names);
