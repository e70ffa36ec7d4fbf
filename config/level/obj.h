/* Reads the vertices and faces of a Wavefront OBJ file. Materials, normals and the rest are passed over. */
#pragma once

#include "config/diagnostics.h"
#include "config/level/patterns.h"

/* From text_decode's text. The names of objects and groups give their faces flags. Stops at the first error. */
bool obj_read(const char *path, Bytes text, const MeshPatterns *patterns, Geometry *geometry, Diagnostics *diagnostics);
