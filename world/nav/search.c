#include "world/nav/search.h"

#include "world/core/heap.h"

/* In the open list, this stands for the goal itself. */
#define GOAL_ITEM NAV_NONE

/* A portal, taken to be crossed at its middle. */
typedef struct {
    uint32_t visit; /* the search that last reached it; one more once it has been expanded */
    float cost_m;
    EdgeId crossed; /* which of its two edges */
    EdgeId previous;
} Node;

struct Search {
    const NavMesh *mesh;
    Node *nodes;
    Heap open;
    uint32_t visit;
    NavPoint start, goal;
    float goal_cost_m;
    EdgeId goal_previous;
    RouteBuffer route;
};

/* A cheaper way to a portal adds an entry and leaves the old one, so each expansion may add one for every edge. */
static uint32_t most_open_entries(const NavMesh *mesh)
{
    uint32_t most = 1;
    for (PolyId id = nav_next_poly(mesh, NAV_NONE); id != NAV_NONE; id = nav_next_poly(mesh, id)) {
        uint32_t edges = nav_poly(mesh, id)->edge_count;
        most += (edges + 1) * edges;
    }
    return most;
}

Search *search_create(const NavMesh *mesh)
{
    Search *search = memory_alloc(1, sizeof *search);
    search->mesh = mesh;
    search->nodes = memory_alloc(mesh->portal_count, sizeof(Node));
    search->open.capacity = most_open_entries(mesh);
    search->open.keys = memory_alloc(search->open.capacity, sizeof(uint64_t));
    search->route.capacity = 2 * mesh->portal_count + 1;
    search->route.portals = memory_alloc(search->route.capacity, sizeof(EdgeId));
    search->route.spare = memory_alloc(search->route.capacity, sizeof(EdgeId));
    return search;
}

void search_destroy(Search *search)
{
    if (!search)
        return;
    free(search->nodes);
    free(search->open.keys);
    free(search->route.portals);
    free(search->route.spare);
    free(search);
}

/* Offers every way on from `from`, which was reached through `previous` at `cost_m`. */
static void expand(Search *search, NavPoint from, EdgeId previous, float cost_m)
{
    const NavMesh *mesh = search->mesh;
    if (from.poly == search->goal.poly) {
        float total_m = cost_m + vec3_distance(from.position, search->goal.position);
        if (total_m < search->goal_cost_m) {
            search->goal_cost_m = total_m;
            search->goal_previous = previous;
            heap_push(&search->open, heap_key(total_m, GOAL_ITEM));
        }
        return;
    }

    const NavPoly *poly = nav_poly(mesh, from.poly);
    const NavEdge *edges = nav_edge(mesh, poly->first_edge);
    for (uint32_t i = 0; i < poly->edge_count; i++) {
        if (edges[i].neighbour == NAV_NONE)
            continue;
        Node *node = &search->nodes[edges[i].portal];
        if (node->visit > search->visit)
            continue;

        Vec3 middle = nav_edge_middle(&edges[i]);
        float reached_m = cost_m + vec3_distance(from.position, middle);
        if (node->visit == search->visit && node->cost_m <= reached_m)
            continue;
        *node = (Node){search->visit, reached_m, poly->first_edge + i, previous};
        heap_push(&search->open, heap_key(reached_m + vec3_distance(middle, search->goal.position), node->crossed));
    }
}

void search_begin(Search *search, NavPoint start, NavPoint goal)
{
    const NavMesh *mesh = search->mesh;
    if (search->visit > UINT32_MAX - 4) {
        memset(search->nodes, 0, mesh->portal_count * sizeof(Node));
        search->visit = 0;
    }
    search->visit += 2;
    search->open.count = 0;
    search->start = start;
    search->goal = goal;
    search->goal_cost_m = INFINITY;
    if (nav_poly(mesh, start.poly)->island == nav_poly(mesh, goal.poly)->island)
        expand(search, start, NAV_NONE, 0.0f);
}

SearchStatus search_continue(Search *search, uint32_t *budget)
{
    const NavMesh *mesh = search->mesh;
    while (search->open.count > 0) {
        if (*budget == 0)
            return SEARCH_RUNNING;
        EdgeId item = heap_key_item(heap_pop(&search->open));
        if (item == GOAL_ITEM)
            return SEARCH_FOUND;

        Node *node = &search->nodes[nav_edge(mesh, item)->portal];
        if (node->visit > search->visit)
            continue;
        node->visit++;
        (*budget)--;
        const NavEdge *edge = nav_edge(mesh, node->crossed);
        expand(search, (NavPoint){nav_edge_middle(edge), edge->neighbour}, node->crossed, node->cost_m);
    }
    return SEARCH_UNREACHABLE;
}

static EdgeId portal_before(const Search *search, EdgeId portal)
{
    return search->nodes[nav_edge(search->mesh, portal)->portal].previous;
}

Route search_route(Search *search)
{
    RouteBuffer *route = &search->route;
    route->count = 0;
    for (EdgeId portal = search->goal_previous; portal != NAV_NONE; portal = portal_before(search, portal))
        route->spare[route->count++] = portal;
    for (uint32_t i = 0; i < route->count; i++)
        route->portals[i] = route->spare[route->count - 1 - i];

    route_straighten(search->mesh, route, search->start.position, search->goal.position);
    return (Route){route->portals, route->count, search->goal.position};
}
