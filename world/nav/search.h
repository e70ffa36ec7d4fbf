/*
 * A* over the portals of a navmesh, which can stop after any number of steps and go on later.
 *
 * A search is a function of the mesh and its two ends. So a half-done one is fully described by those and its step
 * count, and can be rebuilt by running that many steps again. It has no limit but the mesh's size, never returns a
 * partial route, and allocates nothing after search_create.
 */
#pragma once

#include "world/nav/route.h"

typedef enum { SEARCH_RUNNING, SEARCH_FOUND, SEARCH_UNREACHABLE } SearchStatus;

typedef struct Search Search;

Search *search_create(const NavMesh *mesh);
void search_destroy(Search *search);

void search_begin(Search *search, NavPoint start, NavPoint goal);

/* Takes steps, one for each portal expanded, and subtracts them from *budget. Running means that it is spent. */
SearchStatus search_continue(Search *search, uint32_t *budget);

/* After SEARCH_FOUND: the straightened route, valid until the next search begins. */
Route search_route(Search *search);
