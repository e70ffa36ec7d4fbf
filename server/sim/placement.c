#include "server/sim/placement.h"

#include "world/change/footing.h"
#include "world/core/angle.h"
#include "world/survey.h"

#define AMONG_NPCS_M 5.0f

/* A spawn without a radius still scatters a little, since bodies on one spot would part along one line. */
#define LEAST_SCATTER_M 0.05f

/* A squad is scattered over a disc with this many times the area of its bodies. */
#define SQUAD_ROOM 6.0f

enum { SCATTER_TRIES = 32 };

/* One that never walks needs no navmesh under it. */
static bool is_exact(const SpawnDef *spawn, const Body *body)
{
    return body->is_stationary && spawn->has_centre && spawn->floor.count == 0 && spawn->radius_m == 0.0f;
}

static void check_spawn(const Content *content, const SpawnDef *spawn, const Level *level, Diagnostics *diagnostics)
{
    const Body *body = &content->bodies.items[spawn->archetype];
    if (is_exact(spawn, body)) {
        if (spawn->count > 1)
            diagnostics_warning(diagnostics, spawn->at,
                                "all %u will stand on one spot for ever; add a radius, or give each its own spawn",
                                spawn->count);
        return;
    }

    const NavMesh *mesh = level->sizes[body->size].mesh;
    NavPoint place;
    if (!spawn->has_centre || spawn->floor.count > 0 || nav_locate(mesh, spawn->centre, NAV_SNAP_REACH, &place))
        return;
    nav_locate(mesh, spawn->centre, NAV_ANY_REACH, &place);
    const char *who = body->size > 0 ? "nobody of this size" : "nobody";
    if (spawn->place_name)
        diagnostics_error(diagnostics, spawn->at,
                          "%s can stand at '%s', which is " POINT_FORMAT "; the nearest place is " POINT_FORMAT, who,
                          spawn->place_name, POINT_ARGUMENTS(spawn->centre), POINT_ARGUMENTS(place.position));
    else
        diagnostics_error(diagnostics, spawn->at, "%s can stand here; the nearest place is " POINT_FORMAT, who,
                          POINT_ARGUMENTS(place.position));
}

bool placement_check(const Content *content, const Level *level, Diagnostics *diagnostics)
{
    uint32_t errors_before = diagnostics->error_count;
    for (uint32_t i = 0; i < content->npc_spawns.count; i++)
        check_spawn(content, &content->npc_spawns.items[i], level, diagnostics);
    for (uint32_t i = 0; i < content->player_spawns.count; i++)
        check_spawn(content, &content->player_spawns.items[i], level, diagnostics);
    return diagnostics->error_count == errors_before;
}

void placement_init(Placement *placement, const Level *level)
{
    *placement = (Placement){0};
    for (uint32_t size = 0; size < level->size_count; size++)
        nav_sampler_init(&placement->anywhere[size], level->sizes[size].mesh, level->sizes[size].mesh->largest_island);
}

void placement_release(Placement *placement)
{
    for (uint32_t size = 0; size < MAX_AGENT_SIZES; size++)
        nav_sampler_release(&placement->anywhere[size]);
}

/* A place well above or below the centre is on a slope, unless its floor also passes over or under the centre. */
static bool is_on_another_floor(const NavMesh *mesh, Vec3 centre, Vec3 place)
{
    NavPoint other;
    return fabsf(place.y - centre.y) > NAV_SNAP_REACH.y &&
           nav_locate(mesh, (Vec3){centre.x, place.y, centre.z}, NAV_SNAP_REACH, &other) &&
           fabsf(other.position.y - centre.y) > NAV_SNAP_REACH.y;
}

/* Evenly over the part of a disc that is on the centre's floor and can be reached from it, less doorways. */
static NavPoint scatter(const NavMesh *mesh, NavPoint centre, float radius_m, Random *random)
{
    radius_m = max_f32(radius_m, LEAST_SCATTER_M);
    for (int i = 0; i < SCATTER_TRIES; i++) {
        float distance_m = radius_m * sqrtf(random_unit(random));
        Vec2 offset = vec2_scale(yaw_direction(random_between(random, -PI, PI)), distance_m);
        Vec3 reach = {0.001f, NAV_SNAP_REACH.y + distance_m / 4.0f, 0.001f};
        NavPoint place;
        if (nav_locate(mesh, vec3_add(centre.position, vec3_at_height(offset, 0.0f)), reach, &place) &&
            nav_island(mesh, place.poly) == nav_island(mesh, centre.poly) &&
            nav_poly(mesh, place.poly)->door == PLACE_NONE &&
            !is_on_another_floor(mesh, centre.position, place.position))
            return place;
        if (i % 4 == 3)
            radius_m *= 0.7f;
    }
    return centre;
}

/* Over a patch of floor, or if that is NULL, over the largest island. */
static NavPoint spread(const Placement *placement, const World *world, uint32_t size, const NavPatch *floor,
                       Random *random)
{
    const NavMesh *baked = world->def.level->sizes[size].mesh;
    NavPoint place =
        floor ? nav_patch_draw(floor, baked, random) : nav_sampler_draw(&placement->anywhere[size], baked, random);
    return world->meshes[size] == baked ? place : footing_nearest(world, size, place.position);
}

NavPoint placement_at(const Placement *placement, const World *world, const SpawnDef *spawn, Random *random)
{
    const Body *body = &world->def.bodies[spawn->archetype];
    if (!spawn->has_centre || spawn->floor.count > 0)
        return spread(placement, world, body->size, spawn->has_centre ? &spawn->floor : NULL, random);

    NavPoint centre = footing_nearest(world, body->size, spawn->centre);
    if (is_exact(spawn, body))
        return (NavPoint){spawn->centre, centre.poly};
    return scatter(world->meshes[body->size], centre, spawn->radius_m, random);
}

NavPoint placement_in_squad(const World *world, const SpawnDef *spawn, NavPoint middle, Random *random)
{
    const Body *body = &world->def.bodies[spawn->archetype];
    float radius_m = body->radius_m * sqrtf(SQUAD_ROOM * (float)min_u32(spawn->squad_size, spawn->count));
    return is_exact(spawn, body) ? middle : scatter(world->meshes[body->size], middle, radius_m, random);
}

NavPoint placement_among_npcs(const Placement *placement, const World *world, Random *random)
{
    uint32_t size = world->def.bodies[PLAYER_ARCHETYPE].size;
    const NavMesh *mesh = world->meshes[size];
    uint32_t slot_count = world->entities.table.rows;
    uint32_t first = random_below(random, slot_count);
    for (uint32_t i = 0; i < slot_count; i++) {
        uint32_t slot = (first + i) % slot_count;

        /* A turret may be on a tower that has no way down. */
        if (world->entities.kind[slot] == ENTITY_NPC && !world_body(world, slot)->is_stationary)
            return scatter(mesh, footing_nearest(world, size, world->entities.position[slot]), AMONG_NPCS_M, random);
    }
    return spread(placement, world, size, NULL, random);
}
