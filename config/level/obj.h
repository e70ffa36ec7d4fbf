/* Reads the vertices and faces of a Wavefront OBJ file. Materials, normals and the rest are passed over. */
#pragma once

#include "config/diagnostics.h"
#include "world/geometry.h"

/* Stops at the first error. */
bool obj_read(const char *path, Bytes bytes, Geometry *geometry, Diagnostics *diagnostics);
