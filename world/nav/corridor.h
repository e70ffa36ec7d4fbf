/*
 * The part of a route that an agent carries with it, kept right as the agent walks or is pushed about.
 *
 * It has a fixed size. Of a longer route it holds the start and is marked partial; its owner searches again before
 * it runs out, so a route's length has no limit. All zero is empty.
 */
#pragma once

#include "world/nav/route.h"
#include "world/nav/surface.h"

enum { CORRIDOR_CAPACITY = 92 };

typedef struct {
    uint32_t first, end; /* portals[first] leads out of the agent's polygon */
    uint32_t is_partial;
    uint32_t has_strayed; /* pushed off the route, so the way back may be bent */
    EdgeId portals[CORRIDOR_CAPACITY];
} Corridor;

static inline uint32_t corridor_count(const Corridor *corridor)
{
    return corridor->end - corridor->first;
}

void corridor_set(Corridor *corridor, const EdgeId *portals, uint32_t count);

/* At most `max_portals` of what lies ahead. If that stops short of the goal, it ends at the next portal. */
Route corridor_route(const Corridor *corridor, const NavMesh *mesh, Vec3 goal, uint32_t max_portals);

/* Follows a move: portals of the route are used up, and any other is added as the way back. */
void corridor_cross(Corridor *corridor, const NavMesh *mesh, const NavCrossings *crossings);

/* Clears has_strayed. */
void corridor_straighten(Corridor *corridor, const NavMesh *mesh, const SearchRules *rules, Vec3 from, Vec3 goal);
