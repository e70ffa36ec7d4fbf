#include "server/cli/svg_grid.h"

#include "world/survey.h"

/* A storey that rises by less than this is flat, and its caption says all that there is to say. */
#define FLAT_M 0.3f

enum { WIDEST_SQUARE = 72, MAX_FLOORS = 256 };

/* Those along one axis. Line n is at n times the step. */
typedef struct {
    int first, last;
    double step_m;
} Lines;

static Lines lines_between(const Canvas *canvas, float min_m, float max_m)
{
    double step_m = canvas_round_length(canvas, WIDEST_SQUARE);
    return (Lines){(int)ceil((double)min_m / step_m), (int)floor((double)max_m / step_m), step_m};
}

static float line_m(Lines lines, int line)
{
    return (float)(line * lines.step_m);
}

static void write_number(const Canvas *canvas, Pixel at, const char *attributes, double number)
{
    char text[32];
    snprintf(text, sizeof text, "%g", number);
    canvas_text(canvas, at, attributes, text);
}

static void draw_lines(const Canvas *canvas, uint32_t storey, Lines across, Lines down)
{
    Vec2 corner = vec3_ground(canvas->shown.min);
    for (int line = across.first; line <= across.last; line++) {
        Pixel top = canvas_pixel(canvas, storey, (Vec2){line_m(across, line), corner.z});
        fprintf(canvas->out, "<path class=\"grid\" d=\"M%.1f %.1fv%.1f\"/>\n", top.x, top.y, canvas->panel_height);
        write_number(canvas, (Pixel){top.x, top.y - 4.0}, "class=\"axis\" text-anchor=\"middle\"",
                     line * across.step_m);
    }
    for (int line = down.first; line <= down.last; line++) {
        Pixel left = canvas_pixel(canvas, storey, (Vec2){corner.x, line_m(down, line)});
        fprintf(canvas->out, "<path class=\"grid\" d=\"M%.1f %.1fh%.1f\"/>\n", left.x, left.y, canvas->panel_width);
        write_number(canvas, (Pixel){left.x - 4.0, left.y + 4.0}, "class=\"axis\" text-anchor=\"end\"",
                     line * down.step_m);
    }
}

static void write_heights(const Canvas *canvas, Vec2 point)
{
    NavPoint floors[MAX_FLOORS];
    uint32_t count = survey_floors(canvas->mesh, point, floors, COUNT_OF(floors));
    for (const NavPoint *ground = floors; ground < floors + count; ground++) {
        uint32_t storey = storeys_of_poly(&canvas->storeys, canvas->mesh, ground->poly);
        const Bounds *bounds = &canvas->storeys.bounds[storey];
        if (bounds->max.y - bounds->min.y < FLAT_M)
            continue;
        Pixel at = canvas_pixel(canvas, storey, point);
        double tenths = floor((double)ground->position.y * 10.0 + 0.5);
        write_number(canvas, (Pixel){at.x + 2.0, at.y + 10.0}, "class=\"height\"", tenths / 10.0);
    }
}

void svg_draw_grid(const Canvas *canvas)
{
    Lines across = lines_between(canvas, canvas->shown.min.x, canvas->shown.max.x);
    Lines down = lines_between(canvas, canvas->shown.min.z, canvas->shown.max.z);
    for (uint32_t storey = 0; storey < canvas->storeys.count; storey++)
        draw_lines(canvas, storey, across, down);
    for (int row = down.first; row <= down.last; row++) {
        for (int column = across.first; column <= across.last; column++)
            write_heights(canvas, (Vec2){line_m(across, column), line_m(down, row)});
    }
}
