#include "server/cli/svg.h"

#include "server/cli/svg_cover.h"
#include "server/cli/svg_grid.h"
#include "server/cli/svg_places.h"
#include "world/survey.h"

#define WALL_COLOUR "#222222"
#define SMALL_ISLAND_COLOUR "#bdb5a8"

enum { MAP_SIDE = 1000, MIN_PANEL_SIDE = 360, LEGEND_WIDTH = 250, LEGEND_LINE = 20, SCALE_BAR_WIDTH = 180 };

static const char *const ISLAND_COLOURS[] = {"#9ecae8", "#f7c474", "#a3d9a0", "#d7b3e6",
                                             "#f3e57e", "#7fd6cb", "#f2b0b8", "#b9bdf2"};

static const char *colour_of_rank(uint32_t rank)
{
    return rank < COUNT_OF(ISLAND_COLOURS) ? ISLAND_COLOURS[rank] : SMALL_ISLAND_COLOUR;
}

/* A place that has strayed far off is left out of the picture, so that it does not shrink the level to a dot. */
static void show_point(Bounds *shown, const Bounds *mesh, Vec3 point)
{
    float reach_m = max_f32(mesh->max.x - mesh->min.x, mesh->max.z - mesh->min.z);
    Bounds near = bounds_around(point, (Vec3){reach_m, INFINITY, reach_m});
    if (bounds_overlap(&near, mesh))
        bounds_include(shown, point);
}

static Bounds choose_view(const Level *level, const NavMesh *mesh)
{
    Bounds shown = mesh->bounds;
    for (PlaceKind kind = 0; kind < PLACE_KIND_COUNT; kind++) {
        for (uint32_t i = 0; i < level->places.of[kind].count; i++) {
            const Place *place = &level->places.of[kind].items[i];
            show_point(&shown, &mesh->bounds, place->volume.base);
            if (kind == PLACE_LINK)
                show_point(&shown, &mesh->bounds, place->link.to);
            for (uint32_t p = 0; p < place->route.count; p++)
                show_point(&shown, &mesh->bounds, place->route.points[p].position);
        }
    }
    float border_m = 0.5f + 0.03f * max_f32(shown.max.x - shown.min.x, shown.max.z - shown.min.z);
    Vec3 border = {border_m, 0.0f, border_m};
    return (Bounds){vec3_sub(shown.min, border), vec3_add(shown.max, border)};
}

/* Arranges the panels in a block that is about square. */
static void plan_panels(Canvas *canvas)
{
    double width_m = (double)(canvas->shown.max.x - canvas->shown.min.x);
    double depth_m = (double)(canvas->shown.max.z - canvas->shown.min.z);
    uint32_t count = canvas->storeys.count;
    canvas->panel_columns = min_u32((uint32_t)ceil(sqrt(count * depth_m / width_m)), count);
    uint32_t rows = divide_round_up(count, canvas->panel_columns);
    double side = count > 1 ? 1.4 * MAP_SIDE : MAP_SIDE;
    canvas->scale =
        fmax(side / fmax(width_m * canvas->panel_columns, depth_m * rows), MIN_PANEL_SIDE / fmax(width_m, depth_m));
    canvas->panel_width = width_m * canvas->scale;
    canvas->panel_height = depth_m * canvas->scale;
}

static void draw_panel(const Canvas *canvas, uint32_t storey)
{
    Pixel corner = canvas_pixel(canvas, storey, vec3_ground(canvas->shown.min));
    fprintf(canvas->out,
            "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" fill=\"#f1f1ef\" stroke=\"#cccccc\"/>\n",
            corner.x, corner.y, canvas->panel_width, canvas->panel_height);
    const Bounds *bounds = &canvas->storeys.bounds[storey];
    char caption[96];
    int length = canvas->storeys.count > 1 ? snprintf(caption, sizeof caption, "Storey %u: ", storey) : 0;
    snprintf(caption + length, sizeof caption - (size_t)length, "y from %.1f to %.1f", (double)bounds->min.y,
             (double)bounds->max.y);
    canvas_text(canvas, (Pixel){corner.x, corner.y - SVG_AXIS_ROOM}, "", caption);
}

static void draw_polygons(const Canvas *canvas, const Survey *survey)
{
    const NavMesh *mesh = canvas->mesh;
    fputs("<g stroke=\"black\" stroke-opacity=\"0.12\" stroke-width=\"0.4\">\n", canvas->out);
    for (PolyId id = nav_next_poly(mesh, NAV_NONE); id != NAV_NONE; id = nav_next_poly(mesh, id)) {
        const NavPoly *poly = nav_poly(mesh, id);
        uint32_t storey = storeys_of_poly(&canvas->storeys, mesh, id);
        fprintf(canvas->out, "<path fill=\"%s\" d=\"", colour_of_rank(survey->ranks[nav_island(mesh, id)]));
        for (uint32_t i = 0; i < poly->edge_count; i++) {
            Vec2 corner = vec3_ground(nav_edge(mesh, poly->first_edge + i)->a);
            canvas_path_to(canvas, i == 0 ? 'M' : 'L', canvas_pixel(canvas, storey, corner));
        }
        fputs("z\"/>\n", canvas->out);
    }
    fputs("</g>\n", canvas->out);
}

/* An edge that leads to another panel is drawn too, or it would look like the end of the floor. */
static void draw_walls(const Canvas *canvas)
{
    const NavMesh *mesh = canvas->mesh;
    fprintf(canvas->out, "<g stroke=\"" WALL_COLOUR "\" stroke-width=\"%.2f\" stroke-linecap=\"round\">\n",
            fmin(fmax(0.2 * canvas->scale, 0.15), 1.2));
    for (PolyId id = nav_next_poly(mesh, NAV_NONE); id != NAV_NONE; id = nav_next_poly(mesh, id)) {
        const NavPoly *poly = nav_poly(mesh, id);
        uint32_t storey = storeys_of_poly(&canvas->storeys, mesh, id);
        for (uint32_t i = 0; i < poly->edge_count; i++) {
            const NavEdge *edge = nav_edge(mesh, poly->first_edge + i);
            bool is_wall = edge->neighbour == NAV_NONE;
            if (!is_wall && storeys_of_poly(&canvas->storeys, mesh, edge->neighbour) == storey)
                continue;
            fprintf(canvas->out, "<path%s d=\"", is_wall ? "" : " class=\"way\"");
            canvas_path_to(canvas, 'M', canvas_pixel(canvas, storey, vec3_ground(edge->a)));
            canvas_path_to(canvas, 'L', canvas_pixel(canvas, storey, vec3_ground(edge->b)));
            fputs("\"/>\n", canvas->out);
        }
    }
    fputs("</g>\n", canvas->out);
}

/* Writes the words beside a sign that was drawn at *at, and moves down a line. */
static void explain(const Canvas *canvas, Pixel *at, const char *text)
{
    canvas_text(canvas, (Pixel){at->x + 16.0, at->y + 4.0}, "", text);
    at->y += LEGEND_LINE;
}

static void explain_line(const Canvas *canvas, Pixel *at, const char *attributes, const char *text)
{
    fprintf(canvas->out, "<path %s d=\"M%.1f %.1fh16\"/>\n", attributes, at->x - 8.0, at->y);
    explain(canvas, at, text);
}

static void explain_islands(const Canvas *canvas, const Survey *survey, Pixel *at)
{
    for (uint32_t rank = 0; rank < survey->island_count && rank <= COUNT_OF(ISLAND_COLOURS); rank++) {
        char text[64];
        if (rank < COUNT_OF(ISLAND_COLOURS))
            snprintf(text, sizeof text, "island %u: %.0f m\u00b2", rank + 1, (double)survey->islands[rank].area_m2);
        else
            snprintf(text, sizeof text, "smaller islands: %u", survey->island_count - rank);
        fprintf(canvas->out, "<rect x=\"%.1f\" y=\"%.1f\" width=\"16\" height=\"12\" fill=\"%s\"/>\n", at->x - 8.0,
                at->y - 6.0, colour_of_rank(rank));
        explain(canvas, at, text);
    }
}

static void draw_scale(const Canvas *canvas, Pixel at)
{
    double length_m = canvas_round_length(canvas, SCALE_BAR_WIDTH);
    fprintf(canvas->out, "<path fill=\"none\" stroke=\"black\" stroke-width=\"1.5\" d=\"M%.1f %.1fv6h%.2fv-6\"/>\n",
            at.x, at.y, length_m * canvas->scale);
    char text[96];
    snprintf(text, sizeof text, "%g m", length_m);
    canvas_text(canvas, (Pixel){at.x + 6.0, at.y}, "", text);
    canvas_text(canvas, (Pixel){at.x, at.y + 1.5 * LEGEND_LINE}, "", "x runs across, and z down");
    canvas_text(canvas, (Pixel){at.x, at.y + 2.5 * LEGEND_LINE}, "", "y is written where grid lines cross");
}

static void draw_legend(const Canvas *canvas, const Survey *survey, Pixel at)
{
    explain_islands(canvas, survey, &at);
    explain_line(canvas, &at, "stroke=\"" WALL_COLOUR "\" stroke-width=\"1.2\"", "wall or ledge");
    if (canvas->storeys.count > 1)
        explain_line(canvas, &at, "class=\"way\"", "goes on in another storey");
    if (svg_shows_cover(canvas)) {
        explain_line(canvas, &at, "class=\"high\"", "high cover, and the way it faces");
        explain_line(canvas, &at, "class=\"low\"", "low cover");
        explain_line(canvas, &at, "class=\"peek\"", "where to peek from");
    }

    bool has_places = false;
    for (PlaceKind kind = 0; kind < PLACE_KIND_COUNT; kind++) {
        if (canvas->level->places.of[kind].count == 0)
            continue;
        svg_draw_sign(canvas, kind, at);
        explain(canvas, &at, PLACE_KIND_NAMES[kind]);
        has_places = true;
    }
    if (canvas->level->places.of[PLACE_LINK].count > 0)
        explain_line(canvas, &at, "stroke=\"" SVG_FAULT_COLOUR "\" stroke-width=\"1.8\" stroke-dasharray=\"5 3\"",
                     "dead link");
    if (has_places) {
        svg_draw_fault(canvas, at);
        explain(canvas, &at, "off the mesh");
    }
    draw_scale(canvas, (Pixel){at.x - 8.0, at.y + LEGEND_LINE});
}

static void draw_page(const Canvas *canvas, const Survey *survey, const char *title)
{
    enum { LONGEST_LEGEND_LINES = COUNT_OF(ISLAND_COLOURS) + PLACE_KIND_COUNT + 13 };
    Vec2 far_corner = vec3_ground(canvas->shown.max);
    double legend_x = canvas_pixel(canvas, canvas->panel_columns - 1, far_corner).x + SVG_MARGIN;
    double width = legend_x + LEGEND_WIDTH;
    double height = SVG_MARGIN + fmax(canvas_pixel(canvas, canvas->storeys.count - 1, far_corner).y,
                                      SVG_HEADING_HEIGHT + LONGEST_LEGEND_LINES * LEGEND_LINE);
    fprintf(canvas->out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" viewBox=\"0 0 %.0f %.0f\" "
            "font-family=\"sans-serif\" font-size=\"13\">\n"
            "<style>.label{font-size:12px;stroke:white;stroke-width:3px;stroke-linejoin:round;paint-order:stroke}"
            ".way{stroke:#e0559b;stroke-width:2px}" SVG_COVER_STYLES SVG_GRID_STYLES "</style>\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n",
            width, height, width, height);
    canvas_text(canvas, (Pixel){SVG_MARGIN, SVG_TITLE_LINE}, "font-size=\"18\" font-weight=\"bold\"", title);
    for (uint32_t storey = 0; storey < canvas->storeys.count; storey++)
        draw_panel(canvas, storey);
    draw_polygons(canvas, survey);
    draw_walls(canvas);
    if (svg_shows_cover(canvas))
        svg_draw_cover(canvas);
    svg_draw_grid(canvas);
    svg_draw_places(canvas);
    draw_legend(canvas, survey, (Pixel){legend_x, SVG_HEADING_HEIGHT + 8.0});
    fputs("</svg>\n", canvas->out);
}

Bytes svg_draw_level(const Level *level, const char *title)
{
    char *text = NULL;
    size_t size = 0;
    const NavMesh *mesh = level->sizes[0].mesh;
    Canvas canvas = {
        .out = open_memstream(&text, &size), .level = level, .mesh = mesh, .shown = choose_view(level, mesh)};
    assert(canvas.out);
    Survey survey;
    survey_init(&survey, mesh);
    storeys_init(&canvas.storeys, mesh);
    plan_panels(&canvas);
    draw_page(&canvas, &survey, title);
    storeys_release(&canvas.storeys);
    survey_release(&survey);
    int failed = fclose(canvas.out);
    assert(!failed);
    return (Bytes){(const uint8_t *)text, size};
}
