/* Sight for a level that came as a navmesh alone. */
#pragma once

#include "world/nav/mesh.h"
#include "world/sight/sight.h"

/*
 * The mesh's floors block sight, and so does each of its walls, raised by `wall_height_m`. A navmesh cannot tell a
 * wall from a ledge or a pond, so those block it too.
 */
Sight *sight_create_from_mesh(const NavMesh *mesh, float wall_height_m);
