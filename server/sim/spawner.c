#include "server/sim/spawner.h"

#include "world/change/footing.h"
#include "world/core/angle.h"

#define AMONG_NPCS_M 5.0f

/* A spawn without a radius still scatters a little, since bodies on one spot would part along one line. */
#define LEAST_SCATTER_M 0.05f

enum { PURPOSE_NPC_SPAWN = 1, PURPOSE_PLAYER_SPAWN, SCATTER_TRIES = 32 };

static uint32_t size_of(const Content *content, uint16_t archetype)
{
    return content->bodies.items[archetype].size;
}

static void check_spawn(const Content *content, const SpawnDef *spawn, const Level *level, Diagnostics *diagnostics)
{
    uint32_t size = size_of(content, spawn->archetype);
    const NavMesh *mesh = level->sizes[size].mesh;
    NavPoint place;
    if (!spawn->has_centre || nav_locate(mesh, spawn->centre, NAV_SNAP_REACH, &place))
        return;
    nav_locate(mesh, spawn->centre, NAV_ANY_REACH, &place);
    diagnostics_error(diagnostics, spawn->at, "nobody%s can stand here; the nearest place is [%.1f, %.1f, %.1f]",
                      size > 0 ? " of this size" : "", (double)place.position.x, (double)place.position.y,
                      (double)place.position.z);
}

bool spawner_check(const Content *content, const Level *level, Diagnostics *diagnostics)
{
    uint32_t errors_before = diagnostics->error_count;
    for (uint32_t i = 0; i < content->npc_spawns.count; i++)
        check_spawn(content, &content->npc_spawns.items[i], level, diagnostics);
    for (uint32_t i = 0; i < content->player_spawns.count; i++)
        check_spawn(content, &content->player_spawns.items[i], level, diagnostics);
    return diagnostics->error_count == errors_before;
}

void spawner_init(Spawner *spawner, const Content *content, World *world, Ai *ai)
{
    *spawner = (Spawner){.content = content, .world = world, .ai = ai};
    const Level *level = world->def.level;
    for (uint32_t size = 0; size < level->size_count; size++)
        nav_sampler_init(&spawner->anywhere[size], level->sizes[size].mesh, level->sizes[size].mesh->largest_island);
}

void spawner_release(Spawner *spawner)
{
    for (uint32_t size = 0; size < MAX_AGENT_SIZES; size++)
        nav_sampler_release(&spawner->anywhere[size]);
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

static NavPoint place_anywhere(const Spawner *spawner, uint32_t size, Random *random)
{
    const NavMesh *baked = spawner->world->def.level->sizes[size].mesh;
    const NavMesh *mesh = spawner->world->meshes[size];
    NavPoint place = nav_sampler_draw(&spawner->anywhere[size], baked, random);
    return mesh == baked ? place : footing_nearest(spawner->world, size, place.position);
}

static EntityId create(Spawner *spawner, uint16_t archetype, NavPoint place, float yaw)
{
    EntityKind kind = archetype == PLAYER_ARCHETYPE ? ENTITY_PLAYER : ENTITY_NPC;
    EntityId id = world_spawn(spawner->world, kind, archetype, place, yaw);
    assert(!entity_id_is_nobody(id) && "the world has room for every NPC and player");
    ai_attach(spawner->ai, spawner->world, id, 0);
    return id;
}

static EntityId create_from(Spawner *spawner, const SpawnDef *spawn, Random *random)
{
    uint32_t size = size_of(spawner->content, spawn->archetype);
    const NavMesh *mesh = spawner->world->meshes[size];
    NavPoint place = spawn->has_centre
                         ? scatter(mesh, footing_nearest(spawner->world, size, spawn->centre), spawn->radius_m, random)
                         : place_anywhere(spawner, size, random);
    return create(spawner, spawn->archetype, place, spawn->place_name ? spawn->yaw : random_between(random, -PI, PI));
}

void spawner_populate(Spawner *spawner)
{
    const Content *content = spawner->content;
    for (uint32_t s = 0; s < content->npc_spawns.count; s++) {
        const SpawnDef *spawn = &content->npc_spawns.items[s];
        for (uint32_t i = 0; i < spawn->count; i++) {
            Random random = random_for(content->settings.seed, (EntityId){i, s}, 0, PURPOSE_NPC_SPAWN);
            create_from(spawner, spawn, &random);
        }
    }
}

static NavPoint place_among_npcs(const Spawner *spawner, Random *random)
{
    const World *world = spawner->world;
    uint32_t size = size_of(spawner->content, PLAYER_ARCHETYPE);
    const NavMesh *mesh = world->meshes[size];
    uint32_t slot_count = world->entities.table.rows;
    uint32_t first = random_below(random, slot_count);
    for (uint32_t i = 0; i < slot_count; i++) {
        uint32_t slot = (first + i) % slot_count;
        if (world->entities.kind[slot] == ENTITY_NPC)
            return scatter(mesh, footing_nearest(world, size, world->entities.position[slot]), AMONG_NPCS_M, random);
    }
    return place_anywhere(spawner, size, random);
}

EntityId spawner_add_player(Spawner *spawner, uint32_t player)
{
    const Content *content = spawner->content;
    const World *world = spawner->world;
    Random random = random_for(world->def.seed, (EntityId){player, 0}, world_tick(world), PURPOSE_PLAYER_SPAWN);
    if (content->player_spawns.count > 0)
        return create_from(spawner, &content->player_spawns.items[random_below(&random, content->player_spawns.count)],
                           &random);
    NavPoint place = place_among_npcs(spawner, &random);
    return create(spawner, PLAYER_ARCHETYPE, place, random_between(&random, -PI, PI));
}
