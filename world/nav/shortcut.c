#include "world/nav/shortcut.h"

#include "world/core/heap.h"

enum { MAX_LABELS = SHORTCUT_MAX_PORTALS, BUCKETS = 4 * MAX_LABELS };

/* A way to a portal: so far to its last corner, and from there in a straight line between two vertices. */
typedef struct {
    EdgeId portal;
    uint32_t parent;
    Vec3 corner, left, right;
    float to_corner_m;
    float total_m; /* at least, from start to goal */
    bool is_replaced;
} Label;

struct Shortcut {
    Label labels[MAX_LABELS];
    uint32_t label_count;
    uint16_t buckets[BUCKETS]; /* a hash table from an edge to its best label plus 1 */
    uint64_t keys[MAX_LABELS];
    Heap open;
};

Shortcut *shortcut_create(void)
{
    return memory_alloc(1, sizeof(Shortcut));
}

void shortcut_destroy(Shortcut *shortcut)
{
    free(shortcut);
}

static float side_of(Vec3 from, Vec3 towards, Vec3 point)
{
    return vec2_cross(vec3_ground(vec3_sub(towards, from)), vec3_ground(vec3_sub(point, from)));
}

/* The shortest way from the label's corner to the goal that passes between its two vertices. */
static float least_total_m(const Label *label, Vec3 goal)
{
    float by_left_m = vec3_distance(label->corner, label->left) + vec3_distance(label->left, goal);
    float by_right_m = vec3_distance(label->corner, label->right) + vec3_distance(label->right, goal);
    bool is_in_sight =
        side_of(label->corner, label->left, goal) < 0.0f && side_of(label->corner, label->right, goal) > 0.0f;
    return label->to_corner_m + (is_in_sight ? vec3_distance(label->corner, goal) : min_f32(by_left_m, by_right_m));
}

/* Narrows the funnel to the next portal, or turns a corner if that is wholly out of sight. */
static Label extend(const Label *from, const NavEdge *edge)
{
    Label label = *from;
    bool is_past_left = side_of(from->corner, from->left, edge->a) > 0.0f;
    bool is_past_right = side_of(from->corner, from->right, edge->b) < 0.0f;
    if (is_past_left || is_past_right) {
        label.corner = is_past_left ? from->left : from->right;
        label.to_corner_m += vec3_distance(from->corner, label.corner);
    }
    if (is_past_left || is_past_right || side_of(from->corner, from->left, edge->b) <= 0.0f)
        label.left = edge->b;
    if (is_past_left || is_past_right || side_of(from->corner, from->right, edge->a) >= 0.0f)
        label.right = edge->a;
    return label;
}

static void offer(Shortcut *shortcut, Label label)
{
    uint32_t bucket = (label.portal * 0x9E3779B1u >> 16) % BUCKETS;
    while (shortcut->buckets[bucket] != 0 && shortcut->labels[shortcut->buckets[bucket] - 1].portal != label.portal)
        bucket = (bucket + 1) % BUCKETS;

    Label *rival = shortcut->buckets[bucket] != 0 ? &shortcut->labels[shortcut->buckets[bucket] - 1] : NULL;
    if (shortcut->label_count == MAX_LABELS || (rival && rival->total_m <= label.total_m + 0.01f))
        return;
    if (rival)
        rival->is_replaced = true;
    heap_push(&shortcut->open, heap_key(label.total_m, shortcut->label_count));
    shortcut->labels[shortcut->label_count++] = label;
    shortcut->buckets[bucket] = (uint16_t)shortcut->label_count;
}

static bool is_plain(const NavMesh *mesh, const SearchRules *rules, PolyId id)
{
    return !nav_is_behind(mesh, id, rules->barred_doors) && rules_cost(rules, nav_poly(mesh, id)) == 1.0f;
}

static void trace(const Shortcut *shortcut, uint32_t last, RouteBuffer *route)
{
    route->count = 0;
    for (uint32_t i = last; i != NAV_NONE; i = shortcut->labels[i].parent)
        route->count++;
    uint32_t place = route->count;
    for (uint32_t i = last; i != NAV_NONE; i = shortcut->labels[i].parent)
        route->portals[--place] = shortcut->labels[i].portal;
}

bool shortcut_find(Shortcut *shortcut, const NavMesh *mesh, const SearchRules *rules, NavPoint start, NavPoint goal,
                   float limit_m, RouteBuffer *route, uint32_t *steps)
{
    assert(route->capacity >= MAX_LABELS);
    memset(shortcut->buckets, 0, sizeof shortcut->buckets);
    shortcut->label_count = 0;
    shortcut->open = (Heap){.keys = shortcut->keys, .capacity = MAX_LABELS};

    /* With both vertices at its corner, the first label's funnel rules nothing out. */
    Label from = {.portal = NAV_NONE, .corner = start.position, .left = start.position, .right = start.position};
    uint32_t index = NAV_NONE;
    for (PolyId id = start.poly; id != goal.poly; id = nav_edge(mesh, from.portal)->neighbour) {
        (*steps)++;
        const NavPoly *poly = nav_poly(mesh, id);
        for (EdgeId e = poly->first_edge; e < poly->first_edge + poly->edge_count; e++) {
            const NavEdge *edge = nav_edge(mesh, e);
            if (edge->neighbour == NAV_NONE || edge->twin == from.portal || !is_plain(mesh, rules, edge->neighbour))
                continue;
            Label label = extend(&from, edge);
            label.portal = e;
            label.parent = index;
            label.total_m = max_f32(least_total_m(&label, goal.position), from.total_m);
            if (label.total_m < limit_m)
                offer(shortcut, label);
        }
        do {
            if (shortcut->open.count == 0)
                return false;
            index = heap_key_item(heap_pop(&shortcut->open));
        } while (shortcut->labels[index].is_replaced);
        from = shortcut->labels[index];
    }
    trace(shortcut, index, route);
    return true;
}
