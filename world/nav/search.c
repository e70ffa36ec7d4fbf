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

/* A portal, taken to be crossed at its middle; or a link, at its start. */
typedef struct {
    uint32_t visit; /* the search that last reached it; one more once it has been expanded */
    float cost_m;
    EdgeId crossed; /* which of its two edges */
    EdgeId previous;
} Node;

struct Search {
    const NavMesh *mesh;
    Node *nodes;
    uint32_t node_capacity;
    Heap open;
    uint32_t visit;
    RouteBuffer route;
    CoarseSearch coarse;
    Shortcut *shortcut;

    SearchRules rules;
    NavPoint start, goal;
    NavBearings goal_bearings;
    float nearest_short_cut_m; /* from the goal to the end of a link that costs less than its length */
    float goal_cost_m;
    EdgeId goal_previous;

    uint32_t steps;
    uint32_t steps_owed; /* for the coarse search and the second opinion, which are done at once and paid for after */
    bool is_found;
    bool keeps_to_regions;
};

static void fit_mesh(Search *search)
{
    const NavMesh *mesh = search->mesh;
    coarse_fit(&search->coarse, mesh);
    if (search->nodes && mesh->portal_count <= search->node_capacity && search->visit < UINT32_MAX - 4)
        return;

    free(search->nodes);
    free(search->route.portals);
    search->node_capacity = mesh->portal_count + mesh->portal_count / 8 + 64;
    search->nodes = memory_alloc(search->node_capacity, sizeof(Node));
    search->visit = 0;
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
    free(search->open.keys);
    free(search->route.portals);
    free(search);
}

/* A cheaper way to a portal adds an entry and leaves the old one, so a strange mesh could need more than was allowed.
 */
static void add_to_open(Search *search, float priority, EdgeId item)
{
    Heap *open = &search->open;
    if (open->count == open->capacity)
        open->keys = memory_grow(open->keys, &open->capacity, open->count + 1, sizeof(uint64_t));
    heap_push(open, heap_key(priority, item));
}

static float estimate_m(const Search *search, uint32_t portal, Vec3 point)
{
    const NavBearings *bearings = &search->mesh->bearings.items[portal];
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

static inline void offer(Search *search, EdgeId id, const NavEdge *edge, Vec3 point, float cost_m, EdgeId previous)
{
    Node *node = &search->nodes[edge->portal];
    if (node->visit == search->visit && node->cost_m <= cost_m)
        return;
    if (nav_is_behind(search->mesh, edge->neighbour, search->rules.barred_doors))
        return;
    *node = (Node){search->visit, cost_m, id, previous};

    /* The best portal offered is usually the next one expanded, and waiting for memory is most of a step. */
    const NavEdge *beyond = nav_edge(search->mesh, edge->twin);
    __builtin_prefetch(nav_poly(search->mesh, edge->neighbour));
    for (intptr_t line = -2; line <= 2; line++)
        __builtin_prefetch((const char *)beyond + line * CACHE_LINE_BYTES);
    add_to_open(search, cost_m + search->rules.weight * estimate_m(search, edge->portal, point), id);
}

/* Offers every way on from `from`, which was reached through `previous` at `cost_m`. */
static void expand(Search *search, NavPoint from, EdgeId previous, float cost_m)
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

    const NavEdge *edges = nav_edge(mesh, poly->first_edge);
    for (uint32_t i = 0; i < poly->edge_count; i++) {
        if (edges[i].neighbour == NAV_NONE || search->nodes[edges[i].portal].visit > search->visit)
            continue;
        Vec3 middle = nav_edge_middle(&edges[i]);
        offer(search, poly->first_edge + i, &edges[i], middle, cost_m + per_m * vec3_distance(from.position, middle),
              previous);
    }
    for (EdgeId id = poly->first_link; id != NAV_NONE; id = nav_link(mesh, id)->next_link) {
        const NavEdge *edge = nav_edge(mesh, id);
        if (!nav_link(mesh, id)->is_wrong_way && search->nodes[edge->portal].visit <= search->visit)
            offer(search, id, edge, edge->a, cost_m + per_m * vec3_distance(from.position, edge->a), previous);
    }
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
    search->visit += 2;
    search->open.count = 0;
    search->rules = *rules;
    search->rules.weight = max_f32(rules->weight, 1.0f);
    search->start = start;
    search->goal = goal;
    search->goal_cost_m = INFINITY;
    search->steps = 0;
    search->steps_owed = 0;
    search->keeps_to_regions = false;
    search->is_found = false;
    if (nav_island(mesh, start.poly) != nav_island(mesh, goal.poly) ||
        nav_is_behind(mesh, goal.poly, rules->barred_doors))
        return;

    search->goal_bearings = nav_bearings_at(mesh, goal);
    search->nearest_short_cut_m = nearest_short_cut_m(mesh, goal.position);
    expand(search, start, NAV_NONE, 0.0f);
}

/* Once the search has spent what the coarse one would cost, so asking can at most double the work. */
static void consult_regions_if_due(Search *search)
{
    const NavMesh *mesh = search->mesh;
    if (search->steps != max_u32(STEPS_PER_REGION * mesh->regions.count, LEAST_STEPS_BEFORE_COARSE))
        return;
    search->steps_owed = STEPS_PER_REGION * mesh->regions.count;
    search->keeps_to_regions = true;
    if (!coarse_search(&search->coarse, mesh, &search->rules, search->start.poly, search->goal.poly))
        search->open.count = 0;
}

static void take_step(Search *search, Node *node)
{
    const NavMesh *mesh = search->mesh;
    const NavEdge *edge = nav_edge(mesh, node->crossed);
    node->visit++;
    if (nav_is_link(mesh, node->crossed))
        expand(search, (NavPoint){edge->b, edge->neighbour}, node->crossed,
               node->cost_m + nav_link(mesh, node->crossed)->cost_m);
    else
        expand(search, (NavPoint){nav_edge_middle(edge), edge->neighbour}, node->crossed, node->cost_m);
    search->steps++;
    consult_regions_if_due(search);
}

static EdgeId portal_before(const Search *search, EdgeId portal)
{
    return search->nodes[nav_edge(search->mesh, portal)->portal].previous;
}

/* Returns whether the route is all on foot. */
static bool trace_route(Search *search)
{
    RouteBuffer *route = &search->route;
    bool is_on_foot = true;
    route->count = 0;
    for (EdgeId portal = search->goal_previous; portal != NAV_NONE; portal = portal_before(search, portal)) {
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

        EdgeId item = heap_key_item(heap_pop(&search->open));
        if (item == GOAL_ITEM) {
            finish(search);
            continue;
        }
        Node *node = &search->nodes[nav_edge(mesh, item)->portal];
        if (node->visit > search->visit)
            continue;
        if (search->keeps_to_regions &&
            !coarse_is_useful(&search->coarse, nav_region(mesh, nav_edge(mesh, node->crossed)->neighbour)))
            continue;
        (*budget)--;
        take_step(search, node);
    }
    return search->is_found ? SEARCH_FOUND : SEARCH_UNREACHABLE;
}

Route search_route(const Search *search)
{
    return (Route){search->route.portals, search->route.count, search->goal.position};
}
