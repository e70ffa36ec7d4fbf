#include "server/cli/svg_canvas.h"

#include <jansson.h>
#include <string.h>

Pixel canvas_pixel(const Canvas *canvas, uint32_t storey, Vec2 point)
{
    uint32_t column = storey % canvas->panel_columns;
    uint32_t row = storey / canvas->panel_columns;
    return (Pixel){
        SVG_MARGIN + column * (canvas->panel_width + SVG_PANEL_GAP) +
            (double)(point.x - canvas->shown.min.x) * canvas->scale,
        SVG_HEADING_HEIGHT + row * (canvas->panel_height + SVG_PANEL_GAP) +
            (double)(point.z - canvas->shown.min.z) * canvas->scale,
    };
}

double canvas_round_length(const Canvas *canvas, double pixels)
{
    double most_m = pixels / canvas->scale;
    double power = pow(10.0, floor(log10(most_m)));
    return power * (most_m >= 5.0 * power ? 5.0 : most_m >= 2.0 * power ? 2.0 : 1.0);
}

void canvas_path_to(const Canvas *canvas, char command, Pixel to)
{
    fprintf(canvas->out, "%c%.2f %.2f", command, to.x, to.y);
}

static bool is_utf8(const char *text)
{
    json_t *checked = json_string(text);
    json_decref(checked);
    return checked != NULL;
}

void canvas_text(const Canvas *canvas, Pixel at, const char *attributes, const char *text)
{
    fprintf(canvas->out, "<text x=\"%.1f\" y=\"%.1f\" %s>", at.x, at.y, attributes);
    bool may_be_wide = is_utf8(text);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (strchr("<>&", *c))
            fprintf(canvas->out, "&#%d;", *c);
        else
            fputc(*c < ' ' || (*c > '~' && !may_be_wide) ? '?' : *c, canvas->out);
    }
    fputs("</text>\n", canvas->out);
}

void canvas_label(const Canvas *canvas, Pixel at, const char *colour, const char *anchor, const char *text)
{
    char attributes[128];
    snprintf(attributes, sizeof attributes, "class=\"label\" fill=\"%s\" text-anchor=\"%s\"", colour, anchor);
    canvas_text(canvas, at, attributes, text);
}
