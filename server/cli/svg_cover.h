/* The cover points in a drawing of a level. */
#pragma once

#include "server/cli/svg_canvas.h"

#define SVG_COVER_STYLES \
    ".high{stroke:#0b5d1e;stroke-width:1.4px}.low{stroke:#d95f02;stroke-width:1.4px}.peek{stroke:#1546c8}"

/* False if there are none, or the scale is too small to tell them apart. */
bool svg_shows_cover(const Canvas *canvas);
void svg_draw_cover(const Canvas *canvas);
