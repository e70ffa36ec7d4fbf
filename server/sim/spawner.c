#include "server/sim/spawner.h"

#include "world/core/angle.h"

#define AMONG_NPCS_M 5.0f

/* A spawn without a radius still scatters a little, since bodies on one spot would part along one line. */
#define LEAST_SCATTER_M 0.05f

enum { PURPOSE_NPC_SPAWN = 1, PURPOSE_PLAYER_SPAWN, SCATTER_TRIES = 32 };

static void check_spawns(const SpawnDef *spawns, uint32_t count, const NavMesh *mesh, Diagnostics *diagnostics)
{
    for (const SpawnDef *spawn = spawns; count > 0; spawn++, count--) {
        NavPoint place;
        if (!spawn->has_centre || nav_locate(mesh, spawn->centre, NAV_SNAP_REACH, &place))
            continue;
        nav_locate(mesh, spawn->centre, (Vec3){1e7f, 1e7f, 1e7f}, &place);
        diagnostics_error(diagnostics, spawn->at, "nobody can stand here; the nearest place is [%.1f, %.1f, %.1f]",
                          (double)place.position.x, (double)place.position.y, (double)place.position.z);
    }
}

bool spawner_check(const Content *content, const NavMesh *mesh, Diagnostics *diagnostics)
{
    uint32_t errors_before = diagnostics->error_count;
    check_spawns(content->npc_spawns.items, content->npc_spawns.count, mesh, diagnostics);
    check_spawns(content->player_spawns.items, content->player_spawns.count, mesh, diagnostics);
    return diagnostics->error_count == errors_before;
}

void spawner_init(Spawner *spawner, const Content *content, World *world, Ai *ai)
{
    *spawner = (Spawner){.content = content, .world = world, .ai = ai};
    nav_sampler_init(&spawner->anywhere, world->meshes[0], world->meshes[0]->largest_island);
}

void spawner_release(Spawner *spawner)
{
    nav_sampler_release(&spawner->anywhere);
}

/* Evenly over the part of a disc that is on the centre's floor and can be reached from it. */
static NavPoint scatter(const NavMesh *mesh, NavPoint centre, float radius_m, Random *random)
{
    radius_m = max_f32(radius_m, LEAST_SCATTER_M);
    for (int i = 0; i < SCATTER_TRIES; i++) {
        float distance_m = radius_m * sqrtf(random_unit(random));
        Vec2 offset = vec2_scale(yaw_direction(random_between(random, -PI, PI)), distance_m);
        Vec3 reach = {0.001f, NAV_SNAP_REACH.y + distance_m / 4.0f, 0.001f};
        NavPoint place;
        if (nav_locate(mesh, vec3_add(centre.position, vec3_at_height(offset, 0.0f)), reach, &place) &&
            nav_poly(mesh, place.poly)->island == nav_poly(mesh, centre.poly)->island)
            return place;
        if (i % 4 == 3)
            radius_m *= 0.7f;
    }
    return centre;
}

static NavPoint place_in(const Spawner *spawner, const SpawnDef *spawn, Random *random)
{
    const NavMesh *mesh = spawner->world->meshes[0];
    NavPoint centre;
    if (spawn->has_centre && nav_locate(mesh, spawn->centre, NAV_SNAP_REACH, &centre))
        return scatter(mesh, centre, spawn->radius_m, random);
    return nav_sampler_draw(&spawner->anywhere, mesh, random);
}

static EntityId create(Spawner *spawner, EntityKind kind, uint16_t archetype, NavPoint place, Random *random)
{
    EntityId id = world_spawn(spawner->world, kind, archetype, place, random_between(random, -PI, PI));
    assert(!entity_id_is_nobody(id) && "the world has room for every NPC and player");
    ai_attach(spawner->ai, spawner->world, id);
    return id;
}

void spawner_populate(Spawner *spawner)
{
    const Content *content = spawner->content;
    for (uint32_t s = 0; s < content->npc_spawns.count; s++) {
        const SpawnDef *spawn = &content->npc_spawns.items[s];
        for (uint32_t i = 0; i < spawn->count; i++) {
            Random random = random_for(content->settings.seed, (EntityId){i, s}, 0, PURPOSE_NPC_SPAWN);
            create(spawner, ENTITY_NPC, spawn->archetype, place_in(spawner, spawn, &random), &random);
        }
    }
}

static NavPoint place_player(const Spawner *spawner, Random *random)
{
    const Content *content = spawner->content;
    if (content->player_spawns.count > 0)
        return place_in(spawner, &content->player_spawns.items[random_below(random, content->player_spawns.count)],
                        random);

    const World *world = spawner->world;
    uint32_t slot_count = world->entities.table.rows;
    uint32_t first = random_below(random, slot_count);
    for (uint32_t i = 0; i < slot_count; i++) {
        uint32_t slot = (first + i) % slot_count;
        if (world->entities.kind[slot] == ENTITY_NPC)
            return scatter(world->meshes[0], entities_place(&world->entities, slot), AMONG_NPCS_M, random);
    }
    return nav_sampler_draw(&spawner->anywhere, world->meshes[0], random);
}

EntityId spawner_add_player(Spawner *spawner, uint32_t player)
{
    const World *world = spawner->world;
    Random random = random_for(world->def.seed, (EntityId){player, 0}, world_tick(world), PURPOSE_PLAYER_SPAWN);
    return create(spawner, ENTITY_PLAYER, PLAYER_ARCHETYPE, place_player(spawner, &random), &random);
}
