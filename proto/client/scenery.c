#include "proto/client/scenery.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void npcd_scenery_release(NpcdScenery *scenery)
{
    for (NpcdFixtureKind kind = 0; kind < NPCD_FIXTURE_KINDS; kind++)
        free(scenery->items[kind]);
}

static bool is_sound(const Npcd__Scenery *message)
{
    for (size_t i = 0; i < message->n_fixtures; i++) {
        const Npcd__Fixture *fixture = message->fixtures[i];
        if (fixture->number >= message->count || fixture->n_at != 3 || fixture->n_size != 3)
            return false;
    }
    return message->count <= NPCD_MAX_FIXTURES;
}

static bool set_count(NpcdScenery *scenery, NpcdFixtureKind kind, uint32_t count)
{
    uint32_t had = scenery->counts[kind];
    if (count > had) {
        NpcdFixture *grown = realloc(scenery->items[kind], count * sizeof *grown);
        if (!grown)
            return false;
        memset(grown + had, 0, (count - had) * sizeof *grown);
        scenery->items[kind] = grown;
    }
    scenery->counts[kind] = count;
    return true;
}

static void read_fixture(NpcdFixture *fixture, const Npcd__Fixture *message)
{
    *fixture = (NpcdFixture){
        .state = message->state,
        .item = message->item,
        .yaw = message->yaw,
        .radius = message->radius,
        .intensity = message->intensity,
    };
    memcpy(fixture->base, message->at, sizeof fixture->base);
    memcpy(fixture->size, message->size, sizeof fixture->size);
    snprintf(fixture->name, sizeof fixture->name, "%s", message->name);
}

bool npcd_scenery_apply(NpcdScenery *scenery, const Npcd__Scenery *message)
{
    if (message->kind >= NPCD_FIXTURE_KINDS)
        return true; /* from a newer server */
    if (!is_sound(message) || !set_count(scenery, message->kind, message->count))
        return false;
    for (size_t i = 0; i < message->n_fixtures; i++)
        read_fixture(&scenery->items[message->kind][message->fixtures[i]->number], message->fixtures[i]);
    return true;
}
