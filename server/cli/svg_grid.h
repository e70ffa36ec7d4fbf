/* What coordinates are read from in a drawing of a level: numbered grid lines, and heights where they cross. */
#pragma once

#include "server/cli/svg_canvas.h"

#define SVG_GRID_STYLES                                                                            \
    ".grid{stroke:black;stroke-opacity:0.13;stroke-width:0.7px}.axis{font-size:11px;fill:#555555}" \
    ".height{font-size:10px;fill:#333333}"

void svg_draw_grid(const Canvas *canvas);
