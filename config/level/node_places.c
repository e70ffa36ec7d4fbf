#include "config/level/node_places.h"

#include "config/level/node_names.h"
#include "config/level/place.h"
#include "config/level/property.h"
#include "config/suggest.h"
#include "world/core/angle.h"

#include <stdio.h>
#include <string.h>

/* A door is often modelled as a plane, which has no thickness. */
#define LEAST_SIDE_M 0.1f

/* An area is often a patch that lies on the ground, and must hold what stands there. */
#define FLAT_REACH_M 1.0f

/* The definition that a world file would have held for one node. */
typedef struct {
    Model *model;
    const ModelNode *node;
    bool *is_stand_in;
    Location at;
    YamlNode definition;
    Diagnostics *diagnostics;
} Draft;

static void offer(Draft *draft, const char *key, YamlNode *value)
{
    if (!yaml_find(&draft->definition, key))
        property_prepend(&draft->definition.children, key, value);
}

static const ModelNode *after_descendants(const Draft *draft, const ModelNode *node)
{
    return draft->model->nodes.items + node->end;
}

static void mark_stand_in(const Draft *draft, const ModelNode *node)
{
    draft->is_stand_in[node - draft->model->nodes.items] = true;
}

/* Other tools keep properties on nodes too, so one that is not a key is wrong only if it is nearly one. */
static void take_properties(Draft *draft, PlaceKind kind)
{
    const PlaceSyntax *syntax = &PLACE_SYNTAX[kind];
    for (const YamlNode *property = draft->node->properties; property; property = property->next) {
        if (place_has_key(kind, property->key)) {
            offer(draft, property->key, property_copy(property, draft->at, &draft->model->arena));
            continue;
        }
        Suggestion suggestion = {.unknown = property->key};
        for (uint32_t i = 0; i < syntax->fields.count; i++)
            suggestion_offer(&suggestion, syntax->fields.items[i].name);
        for (const char *const *list = syntax->list_keys; list && *list; list++)
            suggestion_offer(&suggestion, *list);
        if (suggestion.best[0])
            diagnostics_warning(draft->diagnostics, draft->at, "the property '%s' is passed over; %s", property->key,
                                suggestion_advice(&suggestion));
    }
}

/* From the node's x axis, which lies level whichever of the other two its file calls up. */
static float yaw_of_node(const ModelNode *node)
{
    const Vec3 *axes = node->transform.axes;
    bool is_on_its_side = vec2_length(vec3_ground(axes[0])) < fabsf(axes[0].y);
    return yaw_of(is_on_its_side ? vec3_ground(axes[2]) : vec2_left(vec3_ground(axes[0])));
}

static void include_turned(Bounds *bounds, const ModelNode *node, Vec2 ahead, Vec3 point)
{
    Vec3 offset = vec3_sub(point, node->transform.origin);
    Vec2 ground = vec3_ground(offset);
    bounds_include(bounds, (Vec3){-vec2_cross(ahead, ground), offset.y, vec2_dot(ahead, ground)});
}

static void include_meshes(const Draft *draft, const ModelNode *part, bool with_children, Vec2 ahead, Bounds *bounds)
{
    const Geometry *geometry = &draft->model->geometry;
    mark_stand_in(draft, part);
    for (uint32_t t = part->first_triangle; t < part->first_triangle + part->triangle_count; t++) {
        for (int i = 0; i < 3; i++)
            include_turned(bounds, draft->node, ahead,
                           geometry->vertices.items[geometry->triangles.items[t].vertices[i]]);
    }
    for (const ModelNode *child = part + 1; with_children && child < after_descendants(draft, part);
         child = after_descendants(draft, child)) {
        PlaceKind kind;
        const char *name;
        if (node_role(child, &kind, &name) != NODE_IS_PLACE)
            include_meshes(draft, child, true, ahead, bounds);
    }
}

/* Along the axes that `ahead` gives, from the node's origin. An empty is the cube that Blender draws for it. */
static Bounds measure(const Draft *draft, PlaceKind kind, Vec2 ahead)
{
    /* A door's handle goes with it. What is under an area or a trigger is more likely the scenery inside it. */
    bool is_solid = kind == PLACE_DOOR || kind == PLACE_OBSTACLE;
    Bounds bounds = bounds_empty();
    include_meshes(draft, draft->node, is_solid, ahead, &bounds);
    if (bounds.min.x > bounds.max.x) {
        for (int i = 0; i < 8; i++) {
            Vec3 corner = {i & 1 ? 1.0f : -1.0f, i & 2 ? 1.0f : -1.0f, i & 4 ? 1.0f : -1.0f};
            include_turned(&bounds, draft->node, ahead, transform_point(&draft->node->transform, corner));
        }
    }
    if (!is_solid && bounds.max.y - bounds.min.y < LEAST_SIDE_M) {
        bounds.min.y -= FLAT_REACH_M;
        bounds.max.y += FLAT_REACH_M;
    }
    return bounds;
}

static void offer_shape(Draft *draft, PlaceKind kind)
{
    Arena *arena = &draft->model->arena;
    Vec2 ahead = yaw_direction(yaw_of_node(draft->node));
    Bounds bounds = measure(draft, kind, ahead);
    Vec3 middle = vec3_lerp(bounds.min, bounds.max, 0.5f);
    Vec2 offset = vec2_sub(vec2_scale(ahead, middle.z), vec2_scale(vec2_left(ahead), middle.x));
    offer(draft, "at",
          property_point(vec3_add(draft->node->transform.origin, vec3_at_height(offset, bounds.min.y)), arena));

    Vec3 size = vec3_sub(bounds.max, bounds.min);
    size = (Vec3){max_f32(size.x, LEAST_SIDE_M), max_f32(size.y, LEAST_SIDE_M), max_f32(size.z, LEAST_SIDE_M)};
    if (yaml_find(&draft->definition, "radius") || yaml_find(&draft->definition, "height")) {
        offer(draft, "radius", property_number((double)(max_f32(size.x, size.z) / 2.0f), arena));
        offer(draft, "height", property_number((double)size.y, arena));
    } else {
        offer(draft, "size", property_point(size, arena));
    }
}

static int compare_nodes(const void *one, const void *other)
{
    const ModelNode *a = *(const ModelNode *const *)one;
    const ModelNode *b = *(const ModelNode *const *)other;
    int order = node_name_compare(a->name, b->name);
    return order != 0 ? order : (a > b) - (a < b);
}

/* In the order of their names. They only show where points are. */
static const ModelNode **take_children(const Draft *draft, uint32_t *count)
{
    const ModelNode *end = after_descendants(draft, draft->node);
    const ModelNode **children = arena_alloc(&draft->model->arena, (size_t)(end - draft->node), sizeof *children);
    *count = 0;
    for (const ModelNode *child = draft->node + 1; child < end; child = after_descendants(draft, child)) {
        children[(*count)++] = child;
        mark_stand_in(draft, child);
    }
    qsort(children, *count, sizeof *children, compare_nodes);
    return children;
}

static bool offer_route(Draft *draft)
{
    Arena *arena = &draft->model->arena;
    uint32_t count;
    const ModelNode **children = take_children(draft, &count);
    if (count < 2 && !yaml_find(&draft->definition, "points"))
        return diagnostics_error(draft->diagnostics, draft->at,
                                 "a route needs 2 points or more and has %u; give it an empty child for each", count);

    YamlNode *points = arena_copy(arena, &(YamlNode){.kind = NODE_LIST}, 1, sizeof *points);
    for (uint32_t i = count; i-- > 0;) {
        YamlNode *point = arena_copy(arena, &(YamlNode){.kind = NODE_MAPPING}, 1, sizeof *point);
        property_prepend(&point->children, "at", property_point(children[i]->transform.origin, arena));
        const YamlNode *wait = node_property(children[i], "wait");
        if (wait)
            property_prepend(&point->children, "wait", property_copy(wait, draft->at, arena));
        property_prepend(&points->children, NULL, point);
    }
    offer(draft, "points", points);
    return true;
}

static bool offer_link(Draft *draft)
{
    uint32_t count;
    const ModelNode **children = take_children(draft, &count);
    if (count > 1 || (count == 0 && !yaml_find(&draft->definition, "to")))
        return diagnostics_error(draft->diagnostics, draft->at,
                                 "a link needs one child and has %u; give it an empty child where it ends", count);
    offer(draft, "from", property_point(draft->node->transform.origin, &draft->model->arena));
    if (count == 1)
        offer(draft, "to", property_point(children[0]->transform.origin, &draft->model->arena));
    return true;
}

static void read_node(Draft *draft, PlaceKind kind, const char *name, Places *places)
{
    Arena *arena = &draft->model->arena;
    take_properties(draft, kind);
    if ((kind == PLACE_ROUTE && !offer_route(draft)) || (kind == PLACE_LINK && !offer_link(draft)))
        return;
    if (place_has_key(kind, "size"))
        offer_shape(draft, kind);
    if (place_has_key(kind, "at"))
        offer(draft, "at", property_point(draft->node->transform.origin, arena));
    if (place_has_key(kind, "yaw"))
        offer(draft, "yaw", property_number((double)(yaw_of_node(draft->node) / RADIANS_PER_DEGREE), arena));
    if (kind == PLACE_AREA) {
        /* Copies of area.mud are all mud. */
        char *stem = arena_string(arena, name);
        stem[name_stem_length(name, strlen(name))] = '\0';
        offer(draft, "type", property_text(stem, arena));
    }

    draft->definition.key = name;
    place_read(kind, property_copy(&draft->definition, draft->at, arena), places, draft->diagnostics);
}

bool node_places_read(Model *model, const char *path, Places *places, bool *is_stand_in, Diagnostics *diagnostics)
{
    uint32_t errors_before = diagnostics->error_count;
    uint32_t doubtful_count = 0;
    Problem doubt;
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        const ModelNode *node = &model->nodes.items[i];
        PlaceKind kind;
        const char *name;
        NodeRole role = node_role(node, &kind, &name);
        if (role == NODE_IS_PLACE) {
            char where[1000];
            snprintf(where, sizeof where, "%.800s: node '%.100s'", path, node->name);
            Draft draft = {model, node, is_stand_in, {.file = where}, {.kind = NODE_MAPPING}, diagnostics};
            is_stand_in[i] = true;
            read_node(&draft, kind, name, places);
        } else if (role == NODE_IS_DOUBTFUL && !is_stand_in[i] && doubtful_count++ == 0) {
            problem_set(&doubt, "'%.100s'; if it is a place, call it '%s.%.100s'", node->name, PLACE_KIND_NAMES[kind],
                        name);
        }
    }
    if (doubtful_count > 0)
        diagnostics_warning(diagnostics, (Location){.file = path},
                            "%u node%s named like a place but read as scenery, such as %s", doubtful_count,
                            doubtful_count == 1 ? " is" : "s are", doubt.text);
    return diagnostics->error_count == errors_before;
}
