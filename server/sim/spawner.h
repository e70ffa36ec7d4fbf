/* Decides where NPCs and players appear, and makes them. Private to sim/. */
#pragma once

#include "config/content.h"
#include "world/nav/locate.h"

typedef struct {
    const Content *content;
    World *world;
    Ai *ai;
    NavSampler anywhere[MAX_AGENT_SIZES]; /* over the level's own meshes, which obstacles do not change */
} Spawner;

/* Reports every spawn whose centre is off its archetype's navmesh. */
bool spawner_check(const Content *content, const Level *level, Diagnostics *diagnostics);

void spawner_init(Spawner *spawner, const Content *content, World *world, Ai *ai);
void spawner_release(Spawner *spawner);

void spawner_populate(Spawner *spawner);

/* At one of the content's spawns for players, or if it has none, near an NPC. */
EntityId spawner_add_player(Spawner *spawner, uint32_t player);
