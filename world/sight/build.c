/*
 * Builds the tree from the top down, cutting each node across the middle of its longest side. That needs no sorting
 * and no cost model, so it is quick enough to do whenever a level loads.
 *
 * Its weakness is that levels mix tiny triangles with huge ones, such as a ground of two, and a huge one would swell
 * every box on the way to its leaf. So triangles that are large for their node first get a branch of their own.
 */
#include "world/sight/tree.h"

enum { MAX_LEAF_FACES = 4, MIN_FACES_TO_SORT_BY_SIZE = 32 };

typedef struct {
    Vec3 centre;
    float width_m;
    uint32_t triangle;
} Item;

typedef struct {
    const Geometry *geometry;
    Item *items;
    Sight *sight;
} Build;

static void swap_items(Item *a, Item *b)
{
    Item held = *a;
    *a = *b;
    *b = held;
}

/* Both move the items that are below the limit to the front, and return how many those are. */
static uint32_t part_by_width(Item *items, uint32_t count, float limit_m)
{
    uint32_t below = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (items[i].width_m < limit_m)
            swap_items(&items[below++], &items[i]);
    }
    return below;
}

static uint32_t part_by_centre(Item *items, uint32_t count, uint32_t axis, float limit_m)
{
    uint32_t below = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (vec3_along(items[i].centre, axis) < limit_m)
            swap_items(&items[below++], &items[i]);
    }
    return below;
}

/* Reorders the items, and returns how many go to the first child: never none, and never all. */
static uint32_t split(Item *items, uint32_t count)
{
    Bounds centres = bounds_empty();
    float narrowest_m = INFINITY;
    float widest_m = 0.0f;
    for (uint32_t i = 0; i < count; i++) {
        bounds_include(&centres, items[i].centre);
        narrowest_m = min_f32(narrowest_m, items[i].width_m);
        widest_m = max_f32(widest_m, items[i].width_m);
    }

    Vec3 spread = vec3_sub(centres.max, centres.min);
    uint32_t axis = vec3_longest_axis(spread);
    float half_m = vec3_along(spread, axis) / 2.0f;
    bool is_mixed = count >= MIN_FACES_TO_SORT_BY_SIZE && narrowest_m < half_m && widest_m >= half_m;
    uint32_t first = is_mixed ? part_by_width(items, count, half_m)
                              : part_by_centre(items, count, axis, vec3_along(centres.min, axis) + half_m);
    return first > 0 && first < count ? first : count / 2;
}

static SightNode make_leaf(const Build *build, uint32_t first, uint32_t count)
{
    SightNode leaf = {bounds_empty(), first, count};
    for (uint32_t i = first; i < first + count; i++) {
        const Triangle *triangle = &build->geometry->triangles.items[build->items[i].triangle];
        for (int corner = 0; corner < 3; corner++) {
            build->sight->faces[i].vertices[corner] = triangle->vertices[corner];
            bounds_include(&leaf.bounds, build->sight->vertices[triangle->vertices[corner]]);
        }
    }
    return leaf;
}

static SightNode make_node(const Build *build, uint32_t first, uint32_t count, uint32_t depth)
{
    if (count <= MAX_LEAF_FACES)
        return make_leaf(build, first, count);

    Sight *sight = build->sight;
    uint32_t children = sight->nodes.count;
    ARRAY_PUSH(&sight->nodes, (SightNode){0});
    ARRAY_PUSH(&sight->nodes, (SightNode){0});
    uint32_t in_first = depth < SIGHT_MAX_SHAPED_DEPTH ? split(build->items + first, count) : count / 2;
    SightNode one = make_node(build, first, in_first, depth + 1);
    SightNode other = make_node(build, first + in_first, count - in_first, depth + 1);
    sight->nodes.items[children] = one;
    sight->nodes.items[children + 1] = other;

    SightNode node = {one.bounds, children, 0};
    bounds_include(&node.bounds, other.bounds.min);
    bounds_include(&node.bounds, other.bounds.max);
    return node;
}

static uint32_t list_items(const Geometry *geometry, Item *items)
{
    uint32_t count = 0;
    for (uint32_t t = 0; t < geometry->triangles.count; t++) {
        if (geometry->triangles.items[t].flags & TRIANGLE_NO_SIGHT)
            continue;
        Bounds bounds = geometry_triangle_bounds(geometry, &geometry->triangles.items[t]);
        items[count++] =
            (Item){vec3_lerp(bounds.min, bounds.max, 0.5f), vec3_longest(vec3_sub(bounds.max, bounds.min)), t};
    }
    return count;
}

Sight *sight_create(const Geometry *geometry)
{
    Sight *sight = memory_alloc(1, sizeof *sight);
    Build build = {geometry, memory_alloc(geometry->triangles.count, sizeof(Item)), sight};
    uint32_t count = list_items(geometry, build.items);
    if (count > 0) {
        sight->vertices = memory_copy(geometry->vertices.items, geometry->vertices.count, sizeof(Vec3));
        sight->faces = memory_alloc(count, sizeof(SightFace));
        ARRAY_PUSH(&sight->nodes, (SightNode){0});
        SightNode root = make_node(&build, 0, count, 0);
        sight->nodes.items[0] = root;
        sight->reach_m = max_f32(vec3_longest(root.bounds.min), vec3_longest(root.bounds.max));
    }
    free(build.items);
    return sight;
}

void sight_destroy(Sight *sight)
{
    if (!sight)
        return;
    free(sight->vertices);
    free(sight->faces);
    free(sight->nodes.items);
    free(sight);
}
