#include "server/sim/details.h"

#include "world/combat/health.h"

#include <string.h>

enum { LOOK_TOLERANCE_STEPS = 2, PREFETCH_ENTITIES = 6 };

_Static_assert(NPCD_OUTCOME_PENDING == (int)ACTION_PENDING && NPCD_OUTCOME_DONE == (int)ACTION_DONE &&
                   NPCD_OUTCOME_HIT == (int)ACTION_HIT && NPCD_OUTCOME_MISSED == (int)ACTION_MISSED &&
                   NPCD_OUTCOME_FAILED == (int)ACTION_FAILED && NPCD_OUTCOME_INTERRUPTED == (int)ACTION_INTERRUPTED,
               "the wire numbers outcomes as the world does");

bool details_has_keys_for_all(const ReplicatedKeys *keys)
{
    for (uint32_t i = 0; i < keys->of[SCOPE_AGENT].count; i++) {
        if (keys->of[SCOPE_AGENT].items[i].type != NPCD_KEY_METER)
            return true;
    }
    return false;
}

static NpcdLink link_of(const World *world, uint32_t slot)
{
    static const NpcdLink WIRE_LINKS[] = {[LINK_JUMP] = NPCD_JUMP,
                                          [LINK_LADDER] = NPCD_LADDER,
                                          [LINK_DROP] = NPCD_DROP,
                                          [LINK_LIFT] = NPCD_LIFT,
                                          [LINK_TELEPORT] = NPCD_TELEPORT};
    const Place *crossing = world_link_of(world, slot);
    return crossing ? WIRE_LINKS[crossing->link.kind] : NPCD_ON_FOOT;
}

static void describe_look(NpcdEntity *entity, const World *world)
{
    uint32_t actual = npcd_facing_from_yaw(world->poses.head_turn[entity->slot]);
    if (actual == 0 || npcd_steps_between(actual, entity->head_turn) >= LOOK_TOLERANCE_STEPS)
        entity->head_turn = actual;
}

/* Rounded up, so that only the dead have none. */
static void describe_health(NpcdEntity *entity, const World *world)
{
    entity->max_health = (uint32_t)ceilf(world_fighter(world, entity->slot)->max_health);
    entity->health = (uint32_t)ceilf(max_f32(health_of(world, entity->slot), 0.0f));
}

static NpcdAction describe_action(const Published *published, const Actions *actions, uint32_t slot)
{
    if (actions->name[slot] == 0)
        return (NpcdAction){0};
    return (NpcdAction){
        .name = published->names[NPCD_ACTION_NAMES].numbers[actions->name[slot]],
        .tick = (uint32_t)actions->began[slot],
        .ticks = actions->duration_ticks[slot],
        .repeats = actions->repeats[slot],
        .outcome = actions->outcome[slot],
        .item = published_item(published, actions->item[slot]),
        .target = published_id(actions->target[slot]),
    };
}

static void publish_group(Published *published, NpcdGroup group, const NpcdEntity *now, const NpcdKeys *keys_now)
{
    NpcdEntity *entity = &published->entities[now->slot];
    NpcdKeys *keys = &published->keys[now->slot];
    NpcdValues values = npcd_group_values(group, now, keys_now), old = npcd_group_values(group, entity, keys);
    if (values.count == old.count && memcmp(values.items, old.items, values.count * sizeof(uint32_t)) == 0)
        return;
    npcd_group_store(group, values, entity, keys);
    published_mark_changed(published, now->slot, group);
}

static void publish_body(Published *published, const World *world, uint32_t slot)
{
    static const NpcdGroup GROUPS[] = {NPCD_GROUP_LOOK, NPCD_GROUP_LINK, NPCD_GROUP_HEALTH, NPCD_GROUP_ACTION,
                                       NPCD_GROUP_WIELDED};
    NpcdEntity now = published->entities[slot];
    describe_look(&now, world);
    describe_health(&now, world);
    now.link = link_of(world, slot);
    now.action = describe_action(published, &world->combat.actions, slot);
    now.wielded = published_item(published, world->combat.fighters.wielded[slot]);
    published->wielded[slot] = world->combat.fighters.wielded[slot];

    if (memcmp(&now, &published->entities[slot], sizeof now) == 0)
        return;
    for (size_t i = 0; i < COUNT_OF(GROUPS); i++)
        publish_group(published, GROUPS[i], &now, &published->keys[slot]);
}

static void publish_look(Published *published, const World *world, uint32_t slot)
{
    NpcdEntity *entity = &published->entities[slot];
    uint32_t before = entity->head_turn;
    describe_look(entity, world);
    if (entity->head_turn != before)
        published_mark_changed(published, slot, NPCD_GROUP_LOOK);
}

static void publish_board(Published *published, const Ai *ai, uint32_t slot)
{
    NpcdEntity now = {.slot = slot, .target = published_id(ai_target(ai, slot))};
    NpcdKeys keys;
    keys.count = 0;
    replicated_keys_write(&published->replicated, SCOPE_AGENT, ai_memory(ai, slot), &keys);
    replicated_keys_write(&published->replicated, SCOPE_SQUAD, ai_squad_board(ai, ai->brains.squad[slot]), &keys);
    publish_group(published, NPCD_GROUP_KEYS, &now, &keys);
    publish_group(published, NPCD_GROUP_TARGET, &now, &keys);
}

static bool can_have_keys_or_target(const Published *published, const Ai *ai, uint16_t archetype)
{
    return published->has_keys_for_all || ai->def.brains[archetype].senses;
}

/* Whatever can make a detail differ from that of a new entity of its archetype must be among these. */
static uint8_t find_unrest(const World *world, uint32_t slot)
{
    bool is_busy = (world->movers.link[slot] | world->combat.actions.name[slot] | world->entities.is_dead[slot]) != 0;
    bool is_hurt = world->combat.fighters.wounds[slot] != 0.0f;
    return (is_busy || is_hurt ? DETAILS_OF_BODY : 0) | (world->poses.head_turn[slot] != 0.0f ? DETAILS_OF_LOOK : 0);
}

typedef struct {
    uint32_t slot;
    uint8_t details;
} Due;

/* Returns how many there are. */
static uint32_t list_due(Published *published, const World *world, const Ai *ai, Chunk slots, Due *due)
{
    uint8_t always = published->replicated.of[SCOPE_SQUAD].count > 0 ? DETAILS_OF_BOARD : 0;
    uint32_t count = 0;
    for (uint32_t slot = slots.begin; slot < slots.end; slot++) {
        if (published->kind[slot] == ENTITY_NONE)
            continue;
        uint8_t unrest = find_unrest(world, slot);
        uint8_t details = unrest | published->details_due[slot] | always;
        if (published->wielded[slot] != world->combat.fighters.wielded[slot])
            details |= DETAILS_OF_BODY;
        if (ai->traces[slot] & TRACE_UNPUBLISHED) {
            ai->traces[slot] &= (uint8_t)~TRACE_UNPUBLISHED;
            details |= can_have_keys_or_target(published, ai, world->entities.archetype[slot]) ? DETAILS_OF_BOARD : 0;
        }
        published->details_due[slot] = unrest;
        due[count] = (Due){slot, details};
        count += details != 0;
    }
    return count;
}

void details_publish(Published *published, const World *world, const Ai *ai, Chunk slots)
{
    Due due[PUBLISHED_PER_CHUNK];
    uint32_t count = list_due(published, world, ai, slots, due);
    for (uint32_t i = 0; i < count; i++) {
        if (i + PREFETCH_ENTITIES < count)
            __builtin_prefetch(&published->entities[due[i + PREFETCH_ENTITIES].slot].head_turn);
        if (due[i].details & DETAILS_OF_BODY)
            publish_body(published, world, due[i].slot);
        else if (due[i].details & DETAILS_OF_LOOK)
            publish_look(published, world, due[i].slot);
        if (due[i].details & DETAILS_OF_BOARD)
            publish_board(published, ai, due[i].slot);
    }
}
