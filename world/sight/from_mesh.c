#include "world/sight/from_mesh.h"

/* An edge is straight, but the floor beside it may dip. Walls reach below their edges so as to leave no gap. */
#define FOOTING_M 0.3f

static void add_triangle(Geometry *geometry, const Vec3 corners[3])
{
    uint32_t first = geometry->vertices.count;
    for (int i = 0; i < 3; i++)
        ARRAY_PUSH(&geometry->vertices, corners[i]);
    ARRAY_PUSH(&geometry->triangles, ((Triangle){{first, first + 1, first + 2}}));
}

static void add_floor(Geometry *geometry, const NavMesh *mesh, PolyId id)
{
    const NavPoly *poly = nav_poly(mesh, id);
    for (uint32_t t = 0; t < poly->triangle_count; t++)
        add_triangle(geometry, nav_tile_of(mesh, id)->triangles.items[poly->first_triangle + t].corners);
    if (poly->triangle_count > 0)
        return;

    const NavEdge *edges = nav_edge(mesh, poly->first_edge);
    for (uint32_t i = 1; i + 1 < poly->edge_count; i++)
        add_triangle(geometry, (Vec3[]){edges[0].a, edges[i].a, edges[i].b});
}

static void add_walls(Geometry *geometry, const NavMesh *mesh, PolyId id, float height_m)
{
    const NavPoly *poly = nav_poly(mesh, id);
    Vec3 up = {0.0f, height_m, 0.0f};
    Vec3 down = {0.0f, -FOOTING_M, 0.0f};
    for (uint32_t i = 0; i < poly->edge_count; i++) {
        const NavEdge *edge = nav_edge(mesh, poly->first_edge + i);
        Vec3 corners[4] = {vec3_add(edge->a, down), vec3_add(edge->b, down), vec3_add(edge->b, up),
                           vec3_add(edge->a, up)};
        if (edge->neighbour == NAV_NONE)
            geometry_add_quad(geometry, corners, 0);
    }
}

Sight *sight_create_from_mesh(const NavMesh *mesh, float wall_height_m)
{
    Geometry geometry = {0};
    for (PolyId id = nav_next_poly(mesh, NAV_NONE); id != NAV_NONE; id = nav_next_poly(mesh, id)) {
        add_floor(&geometry, mesh, id);
        add_walls(&geometry, mesh, id, wall_height_m);
    }
    Sight *sight = sight_create(&geometry);
    geometry_release(&geometry);
    return sight;
}
