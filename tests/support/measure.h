/* Ways to judge navigation and crowds, shared by tests and benchmarks. */
#pragma once

#include "tests/support/detour_peer.h"
#include "world/nav/search.h"

/* The default weight, with every door open and all ground alike. */
#define PLAIN_RULES ((SearchRules){.weight = 1.02f})

DetourPeer *peer_of(const NavMesh *mesh);
PeerPoly peer_poly(const NavMesh *mesh, PolyId id);

/* Runs a search to its end. The length of the tight route, or -1 if there is none. */
float measure_route_m(Search *search, const NavMesh *mesh, NavPoint start, NavPoint goal);

/* Pairs on one floor whose centres are closer than 90% of two radii. */
uint32_t measure_overlaps(const Vec3 *positions, uint32_t count, float radius_m);
