/* The published copy of the doors, or of the obstacles. */
#pragma once

#include "proto/protocol.h"
#include "world/world.h"

typedef struct {
    uint32_t count, capacity;
    NpcdFixture *items;
    Tick *changed;
    Tick latest_change;
} PublishedFixtures;

void fixtures_init(PublishedFixtures fixtures[NPCD_FIXTURE_KINDS], const World *world);
void fixtures_make_room(PublishedFixtures fixtures[NPCD_FIXTURE_KINDS], const World *world);
void fixtures_release(PublishedFixtures fixtures[NPCD_FIXTURE_KINDS]);
void fixtures_update(PublishedFixtures fixtures[NPCD_FIXTURE_KINDS], const World *world);
