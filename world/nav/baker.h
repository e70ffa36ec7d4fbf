/* Bakes single tiles. A tile depends only on the level's triangles and places, the agent, and the obstacles given. */
#pragma once

#include "world/geometry.h"
#include "world/nav/mesh.h"

/* Beyond this a float no longer resolves a millimetre. */
#define MAX_LEVEL_COORDINATE_M 16384.0f

typedef struct {
    float radius_m;
    float height_m;
    float step_m;
    float slope_degrees;
} NavAgent;

#define NAV_DEFAULT_AGENT ((NavAgent){.radius_m = 0.4f, .height_m = 1.8f, .step_m = 0.5f, .slope_degrees = 45.0f})

typedef struct NavBaker NavBaker;

/* Grid squares, inclusive. */
typedef struct {
    uint32_t min_column, max_column, min_row, max_row;
} NavSquares;

/*
 * NULL if the level is too large. It chooses the tiles' size from the level's, unless `layout` is not NULL. The
 * geometry and the places must outlive it.
 */
NavBaker *nav_baker_create(const Geometry *geometry, const Places *places, const NavAgent *agent,
                           const NavLayout *layout, Problem *problem);
void nav_baker_destroy(NavBaker *baker);

const NavLayout *nav_baker_layout(const NavBaker *baker);

/* The squares whose tiles something within these bounds can affect. False if there are none. */
bool nav_baker_squares(const NavBaker *baker, const Bounds *bounds, NavSquares *squares);

/* The tile's bytes are the caller's to free(); there are none if nothing in it is walkable. Safe on any thread. */
bool nav_baker_bake(const NavBaker *baker, uint32_t square_number, const Volume *obstacles, uint32_t obstacle_count,
                    Bytes *tile, Problem *problem);
