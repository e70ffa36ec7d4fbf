/* The page that a level is drawn on, and the pens that the parts of the drawing share. Lengths are in pixels. */
#pragma once

#include "world/level.h"
#include "world/storeys.h"

#include <stdio.h>

#define SVG_FAULT_COLOUR "#d6001c"

typedef struct {
    FILE *out;
    const Level *level;
    const NavMesh *mesh;
    Storeys storeys;
    Bounds shown;       /* in metres; every panel shows the same */
    double scale;       /* pixels to a metre */
    double panel_width; /* each storey has a panel */
    double panel_height;
    uint32_t panel_columns;
} Canvas;

typedef struct {
    double x, y;
} Pixel;

enum { SVG_MARGIN = 44, SVG_TITLE_LINE = 28, SVG_HEADING_HEIGHT = 74, SVG_PANEL_GAP = 52, SVG_AXIS_ROOM = 20 };

/* x runs to the right and z down the page, as in a grid map's text. */
Pixel canvas_pixel(const Canvas *canvas, uint32_t storey, Vec2 point);

/* The longest length in metres, of 1, 2 or 5 times a power of ten, that fits in so many pixels. */
double canvas_round_length(const Canvas *canvas, double pixels);

/* Adds a point to a path's data, after a command such as 'M' or 'L'. */
void canvas_path_to(const Canvas *canvas, char command, Pixel to);

/* The text may be any bytes. `attributes` go into the tag as they are. */
void canvas_text(const Canvas *canvas, Pixel at, const char *attributes, const char *text);

/* Text with a pale edge, which can be read on top of the map. */
void canvas_label(const Canvas *canvas, Pixel at, const char *colour, const char *anchor, const char *text);
