#include "server/host/layer_view.h"

#include "world/nav/locate.h"

enum { SHADES = 9 };

static json_t *rounded(float value)
{
    return json_real(round((double)value * 1000.0) / 1000.0);
}

json_t *layer_view_list(const Sim *sim)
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

json_t *layer_view_describe(const Sim *sim, const LayerView *view)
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
