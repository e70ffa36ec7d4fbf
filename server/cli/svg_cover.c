#include "server/cli/svg_cover.h"

#include "world/core/angle.h"

#define CHEVRON_M 0.3f

/* Nearer together than about this, they would only blacken the walls. */
#define LEAST_PIXELS_PER_M 2.0

/* A chevron whose tip is the point, and which points the way that it covers. */
static void trace_point(const Canvas *canvas, uint32_t storey, const CoverPoint *point)
{
    Vec2 tip = vec3_ground(point->position);
    Vec2 ahead = vec2_scale(yaw_direction(point->yaw), CHEVRON_M);
    Vec2 behind = vec2_sub(tip, ahead);
    canvas_path_to(canvas, 'M', canvas_pixel(canvas, storey, vec2_add(behind, vec2_left(ahead))));
    canvas_path_to(canvas, 'L', canvas_pixel(canvas, storey, tip));
    canvas_path_to(canvas, 'L', canvas_pixel(canvas, storey, vec2_sub(behind, vec2_left(ahead))));
}

/* The step to the side, and then the way that it looks. */
static void trace_peek(const Canvas *canvas, uint32_t storey, const CoverPoint *point, uint32_t side)
{
    if (!(point->flags & side))
        return;
    Vec2 peek = vec3_ground(cover_peek_position(point, side));
    Vec2 ahead = vec2_scale(yaw_direction(point->yaw), CHEVRON_M);
    canvas_path_to(canvas, 'M', canvas_pixel(canvas, storey, vec2_sub(vec3_ground(point->position), ahead)));
    canvas_path_to(canvas, 'L', canvas_pixel(canvas, storey, vec2_sub(peek, ahead)));
    canvas_path_to(canvas, 'L', canvas_pixel(canvas, storey, vec2_add(peek, ahead)));
}

static void draw_point(const Canvas *canvas, const CoverPoint *point)
{
    uint32_t storey = storeys_of_point(&canvas->storeys, canvas->mesh, point->position);
    fprintf(canvas->out, "<path class=\"%s\" d=\"", point->flags & COVER_HIGH ? "high" : "low");
    trace_point(canvas, storey, point);
    if (point->flags & (COVER_PEEKS_LEFT | COVER_PEEKS_RIGHT)) {
        fputs("\"/>\n<path class=\"peek\" d=\"", canvas->out);
        trace_peek(canvas, storey, point, COVER_PEEKS_LEFT);
        trace_peek(canvas, storey, point, COVER_PEEKS_RIGHT);
    }
    fputs("\"/>\n", canvas->out);
}

bool svg_shows_cover(const Canvas *canvas)
{
    return canvas->level->sizes[0].cover.points.count > 0 && canvas->scale >= LEAST_PIXELS_PER_M;
}

void svg_draw_cover(const Canvas *canvas)
{
    const Cover *cover = &canvas->level->sizes[0].cover;
    fputs("<g fill=\"none\">\n", canvas->out);
    for (uint32_t i = 0; i < cover->points.count; i++)
        draw_point(canvas, &cover->points.items[i]);
    fputs("</g>\n", canvas->out);
}
