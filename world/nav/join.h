/* Gives the polygons of a mesh their edges, and joins them within tiles and across borders. Private to nav/. */
#pragma once

#include "world/nav/mesh.h"

bool nav_join_tiles(NavMesh *mesh, Problem *problem);
