#include "ai/tactics/influence/lattice.h"

#include "world/core/heap.h"

#define FINEST_M 2.0f
#define COARSEST_M 32.0f
#define SQUARES_TO_THE_GOAL 24.0f

/* A little over half a square's diagonal, in sides. A polygon has a node in each square whose middle is this near. */
#define SQUARE_REACH 0.73f

/* Above 1, far fewer nodes are expanded, for routes that cost a little more. */
#define FIRST_WEIGHT 1.15f
#define LAST_WEIGHT 1e6f

/* A straight line replaces a part of the route unless it costs this many times as much. */
#define STRAIGHTER_IS_WORTH 1.02f

enum { PATIENT_NODES = 1024, DOUBLINGS_PER_PATIENCE = 4 };
enum { STEPS_PER_NODE = 6, STEPS_TO_BEGIN = 16, INDEX_SIZE = 2 * LATTICE_MAX_NODES };

static const Column NODE_COLUMNS[] = {COLUMN(LatticeNodes, tag, SCALAR_U32), COLUMN(LatticeNodes, cost, SCALAR_F32)};
static const TableSchema NODES_SCHEMA = TABLE_SCHEMA(LatticeNodes, "detour_nodes", NODE_COLUMNS);

static const Column HEAD_COLUMNS[] = {
    COLUMN(LatticeHead, spacing_m, SCALAR_F32),  COLUMN(LatticeHead, estimate_weight, SCALAR_F32),
    COLUMN(LatticeHead, patience, SCALAR_U32),   COLUMN(LatticeHead, greedier_at, SCALAR_U32),
    COLUMN(LatticeHead, goal, SCALAR_F32),       COLUMN(LatticeHead, goal_poly, SCALAR_U32),
    COLUMN(LatticeHead, open_count, SCALAR_U32), COLUMN(LatticeHead, open, SCALAR_U64),
    COLUMN(LatticeHead, index, SCALAR_U16),
};
static const TableSchema HEAD_SCHEMA = TABLE_SCHEMA(LatticeHead, "detour_search", HEAD_COLUMNS);

void lattice_init(Lattice *lattice)
{
    table_init(&lattice->nodes.table, &NODES_SCHEMA, LATTICE_MAX_NODES, 0);
    table_init(&lattice->head.table, &HEAD_SCHEMA, 1, 0);
    table_use_row(&lattice->head.table, 0);
}

void lattice_release(Lattice *lattice)
{
    table_release(&lattice->nodes.table);
    table_release(&lattice->head.table);
}

float lattice_spacing_m(Vec3 start, Vec3 goal)
{
    float spacing_m = FINEST_M;
    while (spacing_m < COARSEST_M && spacing_m * SQUARES_TO_THE_GOAL < vec3_distance(start, goal))
        spacing_m *= 2.0f;
    return spacing_m;
}

typedef struct {
    int32_t column, row;
} Square;

static Square square_at(const Lattice *lattice, Vec3 point)
{
    float spacing_m = *lattice->head.spacing_m;
    return (Square){(int32_t)floorf(point.x / spacing_m), (int32_t)floorf(point.z / spacing_m)};
}

static Vec2 middle_of(const Lattice *lattice, Square square)
{
    return vec2_scale((Vec2){(float)square.column + 0.5f, (float)square.row + 0.5f}, *lattice->head.spacing_m);
}

/* Only the low bits are kept, as the polygon tells the rest. */
static uint32_t pack(Square square)
{
    return (uint32_t)(uint16_t)square.column << 16 | (uint16_t)square.row;
}

static NavPoint place_of(const Lattice *lattice, uint32_t node)
{
    return (NavPoint){lattice->nodes.cost[node].position, lattice->nodes.tag[node].poly};
}

static Square square_of(const Lattice *lattice, uint32_t node)
{
    Square near = square_at(lattice, lattice->nodes.cost[node].position);
    uint32_t packed = lattice->nodes.tag[node].square;
    return (Square){near.column + (int16_t)((packed >> 16) - (uint32_t)near.column),
                    near.row + (int16_t)(packed - (uint32_t)near.row)};
}

static bool is_goal(const Lattice *lattice, PolyId poly, uint32_t square)
{
    return poly == *lattice->head.goal_poly && square == pack(square_at(lattice, *lattice->head.goal));
}

/* Where the node is in the index, or would be. */
static uint16_t *entry_of(const Lattice *lattice, PolyId poly, uint32_t square)
{
    uint16_t *index = *lattice->head.index;
    uint32_t at = cell_hash(&(CellKey){.poly = poly, .square = square}) % INDEX_SIZE;
    while (index[at] != 0 &&
           (lattice->nodes.tag[index[at] - 1].poly != poly || lattice->nodes.tag[index[at] - 1].square != square))
        at = (at + 1) % INDEX_SIZE;
    return &index[at];
}

static uint32_t add_node(Lattice *lattice, const GroundCost *ground, NavPoint place, Square square)
{
    uint32_t node = lattice->nodes.table.rows;
    table_use_row(&lattice->nodes.table, node);
    *entry_of(lattice, place.poly, pack(square)) = (uint16_t)(node + 1);
    lattice->nodes.tag[node] = (NodeTag){.poly = place.poly, .square = pack(square)};
    lattice->nodes.cost[node] = (NodeCost){place.position, ground_cost_at(ground, place), INFINITY};
    return node;
}

static Heap open_list(const Lattice *lattice)
{
    return (Heap){*lattice->head.open, *lattice->head.open_count, LATTICE_MAX_OPEN};
}

static void add_to_open(Lattice *lattice, uint32_t node)
{
    const NodeCost *cost = &lattice->nodes.cost[node];
    float estimate_m = *lattice->head.estimate_weight * vec3_distance(cost->position, *lattice->head.goal);
    Heap open = open_list(lattice);
    heap_push(&open, heap_key(cost->cost_m + estimate_m, node));
    *lattice->head.open_count = open.count;
}

/*
 * Where a layer makes all the ground dear, distance says little of the cost, and the search would flood everything
 * round it. So one that runs long trusts the distance more and more, and settles for a route that is merely good.
 */
static void grow_greedier(Lattice *lattice)
{
    *lattice->head.estimate_weight = min_f32(2.0f * *lattice->head.estimate_weight, LAST_WEIGHT);
    *lattice->head.greedier_at = lattice->nodes.table.rows + *lattice->head.patience / DOUBLINGS_PER_PATIENCE;
    *lattice->head.open_count = 0;
    for (uint32_t node = 0; node < lattice->nodes.table.rows; node++) {
        if (!lattice->nodes.tag[node].is_expanded)
            add_to_open(lattice, node);
    }
}

static void reach(Lattice *lattice, uint32_t node, uint32_t parent, float cost_m)
{
    NodeCost *cost = &lattice->nodes.cost[node];
    if (cost_m >= cost->cost_m)
        return;
    cost->cost_m = cost_m;
    lattice->nodes.tag[node].parent = parent;
    add_to_open(lattice, node);
}

static void begin_with_spacing(Lattice *lattice, const GroundCost *ground, NavPoint start, float spacing_m)
{
    table_reset(&lattice->nodes.table, 0);
    memset(lattice->head.index, 0, sizeof *lattice->head.index);
    *lattice->head.open_count = 0;
    *lattice->head.spacing_m = spacing_m;
    *lattice->head.estimate_weight = FIRST_WEIGHT;
    *lattice->head.greedier_at = *lattice->head.patience;
    reach(lattice, add_node(lattice, ground, start, square_at(lattice, start.position)), 0, 0.0f);
    ground_cost_count(ground, STEPS_TO_BEGIN);
}

void lattice_begin(Lattice *lattice, const GroundCost *ground, NavPoint start, NavPoint goal, uint32_t haste)
{
    *lattice->head.patience = PATIENT_NODES >> 2 * haste;
    *lattice->head.goal = goal.position;
    *lattice->head.goal_poly = goal.poly;
    begin_with_spacing(lattice, ground, start,
                       min_f32(lattice_spacing_m(start.position, goal.position) * (float)(1u << haste), COARSEST_M));
}

static bool is_full(const Lattice *lattice)
{
    return lattice->nodes.table.rows == LATTICE_MAX_NODES || *lattice->head.open_count == LATTICE_MAX_OPEN;
}

/* A way on from a node: so far to a point, and from there straight to a polygon's node in a square. */
typedef struct {
    float length_m;
    Vec3 by;
    PolyId poly;
    Square square;
} Stride;

static void offer(Lattice *lattice, const GroundCost *ground, uint32_t from, Stride stride)
{
    uint32_t entry = *entry_of(lattice, stride.poly, pack(stride.square));
    if (is_full(lattice) || (entry != 0 && lattice->nodes.tag[entry - 1].is_expanded))
        return;
    if (entry == 0) {
        Vec2 middle = middle_of(lattice, stride.square);
        bool is_last = is_goal(lattice, stride.poly, pack(stride.square));
        Vec3 point = is_last ? *lattice->head.goal : cell_point(ground->mesh, stride.poly, middle);
        if (vec2_distance(vec3_ground(point), middle) > SQUARE_REACH * *lattice->head.spacing_m)
            return;
        entry = 1 + add_node(lattice, ground, (NavPoint){point, stride.poly}, stride.square);
    }
    const NodeCost *here = &lattice->nodes.cost[from];
    const NodeCost *there = &lattice->nodes.cost[entry - 1];
    float length_m = stride.length_m + vec3_distance(stride.by, there->position);
    reach(lattice, entry - 1, from, here->cost_m + length_m * 0.5f * (here->cost_per_m + there->cost_per_m));
}

/* Where the way from a point to a square's middle would cross a portal. */
static Vec3 crossing_of(const NavEdge *edge, Vec3 from, Vec2 middle)
{
    Vec2 between = vec2_lerp(vec3_ground(from), middle, 0.5f);
    return vec3_lerp(edge->a, edge->b, segment_fraction_nearest(vec3_ground(edge->a), vec3_ground(edge->b), between));
}

static void offer_around(Lattice *lattice, const GroundCost *ground, uint32_t node, const NavEdge *portal)
{
    NavPoint here = place_of(lattice, node);
    Square own = square_of(lattice, node);
    for (int32_t row = own.row - 1; row <= own.row + 1; row++) {
        for (int32_t column = own.column - 1; column <= own.column + 1; column++) {
            Square square = {column, row};
            Vec3 by = portal ? crossing_of(portal, here.position, middle_of(lattice, square)) : here.position;
            offer(lattice, ground, node,
                  (Stride){vec3_distance(here.position, by), by, portal ? portal->neighbour : here.poly, square});
        }
    }
    ground_cost_count(ground, STEPS_PER_NODE);
}

static void expand(Lattice *lattice, const GroundCost *ground, uint32_t node)
{
    const NavMesh *mesh = ground->mesh;
    NavPoint here = place_of(lattice, node);
    Square own = square_of(lattice, node);
    Vec2 middle = middle_of(lattice, own);
    const NavPoly *poly = nav_poly(mesh, here.poly);
    lattice->nodes.tag[node].is_expanded = true;
    offer_around(lattice, ground, node, NULL);

    const NavEdge *edges = nav_edge(mesh, poly->first_edge);
    for (const NavEdge *edge = edges; edge < edges + poly->edge_count; edge++) {
        if (edge->neighbour == NAV_NONE || nav_is_behind(mesh, edge->neighbour, ground->rules.barred_doors))
            continue;
        Vec2 nearest = segment_nearest(vec3_ground(edge->a), vec3_ground(edge->b), middle);
        if (vec2_distance(nearest, middle) <= SQUARE_REACH * *lattice->head.spacing_m)
            offer_around(lattice, ground, node, edge);
    }
    for (EdgeId id = poly->first_link; id != NAV_NONE; id = nav_link(mesh, id)->next_link) {
        const NavLink *link = nav_link(mesh, id);
        if (link->is_wrong_way || pack(square_at(lattice, link->edge.a)) != pack(own) ||
            nav_is_behind(mesh, link->edge.neighbour, ground->rules.barred_doors))
            continue;
        float length_m = vec3_distance(here.position, link->edge.a) + link->cost_m;
        offer(lattice, ground, node,
              (Stride){length_m, link->edge.b, link->edge.neighbour, square_at(lattice, link->edge.b)});
    }
}

static bool line_would_do(const Lattice *lattice, const GroundCost *ground, uint32_t from, uint32_t to)
{
    LineCost line = ground_cost_along(ground, place_of(lattice, from), place_of(lattice, to), *lattice->head.spacing_m);
    float route_m = lattice->nodes.cost[to].cost_m - lattice->nodes.cost[from].cost_m;
    return line.is_clear && line.cost_m <= STRAIGHTER_IS_WORTH * route_m;
}

/* A later node of the route to go straight to. Halving finds a far one in a few lines, if not always the farthest. */
static uint32_t next_corner(const Lattice *lattice, const GroundCost *ground, const uint16_t *route, uint32_t from)
{
    uint32_t good = from - 1;
    if (good == 0 || line_would_do(lattice, ground, route[from], route[0]))
        return 0;
    for (uint32_t bad = 0; good - bad > 1;) {
        uint32_t middle = (good + bad) / 2;
        if (line_would_do(lattice, ground, route[from], route[middle]))
            good = middle;
        else
            bad = middle;
    }
    return good;
}

static void pull_tight(const Lattice *lattice, const GroundCost *ground, uint32_t last, Waypoints *found)
{
    uint16_t route[LATTICE_MAX_NODES]; /* from the goal back to the start */
    uint32_t at = 0;
    for (route[0] = (uint16_t)last; route[at] != 0; at++)
        route[at + 1] = (uint16_t)lattice->nodes.tag[route[at]].parent;

    *found = (Waypoints){0};
    Vec3 before = lattice->nodes.cost[0].position;
    while (at > 0 && !found->is_partial) {
        at = next_corner(lattice, ground, route, at);
        found->is_partial = at > 0 && found->count == MAX_WAYPOINTS;
        if (at == 0 || found->is_partial)
            break;
        Vec3 corner = lattice->nodes.cost[route[at]].position;
        found->points[found->count++] = corner;
        found->length_m += vec3_distance(before, corner);
        before = corner;
    }
    found->length_m += vec3_distance(before, *lattice->head.goal);
}

LatticeStatus lattice_step(Lattice *lattice, const GroundCost *ground, Waypoints *found)
{
    if (is_full(lattice)) {
        if (*lattice->head.spacing_m >= COARSEST_M)
            return LATTICE_FAILED;
        begin_with_spacing(lattice, ground, place_of(lattice, 0), 2.0f * *lattice->head.spacing_m);
    }
    if (lattice->nodes.table.rows >= *lattice->head.greedier_at && *lattice->head.estimate_weight < LAST_WEIGHT)
        grow_greedier(lattice);
    Heap open = open_list(lattice);
    if (open.count == 0)
        return LATTICE_FAILED;
    uint32_t node = heap_key_item(heap_pop(&open));
    *lattice->head.open_count = open.count;

    const NodeTag *tag = &lattice->nodes.tag[node];
    if (is_goal(lattice, tag->poly, tag->square)) {
        pull_tight(lattice, ground, node, found);
        return LATTICE_FOUND;
    }
    if (!tag->is_expanded)
        expand(lattice, ground, node);
    return LATTICE_RUNNING;
}
