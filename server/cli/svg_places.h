/* The places in a drawing of a level. */
#pragma once

#include "server/cli/svg_canvas.h"

void svg_draw_places(const Canvas *canvas);

/* The sign of a kind of place, for the legend. */
void svg_draw_sign(const Canvas *canvas, PlaceKind kind, Pixel at);

/* The sign of a point that misses the mesh. */
void svg_draw_fault(const Canvas *canvas, Pixel at);
