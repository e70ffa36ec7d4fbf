#include "world/nav/search.h"

#include "world/nav/build.h"
#include "world/nav/coarse.h"
#include "world/nav/shortcut.h"

/* In the open list, this stands for the goal itself. */
#define GOAL_ITEM NAV_NONE

/* A route gets a second opinion if it is under so many tiles long, and then only a clearly shorter one is looked for.
 */
#define SHORT_ROUTE_TILES 5.0f
#define CLEARLY_SHORTER 0.96f

enum { LEAST_STEPS_BEFORE_COARSE = 256, STEPS_PER_REGION = 2 };

/* Going through this many passages takes about as long as a step. */
enum { PASSAGES_PER_STEP = 3 };

/* The best way found so far to a portal, which is taken to be crossed at its middle; or to a link, at its start. */
typedef struct {
    WayId way;
    uint32_t previous; /* a node, or NAV_NONE */
    float cost_m;
    bool is_expanded;
} Node;

/*
 * Nodes are numbered in the order reached, so those of one search lie together in the cache, and ties between them
 * fall the same way however the portals are numbered.
 */
struct Search {
    const NavMesh *mesh;
    Node *nodes;
    uint32_t node_count, node_capacity;
    uint32_t *stamps;     /* by portal: its node plus first_stamp, or less if this search has not reached it */
    uint32_t first_stamp; /* rises with each search, so that nothing need be cleared */
    Heap open;
    RouteBuffer route;
    CoarseSearch coarse;
    Shortcut *shortcut;

    SearchRules rules;
    NavPoint start, goal;
    EdgeId goal_first_edge;
    uint32_t goal_edge_count;
    NavBearings goal_bearings;
    float nearest_short_cut_m; /* from the goal to the end of a link that costs less than its length */
    float goal_cost_m;
    uint32_t goal_previous;

    uint32_t steps;
    uint32_t steps_owed; /* for passages, the coarse search and the second opinion: done at once, and paid for after */
    uint32_t passages;   /* gone through, and not yet counted in steps */
    bool is_found;
    bool keeps_to_regions;
};

static void fit_mesh(Search *search)
{
    const NavMesh *mesh = search->mesh;
    coarse_fit(&search->coarse, mesh);
    if (search->nodes && mesh->portal_count <= search->node_capacity && search->first_stamp < UINT32_MAX / 2)
        return;

    free(search->nodes);
    free(search->stamps);
    free(search->route.portals);
    search->node_capacity = mesh->portal_count + mesh->portal_count / 8 + 64;
    search->nodes = memory_alloc(search->node_capacity, sizeof(Node));
    search->node_count = 0;
    search->stamps = memory_alloc(search->node_capacity, sizeof(uint32_t));
    search->first_stamp = 1;
    search->route.capacity = 2 * max_u32(search->node_capacity, SHORTCUT_MAX_PORTALS);
    search->route.portals = memory_alloc(search->route.capacity, 2 * sizeof(EdgeId));
    search->route.spare = search->route.portals + search->route.capacity;
    search->open.keys =
        memory_grow(search->open.keys, &search->open.capacity, 4 * search->node_capacity, sizeof(uint64_t));
}

Search *search_create(const NavMesh *mesh)
{
    Search *search = memory_alloc(1, sizeof *search);
    search->mesh = mesh;
    search->shortcut = shortcut_create();
    fit_mesh(search);
    return search;
}

void search_set_mesh(Search *search, const NavMesh *mesh)
{
    search->mesh = mesh;
    fit_mesh(search);
}

void search_destroy(Search *search)
{
    if (!search)
        return;
    coarse_release(&search->coarse);
    shortcut_destroy(search->shortcut);
    free(search->nodes);
    free(search->stamps);
    free(search->open.keys);
    free(search->route.portals);
    free(search);
}

/* A cheaper way to a portal adds an entry and leaves the old one, so a strange mesh could need more than was allowed.
 */
static void add_to_open(Search *search, float priority, uint32_t item)
{
    Heap *open = &search->open;
    if (open->count == open->capacity)
        open->keys = memory_grow(open->keys, &open->capacity, open->count + 1, sizeof(uint64_t));
    heap_push(open, heap_key(priority, item));
}

static float estimate_m(const Search *search, uint32_t portal)
{
    Vec3 point = search->mesh->portals[portal].point;
    const NavBearings *bearings = &search->mesh->bearings[portal];
    uint16_t widest = 0;
    for (int i = 0; i < NAV_LANDMARKS; i++) {
        uint16_t here = bearings->to[i];
        uint16_t there = search->goal_bearings.to[i];
        uint16_t apart = (uint16_t)((here > there ? here : there) - (here > there ? there : here));
        widest = apart > widest ? apart : widest;
    }
    float straight_m = min_f32(vec3_distance(point, search->goal.position), search->nearest_short_cut_m);
    return max_f32((float)widest * search->mesh->landmark_unit_m, straight_m);
}

static bool leads_to_goal(const Search *search, WayId way)
{
    return nav_way_edge(search->mesh, way ^ 1) - search->goal_first_edge < search->goal_edge_count;
}

static PolyId poly_beyond(const NavMesh *mesh, WayId way)
{
    return nav_edge(mesh, nav_way_edge(mesh, way))->neighbour;
}

/* The portal's node, now reached this way; or NAV_NONE if it has a better way already. */
static inline uint32_t reach(Search *search, WayId way, float cost_m, uint32_t previous)
{
    uint32_t index = search->stamps[way / 2] - search->first_stamp;
    if (index >= search->node_count) {
        index = search->node_count++;
        search->stamps[way / 2] = search->first_stamp + index;
    } else if (search->nodes[index].is_expanded || !(cost_m < search->nodes[index].cost_m)) {
        return NAV_NONE;
    }
    search->nodes[index] = (Node){way, previous, cost_m};
    return index;
}

static bool is_barred(const Search *search, WayId way)
{
    return (nav_way_traits(search->mesh, way) & (WAY_TO_PLACE | WAY_BY_LINK)) &&
           nav_is_behind(search->mesh, poly_beyond(search->mesh, way), search->rules.barred_doors);
}

/*
 * Most polygons leave nothing to choose. Unless it has the goal, a plain passage is gone through at once and a plain
 * dead end is left out, so only a way to a choice costs an estimate and a place in the open list.
 */
static inline void offer(Search *search, WayId way, float cost_m, uint32_t previous)
{
    const NavMesh *mesh = search->mesh;
    while (nav_way_traits(mesh, way) == WAY_TO_PASSAGE && !leads_to_goal(search, way)) {
        WayId on = nav_way_beside(mesh, way ^ 1);
        __builtin_prefetch(&mesh->bearings[on / 2]); /* in case the passage ends there */
        previous = reach(search, way, cost_m, previous);
        if (previous == NAV_NONE)
            return;
        cost_m += vec3_distance(mesh->portals[way / 2].point, mesh->portals[on / 2].point);
        way = on;
        search->passages++;
    }
    if ((nav_way_traits(mesh, way) == WAY_TO_DEAD_END && !leads_to_goal(search, way)) || is_barred(search, way))
        return;
    uint32_t index = reach(search, way, cost_m, previous);
    if (index != NAV_NONE)
        add_to_open(search, cost_m + search->rules.weight * estimate_m(search, way / 2), index);
}

/* Offers every way on from `from`, which was reached through `previous` at `cost_m`. */
static void expand(Search *search, NavPoint from, uint32_t previous, float cost_m)
{
    const NavMesh *mesh = search->mesh;
    const NavPoly *poly = nav_poly(mesh, from.poly);
    float per_m = rules_cost(&search->rules, poly);
    if (from.poly == search->goal.poly) {
        float total_m = cost_m + per_m * vec3_distance(from.position, search->goal.position);
        if (total_m < search->goal_cost_m) {
            search->goal_cost_m = total_m;
            search->goal_previous = previous;
            add_to_open(search, total_m, GOAL_ITEM);
        }
        return;
    }

    for (EdgeId id = nav_next_way(mesh, poly, NAV_NONE); id != NAV_NONE; id = nav_next_way(mesh, poly, id)) {
        if (nav_is_link(mesh, id) && nav_link(mesh, id)->is_wrong_way)
            continue;
        WayId way = nav_way(mesh, id);
        offer(search, way, cost_m + per_m * vec3_distance(from.position, mesh->portals[way / 2].point), previous);
    }
}

/* The same for a polygon of plain ground with no links, and without the goal. It reads only portals. */
static void expand_plain(Search *search, uint32_t index)
{
    const NavMesh *mesh = search->mesh;
    WayId back = search->nodes[index].way ^ 1;
    float cost_m = search->nodes[index].cost_m;
    Vec3 from = mesh->portals[back / 2].point;
    for (WayId way = nav_way_beside(mesh, back); way != back; way = nav_way_beside(mesh, way))
        offer(search, way, cost_m + vec3_distance(from, mesh->portals[way / 2].point), index);
}

static float nearest_short_cut_m(const NavMesh *mesh, Vec3 goal)
{
    float nearest_m = INFINITY;
    for (const NavLink *link = mesh->links; link < mesh->links + mesh->link_count; link++) {
        if (link->edge.neighbour != NAV_NONE &&
            square(link->cost_m + 0.01f) < vec3_distance_sq(link->edge.a, link->edge.b))
            nearest_m = min_f32(nearest_m, link->cost_m + vec3_distance(link->edge.b, goal));
    }
    return nearest_m;
}

void search_begin(Search *search, NavPoint start, NavPoint goal, const SearchRules *rules)
{
    const NavMesh *mesh = search->mesh;
    fit_mesh(search);
    search->first_stamp += search->node_count;
    search->node_count = 0;
    search->open.count = 0;
    search->rules = *rules;
    search->rules.weight = max_f32(rules->weight, 1.0f);
    search->start = start;
    search->goal = goal;
    search->goal_cost_m = INFINITY;
    search->steps = 0;
    search->steps_owed = 0;
    search->passages = 0;
    search->keeps_to_regions = false;
    search->is_found = false;
    if (nav_island(mesh, start.poly) != nav_island(mesh, goal.poly) ||
        nav_is_behind(mesh, goal.poly, rules->barred_doors))
        return;

    search->goal_first_edge = nav_poly(mesh, goal.poly)->first_edge;
    search->goal_edge_count = nav_poly(mesh, goal.poly)->edge_count;
    search->goal_bearings = nav_bearings_at(mesh, goal);
    search->nearest_short_cut_m = nearest_short_cut_m(mesh, goal.position);
    expand(search, start, NAV_NONE, 0.0f);
}

/* Once the search has spent what the coarse one would cost, so asking can at most double the work. */
static void consult_regions_if_due(Search *search)
{
    const NavMesh *mesh = search->mesh;
    if (search->keeps_to_regions ||
        search->steps < max_u32(STEPS_PER_REGION * mesh->regions.count, LEAST_STEPS_BEFORE_COARSE))
        return;
    search->steps_owed += STEPS_PER_REGION * mesh->regions.count;
    search->keeps_to_regions = true;
    if (!coarse_search(&search->coarse, mesh, &search->rules, search->start.poly, search->goal.poly))
        search->open.count = 0;
}

static void take_step(Search *search, uint32_t index)
{
    const NavMesh *mesh = search->mesh;
    Node *node = &search->nodes[index];
    uint32_t traits = nav_way_traits(mesh, node->way);
    node->is_expanded = true;
    if (traits & WAY_BY_LINK) {
        const NavLink *link = nav_link(mesh, nav_way_edge(mesh, node->way));
        expand(search, (NavPoint){link->edge.b, link->edge.neighbour}, index, node->cost_m + link->cost_m);
    } else if ((traits & (WAY_TO_PLACE | WAY_TO_LINKS)) || leads_to_goal(search, node->way)) {
        NavPoint beyond = {mesh->portals[node->way / 2].point, poly_beyond(mesh, node->way)};
        expand(search, beyond, index, node->cost_m);
    } else {
        expand_plain(search, index);
    }
    search->steps += 1 + search->passages / PASSAGES_PER_STEP;
    search->steps_owed += search->passages / PASSAGES_PER_STEP;
    search->passages %= PASSAGES_PER_STEP;
    consult_regions_if_due(search);
}

/* Returns whether the route is all on foot. */
static bool trace_route(Search *search)
{
    RouteBuffer *route = &search->route;
    bool is_on_foot = true;
    route->count = 0;
    for (uint32_t index = search->goal_previous; index != NAV_NONE; index = search->nodes[index].previous) {
        EdgeId portal = nav_way_edge(search->mesh, search->nodes[index].way);
        /* The search read no edges, and the funnel is about to. One may lie across two cache lines. */
        __builtin_prefetch(nav_edge(search->mesh, portal));
        __builtin_prefetch(&nav_edge(search->mesh, portal)->twin);
        route->spare[route->count++] = portal;
        is_on_foot &= !nav_is_link(search->mesh, portal);
    }
    for (uint32_t i = 0; i < route->count; i++)
        route->portals[i] = route->spare[route->count - 1 - i];
    route_straighten(search->mesh, &search->rules, route, search->start.position, search->goal.position);
    return is_on_foot;
}

static float pulled_length_m(const Search *search, const RouteBuffer *route)
{
    return route_length_m(search->mesh, &(Route){route->portals, route->count, search->goal.position},
                          search->start.position);
}

/* A route on foot costs at least its length, so a shorter one over plain ground is cheaper too. */
static void try_shortcut(Search *search)
{
    float straight_m = vec3_distance(search->start.position, search->goal.position);
    float short_m = SHORT_ROUTE_TILES * search->mesh->layout.tile_m;
    float length_m = straight_m < short_m ? pulled_length_m(search, &search->route) : INFINITY;
    if (length_m > short_m || CLEARLY_SHORTER * length_m <= straight_m)
        return;

    EdgeId portals[2][SHORTCUT_MAX_PORTALS];
    RouteBuffer other = {portals[0], portals[1], 0, SHORTCUT_MAX_PORTALS};
    if (!shortcut_find(search->shortcut, search->mesh, &search->rules, search->start, search->goal,
                       CLEARLY_SHORTER * length_m, &other, &search->steps_owed))
        return;
    route_straighten(search->mesh, &search->rules, &other, search->start.position, search->goal.position);
    if (pulled_length_m(search, &other) < length_m) {
        memcpy(search->route.portals, other.portals, other.count * sizeof(EdgeId));
        search->route.count = other.count;
    }
}

static void finish(Search *search)
{
    search->is_found = true;
    search->open.count = 0;
    if (trace_route(search))
        try_shortcut(search);
}

SearchStatus search_continue(Search *search, uint32_t *budget)
{
    const NavMesh *mesh = search->mesh;
    while (search->open.count > 0 || search->steps_owed > 0) {
        if (*budget == 0)
            return SEARCH_RUNNING;
        if (search->steps_owed > 0) {
            uint32_t paid = min_u32(search->steps_owed, *budget);
            search->steps_owed -= paid;
            *budget -= paid;
            continue;
        }

        uint32_t item = heap_key_item(heap_pop(&search->open));
        if (item == GOAL_ITEM) {
            finish(search);
            continue;
        }
        const Node *node = &search->nodes[item];
        if (node->is_expanded)
            continue;
        if (search->keeps_to_regions &&
            !coarse_is_useful(&search->coarse, nav_region(mesh, poly_beyond(mesh, node->way))))
            continue;
        (*budget)--;
        take_step(search, item);
    }
    return search->is_found ? SEARCH_FOUND : SEARCH_UNREACHABLE;
}

Route search_route(const Search *search)
{
    return (Route){search->route.portals, search->route.count, search->goal.position};
}
