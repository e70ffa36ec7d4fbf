/* Sorts a navmesh's polygons into storeys, so that a plan of each shows no floor on top of another. */
#pragma once

#include "world/nav/mesh.h"

typedef struct {
    uint32_t count;
    uint32_t *first_of_tile; /* an index into of_poly */
    uint32_t *of_poly;
    Bounds *bounds; /* by storey */
} Storeys;

/* A polygon is one storey higher than the highest that lies under it, so a hillside is all one storey. */
void storeys_init(Storeys *storeys, const NavMesh *mesh);
void storeys_release(Storeys *storeys);

uint32_t storeys_of_poly(const Storeys *storeys, const NavMesh *mesh, PolyId id);

/* That of the floor at the point, or failing that the storey whose heights come nearest. */
uint32_t storeys_of_point(const Storeys *storeys, const NavMesh *mesh, Vec3 point);

/* For what hangs: that of the first floor under the point, even if the one above is nearer. */
uint32_t storeys_under_point(const Storeys *storeys, const NavMesh *mesh, Vec3 point);
