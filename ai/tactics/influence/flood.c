#include "ai/tactics/influence/flood.h"

#define WORTHWHILE_M 0.05f

typedef struct {
    Flood *flood;
    const NavMesh *mesh;
    const uint8_t *shut;
    float range_m;
    Heap open;
} Flooding;

static uint32_t bucket_of(PolyId poly)
{
    return (poly * 0x9E3779B1u >> 16) % FLOOD_BUCKETS;
}

static float side_of(Vec3 from, Vec3 towards, Vec3 point)
{
    return vec2_cross(vec3_ground(vec3_sub(towards, from)), vec3_ground(vec3_sub(point, from)));
}

static float distance_by(const FloodWay *way, Vec3 point)
{
    bool is_past_left = side_of(way->corner, way->left, point) > 0.0f;
    bool is_past_right = side_of(way->corner, way->right, point) < 0.0f;
    if (!is_past_left && !is_past_right)
        return way->to_corner_m + vec3_distance(way->corner, point);
    float by_left_m = vec3_distance(way->corner, way->left) + vec3_distance(way->left, point);
    float by_right_m = vec3_distance(way->corner, way->right) + vec3_distance(way->right, point);
    if (is_past_left && is_past_right)
        return way->to_corner_m + min_f32(by_left_m, by_right_m);
    return way->to_corner_m + (is_past_left ? by_left_m : by_right_m);
}

float flood_distance_m(const Flood *flood, NavPoint point)
{
    float least_m = INFINITY;
    for (uint32_t link = flood->buckets[bucket_of(point.poly)]; link != 0; link = flood->ways[link - 1].next) {
        if (flood->ways[link - 1].poly == point.poly)
            least_m = min_f32(least_m, distance_by(&flood->ways[link - 1], point.position));
    }
    return least_m;
}

/* With both vertices at its corner, a funnel rules nothing out. */
static FloodWay way_from(NavPoint place, EdgeId link, float distance_m)
{
    Vec3 at = place.position;
    return (FloodWay){place.poly, link, at, at, at, distance_m, distance_m};
}

/* Narrows the funnel to the next portal, or turns a corner if that is wholly out of sight. */
static FloodWay way_through(const FloodWay *from, EdgeId portal, const NavEdge *edge)
{
    FloodWay way = *from;
    bool is_past_left = side_of(from->corner, from->left, edge->a) > 0.0f;
    bool is_past_right = side_of(from->corner, from->right, edge->b) < 0.0f;
    bool turns = is_past_left || is_past_right;
    if (turns) {
        way.corner = is_past_left ? from->left : from->right;
        way.to_corner_m += vec3_distance(from->corner, way.corner);
    }
    if (turns || side_of(from->corner, from->left, edge->b) <= 0.0f)
        way.left = edge->b;
    if (turns || side_of(from->corner, from->right, edge->a) >= 0.0f)
        way.right = edge->a;
    way.poly = edge->neighbour;
    way.portal = portal;
    way.to_middle_m = distance_by(&way, nav_edge_middle(edge));
    return way;
}

static FloodWay *find_rival(Flood *flood, const FloodWay *way)
{
    for (uint32_t link = flood->buckets[bucket_of(way->poly)]; link != 0; link = flood->ways[link - 1].next) {
        if (flood->ways[link - 1].portal == way->portal)
            return &flood->ways[link - 1];
    }
    return NULL;
}

static void offer(Flooding *flooding, FloodWay way, float nearest_m)
{
    Flood *flood = flooding->flood;
    if (nearest_m > flooding->range_m)
        return;
    FloodWay *rival = find_rival(flood, &way);
    if (rival && rival->to_middle_m <= way.to_middle_m + WORTHWHILE_M)
        return;
    if (flood->count == FLOOD_MAX_WAYS) {
        flood->is_cut_short = true;
        return;
    }

    /* The rival still answers for its polygon, as it may be the better way to a part of it. */
    if (rival)
        rival->is_open = false;
    way.is_open = true;
    way.next = flood->buckets[bucket_of(way.poly)];
    heap_push(&flooding->open, heap_key(nearest_m, flood->count));
    flood->ways[flood->count++] = way;
    flood->buckets[bucket_of(way.poly)] = (uint16_t)flood->count;
}

static void expand(Flooding *flooding, const FloodWay *from)
{
    const NavMesh *mesh = flooding->mesh;
    const NavPoly *poly = nav_poly(mesh, from->poly);
    const NavEdge *edges = nav_edge(mesh, poly->first_edge);
    for (uint32_t i = 0; i < poly->edge_count; i++) {
        const NavEdge *edge = &edges[i];
        if (edge->neighbour == NAV_NONE || edge->twin == from->portal ||
            nav_is_behind(mesh, edge->neighbour, flooding->shut))
            continue;
        FloodWay way = way_through(from, poly->first_edge + i, edge);
        float along = segment_fraction_nearest(vec3_ground(edge->a), vec3_ground(edge->b), vec3_ground(way.corner));
        offer(flooding, way, way.to_corner_m + vec3_distance(way.corner, vec3_lerp(edge->a, edge->b, along)));
        flooding->flood->steps++;
    }
    for (EdgeId id = poly->first_link; id != NAV_NONE; id = nav_link(mesh, id)->next_link) {
        const NavEdge *edge = nav_edge(mesh, id);
        if (nav_link(mesh, edge->twin)->is_wrong_way || nav_is_behind(mesh, edge->neighbour, flooding->shut))
            continue;
        float distance_m = distance_by(from, edge->a) + nav_link(mesh, id)->cost_m;
        offer(flooding, way_from((NavPoint){edge->b, edge->neighbour}, id, distance_m), distance_m);
        flooding->flood->steps++;
    }
}

void flood_run(Flood *flood, const NavMesh *mesh, const uint8_t *shut, NavPoint start, float range_m)
{
    flood->count = 0;
    flood->steps = 0;
    flood->is_cut_short = false;
    memset(flood->buckets, 0, sizeof flood->buckets);

    Flooding flooding = {flood, mesh, shut, range_m, {.keys = flood->keys, .capacity = FLOOD_MAX_WAYS}};
    offer(&flooding, way_from(start, NAV_NONE, 0.0f), 0.0f);
    while (flooding.open.count > 0 && !flood->is_cut_short) {
        FloodWay *way = &flood->ways[heap_key_item(heap_pop(&flooding.open))];
        if (way->is_open)
            expand(&flooding, way);
    }
}
