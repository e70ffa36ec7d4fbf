/* Gives polygons their edges, and joins them within tiles and across borders. */
#include "world/nav/build.h"

/* Corners lie on Recast's lattice, so a real overlap is at least a cell long. Less than this is rounding. */
#define SLIVER_M 0.01f

enum { MAX_NEIGHBOURS_OF_EDGE = 256 };

/* The stretch of a border edge that meets one polygon of the next tile, in metres from the edge's start. */
typedef struct {
    float from_m, to_m;
    PolyId neighbour;
} Overlap;

typedef struct {
    Overlap items[MAX_NEIGHBOURS_OF_EDGE];
    uint32_t count;
} Overlaps;

static void insert_in_order(Overlaps *overlaps, Overlap overlap)
{
    if (overlaps->count == MAX_NEIGHBOURS_OF_EDGE)
        return;
    uint32_t place = overlaps->count++;
    for (; place > 0 && overlaps->items[place - 1].from_m > overlap.from_m; place--)
        overlaps->items[place] = overlaps->items[place - 1];
    overlaps->items[place] = overlap;
}

static void find_overlaps_in_tile(const NavMesh *mesh, PolyId id, const NavBorder *border, uint32_t other_tile,
                                  Overlaps *overlaps)
{
    const NavTile *other = &mesh->tiles[other_tile];
    Vec2 start = vec3_ground(border->a);
    float length = vec2_distance(start, vec3_ground(border->b));
    Vec2 along = vec2_with_length(vec2_sub(vec3_ground(border->b), start), 1.0f);

    for (uint32_t i = 0; i < other->borders.count; i++) {
        const NavBorder *facing = &other->borders.items[i];
        if (facing->side != (border->side ^ 2))
            continue;

        /* The facing edge runs the other way. */
        float from_m = max_f32(vec2_dot(vec2_sub(vec3_ground(facing->b), start), along), 0.0f);
        float to_m = min_f32(vec2_dot(vec2_sub(vec3_ground(facing->a), start), along), length);
        if (to_m - from_m < 2.0f * SLIVER_M)
            continue;

        /* Each tile approximates the ground by itself, so the two may differ by more than one step. */
        PolyId neighbour = nav_id(mesh, other_tile, facing->polygon);
        Vec2 middle = vec2_add(start, vec2_scale(along, (from_m + to_m) / 2.0f));
        float rise_m = nav_height(mesh, neighbour, middle) - nav_height(mesh, id, middle);
        if (fabsf(rise_m) <= 2.0f * other->source.step_m)
            insert_in_order(overlaps, (Overlap){from_m, to_m, neighbour});
    }
}

/* The tiles of the grid square on one side of a tile are those from *first up to *end. */
static void tiles_beside(const NavMesh *mesh, const NavTile *tile, uint32_t side, uint32_t *first, uint32_t *end)
{
    static const int32_t COLUMN_STEPS[] = {[SIDE_MAX_X] = 1, [SIDE_MAX_Z] = 0, [SIDE_MIN_X] = -1, [SIDE_MIN_Z] = 0};
    static const int32_t ROW_STEPS[] = {[SIDE_MAX_X] = 0, [SIDE_MAX_Z] = 1, [SIDE_MIN_X] = 0, [SIDE_MIN_Z] = -1};

    uint32_t column = (uint32_t)(tile->source.column + COLUMN_STEPS[side]);
    uint32_t row = (uint32_t)(tile->source.row + ROW_STEPS[side]);
    bool is_inside = column < mesh->layout.columns && row < mesh->layout.rows;
    *first = is_inside ? mesh->first_tile[row * mesh->layout.columns + column] : 0;
    *end = is_inside ? mesh->first_tile[row * mesh->layout.columns + column + 1] : 0;
}

static void find_overlaps(const NavMesh *mesh, PolyId id, const NavBorder *border, Overlaps *overlaps)
{
    uint32_t first, end;
    tiles_beside(mesh, nav_tile_of(mesh, id), border->side, &first, &end);
    overlaps->count = 0;
    for (uint32_t t = first; t < end; t++)
        find_overlaps_in_tile(mesh, id, border, t, overlaps);
}

static void add_edge(NavTile *tile, Vec3 a, Vec3 b, PolyId neighbour)
{
    NavEdge edge = {.a = a, .b = b, .neighbour = neighbour, .twin = NAV_NONE, .to_next = 1, .to_previous = -1};
    ARRAY_PUSH(&tile->edges, edge);
}

/* Adds a portal for each polygon that the border edge meets, and walls between them. */
static void add_border_edges(const NavMesh *mesh, NavTile *tile, PolyId id, const NavBorder *border)
{
    Overlaps overlaps;
    find_overlaps(mesh, id, border, &overlaps);

    float length = vec2_distance(vec3_ground(border->a), vec3_ground(border->b));
    float covered_m = 0.0f;
    Vec3 cursor = border->a;
    for (uint32_t i = 0; i < overlaps.count; i++) {
        const Overlap *overlap = &overlaps.items[i];
        if (overlap->from_m < covered_m - SLIVER_M)
            continue;
        if (overlap->from_m > covered_m + SLIVER_M) {
            Vec3 wall_end = vec3_lerp(border->a, border->b, overlap->from_m / length);
            add_edge(tile, cursor, wall_end, NAV_NONE);
            cursor = wall_end;
        }
        covered_m = overlap->to_m > length - SLIVER_M ? length : overlap->to_m;
        Vec3 portal_end = covered_m == length ? border->b : vec3_lerp(border->a, border->b, covered_m / length);
        add_edge(tile, cursor, portal_end, overlap->neighbour);
        cursor = portal_end;
    }
    if (covered_m < length || overlaps.count == 0)
        add_edge(tile, cursor, border->b, NAV_NONE);
}

static void build_edges(NavMesh *mesh, uint32_t tile_number)
{
    NavTile *tile = &mesh->tiles[tile_number];
    const NavBorder *border = tile->borders.items;
    tile->edges.count = 0;

    for (uint32_t p = 0; p < tile->source.polygon_count; p++) {
        DetourPolygon polygon;
        detour_tile_polygon(&tile->source, p, &polygon);
        uint32_t first = tile->edges.count;
        for (uint32_t i = 0; i < polygon.corner_count; i++) {
            if (polygon.sides[i] != SIDE_NONE) {
                add_border_edges(mesh, tile, nav_id(mesh, tile_number, p), border++);
                continue;
            }
            const float *a = polygon.corners[i];
            const float *b = polygon.corners[(i + 1) % polygon.corner_count];
            int32_t across = polygon.neighbours[i];
            PolyId neighbour = across < 0 ? NAV_NONE : nav_id(mesh, tile_number, (uint32_t)across);
            add_edge(tile, (Vec3){a[0], a[1], a[2]}, (Vec3){b[0], b[1], b[2]}, neighbour);
        }

        uint32_t count = tile->edges.count - first;
        tile->polys[p].first_edge = nav_id(mesh, tile_number, first);
        tile->polys[p].edge_count = count;
        tile->edges.items[first].to_previous = (int16_t)(count - 1);
        tile->edges.items[first + count - 1].to_next = (int16_t)(1 - (int32_t)count);
    }
}

static NavEdge *editable_edge(NavMesh *mesh, EdgeId id)
{
    return &mesh->tiles[id >> mesh->index_bits].edges.items[id & mesh->index_mask];
}

static EdgeId find_twin(const NavMesh *mesh, PolyId id, const NavEdge *edge)
{
    const NavPoly *neighbour = nav_poly(mesh, edge->neighbour);
    for (EdgeId e = neighbour->first_edge; e < neighbour->first_edge + neighbour->edge_count; e++) {
        const NavEdge *other = nav_edge(mesh, e);
        float apart_m = vec2_distance(vec3_ground(nav_edge_middle(other)), vec3_ground(nav_edge_middle(edge)));
        if (other != edge && other->neighbour == id && other->twin == NAV_NONE && apart_m < 2.0f * SLIVER_M)
            return e;
    }
    return NAV_NONE;
}

/* A portal that the other side does not agree with becomes a wall. */
static void pair_portals(NavMesh *mesh, PolyId id)
{
    const NavPoly *poly = nav_poly(mesh, id);
    for (EdgeId e = poly->first_edge; e < poly->first_edge + poly->edge_count; e++) {
        NavEdge *edge = editable_edge(mesh, e);
        if (edge->neighbour == NAV_NONE || edge->twin != NAV_NONE)
            continue;

        edge->twin = find_twin(mesh, id, edge);
        if (edge->twin == NAV_NONE) {
            edge->neighbour = NAV_NONE;
            continue;
        }
        NavEdge *twin = editable_edge(mesh, edge->twin);
        twin->twin = e;
        edge->portal =
            mesh->free_portals.count > 0 ? mesh->free_portals.items[--mesh->free_portals.count] : mesh->portal_count++;
        twin->portal = edge->portal;
    }
}

bool nav_join_tiles(NavMesh *mesh, const uint8_t *fates, Problem *problem)
{
    for (uint32_t t = 0; t < mesh->tile_count; t++) {
        if (fates[t] != TILE_UNCHANGED)
            build_edges(mesh, t);
        if (mesh->tiles[t].edges.count > mesh->index_mask)
            return problem_set(problem,
                               "a navmesh of %u tiles allows %u edges in each, and one has %u; split the level",
                               mesh->tile_count, mesh->index_mask, mesh->tiles[t].edges.count);
    }
    for (uint32_t t = 0; t < mesh->tile_count; t++) {
        for (uint32_t p = 0; fates[t] != TILE_UNCHANGED && p < mesh->tiles[t].source.polygon_count; p++)
            pair_portals(mesh, nav_id(mesh, t, p));
    }
    return true;
}

void nav_part_tiles(NavMesh *mesh, uint8_t *fates)
{
    /* A neighbour's border edges are split to match, so they must be made again too. */
    for (uint32_t t = 0; t < mesh->tile_count; t++) {
        for (uint32_t side = 0; fates[t] == TILE_NEW_POLYS && side < SIDE_NONE; side++) {
            uint32_t other, end;
            for (tiles_beside(mesh, &mesh->tiles[t], side, &other, &end); other < end; other++)
                fates[other] = (uint8_t)max_u32(fates[other], TILE_NEW_EDGES);
        }
    }

    for (uint32_t t = 0; t < mesh->tile_count; t++) {
        for (uint32_t i = 0; fates[t] != TILE_UNCHANGED && i < mesh->tiles[t].edges.count; i++) {
            NavEdge *edge = &mesh->tiles[t].edges.items[i];
            if (edge->twin == NAV_NONE)
                continue;
            ARRAY_PUSH(&mesh->free_portals, edge->portal);
            editable_edge(mesh, edge->twin)->twin = NAV_NONE;
            edge->twin = NAV_NONE;
        }
    }
}
