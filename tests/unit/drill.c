#include "tests/unit/drill.h"

#include "world/nav/search.h"

Scene *drill_create(char *level, const char *world)
{
    /* A world has room for dropped obstacles only if some tree drops them. */
    Scene *scene = scene_create(
        level, world, "<root><BehaviorTree><DropObstacle radius='1' height='1' ahead='2'/></BehaviorTree></root>");
    free(level);
    return scene;
}

void drill_send(Scene *scene, uint32_t slot, float x, float y, float z)
{
    World *world = scene->sim->world;
    NavPoint goal = {{x, y, z}, NAV_NONE};
    nav_locate(world_mesh(world, slot), goal.position, NAV_SNAP_REACH, &goal);
    EntityId id = entities_id(&world->entities, slot);
    uint32_t ticket = world->movers.ticket[slot] + 1;
    world_apply(world, &(Command){.kind = COMMAND_MOVE, .actor = id, .ticket = ticket, .move = {goal, 0.3f}});
}

MoveStatus drill_finish_move(Scene *scene, uint32_t slot, float limit_s)
{
    for (uint32_t ticks = 0; scene->sim->world->movers.status[slot] == MOVE_RUNNING; ticks++) {
        Vec3 at = stage_position(scene, slot);
        EXPECT((float)ticks < limit_s * YARD_TICK_RATE, "slot %u is still going, at %g %g %g", slot, at.x, at.y, at.z);
        scene_run(scene, 1);
    }
    return scene->sim->world->movers.status[slot];
}

uint32_t drill_settle(Scene *scene)
{
    uint32_t ticks = 0;
    for (; !obstacles_are_settled(&scene->sim->world->obstacles); ticks++) {
        EXPECT(ticks < 1000, "the navmesh never catches up");
        scene_run(scene, 1);
    }
    return ticks;
}

float drill_route_m(const Scene *scene, uint32_t slot, Vec3 from, Vec3 to)
{
    const NavMesh *mesh = world_mesh(scene->sim->world, slot);
    SearchRules rules = world_search_rules(scene->sim->world, slot);
    NavPoint start, goal;
    if (!nav_locate(mesh, from, NAV_SNAP_REACH, &start) || !nav_locate(mesh, to, NAV_SNAP_REACH, &goal))
        return -1.0f;

    Search *search = search_create(mesh);
    search_begin(search, start, goal, &rules);
    float length_m = -1.0f;
    if (search_continue(search, &(uint32_t){UINT32_MAX}) == SEARCH_FOUND) {
        Route route = search_route(search);
        length_m = route_length_m(mesh, &route, start.position);
    }
    search_destroy(search);
    return length_m;
}
