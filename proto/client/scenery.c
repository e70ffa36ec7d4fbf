#include "proto/client/scenery.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void npcd_scenery_release(NpcdScenery *scenery)
{
    for (NpcdFixtureKind kind = 0; kind < NPCD_FIXTURE_KINDS; kind++)
        free(scenery->items[kind]);
}

static bool apply_fixture(NpcdScenery *scenery, NpcdFixtureKind kind, const Npcd__Fixture *message)
{
    uint32_t *count = &scenery->counts[kind];
    if (message->number > *count || message->number >= NPCD_MAX_FIXTURES || message->n_at != 3 || message->n_size != 3)
        return false;
    if (message->number == *count) {
        NpcdFixture *grown = realloc(scenery->items[kind], (*count + 1) * sizeof *grown);
        if (!grown)
            return false;
        scenery->items[kind] = grown;
        (*count)++;
    }

    NpcdFixture *fixture = &scenery->items[kind][message->number];
    *fixture = (NpcdFixture){.state = message->state, .yaw = message->yaw, .radius = message->radius};
    memcpy(fixture->base, message->at, sizeof fixture->base);
    memcpy(fixture->size, message->size, sizeof fixture->size);
    snprintf(fixture->name, sizeof fixture->name, "%s", message->name);
    return true;
}

bool npcd_scenery_apply(NpcdScenery *scenery, const Npcd__Scenery *message)
{
    bool is_sound = true;
    for (size_t i = 0; is_sound && i < message->n_doors; i++)
        is_sound = apply_fixture(scenery, NPCD_DOORS, message->doors[i]);
    for (size_t i = 0; is_sound && i < message->n_obstacles; i++)
        is_sound = apply_fixture(scenery, NPCD_OBSTACLES, message->obstacles[i]);
    return is_sound;
}
