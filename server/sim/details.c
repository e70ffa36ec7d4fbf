#include "server/sim/details.h"

#include "world/combat/health.h"

#include <string.h>

enum { LOOK_TOLERANCE_STEPS = 2 };

_Static_assert(NPCD_PENDING == (int)ACTION_PENDING && NPCD_DONE == (int)ACTION_DONE && NPCD_LANDED == (int)ACTION_HIT &&
                   NPCD_MISSED == (int)ACTION_MISSED && NPCD_FAILED == (int)ACTION_FAILED &&
                   NPCD_INTERRUPTED == (int)ACTION_INTERRUPTED,
               "the wire numbers outcomes as the world does");

bool details_suit_archetype(const Published *published, const Content *content, uint16_t archetype)
{
    if (content->bodies.items[archetype].fighter.max_health > 0.0f || content->brains.items[archetype].senses)
        return true;

    /* Without senses its meters stay empty. */
    const ReplicatedKeys *keys = &published->replicated;
    for (uint32_t i = 0; i < keys->of[SCOPE_AGENT].count; i++) {
        if (keys->of[SCOPE_AGENT].items[i].type != NPCD_KEY_METER)
            return true;
    }
    return keys->of[SCOPE_SQUAD].count > 0;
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

static void describe_keys(NpcdKeys *keys, const Published *published, const Ai *ai, uint32_t slot)
{
    keys->count = 0;
    replicated_keys_write(&published->replicated, SCOPE_AGENT, ai_memory(ai, slot), keys);
    replicated_keys_write(&published->replicated, SCOPE_SQUAD, ai_squad_board(ai, ai->brains.squad[slot]), keys);
}

static bool are_equal(NpcdValues one, NpcdValues other)
{
    return one.count == other.count && memcmp(one.items, other.items, one.count * sizeof(uint32_t)) == 0;
}

void details_publish(Published *published, const World *world, const Ai *ai, uint32_t slot)
{
    NpcdEntity *entity = &published->entities[slot];
    NpcdKeys *keys = &published->keys[slot];
    NpcdEntity now = *entity;
    NpcdKeys keys_now;
    describe_look(&now, world);
    describe_keys(&keys_now, published, ai, slot);
    describe_health(&now, world);
    now.target = published_id(ai_target(ai, slot));
    now.action = describe_action(published, &world->combat.actions, slot);
    now.wielded = published_item(published, world->combat.fighters.wielded[slot]);

    if (memcmp(&now, entity, sizeof now) == 0 && npcd_keys_are_equal(&keys_now, keys))
        return;
    for (NpcdGroup group = 0; group < NPCD_GROUP_COUNT; group++) {
        NpcdValues values = npcd_group_values(group, &now, &keys_now);
        if (are_equal(values, npcd_group_values(group, entity, keys)))
            continue;
        npcd_group_store(group, values, entity, keys);
        published_mark_changed(published, slot, group);
    }
    published->has_details[slot] = true;
}
