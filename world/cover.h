/*
 * Cover points: places at the edge of the navmesh with something in front of them to hide behind.
 *
 * They come from the level's own triangles, so doors and obstacles give none, and they never change.
 */
#pragma once

#include "world/core/parallel.h"
#include "world/grid.h"
#include "world/nav/baker.h"
#include "world/sight/sight.h"

/* How far to the side of high cover one steps to see past it. */
#define COVER_PEEK_M 1.25f

enum {
    COVER_HIGH = 1, /* it hides someone who stands; if not, only one who crouches, and can stand to see over it */
    COVER_PEEKS_LEFT = 2,
    COVER_PEEKS_RIGHT = 4,
    COVER_ALL_FLAGS = COVER_HIGH | COVER_PEEKS_LEFT | COVER_PEEKS_RIGHT,
};

typedef struct {
    Vec3 position;
    float yaw; /* facing what it is behind, and so the way that it covers */
    uint32_t flags;
} CoverPoint;

/* All zero is empty. */
typedef struct {
    ARRAY_OF(CoverPoint) points;
    Grid grid; /* whose slots are indices of points; set by cover_index */
} Cover;

/* Adds the points of a whole navmesh. They are the same with any executor. */
void cover_find(Cover *cover, const NavMesh *mesh, const NavAgent *agent, const Sight *sight, Executor *executor);
void cover_index(Cover *cover, const Bounds *bounds);
void cover_release(Cover *cover);

/* Where to peek from, at the point's own height. `side` is COVER_PEEKS_LEFT or COVER_PEEKS_RIGHT. */
Vec3 cover_peek_position(const CoverPoint *point, uint32_t side);
