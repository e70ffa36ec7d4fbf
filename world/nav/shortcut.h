/*
 * A second opinion on a short route.
 *
 * The main search measures between the middles of portals. That can be wrong by a tile's width, which is nothing on a
 * long route, but on a short one means taking the wrong door. This search carries a funnel along with each portal, so
 * it knows the pulled length of the way there. It looks only over plain ground, and only for a few hundred steps.
 */
#pragma once

#include "world/nav/route.h"

enum { SHORTCUT_MAX_PORTALS = 512 };

typedef struct Shortcut Shortcut;

Shortcut *shortcut_create(void);
void shortcut_destroy(Shortcut *shortcut);

/* Looks for a route that seems shorter than `limit_m`. If there is one, fills in *route. Adds its steps to *steps. */
bool shortcut_find(Shortcut *shortcut, const NavMesh *mesh, const SearchRules *rules, NavPoint start, NavPoint goal,
                   float limit_m, RouteBuffer *route, uint32_t *steps);
