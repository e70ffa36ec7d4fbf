#include "server/cli/svg_places.h"

#include "world/survey.h"

#define DASHES " stroke-dasharray=\"5 3\""

enum {
    LABEL_OFFSET = 9,
    LABEL_WIDTH_PER_BYTE = 7,
    LABEL_HEIGHT = 13,
    MAX_LABEL_SHIFTS = 4,
    MAX_LABELS_KEPT_APART = 1024
};

/* Where a name has been written. */
typedef struct {
    double left, right, baseline;
} Label;

typedef ARRAY_OF(Label) Labels;

static const struct {
    const char *colour;
    const char *sign; /* a path from the place's own point */
} STYLES[PLACE_KIND_COUNT] = {
    [PLACE_MARKER] = {"#14213d", "m0 -6l5 6l-5 6l-5 -6z"},
    [PLACE_SPAWN_POINT] = {"#0b6b2e", "m0 -6l6 10h-12z"},
    [PLACE_ROUTE] = {"#6a1b9a", "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0 -8 0z"},
    [PLACE_DOOR] = {"#8a4b08", "m-3 -6h6v12h-6z"},
    [PLACE_LINK] = {"#0047d6", "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0 -8 0z"},
    [PLACE_AREA] = {"#5c6b00", "m-4 -4h8v8h-8z"},
    [PLACE_OBSTACLE] = {"#3a3a3a", "m-4 -4h8v8h-8z"},
    [PLACE_LIGHT] = {"#b87800", "m0 -7l2 5l5 2l-5 2l-2 5l-2 -5l-5 -2l5 -2z"},
    [PLACE_TRIGGER] = {"#00707a", "m-4 -4h8v8h-8z"},
};

void svg_draw_sign(const Canvas *canvas, PlaceKind kind, Pixel at)
{
    fprintf(canvas->out, "<path fill=\"%s\" stroke=\"white\" d=\"M%.2f %.2f%s\"/>\n", STYLES[kind].colour, at.x, at.y,
            STYLES[kind].sign);
}

void svg_draw_fault(const Canvas *canvas, Pixel at)
{
    fprintf(canvas->out,
            "<path stroke=\"" SVG_FAULT_COLOUR "\" stroke-width=\"2.5\" d=\"M%.2f %.2fm-7 -7l14 14m0 -14l-14 14\"/>\n",
            at.x, at.y);
}

static uint32_t storey_of(const Canvas *canvas, Vec3 point)
{
    return storeys_of_point(&canvas->storeys, canvas->mesh, point);
}

static Pixel pixel_of(const Canvas *canvas, Vec3 point)
{
    return canvas_pixel(canvas, storey_of(canvas, point), vec3_ground(point));
}

/* A line between two storeys is drawn in both their panels. */
static void draw_line(const Canvas *canvas, Vec3 from, Vec3 to, const char *colour, bool is_dashed, bool has_arrow)
{
    uint32_t storeys[2] = {storey_of(canvas, from), storey_of(canvas, to)};
    Vec2 back = vec2_with_length(vec3_ground(vec3_sub(from, to)), (float)(12.0 / canvas->scale));
    Vec2 across = vec2_scale(vec2_left(back), 0.45f);
    Vec2 tip = vec2_lerp(vec3_ground(from), vec3_ground(to), 0.6f);
    for (int i = storeys[0] == storeys[1]; i < 2; i++) {
        fprintf(canvas->out, "<path fill=\"none\" stroke=\"%s\" stroke-width=\"1.8\"%s d=\"", colour,
                is_dashed ? DASHES : "");
        canvas_path_to(canvas, 'M', canvas_pixel(canvas, storeys[i], vec3_ground(from)));
        canvas_path_to(canvas, 'L', canvas_pixel(canvas, storeys[i], vec3_ground(to)));
        if (has_arrow) {
            canvas_path_to(canvas, 'M', canvas_pixel(canvas, storeys[i], vec2_add(tip, vec2_add(back, across))));
            canvas_path_to(canvas, 'L', canvas_pixel(canvas, storeys[i], tip));
            canvas_path_to(canvas, 'L', canvas_pixel(canvas, storeys[i], vec2_add(tip, vec2_sub(back, across))));
        }
        fputs("\"/>\n", canvas->out);
    }
}

static void draw_volume(const Canvas *canvas, PlaceKind kind, const Volume *volume)
{
    const char *colour = STYLES[kind].colour;
    bool is_solid = kind == PLACE_DOOR || kind == PLACE_OBSTACLE || kind == PLACE_AREA;
    bool is_round = volume->radius_m > 0.0f;
    uint32_t storey = storey_of(canvas, volume->base);
    fprintf(canvas->out, "<%s stroke=\"%s\" fill=\"%s\" fill-opacity=\"0.3\"%s ", is_round ? "circle" : "path", colour,
            is_solid ? colour : "none", is_solid ? "" : DASHES);
    if (is_round) {
        Pixel centre = canvas_pixel(canvas, storey, vec3_ground(volume->base));
        fprintf(canvas->out, "cx=\"%.2f\" cy=\"%.2f\" r=\"%.2f\"/>\n", centre.x, centre.y,
                (double)volume->radius_m * canvas->scale);
        return;
    }
    Vec2 corners[4];
    volume_corners(volume, corners);
    fputs("d=\"", canvas->out);
    for (int i = 0; i < 4; i++)
        canvas_path_to(canvas, i == 0 ? 'M' : 'L', canvas_pixel(canvas, storey, corners[i]));
    fputs("z\"/>\n", canvas->out);
}

static void draw_shape(const Canvas *canvas, PlaceKind kind, const Place *place)
{
    const Volume *volume = &place->volume;
    if (kind == PLACE_ROUTE) {
        const RoutePoint *points = place->route.points;
        for (uint32_t i = 0; i < place->route.count - !place->route.is_loop; i++)
            draw_line(canvas, points[i].position, points[(i + 1) % place->route.count].position, STYLES[kind].colour,
                      false, i == 0);
    } else if (kind == PLACE_LINK) {
        Vec3 where;
        bool is_dead = survey_is_off_mesh(canvas->mesh, kind, place, &where);
        draw_line(canvas, volume->base, place->link.to, is_dead ? SVG_FAULT_COLOUR : STYLES[kind].colour, is_dead,
                  place->link.is_one_way);
    } else if (kind != PLACE_LIGHT && (volume->radius_m > 0.0f || volume->size.x > 0.0f)) {
        draw_volume(canvas, kind, volume);
    }
}

static void draw_point(const Canvas *canvas, PlaceKind kind, Vec3 point)
{
    if (survey_reaches(canvas->mesh, point))
        svg_draw_sign(canvas, kind, pixel_of(canvas, point));
    else
        svg_draw_fault(canvas, pixel_of(canvas, point));
}

static bool covers_another(const Labels *labels, Label label)
{
    for (const Label *other = labels->items; other < labels->items + labels->count; other++) {
        if (label.left < other->right && other->left < label.right &&
            fabs(label.baseline - other->baseline) < LABEL_HEIGHT)
            return true;
    }
    return false;
}

/* Moves it down until it is clear of the others, and returns its baseline. */
static double find_room(Labels *labels, Label label)
{
    for (int shifts = 0; shifts < MAX_LABEL_SHIFTS && covers_another(labels, label); shifts++)
        label.baseline += LABEL_HEIGHT + 1;
    if (labels->count < MAX_LABELS_KEPT_APART)
        ARRAY_PUSH(labels, label);
    return label.baseline;
}

/* To the right of the point, unless the edge of the panel is too near. */
static void draw_name(const Canvas *canvas, Labels *labels, Vec3 point, const char *colour, const char *name,
                      const char *remark)
{
    char text[160];
    double width = snprintf(text, sizeof text, "%s%s", name, remark) * LABEL_WIDTH_PER_BYTE;
    double room = (double)(canvas->shown.max.x - point.x) * canvas->scale;
    bool fits = room > LABEL_OFFSET + width || room > canvas->panel_width / 2.0;
    Pixel at = pixel_of(canvas, point);
    at.x += fits ? LABEL_OFFSET : -LABEL_OFFSET;
    double left = fits ? at.x : at.x - width;
    at.y = find_room(labels, (Label){left, left + width, at.y - 5.0});
    canvas_label(canvas, at, colour, fits ? "start" : "end", text);
}

static void draw_signs_and_name(const Canvas *canvas, Labels *labels, PlaceKind kind, const Place *place)
{
    Vec3 base = place->volume.base;
    Vec3 where;
    bool is_off = survey_is_off_mesh(canvas->mesh, kind, place, &where);
    if (kind == PLACE_ROUTE) {
        for (uint32_t i = 0; i < place->route.count; i++)
            draw_point(canvas, kind, place->route.points[i].position);
    } else if (kind == PLACE_LINK) {
        draw_point(canvas, kind, base);
        draw_point(canvas, kind, place->link.to);
    } else if (is_off) {
        svg_draw_fault(canvas, pixel_of(canvas, base));
    } else {
        svg_draw_sign(canvas, kind, pixel_of(canvas, base));
    }

    const char *colour = is_off ? SVG_FAULT_COLOUR : STYLES[kind].colour;
    const char *remark = !is_off ? "" : kind == PLACE_LINK ? " (dead)" : " (off the mesh)";
    draw_name(canvas, labels, base, colour, place->name, remark);
    if (kind == PLACE_LINK && storey_of(canvas, base) != storey_of(canvas, place->link.to))
        draw_name(canvas, labels, place->link.to, colour, place->name, remark);
}

void svg_draw_places(const Canvas *canvas)
{
    const Places *places = &canvas->level->places;
    for (PlaceKind kind = 0; kind < PLACE_KIND_COUNT; kind++) {
        for (uint32_t i = 0; i < places->of[kind].count; i++)
            draw_shape(canvas, kind, &places->of[kind].items[i]);
    }
    Labels labels = {0};
    for (PlaceKind kind = 0; kind < PLACE_KIND_COUNT; kind++) {
        for (uint32_t i = 0; i < places->of[kind].count; i++)
            draw_signs_and_name(canvas, &labels, kind, &places->of[kind].items[i]);
    }
    free(labels.items);
}
