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

/* With both vertices at its corner, a funnel rules nothing out. */
static Funnel funnel_at(Vec3 corner, float to_corner_m)
{
    return (Funnel){corner, corner, corner, to_corner_m};
}

static Funnel funnel_through(const Flood *flood, Funnel funnel, const FloodWay *way);

/* From a corner of the portal of way `first`, through those after it up to `last`. */
static Funnel retrace(const Flood *flood, Funnel funnel, uint32_t first, uint32_t last)
{
    if (last == first)
        return funnel;
    const FloodWay *way = &flood->ways[last];
    return funnel_through(flood, retrace(flood, funnel, first, way->parent), way);
}

/* Turns corners until some of the segment from `left` to `right` is in sight. The funnel has come through `last`. */
static void turn_towards(const Flood *flood, Funnel *funnel, uint32_t last, Vec3 left, Vec3 right)
{
    for (;;) {
        bool is_past_left = side_of(funnel->corner, funnel->left, right) > 0.0f;
        bool is_past_right = side_of(funnel->corner, funnel->right, left) < 0.0f;
        if (!is_past_left && !is_past_right)
            return;

        /* What is behind the corner is past both. */
        if (is_past_left && is_past_right)
            is_past_left = vec3_distance_sq(funnel->left, right) < vec3_distance_sq(funnel->right, left);
        Vec3 corner = is_past_left ? funnel->left : funnel->right;
        Funnel turned = funnel_at(corner, funnel->to_corner_m + vec3_distance(funnel->corner, corner));
        *funnel = retrace(flood, turned, is_past_left ? funnel->left_way : funnel->right_way, last);
    }
}

static Funnel funnel_through(const Flood *flood, Funnel funnel, const FloodWay *way)
{
    turn_towards(flood, &funnel, way->parent, way->portal_left, way->portal_right);
    if (side_of(funnel.corner, funnel.left, way->portal_left) <= 0.0f) {
        funnel.left = way->portal_left;
        funnel.left_way = (uint16_t)(way - flood->ways);
    }
    if (side_of(funnel.corner, funnel.right, way->portal_right) >= 0.0f) {
        funnel.right = way->portal_right;
        funnel.right_way = (uint16_t)(way - flood->ways);
    }
    return funnel;
}

static float distance_by(const Flood *flood, const FloodWay *way, Vec3 point)
{
    Funnel funnel = way->funnel;
    turn_towards(flood, &funnel, (uint32_t)(way - flood->ways), point, point);
    return funnel.to_corner_m + vec3_distance(funnel.corner, point);
}

float flood_distance_m(const Flood *flood, NavPoint point)
{
    float least_m = INFINITY;
    for (uint32_t link = flood->buckets[bucket_of(point.poly)]; link != 0; link = flood->ways[link - 1].next) {
        const FloodWay *way = &flood->ways[link - 1];
        if (way->poly == point.poly &&
            way->funnel.to_corner_m + vec3_distance(way->funnel.corner, point.position) < least_m)
            least_m = min_f32(least_m, distance_by(flood, way, point.position));
    }
    return least_m;
}

static FloodWay *find_rival(Flood *flood, const FloodWay *way)
{
    for (uint32_t link = flood->buckets[bucket_of(way->poly)]; link != 0; link = flood->ways[link - 1].next) {
        if (flood->ways[link - 1].portal == way->portal)
            return &flood->ways[link - 1];
    }
    return NULL;
}

/* The way is drawn up in the first free place, and is kept if it is in range and has no better rival. */
static void offer(Flooding *flooding, FloodWay *way, float nearest_m)
{
    Flood *flood = flooding->flood;
    FloodWay *rival = find_rival(flood, way);
    if (nearest_m > flooding->range_m || (rival && rival->to_middle_m <= way->to_middle_m + WORTHWHILE_M))
        return;
    if (flood->count == FLOOD_MAX_WAYS) {
        flood->is_cut_short = true;
        return;
    }

    /* The rival still answers for its polygon, as it may be the better way to a part of it. */
    if (rival)
        rival->is_open = false;
    way->is_open = true;
    way->next = flood->buckets[bucket_of(way->poly)];
    heap_push(&flooding->open, heap_key(nearest_m, flood->count++));
    flood->buckets[bucket_of(way->poly)] = (uint16_t)flood->count;
}

/* At the start, or at the far end of a link. */
static void offer_place(Flooding *flooding, NavPoint place, EdgeId link, float distance_m)
{
    FloodWay *way = &flooding->flood->ways[flooding->flood->count];
    *way = (FloodWay){place.poly, link, funnel_at(place.position, distance_m), .to_middle_m = distance_m};
    offer(flooding, way, distance_m);
}

static void offer_portal(Flooding *flooding, const FloodWay *from, EdgeId portal, const NavEdge *edge)
{
    Flood *flood = flooding->flood;

    /* Many portals are too far from the last corner even in a straight line, which is quicker to tell. */
    Vec2 last = vec3_ground(from->funnel.corner);
    if (vec2_distance_sq(segment_nearest(vec3_ground(edge->a), vec3_ground(edge->b), last), last) >
        square(flooding->range_m - from->funnel.to_corner_m))
        return;

    FloodWay *way = &flood->ways[flood->count];
    *way = (FloodWay){edge->neighbour, portal, .portal_left = edge->b, .portal_right = edge->a,
                      .parent = (uint16_t)(from - flood->ways)};
    way->funnel = funnel_through(flood, from->funnel, way);

    Vec3 corner = way->funnel.corner;
    float along = segment_fraction_nearest(vec3_ground(edge->a), vec3_ground(edge->b), vec3_ground(corner));
    float nearest_m = way->funnel.to_corner_m + vec3_distance(corner, vec3_lerp(edge->a, edge->b, along));
    if (nearest_m > flooding->range_m)
        return;
    way->to_middle_m = distance_by(flood, way, nav_edge_middle(edge));
    offer(flooding, way, nearest_m);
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
        offer_portal(flooding, from, poly->first_edge + i, edge);
        flooding->flood->steps++;
    }
    for (EdgeId id = poly->first_link; id != NAV_NONE; id = nav_link(mesh, id)->next_link) {
        const NavEdge *edge = nav_edge(mesh, id);
        if (nav_link(mesh, edge->twin)->is_wrong_way || nav_is_behind(mesh, edge->neighbour, flooding->shut))
            continue;
        float distance_m = distance_by(flooding->flood, from, edge->a) + nav_link(mesh, id)->cost_m;
        offer_place(flooding, (NavPoint){edge->b, edge->neighbour}, id, distance_m);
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
    offer_place(&flooding, start, NAV_NONE, 0.0f);
    while (flooding.open.count > 0 && !flood->is_cut_short) {
        FloodWay *way = &flood->ways[heap_key_item(heap_pop(&flooding.open))];
        if (way->is_open)
            expand(&flooding, way);
    }
}
