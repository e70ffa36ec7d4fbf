#include "server/sim/published.h"

#include "server/sim/details.h"
#include "server/sim/notices.h"

#include <string.h>

#define INTEREST_CELL_M 16.0f

enum {
    FACING_TOLERANCE_STEPS = 4,
    LEG_TOLERANCE_CM_S = 3,
    LEG_TICKS_PER_LOOK = 8,
    PREFETCH_ENTITIES = 6,
    MAX_KEY_AGE_TICKS = 1 << 20, /* keeps a key's age within a few bytes on the wire */
};

_Static_assert(NPCD_WALK == (int)GAIT_WALK && NPCD_RUN == (int)GAIT_RUN && NPCD_CROUCH == (int)GAIT_CROUCH &&
                   NPCD_GAIT_COUNT == (int)GAIT_COUNT,
               "the wire numbers gaits as the world does");

static void take_names(Published *published, const Content *content)
{
    Dictionary *names = published->names;
    dictionary_update(&names[NPCD_ARCHETYPE_NAMES], content->archetypes.items, content->archetypes.count);
    dictionary_update(&names[NPCD_STATE_NAMES], content->states.items, content->states.count);
    dictionary_update(&names[NPCD_ACTION_NAMES], content->actions.items, content->actions.count);
    dictionary_update(&names[NPCD_ITEM_NAMES], content->items.items, content->items.count);
    dictionary_update(&names[NPCD_LINE_NAMES], content->lines.items, content->lines.count);
    dictionary_update(&names[NPCD_REFUSAL_NAMES], REFUSAL_NAMES, REFUSAL_COUNT);
    replicated_keys_list(&published->replicated, content, &names[NPCD_KEY_NAMES]);
    published->has_keys_for_all = details_has_keys_for_all(&published->replicated);
}

/* All that a reload replaces. */
static void take_definitions(Published *published, const Content *content, const World *world)
{
    grid_init(&published->grid, &world->meshes[0]->bounds, INTEREST_CELL_M, published->capacity);
    fixtures_make_room(published->fixtures, world);
    take_names(published, content);

    free(published->events.items);
    free(published->events.words);
    uint32_t capacity = world->happenings.capacity;
    published->events = (PublishedEvents){memory_alloc(capacity, sizeof(NpcdEvent)),
                                          memory_alloc(capacity, sizeof(EventWords)), .capacity = capacity};
}

void published_init(Published *published, const Content *content, const World *world)
{
    uint32_t capacity = world->def.capacity;
    *published = (Published){
        .capacity = capacity,
        .kind = memory_alloc(capacity, sizeof *published->kind),
        .position = memory_alloc(capacity, sizeof *published->position),
        .state = memory_alloc(capacity, sizeof *published->state),
        .entities = memory_alloc(capacity, sizeof *published->entities),
        .keys = memory_alloc(capacity, sizeof *published->keys),
        .details_due = memory_alloc(capacity, sizeof *published->details_due),
        .wielded = memory_alloc(capacity, sizeof *published->wielded),
        .group_changed = memory_alloc(capacity, sizeof *published->group_changed),
        .changed = memory_alloc(capacity, sizeof *published->changed),
        .players = memory_alloc(content->settings.max_players, sizeof *published->players),
    };
    take_definitions(published, content, world);
}

void published_reload(Published *published, const Content *content, const World *world)
{
    uint32_t had = published->capacity;
    uint32_t capacity = world->def.capacity;
    published->capacity = capacity;
    published->kind = memory_extend(published->kind, had, capacity, sizeof *published->kind);
    published->position = memory_extend(published->position, had, capacity, sizeof *published->position);
    published->state = memory_extend(published->state, had, capacity, sizeof *published->state);
    published->entities = memory_extend(published->entities, had, capacity, sizeof *published->entities);
    published->keys = memory_extend(published->keys, had, capacity, sizeof *published->keys);
    published->details_due = memory_extend(published->details_due, had, capacity, sizeof *published->details_due);
    published->wielded = memory_extend(published->wielded, had, capacity, sizeof *published->wielded);
    published->group_changed = memory_extend(published->group_changed, had, capacity, sizeof *published->group_changed);
    published->changed = memory_extend(published->changed, had, capacity, sizeof *published->changed);

    memset(published->details_due, DETAILS_ALL, capacity);
    grid_release(&published->grid);
    take_definitions(published, content, world);
}

void published_release(Published *published)
{
    free(published->kind);
    free(published->position);
    free(published->state);
    free(published->entities);
    free(published->keys);
    free(published->details_due);
    free(published->wielded);
    free(published->group_changed);
    free(published->changed);
    free(published->players);
    free(published->events.items);
    free(published->events.words);
    grid_release(&published->grid);
    fixtures_release(published->fixtures);
    replicated_keys_release(&published->replicated);
    for (NpcdNameList list = 0; list < NPCD_NAME_LISTS; list++)
        dictionary_release(&published->names[list]);
}

typedef struct {
    Published *published;
    const World *world;
    const Ai *ai;
} Publishing;

static int32_t to_centimetres(float metres)
{
    return (int32_t)floorf(metres * 100.0f + 0.5f);
}

static bool key_has_drifted(const NpcdMotion *key, Vec3 position, Tick now, float tick_s)
{
    float drawn[3];
    uint32_t age_ticks = (uint32_t)now - key->tick;
    npcd_motion_position(key, (float)age_ticks * tick_s, drawn);
    return vec3_distance_sq((Vec3){drawn[0], drawn[1], drawn[2]}, position) > square(MOTION_TOLERANCE_M) ||
           age_ticks > MAX_KEY_AGE_TICKS;
}

/* A glider is seldom looked at in the course of a level leg, so its key must have the leg's own velocity. */
static bool key_suits_leg(const NpcdMotion *key, const World *world, uint32_t slot)
{
    Vec2 velocity = world->entities.velocity[slot];
    int32_t error_cm_s = abs(to_centimetres(velocity.x) - key->velocity_cm_s[0]) +
                         abs(to_centimetres(velocity.z) - key->velocity_cm_s[2]);
    return world->movers.leg_rise_m[slot] != 0.0f || error_cm_s + abs(key->velocity_cm_s[1]) <= LEG_TOLERANCE_CM_S;
}

static void publish_motion(Published *published, const World *world, uint32_t slot, bool is_new)
{
    NpcdMotion *key = &published->entities[slot].motion;
    Vec3 position = world->entities.position[slot];
    Vec2 velocity = world->entities.velocity[slot];

    /* A stop will need a key sooner or later, and until it has one the entity creeps. */
    bool has_stopped = vec2_length_sq(velocity) == 0.0f && (key->velocity_cm_s[0] != 0 || key->velocity_cm_s[2] != 0);
    bool has_turned = world->movers.leg_ticks[slot] > 0 && !key_suits_leg(key, world, slot);
    if (is_new || has_stopped || has_turned || key_has_drifted(key, position, published->tick, world->tick_s)) {
        float climb_m_s = is_new ? 0.0f : (position.y - published->position[slot].y) / world->tick_s;

        /* Going up a step is a jump in height, and drawing on at that rate would launch the entity. */
        float speed_m_s = vec2_length(velocity);
        if (!world_link_of(world, slot) && fabsf(climb_m_s) > 2.0f * speed_m_s)
            climb_m_s = 0.0f;
        if (world->movers.leg_ticks[slot] > 0)
            climb_m_s = world->movers.leg_rise_m[slot] / world->tick_s;
        *key = (NpcdMotion){
            .position_cm = {to_centimetres(position.x), to_centimetres(position.y), to_centimetres(position.z)},
            .velocity_cm_s = {to_centimetres(velocity.x), to_centimetres(climb_m_s), to_centimetres(velocity.z)},
            .tick = (uint32_t)published->tick,
        };
        published_mark_changed(published, slot, NPCD_GROUP_MOTION);
    }
}

/* While walking, small turns are not worth sending. At rest the facing is exact. */
static void publish_facing(Published *published, const World *world, uint32_t slot, bool is_new)
{
    uint32_t *facing = &published->entities[slot].facing;
    uint32_t actual = npcd_facing_from_yaw(world->entities.yaw[slot]);
    uint32_t turned = npcd_steps_between(actual, *facing);
    bool is_at_rest = vec2_length_sq(world->entities.velocity[slot]) == 0.0f;
    if (is_new || turned >= (is_at_rest ? 1 : FACING_TOLERANCE_STEPS)) {
        *facing = actual;
        published_mark_changed(published, slot, NPCD_GROUP_FACING);
    }
}

static void publish_identity(Published *published, const Entities *entities, uint32_t slot)
{
    /* One who is back from off site may still be held by a client that never saw it go. */
    bool is_back = published->entities[slot].generation == entities->generation[slot];
    for (NpcdGroup group = 0; is_back && group < NPCD_GROUP_COUNT; group++)
        published_mark_changed(published, slot, group);

    published->kind[slot] = entities->kind[slot];
    published->entities[slot] = (NpcdEntity){
        .slot = slot,
        .generation = entities->generation[slot],
        .archetype = published->names[NPCD_ARCHETYPE_NAMES].numbers[entities->archetype[slot]],
    };
    published->details_due[slot] = DETAILS_ALL;

    /* The memory for keys that an entity never has is never written, and so is never resident. */
    if (published->keys[slot].count > 0)
        published->keys[slot].count = 0;
    published_mark_changed(published, slot, NPCD_GROUP_IDENTITY);
}

static void publish_value(Published *published, uint32_t slot, NpcdGroup group, uint32_t *member, uint32_t value)
{
    if (*member != value) {
        *member = value;
        published_mark_changed(published, slot, group);
    }
}

static void publish_entity(const Publishing *job, uint32_t slot)
{
    Published *published = job->published;
    const World *world = job->world;
    bool is_new = !published_exists(published, entities_id(&world->entities, slot));
    if (is_new)
        publish_identity(published, &world->entities, slot);
    publish_motion(published, world, slot, is_new);
    publish_facing(published, world, slot, is_new);

    NpcdEntity *entity = &published->entities[slot];
    published->state[slot] = job->ai->brains.state[slot];
    uint16_t state = published->names[NPCD_STATE_NAMES].numbers[published->state[slot]];
    publish_value(published, slot, NPCD_GROUP_STATE, &entity->state, state);
    publish_value(published, slot, NPCD_GROUP_GAIT, &entity->gait, world->poses.gait[slot]);
}

/* Without branches, since no processor could predict them. */
static bool goes_on_as_published(const Publishing *job, uint32_t slot)
{
    const Movers *movers = &job->world->movers;
    return (movers->last_glide[slot] == GLIDE_STRAIGHT) & (movers->leg_ticks[slot] % LEG_TICKS_PER_LOOK != 0) &
           (movers->leg_rise_m[slot] == 0.0f) & (job->published->kind[slot] != ENTITY_NONE) &
           (job->published->state[slot] == job->ai->brains.state[slot]);
}

static void publish_chunk(void *context, Chunk slots)
{
    const Publishing *job = context;
    Published *published = job->published;
    const Entities *entities = &job->world->entities;
    uint32_t due[PUBLISHED_PER_CHUNK] = {0}, count = 0;
    for (uint32_t slot = slots.begin; slot < slots.end; slot++) {
        due[count] = slot;
        count += !goes_on_as_published(job, slot);
    }

    for (uint32_t i = 0; i < count; i++) {
        if (i + PREFETCH_ENTITIES < count) {
            __builtin_prefetch(&published->entities[due[i + PREFETCH_ENTITIES]]);
            __builtin_prefetch(&published->entities[due[i + PREFETCH_ENTITIES]].gait);
        }
        uint32_t slot = due[i];
        if (entities->is_on_site[slot]) {
            publish_entity(job, slot);
        } else if (published->kind[slot] != ENTITY_NONE) {
            published->kind[slot] = ENTITY_NONE;
            published->changed[slot] = published->tick;
        }
    }
    memcpy(&published->position[slots.begin], &entities->position[slots.begin],
           (slots.end - slots.begin) * sizeof(Vec3));
    details_publish(published, job->world, job->ai, slots);
}

void published_update(Published *published, const World *world, const Ai *ai, const EntityId *avatars,
                      uint32_t player_count, Executor *executor)
{
    published->tick = world_tick(world);
    published->slot_count = max_u32(published->slot_count, world->entities.table.rows);
    published->load = *world->globals.load;
    published->npc_count = world_population(world, ENTITY_NPC);
    published->player_count = world_population(world, ENTITY_PLAYER);
    parallel_for(executor, published->slot_count, PUBLISHED_PER_CHUNK, publish_chunk,
                 &(Publishing){published, world, ai});
    fixtures_update(published->fixtures, world, &published->names[NPCD_ITEM_NAMES]);
    notices_publish(published, world, ai, avatars, player_count);
    if (published->player_count > 0)
        grid_build(&published->grid, published->position, published->kind, published->slot_count, executor);
}

void published_refuse(Published *published, uint32_t player, DeedKind kind, Refusal refusal)
{
    published->players[player].refusal = (NpcdEvent){
        .tick = published->tick + 1,
        .kind = NPCD_REFUSAL,
        .name = published->names[NPCD_REFUSAL_NAMES].numbers[refusal],
        .actor = published_id(published->players[player].avatar),
        .amount = (float)kind,
    };
}
