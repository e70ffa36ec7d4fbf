/*
 * A* over the portals of a navmesh, which can stop after any number of steps and go on later.
 *
 * Landmarks guide it: by the triangle inequality, a portal is at least as far from the goal as the difference of
 * their distances from any landmark. They know nothing of shut doors or obstacles, so a search that runs long asks
 * the regions whether the goal can be reached at all, and keeps from then on to those that are on a good way there.
 *
 * A search is a function of the mesh, its rules and its two ends. So a half-done one is fully described by those and
 * its step count, and can be rebuilt by running that many steps again. It has no limit but the mesh's size, never
 * returns a partial route, and allocates only if the mesh has grown.
 */
#pragma once

#include "world/nav/route.h"

typedef enum { SEARCH_RUNNING, SEARCH_FOUND, SEARCH_UNREACHABLE } SearchStatus;

typedef struct Search Search;

Search *search_create(const NavMesh *mesh);
void search_destroy(Search *search);

/* Turns it to another mesh, between searches. It allocates only for one that is larger than any before. */
void search_set_mesh(Search *search, const NavMesh *mesh);

/* What the rules point to must not change until the search ends. */
void search_begin(Search *search, NavPoint start, NavPoint goal, const SearchRules *rules);

/*
 * Takes steps and subtracts them from *budget. Running means that it is spent. A step is one choice between portals,
 * or a few polygons that leave no choice.
 */
SearchStatus search_continue(Search *search, uint32_t *budget);

/* After SEARCH_FOUND: the straightened route, valid until the next search begins. */
Route search_route(const Search *search);
