/* A route is the portals to go through, in order. This module pulls it tight. */
#pragma once

#include "world/nav/rules.h"

typedef struct {
    const EdgeId *portals;
    uint32_t count;
    Vec3 end;
} Route;

typedef enum { CORNER_END, CORNER_ON_LEFT, CORNER_ON_RIGHT, CORNER_LINK } CornerKind;

/* A place where the tight route bends, takes a link, or ends. */
typedef struct {
    Vec3 position;
    Vec3 leaves_from; /* where the next leg starts: the far end of a link, and otherwise the same place */
    CornerKind kind;
    uint32_t portal; /* the index of a portal that has this corner at one end; route.count at the route's end */
    Vec2 free_until; /* swinging the line of sight away from the corner, it is clear as far as this direction */
} Corner;

/* The first corner seen from `from`, which is in the polygon before portal number `first`. */
Corner route_next_corner(const NavMesh *mesh, const Route *route, uint32_t first, Vec3 from);

/* Along the tight route, from corner to corner. A teleporter adds nothing. */
float route_length_m(const NavMesh *mesh, const Route *route, Vec3 from);

/* Portals that can be edited, and as much room again to do it in. */
typedef struct {
    EdgeId *portals;
    EdgeId *spare;
    uint32_t count;
    uint32_t capacity;
} RouteBuffer;

/*
 * A search over polygons may pass on the wrong side of a vertex in the open, such as the corner of a tile, and the
 * tight route then bends round nothing. This moves the route across such vertices, until it bends only at
 * walls, doors and dearer ground.
 */
void route_straighten(const NavMesh *mesh, const SearchRules *rules, RouteBuffer *buffer, Vec3 from, Vec3 end);
