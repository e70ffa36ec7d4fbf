/* Draws a level from above: the default size's navmesh by island, its walls, and the places. */
#pragma once

#include "world/level.h"

/* An SVG file, which is the caller's to free(). Floors that lie over one another get a panel each. */
Bytes svg_draw_level(const Level *level, const char *title);
