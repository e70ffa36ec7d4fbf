/* A client's copy of the fixtures. Private to the client library. */
#pragma once

#include "proto/codec.h"

/* All zero is empty. */
typedef struct {
    NpcdFixture *items[NPCD_FIXTURE_KINDS];
    uint32_t counts[NPCD_FIXTURE_KINDS];
} NpcdScenery;

void npcd_scenery_release(NpcdScenery *scenery);

/* False if the message is malformed, or memory runs out. */
bool npcd_scenery_apply(NpcdScenery *scenery, const Npcd__Scenery *message);
