/*
 * Local avoidance: turns each agent's preferred velocity into one that keeps clear of neighbours and walls, and
 * that it can reach within its acceleration limit. avoid_kernel.h has the method. The two kernels give the same
 * results to the last bit.
 */
#pragma once

#include "world/grid.h"
#include "world/nav/surface.h"

/* Agents further apart in height than this are on different floors, and ignore each other. */
#define AVOID_SAME_FLOOR_M 1.5f

/* Fills an unused place among an agent's walls: it is too far away to matter. */
#define AVOID_NO_WALL ((NavWall){{1e6f, 1e6f}, {1e6f, 1e6f + 1.0f}})

/* For `gives_way`. It counts as 0, and marks those whom an unwary agent does not avoid. */
#define AVOID_PLAYER (-1.0f)

enum { AVOID_NEIGHBOURS = 6, AVOID_RECORD_FLOATS = 8 };

/* The kernel reads records of eight floats, because eight of those transpose into eight vectors cheaply. */
typedef struct {
    Vec2 position;
    Vec2 course; /* the velocity that the others plan around */
    Vec2 urge;   /* which way it is pressing, and how hard, from 0 to 1 */
    float radius_m;
    float gives_way; /* two share the work of avoiding in this proportion; 0 leaves it all to the others */
} AvoidDisc;

typedef struct {
    Vec2 preferred;
    Vec2 velocity;
    float max_speed_m_s;
    float acceleration_m_s2;
    float y;
    float is_unwary; /* 1 if it makes way for no player until they touch, or else 0 */
} AvoidIntent;

typedef struct {
    Vec2 velocity;
    Vec2 push; /* a shift out of any overlap, in metres */
} AvoidResult;

typedef struct {
    const Grid *grid; /* with cells at least range_m wide */
    float range_m;
    float tick_s;
    const AvoidDisc *discs;     /* by rank */
    const float *heights;       /* by rank */
    const AvoidIntent *intents; /* by slot */
    const NavWall *walls;       /* NAV_NEAR_WALLS for each slot */
    AvoidResult *results;       /* by rank */
} AvoidJob;

typedef void (*AvoidKernel)(const AvoidJob *job, RankRun ranks);

void avoid_portable(const AvoidJob *job, RankRun ranks);
#ifdef __x86_64__
void avoid_avx2(const AvoidJob *job, RankRun ranks);
#endif
