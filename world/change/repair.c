#include "world/change/repair.h"

#include "world/change/footing.h"
#include "world/crowd/move.h"
#include "world/crowd/planner.h"
#include "world/nav/locate.h"

/* It keeps the first `kept` portals to walk on while it waits for a new route. */
static void cut_route(World *world, uint32_t slot, uint32_t kept)
{
    Movers *movers = &world->movers;
    if (movers->drive[slot] != DRIVE_ROUTE)
        return;
    movers->corridor[slot].end = movers->corridor[slot].first + kept;
    movers->corridor[slot].is_partial = true;
    movers->wants_route[slot] = true;
    movers_look_afresh(&world->movers, slot);
    if (kept == 0)
        movers->drive[slot] = DRIVE_REST;
}

void repair_footing(World *world, uint32_t slot)
{
    NavPoint place = footing_nearest(world, world_body(world, slot)->size, world_footing(world, slot).position);
    world->entities.poly[slot] = place.poly;
    if (world->movers.link[slot] != 0)
        world->movers.link_to[slot] = place.position;
    else if (!world_stands_free(world, slot))
        world->entities.position[slot] = place.position;
    cut_route(world, slot, 0);
}

static void cut_at_door(World *world, uint32_t slot, uint16_t door)
{
    const NavMesh *mesh = world_mesh(world, slot);
    const Corridor *corridor = &world->movers.corridor[slot];
    for (uint32_t i = corridor->first; i < corridor->end; i++) {
        if (nav_poly(mesh, nav_edge(mesh, corridor->portals[i])->neighbour)->door == door) {
            cut_route(world, slot, i - corridor->first);
            return;
        }
    }
}

void repair_after_door(World *world, uint16_t door)
{
    assert(door < world->doors.state.table.rows);
    for (uint32_t slot = 0; slot < world->entities.table.rows; slot++) {
        if (world->entities.kind[slot] == ENTITY_NONE)
            continue;
        if (nav_poly(world_mesh(world, slot), world->entities.poly[slot])->door == door)
            repair_footing(world, slot);
        else if (world->movers.drive[slot] == DRIVE_ROUTE &&
                 doors_barred_to(&world->doors, world->entities.archetype[slot])[door])
            cut_at_door(world, slot, door);
    }
}

static NavTileFate fate_of(const NavMesh *mesh, const uint8_t *fates, uint32_t id)
{
    return (NavTileFate)fates[id >> mesh->index_bits];
}

/* A link keeps its id, but may have died or now land elsewhere. */
static bool has_survived(const NavMesh *mesh, const uint8_t *fates, EdgeId portal)
{
    if (!nav_is_link(mesh, portal))
        return fate_of(mesh, fates, portal) == TILE_UNCHANGED;
    const NavEdge *link = nav_edge(mesh, portal);
    return link->neighbour != NAV_NONE && fate_of(mesh, fates, link->neighbour) == TILE_UNCHANGED;
}

static void check_route(World *world, uint32_t slot, const uint8_t *fates)
{
    const NavMesh *mesh = world_mesh(world, slot);
    const Corridor *corridor = &world->movers.corridor[slot];
    uint32_t kept = 0;
    while (kept < corridor_count(corridor) && has_survived(mesh, fates, corridor->portals[corridor->first + kept]))
        kept++;
    if (kept < corridor_count(corridor))
        cut_route(world, slot, kept);
}

static void check_goal(World *world, uint32_t slot, const uint8_t *fates)
{
    const NavMesh *mesh = world_mesh(world, slot);
    Movers *movers = &world->movers;
    NavPoint via;
    if (movers->has_via[slot] && fate_of(mesh, fates, movers->via_poly[slot]) == TILE_NEW_POLYS)
        world_go_via(world, slot, nav_locate(mesh, movers->via[slot], NAV_SNAP_REACH, &via) ? &via : NULL);
    if (fate_of(mesh, fates, movers->goal_poly[slot]) != TILE_NEW_POLYS)
        return;

    /* A goal that is now buried deeper than its arrival radius cannot be arrived at. */
    NavPoint goal;
    if (!nav_locate(mesh, movers->goal[slot], NAV_SNAP_REACH, &goal) ||
        vec2_distance(vec3_ground(goal.position), vec3_ground(movers->goal[slot])) > movers->arrive_m[slot]) {
        move_end(world, slot, MOVE_UNREACHABLE);
        return;
    }
    movers->goal[slot] = goal.position;
    movers->goal_poly[slot] = goal.poly;
    movers->wants_route[slot] = true;
}

void repair_after_tiles(World *world, uint32_t size, const uint8_t *fates)
{
    const NavMesh *mesh = world->meshes[size];
    const Movers *movers = &world->movers;
    for (uint32_t archetype = 0; archetype < world->def.body_count; archetype++) {
        if (world->def.bodies[archetype].size == size)
            planner_restart_searches(world, archetype);
    }

    for (uint32_t slot = 0; slot < world->entities.table.rows; slot++) {
        if (world->entities.kind[slot] == ENTITY_NONE || world_body(world, slot)->size != size)
            continue;
        NavTileFate fate = fate_of(mesh, fates, world->entities.poly[slot]);
        if (fate == TILE_NEW_POLYS)
            repair_footing(world, slot);
        if (fate != TILE_UNCHANGED)
            movers_look_afresh(&world->movers, slot);
        if (movers->drive[slot] == DRIVE_ROUTE)
            check_route(world, slot, fates);
        if (movers->status[slot] == MOVE_RUNNING && movers->drive[slot] != DRIVE_DRIFT)
            check_goal(world, slot, fates);
    }
}
