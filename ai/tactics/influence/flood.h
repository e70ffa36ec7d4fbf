/*
 * How far it is to walk to one place from everywhere near it.
 *
 * The flood goes outwards over the portals, nearest first. Each carries the funnel of the way back: its last corner,
 * and the wedge that can be seen from there. So a distance is that of the pulled path, however large the polygons are,
 * and one flood answers for any number of points.
 */
#pragma once

#include "world/core/heap.h"
#include "world/nav/mesh.h"

enum { FLOOD_MAX_WAYS = 512, FLOOD_BUCKETS = 256 };

/* So far to the last corner, and from there in a straight line between two vertices. */
typedef struct {
    Vec3 corner, left, right;
    float to_corner_m;
    uint16_t left_way, right_way; /* whose portals have those vertices */
} Funnel;

/* A way into a polygon. */
typedef struct {
    PolyId poly;
    EdgeId portal; /* NAV_NONE at the start */
    Funnel funnel;
    Vec3 portal_left, portal_right;
    float to_middle_m; /* of the portal; of two ways through it, the one with less is kept */
    uint16_t parent;
    uint16_t next; /* in its polygon's bucket: an index plus 1, or 0 */
    bool is_open;  /* waiting to be expanded */
} FloodWay;

/* It needs no setting up, and is meant for the stack. */
typedef struct {
    uint32_t count;
    uint32_t steps;
    bool is_cut_short; /* it ran out of room, so the farthest places seem out of reach */
    uint16_t buckets[FLOOD_BUCKETS];
    FloodWay ways[FLOOD_MAX_WAYS + 1]; /* with one to draw up the next in */
    uint64_t keys[FLOOD_MAX_WAYS];
} Flood;

/* It does not enter doors whose byte is set in `shut`, nor go over a link that could not be taken towards the start. */
void flood_run(Flood *flood, const NavMesh *mesh, const uint8_t *shut, NavPoint start, float range_m);

/* INFINITY if the flood did not reach the point's polygon. */
float flood_distance_m(const Flood *flood, NavPoint point);
