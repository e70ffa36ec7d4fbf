/* Decides where an NPC or a player appears. */
#pragma once

#include "config/content.h"
#include "world/nav/locate.h"

/* Over the level's own meshes, which neither obstacles nor reloads change. */
typedef struct {
    NavSampler anywhere[MAX_AGENT_SIZES];
} Placement;

/* Reports every spawn whose centre is off its archetype's navmesh, unless that is stationary and may be anywhere. */
bool placement_check(const Content *content, const Level *level, Diagnostics *diagnostics);

void placement_init(Placement *placement, const Level *level);
void placement_release(Placement *placement);

NavPoint placement_at(const Placement *placement, const World *world, const SpawnDef *spawn, Random *random);

/* Near the place that placement_at gave for a whole squad. */
NavPoint placement_in_squad(const World *world, const SpawnDef *spawn, NavPoint middle, Random *random);

/* For a player, in a world that has no spawn for them. */
NavPoint placement_among_npcs(const Placement *placement, const World *world, Random *random);
