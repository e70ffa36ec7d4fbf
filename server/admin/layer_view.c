/* Layers of influence. Reading them changes nothing in the simulation. */
#include "config/suggest.h"
#include "server/admin/route.h"
#include "world/nav/locate.h"

#include <string.h>

enum { SHADES = 9, LAYER_VIEW_MAX_SIDE = 65 };

typedef struct {
    const char *layer_name, *archetype_name;
    uint32_t layer;
    uint32_t archetype; /* whose knowledge it shows */
    Vec3 centre;
    float radius_m;
    float step_m;
    float reach_m;
} LayerView;

static json_t *rounded(float value)
{
    return json_real(round((double)value * 1000.0) / 1000.0);
}

static json_t *layer_view_list(const Sim *sim)
{
    Layers layers = sim->ai->def.influence.layers;
    json_t *names = json_array();
    for (uint32_t i = 0; i < layers.count; i++)
        json_array_append_new(names, json_string(layers.items[i].name));
    return json_pack("{s:o}", "layers", names);
}

/* From 1 to 9 by its part of the strongest, or from a to i if it is negative. */
static char shade_of(const json_t *value, double strongest)
{
    if (json_is_null(value))
        return '#';
    double number = json_real_value(value);
    if (number == 0.0)
        return '.';
    return (char)((number > 0.0 ? '0' : 'a' - 1) + (int)ceil(SHADES * (fabs(number) / strongest)));
}

static json_t *picture_of(const json_t *values)
{
    size_t side = json_array_size(values);
    double strongest = 0.0;
    for (size_t i = 0; i < side * side; i++)
        strongest = fmax(strongest, fabs(json_real_value(json_array_get(json_array_get(values, i / side), i % side))));

    json_t *picture = json_array();
    for (size_t row = 0; row < side; row++) {
        char line[LAYER_VIEW_MAX_SIDE];
        for (size_t column = 0; column < side; column++)
            line[column] = shade_of(json_array_get(json_array_get(values, row), column), strongest);
        json_array_append_new(picture, json_stringn(line, side));
    }
    return picture;
}

static json_t *layer_view_describe(const Sim *sim, const LayerView *view)
{
    const World *world = sim->world;
    MapReader reader = influence_reader(sim->ai, world, view->archetype, NULL);
    uint32_t half = min_u32((uint32_t)(view->radius_m / view->step_m), LAYER_VIEW_MAX_SIDE / 2);
    Vec3 corner = vec3_sub(view->centre, vec3_scale((Vec3){1.0f, 0.0f, 1.0f}, (float)half * view->step_m));
    Vec3 reach = {0.25f * view->step_m, view->reach_m, 0.25f * view->step_m};

    json_t *values = json_array();
    json_t *heights = json_array();
    for (uint32_t row = 0; row <= 2 * half; row++) {
        json_t *value_row = json_array();
        json_t *height_row = json_array();
        for (uint32_t column = 0; column <= 2 * half; column++) {
            Vec3 point = vec3_add(corner, vec3_scale((Vec3){(float)column, 0.0f, (float)row}, view->step_m));
            NavPoint place;
            bool is_ground =
                nav_locate_clear_of(influence_mesh(world), point, reach, world->doors.state.is_shut, &place);
            json_array_append_new(value_row,
                                  is_ground ? rounded(influence_read(&reader, view->layer, place)) : json_null());
            json_array_append_new(height_row, is_ground ? rounded(place.position.y) : json_null());
        }
        json_array_append_new(values, value_row);
        json_array_append_new(heights, height_row);
    }
    return json_pack("{s:I,s:o,s:o,s:o,s:o,s:o,s:o}", "tick", (json_int_t)world_tick(world), "x", rounded(corner.x),
                     "z", rounded(corner.z), "step", rounded(view->step_m), "picture", picture_of(values), "values",
                     values, "heights", heights);
}

json_t *layer_view_counts(const Sim *sim)
{
    MapStats map = sim->ai->influence ? sim->ai->influence->stats : (MapStats){0};
    DetourStats detours = sim->ai->detours ? sim->ai->detours->stats : (DetourStats){0};
    const struct {
        const char *name;
        uint64_t value;
    } counts[] = {
        {"refreshes", map.refreshes},
        {"refreshes_deferred", map.refreshes_deferred},
        {"reads", map.counts.reads},
        {"cells", map.counts.cells},
        {"cells_not_kept", map.counts.cells_not_kept},
        {"cells_cut_short", map.counts.cut_short},
        {"steps", map.counts.steps},
        {"routes", detours.searches},
        {"routes_waiting", detours.waiting},
        {"routes_late", detours.late},
        {"routes_failed", detours.failed},
    };
    json_t *described = json_object();
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        json_object_set_new(described, counts[i].name, json_integer((json_int_t)counts[i].value));
    return described;
}

static bool read_name(const char *given, const char *argument, const Binder *names, uint32_t kind, uint32_t *number,
                      Problem *problem)
{
    const char *name = given ? given : "";
    Suggestion suggestion = {.unknown = name};
    for (*number = 0; binder_name_at(names, kind, *number); ++*number) {
        if (strcmp(binder_name_at(names, kind, *number), name) == 0)
            return true;
        suggestion_offer(&suggestion, binder_name_at(names, kind, *number));
    }
    return problem_set(problem, "%s must name %s; %s", argument, kind == NAME_OF_LAYER ? "a layer" : "an archetype",
                       *number > 0 ? suggestion_advice(&suggestion) : "this world has none");
}

/* Where the first of an archetype is, or else the middle of the level. */
static Vec3 usual_centre(const World *world, uint32_t archetype)
{
    for (uint32_t slot = 0; slot < world->entities.table.rows; slot++) {
        if (world->entities.is_on_site[slot] && world->entities.archetype[slot] == archetype)
            return world->entities.position[slot];
    }
    const Bounds *bounds = &influence_mesh(world)->bounds;
    return vec3_at_height(vec3_ground(vec3_lerp(bounds->min, bounds->max, 0.5f)), bounds->min.y);
}

static const Field INFLUENCE[] = {
    {"layer", FIELD_TEXT, offsetof(LayerView, layer_name), .help = "which; if left out, they are listed",
     .placeholder = "NAME"},
    {"as", FIELD_TEXT, offsetof(LayerView, archetype_name), .help = "the archetype whose knowledge it shows",
     .placeholder = "NAME"},
    {"x", FIELD_REAL, offsetof(LayerView, centre.x), NULL, -1e7, 1e7,
     "of the middle; if left out, of the first of that archetype"},
    {"y", FIELD_REAL, offsetof(LayerView, centre.y), NULL, -1e7, 1e7, "the same"},
    {"z", FIELD_REAL, offsetof(LayerView, centre.z), NULL, -1e7, 1e7, "the same"},
    {"radius", FIELD_REAL, offsetof(LayerView, radius_m), "32", 0, 10000, "from the middle to each side"},
    {"step", FIELD_REAL, offsetof(LayerView, step_m), "1", 0.25, 10000,
     "between samples, if that makes no more than 65 across"},
    {"reach", FIELD_REAL, offsetof(LayerView, reach_m), "1.5", 0.1, 10000,
     "how far above or below the middle ground is looked for"},
};

static HttpResponse answer_influence(const Call *call)
{
    const Sim *sim = call->admin->sim;
    LayerView view = *(const LayerView *)call->arguments;
    if (!view.layer_name)
        return (HttpResponse){HTTP_OK, layer_view_list(sim)};

    Binder names = {.archetypes = sim->ai->def.archetypes, .layers = sim->ai->def.influence.layers};
    Problem problem;
    if (!read_name(view.layer_name, "layer", &names, NAME_OF_LAYER, &view.layer, &problem) ||
        !read_name(view.archetype_name, "as", &names, NAME_OF_ARCHETYPE, &view.archetype, &problem))
        return http_error(HTTP_BAD_REQUEST, problem.text);

    Vec3 usual = usual_centre(sim->world, view.archetype);
    view.centre = (Vec3){call_has(call, "x") ? view.centre.x : usual.x, call_has(call, "y") ? view.centre.y : usual.y,
                         call_has(call, "z") ? view.centre.z : usual.z};
    view.step_m = max_f32(view.step_m, 2.0f * view.radius_m / (LAYER_VIEW_MAX_SIDE - 1));
    return (HttpResponse){HTTP_OK, layer_view_describe(sim, &view)};
}

static const ApiRoute ROUTES[] = {
    {METHOD_GET, "/v1/influence", "influence", "A layer's values round a place", answer_influence,
     FIELDS_OF(INFLUENCE)},
};
const ApiRoutes LAYER_ROUTES = FIELDS_OF(ROUTES);
