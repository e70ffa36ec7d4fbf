/* Decides where NPCs and players appear, and makes them. Private to sim/. */
#pragma once

#include "config/content.h"
#include "world/nav/locate.h"

typedef struct {
    const Content *content;
    World *world;
    Ai *ai;
    NavSampler anywhere;
} Spawner;

/* Reports every spawn whose centre is off the navmesh. */
bool spawner_check(const Content *content, const NavMesh *mesh, Diagnostics *diagnostics);

void spawner_init(Spawner *spawner, const Content *content, World *world, Ai *ai);
void spawner_release(Spawner *spawner);

void spawner_populate(Spawner *spawner);

/* At one of the content's spawns for players, or if it has none, near an NPC. */
EntityId spawner_add_player(Spawner *spawner, uint32_t player);
