#include "config/level/place.h"

#include "world/core/angle.h"

#include <stdio.h>
#include <string.h>

#define MIN_SIDE_M 0.01
#define MAX_SIDE_M 1e4
#define MAX_WAIT_S 86400

/* clang-format off */
#define AT_FIELD(help) {"at", FIELD_POINT, offsetof(Place, volume.base), NULL, 0, 0, help, .is_required = true}
#define YAW_FIELD {"yaw", FIELD_REAL, offsetof(Place, volume.yaw), "0", -360, 360, "in degrees: 0 faces +Z and 90 faces +X"}
#define SHAPE_FIELDS                                                                                                   \
    AT_FIELD("the middle of its bottom"),                                                                              \
    {"size", FIELD_POINT, offsetof(Place, volume.size), NULL, 0, 0, "a box's width, height and depth, in metres"},     \
    {"radius", FIELD_REAL, offsetof(Place, volume.radius_m), NULL, MIN_SIDE_M, MAX_SIDE_M, "a cylinder's, in metres"}, \
    {"height", FIELD_REAL, offsetof(Place, volume.size.y), NULL, MIN_SIDE_M, MAX_SIDE_M, "a cylinder's, in metres"},   \
    YAW_FIELD
/* clang-format on */

static const Field MARKER_FIELDS[] = {AT_FIELD("where it is"), YAW_FIELD};

static const Field SPAWN_POINT_FIELDS[] = {
    AT_FIELD("where it is"),
    YAW_FIELD,
    {"radius", FIELD_REAL, offsetof(Place, volume.radius_m), "0", 0, MAX_SIDE_M, "how far it scatters, in metres"},
};

static const Field ROUTE_FIELDS[] = {
    {"loop", FIELD_BOOL, offsetof(Place, route.is_loop), "true", 0, 0, "whether the last point leads to the first"},
};

static const Field ROUTE_POINT_KEYS[] = {
    {"at", FIELD_POINT, offsetof(RoutePoint, position), NULL, 0, 0, "where it is", .is_required = true},
    {"wait", FIELD_DURATION, offsetof(RoutePoint, wait_s), "0", 0, MAX_WAIT_S, "how long to stand there"},
};
const Fields ROUTE_POINT_FIELDS = FIELDS_OF(ROUTE_POINT_KEYS);

static const Field DOOR_FIELDS[] = {
    AT_FIELD("the middle of its bottom"),
    {"size", FIELD_POINT, offsetof(Place, volume.size), NULL, 0, 0, "its width, height and thickness, in metres",
     .is_required = true},
    YAW_FIELD,
    {"state", FIELD_CHOICE, offsetof(Place, door.state), "closed", 0, 0, "at the start", DOOR_STATE_NAMES,
     .is_live = true},
    {"closes_after", FIELD_DURATION, offsetof(Place, door.closes_after_s), "0", 0, MAX_WAIT_S,
     "how long it stays open after someone opens it on their way; 0 is for ever", .is_live = true},
};

static const Field LINK_FIELDS[] = {
    {"kind", FIELD_CHOICE, offsetof(Place, link.kind), "jump", 0, 0, "how it is crossed", LINK_KIND_NAMES},
    {"from", FIELD_POINT, offsetof(Place, volume.base), NULL, 0, 0, "where it starts", .is_required = true},
    {"to", FIELD_POINT, offsetof(Place, link.to), NULL, 0, 0, "where it ends", .is_required = true},
    {"one_way", FIELD_BOOL, offsetof(Place, link.is_one_way), NULL, 0, 0, "if left out, true only for a drop"},
    {"duration", FIELD_DURATION, offsetof(Place, link.duration_s), "0", 0, 3600,
     "how long crossing takes; 0 suits its kind and length"},
};

static const Field AREA_FIELDS[] = {
    {"type", FIELD_TEXT, offsetof(Place, area.type), NULL, 0, 0,
     "what archetypes give a cost for; the area's name if left out"},
    SHAPE_FIELDS,
};

static const Field OBSTACLE_FIELDS[] = {
    SHAPE_FIELDS,
    {"present", FIELD_BOOL, offsetof(Place, obstacle.is_present), "true", 0, 0, "whether it is there at the start",
     .is_live = true},
};

static const Field LIGHT_FIELDS[] = {
    AT_FIELD("where it is"),
    {"range", FIELD_REAL, offsetof(Place, volume.radius_m), "10", MIN_SIDE_M, MAX_SIDE_M,
     "how far it reaches, in metres"},
    {"intensity", FIELD_REAL, offsetof(Place, light.intensity), "1", 0, 1000, "how bright it is"},
    {"on", FIELD_BOOL, offsetof(Place, light.is_on), "true", 0, 0, "whether it is lit at the start"},
};

static const Field TRIGGER_FIELDS[] = {SHAPE_FIELDS};

static const char *const ROUTE_LISTS[] = {"points", NULL};
static const char *const DOOR_LISTS[] = {"keys", NULL};

const PlaceSyntax PLACE_SYNTAX[PLACE_KIND_COUNT] = {
    [PLACE_MARKER] = {"markers", FIELDS_OF(MARKER_FIELDS)},
    [PLACE_SPAWN_POINT] = {"spawn_points", FIELDS_OF(SPAWN_POINT_FIELDS)},
    [PLACE_ROUTE] = {"routes", FIELDS_OF(ROUTE_FIELDS), ROUTE_LISTS},
    [PLACE_DOOR] = {"doors", FIELDS_OF(DOOR_FIELDS), DOOR_LISTS},
    [PLACE_LINK] = {"links", FIELDS_OF(LINK_FIELDS)},
    [PLACE_AREA] = {"areas", FIELDS_OF(AREA_FIELDS)},
    [PLACE_OBSTACLE] = {"obstacles", FIELDS_OF(OBSTACLE_FIELDS)},
    [PLACE_LIGHT] = {"lights", FIELDS_OF(LIGHT_FIELDS)},
    [PLACE_TRIGGER] = {"triggers", FIELDS_OF(TRIGGER_FIELDS)},
};

typedef struct {
    const YamlNode *definition;
    char what[MAX_PLACE_NAME_BYTES + 32]; /* "the door 'gate'" */
    Place place;
    Arena scratch;
    Diagnostics *diagnostics;
} Reading;

/* Where a point is all that is needed, [x, y, z] is short for {at: [x, y, z]}. */
static bool read_fields_or_point(const Reading *reading, const YamlNode *node, const char *what, Fields fields,
                                 void *target)
{
    YamlNode point = {NODE_LIST, node->at, .key = "at", .key_at = node->at, .children = node->children};
    YamlNode mapping = {NODE_MAPPING, node->at, .children = &point};
    return yaml_read_fields(node->kind == NODE_LIST ? &mapping : node, what, fields, NULL, target,
                            reading->diagnostics);
}

static void read_route(Reading *reading)
{
    const YamlNode *list = yaml_find(reading->definition, "points");
    uint32_t count = list && list->kind == NODE_LIST ? yaml_count(list) : 0;
    if (count < 2 || count > MAX_ROUTE_POINTS) {
        diagnostics_error(reading->diagnostics, list ? list->at : reading->definition->at,
                          "%s needs 2 to %d points and has %u; write 'points: [[x, y, z], [x, y, z]]'", reading->what,
                          MAX_ROUTE_POINTS, count);
        return;
    }

    RoutePoint *points = arena_alloc(&reading->scratch, count, sizeof *points);
    RoutePoint *point = points;
    for (const YamlNode *node = list->children; node; node = node->next)
        read_fields_or_point(reading, node, "a route's point", ROUTE_POINT_FIELDS, point++);
    reading->place.route.points = points;
    reading->place.route.count = count;
    reading->place.volume.base = points[0].position;
}

static void check_shape(const Reading *reading)
{
    const YamlNode *size = yaml_find(reading->definition, "size");
    bool has_radius = yaml_find(reading->definition, "radius") != NULL;
    bool has_height = yaml_find(reading->definition, "height") != NULL;
    Vec3 sides = reading->place.volume.size;
    float least_m = min_f32(min_f32(sides.x, sides.y), sides.z);
    float most_m = max_f32(max_f32(sides.x, sides.y), sides.z);
    if (size ? has_radius || has_height : !has_radius || !has_height)
        diagnostics_error(reading->diagnostics, reading->definition->at,
                          "%s needs one shape; give 'size: [x, y, z]' for a box, or 'radius' and 'height' for a "
                          "cylinder",
                          reading->what);
    else if (size && (least_m < (float)MIN_SIDE_M || most_m > (float)MAX_SIDE_M))
        diagnostics_error(reading->diagnostics, size->at,
                          "%s has an impossible size; make each side from %g to %g metres", reading->what, MIN_SIDE_M,
                          MAX_SIDE_M);
}

static void finish_link(Reading *reading)
{
    Place *place = &reading->place;
    if (!yaml_find(reading->definition, "one_way"))
        place->link.is_one_way = place->link.kind == LINK_DROP;
    if (vec3_distance(place->volume.base, place->link.to) < (float)MIN_SIDE_M)
        diagnostics_error(reading->diagnostics, reading->definition->at, "%s ends where it starts; move one end",
                          reading->what);
}

static void read_definition(Reading *reading, PlaceKind kind)
{
    const PlaceSyntax *syntax = &PLACE_SYNTAX[kind];
    const YamlNode *definition = reading->definition;
    Place *place = &reading->place;
    fields_set_initial(syntax->fields, place);
    bool is_read = place_may_be_a_point(kind)
                       ? read_fields_or_point(reading, definition, reading->what, syntax->fields, place)
                       : yaml_read_fields(definition, reading->what, syntax->fields, syntax->list_keys, place,
                                          reading->diagnostics);
    if (!is_read)
        return;

    place->volume.yaw = angle_wrap(place->volume.yaw * RADIANS_PER_DEGREE);
    if (fields_find(syntax->fields, "size"))
        check_shape(reading);
    if (kind == PLACE_ROUTE)
        read_route(reading);
    else if (kind == PLACE_LINK)
        finish_link(reading);
    else if (kind == PLACE_AREA && !place->area.type)
        place->area.type = place->name;
    else if (kind == PLACE_DOOR)
        place->door.keys = yaml_read_words(yaml_find(definition, "keys"), &reading->scratch, &place->door.key_count,
                                           reading->diagnostics);
}

bool place_read(PlaceKind kind, const YamlNode *definition, Places *places, Diagnostics *diagnostics)
{
    const char *name = definition->key;
    if (name[0] == '\0' || strlen(name) > MAX_PLACE_NAME_BYTES)
        return diagnostics_error(diagnostics, definition->key_at, "a name must have 1 to %d bytes; rename this %s",
                                 MAX_PLACE_NAME_BYTES, PLACE_KIND_NAMES[kind]);
    if (places_find(places, kind, name) != PLACE_NONE)
        return diagnostics_error(diagnostics, definition->key_at, "another %s is called '%s'; rename one of them",
                                 PLACE_KIND_NAMES[kind], name);

    uint32_t errors_before = diagnostics->error_count;
    Reading reading = {.definition = definition, .place.name = name, .diagnostics = diagnostics};
    snprintf(reading.what, sizeof reading.what, "the %s '%s'", PLACE_KIND_NAMES[kind], name);
    read_definition(&reading, kind);
    bool is_added = diagnostics->error_count == errors_before &&
                    place_add(places, kind, &reading.place, definition->key_at, diagnostics);
    arena_release(&reading.scratch);
    return is_added;
}

bool place_add(Places *places, PlaceKind kind, const Place *place, Location at, Diagnostics *diagnostics)
{
    if (places_add(places, kind, place))
        return true;
    if (places->of[kind].count == MAX_PLACES_OF_KIND)
        return diagnostics_error(diagnostics, at, "'%s' makes over %d %s; use fewer", place->name, MAX_PLACES_OF_KIND,
                                 PLACE_SYNTAX[kind].section);
    return diagnostics_error(diagnostics, at, "'%s' makes over %d types of area; give like areas the same 'type'",
                             place->area.type, MAX_AREA_TYPES);
}
