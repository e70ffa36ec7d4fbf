/*
 * Reads a Moving AI grid map. The cell in column c and row r covers x from c to c + 1 and z from r to r + 1, at
 * y = 0. '.', 'G' and 'S' are floor; other letters and signs are walls 3 m high, whose tops cannot be walked on.
 */
#pragma once

#include "config/diagnostics.h"
#include "world/geometry.h"

/* From text_decode's text. Stops at the first error. */
bool grid_map_read(const char *path, Bytes text, Geometry *geometry, Diagnostics *diagnostics);
