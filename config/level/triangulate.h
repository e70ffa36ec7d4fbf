/* Cuts a face of any shape into triangles. */
#pragma once

#include "world/geometry.h"

enum { MAX_FACE_CORNERS = 1024 };

/* Adds count - 2 triangles over existing vertices, wound as the face is. Overwrites `corners`. */
void triangulate_face(Geometry *geometry, uint32_t *corners, uint32_t count, uint32_t flags);
