#include "server/sim/published.h"

#include <string.h>

#define INTEREST_CELL_M 16.0f

enum {
    ENTITIES_PER_CHUNK = 2048,
    FACING_TOLERANCE_STEPS = 4,
    MAX_KEY_AGE_TICKS = 1 << 20, /* keeps a key's age within a few bytes on the wire */
};

void published_init(Published *published, const Content *content, const World *world)
{
    uint32_t capacity = world->def.capacity;
    *published = (Published){
        .capacity = capacity,
        .kind = memory_alloc(capacity, sizeof *published->kind),
        .position = memory_alloc(capacity, sizeof *published->position),
        .entities = memory_alloc(capacity, sizeof *published->entities),
        .group_changed = memory_alloc(capacity, sizeof *published->group_changed),
        .changed = memory_alloc(capacity, sizeof *published->changed),
        .avatars = memory_alloc(content->settings.max_players, sizeof *published->avatars),
    };
    grid_init(&published->grid, &world->meshes[0]->bounds, INTEREST_CELL_M, capacity);
    fixtures_init(published->fixtures, world);
    dictionary_update(&published->archetypes, &content->archetypes);
    dictionary_update(&published->states, &content->states);
}

void published_reload(Published *published, const Content *content, const World *world)
{
    uint32_t had = published->capacity;
    uint32_t capacity = world->def.capacity;
    published->capacity = capacity;
    published->kind = memory_extend(published->kind, had, capacity, sizeof *published->kind);
    published->position = memory_extend(published->position, had, capacity, sizeof *published->position);
    published->entities = memory_extend(published->entities, had, capacity, sizeof *published->entities);
    published->group_changed = memory_extend(published->group_changed, had, capacity, sizeof *published->group_changed);
    published->changed = memory_extend(published->changed, had, capacity, sizeof *published->changed);

    grid_release(&published->grid);
    grid_init(&published->grid, &world->meshes[0]->bounds, INTEREST_CELL_M, capacity);
    fixtures_make_room(published->fixtures, world);
    dictionary_update(&published->archetypes, &content->archetypes);
    dictionary_update(&published->states, &content->states);
}

void published_release(Published *published)
{
    free(published->kind);
    free(published->position);
    free(published->entities);
    free(published->group_changed);
    free(published->changed);
    free(published->avatars);
    grid_release(&published->grid);
    fixtures_release(published->fixtures);
    dictionary_release(&published->archetypes);
    dictionary_release(&published->states);
}

typedef struct {
    Published *published;
    const World *world;
    const Ai *ai;
} Publishing;

static void mark_changed(Published *published, uint32_t slot, NpcdGroup group)
{
    published->group_changed[slot][group] = published->tick;
    published->changed[slot] = published->tick;
}

static int32_t to_centimetres(float metres)
{
    return (int32_t)floorf(metres * 100.0f + 0.5f);
}

static bool key_has_drifted(const NpcdMotion *key, Vec3 position, Tick now, float tick_s)
{
    float drawn[3];
    npcd_motion_position(key, (float)(uint32_t)(now - key->tick) * tick_s, drawn);
    return vec3_distance_sq((Vec3){drawn[0], drawn[1], drawn[2]}, position) > square(MOTION_TOLERANCE_M) ||
           now - key->tick > MAX_KEY_AGE_TICKS;
}

static void publish_motion(Published *published, const World *world, uint32_t slot, bool is_new)
{
    NpcdMotion *key = &published->entities[slot].motion;
    Vec3 position = world->entities.position[slot];
    Vec2 velocity = world->entities.velocity[slot];

    /* A stop will need a key sooner or later, and until it has one the entity creeps. */
    bool has_stopped = vec2_length_sq(velocity) == 0.0f && (key->velocity_cm_s[0] != 0 || key->velocity_cm_s[2] != 0);
    if (is_new || has_stopped || key_has_drifted(key, position, published->tick, world->tick_s)) {
        float climb_m_s = is_new ? 0.0f : (position.y - published->position[slot].y) / world->tick_s;

        /* Going up a step is a jump in height, and drawing on at that rate would launch the entity. */
        float speed_m_s = vec2_length(velocity);
        if (!world_link_of(world, slot) && fabsf(climb_m_s) > 2.0f * speed_m_s)
            climb_m_s = 0.0f;
        *key = (NpcdMotion){
            .position_cm = {to_centimetres(position.x), to_centimetres(position.y), to_centimetres(position.z)},
            .velocity_cm_s = {to_centimetres(velocity.x), to_centimetres(climb_m_s), to_centimetres(velocity.z)},
            .tick = published->tick,
        };
        mark_changed(published, slot, NPCD_GROUP_MOTION);
    }
    published->position[slot] = position;
}

/* While walking, small turns are not worth sending. At rest the facing is exact. */
static void publish_facing(Published *published, const World *world, uint32_t slot, bool is_new)
{
    uint32_t *facing = &published->entities[slot].facing;
    uint32_t actual = npcd_facing_from_yaw(world->entities.yaw[slot]);
    uint32_t turned = (actual - *facing) % NPCD_FACING_STEPS;
    turned = min_u32(turned, NPCD_FACING_STEPS - turned);
    bool is_at_rest = vec2_length_sq(world->entities.velocity[slot]) == 0.0f;
    if (is_new || turned >= (is_at_rest ? 1 : FACING_TOLERANCE_STEPS)) {
        *facing = actual;
        mark_changed(published, slot, NPCD_GROUP_FACING);
    }
}

static void publish_entity(const Publishing *job, uint32_t slot)
{
    Published *published = job->published;
    const Entities *entities = &job->world->entities;
    NpcdEntity *entity = &published->entities[slot];

    bool is_new = !published_exists(published, entities_id(entities, slot));
    if (is_new) {
        published->kind[slot] = entities->kind[slot];
        *entity = (NpcdEntity){
            .slot = slot,
            .generation = entities->generation[slot],
            .archetype = published->archetypes.numbers[entities->archetype[slot]],
        };
        mark_changed(published, slot, NPCD_GROUP_IDENTITY);
    }
    publish_motion(published, job->world, slot, is_new);
    publish_facing(published, job->world, slot, is_new);
    uint16_t state = published->states.numbers[job->ai->brains.state[slot]];
    if (is_new || entity->state != state) {
        entity->state = state;
        mark_changed(published, slot, NPCD_GROUP_STATE);
    }

    static const NpcdLink WIRE_LINKS[] = {[LINK_JUMP] = NPCD_JUMP,
                                          [LINK_LADDER] = NPCD_LADDER,
                                          [LINK_DROP] = NPCD_DROP,
                                          [LINK_LIFT] = NPCD_LIFT,
                                          [LINK_TELEPORT] = NPCD_TELEPORT};
    const Place *crossing = world_link_of(job->world, slot);
    NpcdLink link = crossing ? WIRE_LINKS[crossing->link.kind] : NPCD_ON_FOOT;
    if (is_new || entity->link != link) {
        entity->link = link;
        mark_changed(published, slot, NPCD_GROUP_LINK);
    }
}

static void publish_chunk(void *context, Chunk slots)
{
    const Publishing *job = context;
    Published *published = job->published;
    for (uint32_t slot = slots.begin; slot < slots.end; slot++) {
        if (job->world->entities.kind[slot] != ENTITY_NONE) {
            publish_entity(job, slot);
        } else if (published->kind[slot] != ENTITY_NONE) {
            published->kind[slot] = ENTITY_NONE;
            published->changed[slot] = published->tick;
        }
    }
}

void published_update(Published *published, const World *world, const Ai *ai, const EntityId *avatars,
                      uint32_t max_players, Executor *executor)
{
    published->tick = world_tick(world);
    published->slot_count = max_u32(published->slot_count, world->entities.table.rows);
    published->npc_count = world_population(world, ENTITY_NPC);
    published->player_count = world_population(world, ENTITY_PLAYER);
    memcpy(published->avatars, avatars, max_players * sizeof(EntityId));
    parallel_for(executor, published->slot_count, ENTITIES_PER_CHUNK, publish_chunk,
                 &(Publishing){published, world, ai});
    fixtures_update(published->fixtures, world);
    if (published->player_count > 0)
        grid_build(&published->grid, published->position, published->kind, published->slot_count);
}
