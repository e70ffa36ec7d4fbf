#include "ai/tactics/influence/ground_cost.h"

#include "world/nav/locate.h"

/* Rounding could take a line round and round a vertex. */
enum { MOST_POLYS_CROSSED = 1024 };

/* A negative value makes nothing cheaper, or a route could gain by wandering. */
static float layer_cost_at(const GroundCost *ground, NavPoint place)
{
    const World *world = ground->reader.world;
    ground_cost_count(ground, 1);
    if (ground->mesh != influence_mesh(world) && !influence_locate(world, place.position, &place))
        return 0.0f;
    return ground->cost * max_f32(influence_read(&ground->reader, ground->layer, place), 0.0f);
}

float ground_cost_at(const GroundCost *ground, NavPoint place)
{
    return rules_cost(&ground->rules, nav_poly(ground->mesh, place.poly)) + layer_cost_at(ground, place);
}

/* The edge by which a line leaves a polygon, and how far along the line that is. NULL if it misses the polygon. */
static const NavEdge *find_exit(const NavMesh *mesh, PolyId id, Vec2 from, Vec2 along, float *fraction)
{
    const NavPoly *poly = nav_poly(mesh, id);
    const NavEdge *edges = nav_edge(mesh, poly->first_edge);
    for (const NavEdge *edge = edges; edge < edges + poly->edge_count; edge++) {
        Vec2 a = vec2_sub(vec3_ground(edge->a), from);
        Vec2 b = vec2_sub(vec3_ground(edge->b), from);
        float a_side = vec2_cross(along, a);
        float b_side = vec2_cross(along, b);
        if (a_side <= 0.0f && b_side > 0.0f) {
            *fraction = vec2_cross(a, b) / (b_side - a_side);
            return edge;
        }
    }
    return NULL;
}

LineCost ground_cost_along(const GroundCost *ground, NavPoint from, NavPoint to, float spacing_m)
{
    const NavMesh *mesh = ground->mesh;
    Vec2 along = vec3_ground(vec3_sub(to.position, from.position));
    float length_m = vec3_distance(from.position, to.position);
    uint32_t sample_count = 1 + (uint32_t)(length_m / spacing_m);
    float piece_m = length_m / (float)sample_count;

    LineCost line = {0};
    uint32_t sample = 0;
    PolyId poly = from.poly;
    for (uint32_t crossed = 0; crossed < MOST_POLYS_CROSSED; crossed++) {
        float leaves_at = 1.0f;
        const NavEdge *exit =
            poly == to.poly ? NULL : find_exit(mesh, poly, vec3_ground(from.position), along, &leaves_at);
        line.is_clear = poly == to.poly;
        if (!line.is_clear && !exit)
            break;

        for (; sample < sample_count && ((float)sample + 0.5f) / (float)sample_count <= leaves_at; sample++) {
            Vec3 point = vec3_lerp(from.position, to.position, ((float)sample + 0.5f) / (float)sample_count);
            point.y = nav_height(mesh, poly, vec3_ground(point));
            float layer_cost_m = piece_m * layer_cost_at(ground, (NavPoint){point, poly});
            line.layer_cost_m += layer_cost_m;
            line.cost_m += layer_cost_m + piece_m * rules_cost(&ground->rules, nav_poly(mesh, poly));
        }
        if (line.is_clear || leaves_at > 1.0f || exit->neighbour == NAV_NONE ||
            nav_is_behind(mesh, exit->neighbour, ground->rules.barred_doors))
            break;
        poly = exit->neighbour;
        ground_cost_count(ground, 1);
    }
    return line;
}
